/*
 * A frame of a video as a piece. Its picture is the whole frame, in YUV and upright. The plane
 * converts, crops, scales and fades it, and turns it for a screen that is upside down.
 */
#pragma once

#include "player/planes/piece.h"

/* Completes a piece of which the item is set. If it is out of view, its area stays empty. */
enum plane_obstacle video_piece_place(const struct plane_screen *screen,
                                      const struct draw_list *list, struct piece *piece);

const struct video_frame *video_piece_frame(const struct piece *piece,
                                            const struct draw_list *list);
