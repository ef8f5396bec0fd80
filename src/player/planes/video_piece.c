#include "player/planes/video_piece.h"

#include "base/hash.h"
#include "display/yuv_buffer.h"
#include "player/planes/item_bounds.h"
#include "render/rotation.h"

#define NO_TINT 0xffffff

/* vc4 rounds the number of U and V samples down, so a smaller part would have none. */
#define MIN_SOURCE_SIDE 2

const struct video_frame *video_piece_frame(const struct piece *piece, const struct draw_list *list)
{
    return item_picture(list, &list->batches.items[piece->first_batch], piece->first_item)->video;
}

static bool screen_takes(const struct plane_screen *screen, const struct video_frame *frame)
{
    const int rotation = screen->rendering.rotation;
    const struct size size = yuv_buffer_size(frame->size);
    return screen->may_scale && (screen->formats[PLANE_YUV420] || screen->formats[PLANE_NV12]) &&
           (rotation == 0 || (rotation == 180 && screen->can_turn_upside_down)) &&
           !frame->planes[VIDEO_ALPHA] && size.width <= screen->max_size.width &&
           size.height <= screen->max_size.height;
}

static bool is_upright(const struct draw_list *list, const struct draw_batch *batch, size_t item)
{
    return !batch->transformed || item_kind(list, batch, item) == ITEM_STRETCHED ||
           transform_is_translation(&list->transforms.items[batch->first_transform + item]);
}

enum plane_obstacle video_piece_place(const struct plane_screen *screen,
                                      const struct draw_list *list, struct piece *piece)
{
    const struct draw_batch *batch = &list->batches.items[piece->first_batch];
    const struct video_frame *frame = video_piece_frame(piece, list);
    const uint8_t transparency = 255 - list->items.items[batch->first + piece->first_item].opacity;
    const struct rect place =
        plane_screen_place(screen, item_bounds(list, batch, piece->first_item));
    const struct rect destination = rect_intersect(place, plane_screen_clip(screen, batch->clip));
    if (rect_is_empty(destination))
        return OBSTACLE_NONE;
    const struct rect whole = rect_of_size(frame->size);
    const struct rect source = rect_intersect(rect_stretched(destination, place, whole), whole);
    if (!screen_takes(screen, frame) || !is_upright(list, batch, piece->first_item) ||
        batch->tint != NO_TINT || (transparency && !screen->has_alpha) ||
        min64(source.width, source.height) < MIN_SOURCE_SIDE)
        return OBSTACLE_VIDEO;

    piece->kind = PIECE_VIDEO;
    piece->format = screen->formats[PLANE_YUV420] ? PLANE_YUV420 : PLANE_NV12;
    piece->area = rect_of_size(yuv_buffer_size(frame->size));
    piece->hash = hash_add(hash_add(hash_rect(whole), piece->format), frame->hash);
    piece->state = (struct plane_state){
        .source = source,
        .destination = rect_rotated(destination, screen->size, screen->rendering.rotation),
        .transparency = transparency,
        .is_upside_down = screen->rendering.rotation == 180,
        .colors = {frame->matrix, frame->is_full_range},
    };
    return OBSTACLE_NONE;
}
