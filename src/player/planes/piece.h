/* A piece is a part of a scene's draw list that one overlay plane shows as one picture. */
#pragma once

#include "player/planes/screen.h"

enum piece_kind {
    PIECE_MOVING,    /* items of one batch; the plane does their clipping */
    PIECE_STRETCHED, /* one item; the plane does its clipping and scaling */
    PIECE_STILL,     /* whole batches, each with its clip */
    PIECE_VIDEO,     /* one item that is a frame of a video; see video_piece.h */
};

struct piece {
    enum piece_kind kind;
    enum plane_format format;
    size_t first_batch, batch_count;
    size_t first_item, item_count; /* within the batch; not for PIECE_STILL */

    /* What the picture holds: a part of the scene, or, for PIECE_STRETCHED and PIECE_VIDEO, of the
     * item's picture. */
    struct rect area;
    struct plane_state state; /* all but its buffer */
    uint64_t hash;            /* of the picture; moving does not change it */
};

/* A video is never painted into a picture of still batches, even while it is stopped. */
static inline bool batch_is_still(const struct draw_list *list, const struct draw_batch *batch)
{
    return batch->still && !draw_batch_has_video(list, batch);
}

/* There is none if the batch looks the same when it is drawn by itself and laid over the others. */
enum plane_obstacle batch_obstacle(const struct draw_list *list, const struct draw_batch *batch);

/*
 * Cuts a moving batch into pieces: one if its items are joined, else one for each that is in view.
 * `pieces` has room for one on each overlay. Sets *count to their number.
 */
enum plane_obstacle pieces_of_moving_batch(const struct plane_screen *screen,
                                           const struct draw_list *list, size_t index,
                                           struct piece *pieces, int *count);

/* One piece for consecutive still batches that are in view. False if a plane cannot show it. */
bool piece_of_still_batches(const struct plane_screen *screen, const struct draw_list *list,
                            size_t first_batch, size_t batch_count, struct piece *piece);

/*
 * One piece for a still batch over a video. It may fill the screen, or be one scaled item. Such a
 * piece costs more, but without it the whole video would have to be drawn.
 */
bool piece_of_batch_over_video(const struct plane_screen *screen, const struct draw_list *list,
                               size_t index, struct piece *piece);

/* Replaces `picture` with a list that draws the piece's picture. Not for PIECE_VIDEO. False if
 * memory ran out. */
bool piece_to_list(const struct piece *piece, const struct draw_list *list,
                   struct draw_list *picture);
