/* Paints a piece's picture into a plane buffer, with a renderer that is made for the purpose. */
#pragma once

#include "player/planes/piece.h"

/*
 * `list` is the scene's. The picture goes in the top left of the surface, with the screen's
 * rotation. A frame of a video is only copied. False if memory ran out.
 */
bool paint_piece(const struct plane_screen *screen, const struct piece *piece,
                 const struct draw_list *list, struct surface surface);
