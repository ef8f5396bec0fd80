#include "image/frame_builder.h"

#include "image/decode.h"
#include "image/scale.h"
#include "image/to_picture.h"

/* Extra memory for each picture: malloc()'s header, and its pointer in a growing array. */
#define OVERHEAD_BYTES 48

void frame_builder_set_scale(struct frame_builder *builder, struct size largest)
{
    struct size shrink_to_fit = builder->request->shrink_to_fit;
    builder->source_size = builder->target_size = largest;
    if (builder->request->size.width > 0) {
        enum fit fit = builder->request->use_fit ? builder->request->fit : FIT_STRETCH;
        builder->target_size = rect_size(fit_place(fit, largest, builder->request->size));
    } else if (shrink_to_fit.width > 0 &&
               (largest.width >= shrink_to_fit.width || largest.height >= shrink_to_fit.height)) {
        struct size max = {max64(1, shrink_to_fit.width * 2 / 3),
                           max64(1, shrink_to_fit.height * 2 / 3)};
        builder->target_size = rect_size(fit_place(FIT_CONTAIN, largest, max));
    }
}

static struct size scaled_size(const struct frame_builder *builder, struct size full_size)
{
    return (struct size){
        max64(1, mul_div_round(full_size.width, builder->target_size.width,
                               builder->source_size.width)),
        max64(1, mul_div_round(full_size.height, builder->target_size.height,
                               builder->source_size.height)),
    };
}

/* What is left of a scaled frame after cropping. */
static struct size kept_size(const struct frame_builder *builder, struct size scaled)
{
    if (!builder->request->crop)
        return scaled;
    return rect_size(rect_intersect(rect_of_size(scaled), rect_of_size(builder->request->size)));
}

/* Whether frames are scaled or cropped. */
static bool is_scaling(const struct frame_builder *builder)
{
    return !size_equal(builder->source_size, builder->target_size) ||
           !size_equal(builder->target_size, kept_size(builder, builder->target_size));
}

static uint64_t cost_bytes(struct size size)
{
    return picture_bytes(size) + OVERHEAD_BYTES;
}

bool frame_builder_check_cost(const struct frame_builder *builder,
                              const struct frame_region *regions, size_t count, uint64_t times)
{
    struct size target = kept_size(builder, builder->target_size);
    if (!check_picture_size(target.width, target.height, builder->error))
        return false;
    uint64_t bytes = 0, pixel_count = 0;
    for (size_t i = 0; i < count; i++) {
        struct size input = is_scaling(builder) ? regions[i].full_size : rect_size(regions[i].rect);
        bytes += times * cost_bytes(kept_size(builder, scaled_size(builder, input)));
        pixel_count += times * input.width * input.height;
    }
    return budget_check(builder->budget, bytes, builder->error) &&
           check_pixel_count(pixel_count, builder->error);
}

bool frame_builder_check_grid_cost(const struct frame_builder *builder, struct size bitmap,
                                   uint64_t frame_count, uint64_t file_bytes)
{
    struct size target = kept_size(builder, builder->target_size);
    if (!check_picture_size(target.width, target.height, builder->error))
        return false;
    /* The peak is at the last frame, either before or after it replaces the bitmap. */
    uint64_t frame_bytes = cost_bytes(target) + SEQUENCE_FRAME_BYTES;
    uint64_t bitmaps_bytes =
        bitmap_bytes(bitmap) + (is_scaling(builder) ? bitmap_bytes(target) : 0);
    uint64_t peak = (frame_count - 1) * frame_bytes + max64(bitmaps_bytes, frame_bytes);
    return budget_check(builder->budget, peak > file_bytes ? peak - file_bytes : 0, builder->error);
}

/* A frame on its way through restore_frame(), scale(), convert() and append(). */
struct pending_frame {
    const struct bitmap *bitmap;
    struct frame_region region;
    struct bitmap owned; /* if it has pixels, `bitmap` points here */
};

static void replace_bitmap(struct pending_frame *frame, struct bitmap result, struct budget *budget)
{
    bitmap_finish(&frame->owned, budget);
    frame->owned = result;
    frame->bitmap = &frame->owned;
    frame->region.rect = (struct rect){0, 0, result.width, result.height};
    frame->region.rotated = false;
}

/*
 * Undoes the rotation of a packed frame. If the frame is to be scaled, this also restores its
 * trimmed borders, so that it scales as the untrimmed frame would.
 */
static bool restore_frame(const struct frame_builder *builder, struct pending_frame *frame)
{
    struct rect rect = frame->region.rect;
    bool pad = is_scaling(builder) && !size_equal(rect_size(rect), frame->region.full_size);
    if (!pad && !frame->region.rotated)
        return true;
    struct size size = pad ? frame->region.full_size : rect_size(rect);
    struct point at = pad ? frame->region.offset : (struct point){0};
    struct bitmap result;
    if (!bitmap_init(&result, size.width, size.height, builder->budget, builder->error))
        return false;
    for (int y = 0; y < rect.height; y++) {
        if (!budget_poll(builder->budget, rect.width, builder->error)) {
            bitmap_finish(&result, builder->budget);
            return false;
        }
        for (int x = 0; x < rect.width; x++)
            bitmap_row(&result, at.y + y)[at.x + x] =
                frame->region.rotated
                    ? bitmap_row(frame->bitmap, rect.y + x)[rect.x + rect.height - 1 - y]
                    : bitmap_row(frame->bitmap, rect.y + y)[rect.x + x];
    }
    replace_bitmap(frame, result, builder->budget);
    frame->region.offset =
        (struct point){frame->region.offset.x - at.x, frame->region.offset.y - at.y};
    return true;
}

static bool scale(const struct frame_builder *builder, struct pending_frame *frame)
{
    if (!is_scaling(builder))
        return true;
    struct size scaled = scaled_size(builder, frame->region.full_size);
    struct size kept = kept_size(builder, scaled);
    struct rect window = {(scaled.width - kept.width) / 2, (scaled.height - kept.height) / 2,
                          kept.width, kept.height};
    struct bitmap result;
    if (!bitmap_scale_window(frame->bitmap, frame->region.rect, scaled, window,
                             builder->request->filter, &result, builder->budget, builder->error))
        return false;
    replace_bitmap(frame, result, builder->budget);
    return true;
}

static bool convert(const struct frame_builder *builder, struct pending_frame *frame)
{
    if (!builder->transform)
        return true;
    if (!frame->owned.pixels ||
        !size_equal(bitmap_size(&frame->owned), rect_size(frame->region.rect))) {
        struct bitmap copy;
        if (!bitmap_copy(frame->bitmap, frame->region.rect, &copy, builder->budget, builder->error))
            return false;
        replace_bitmap(frame, copy, builder->budget);
    }
    return bitmap_convert(&frame->owned, builder->transform, builder->budget, builder->error);
}

/* Colours are converted where there are fewer pixels: before enlarging, or after shrinking. */
static bool scale_and_convert(const struct frame_builder *builder, struct pending_frame *frame)
{
    if (bitmap_bytes(kept_size(builder, builder->target_size)) < bitmap_bytes(builder->source_size))
        return scale(builder, frame) && convert(builder, frame);
    return convert(builder, frame) && scale(builder, frame);
}

static bool append(const struct frame_builder *builder, struct pending_frame *frame)
{
    struct frame_set *frame_set = builder->frame_set;
    const struct frame_region *region = &frame->region;
    struct picture *picture =
        frame->owned.pixels ? bitmap_move_to_picture(&frame->owned, region->rect, region->offset,
                                                     builder->budget, builder->error)
                            : bitmap_copy_to_picture(frame->bitmap, region->rect, region->offset,
                                                     builder->budget, builder->error);
    if (!picture)
        return false;
    if (!array_push(&frame_set->pictures, picture)) {
        picture_destroy(picture);
        return fail_memory(builder->error);
    }
    frame_set->size = rect_size(rect_union(rect_of_size(frame_set->size),
                                           rect_of_size(kept_size(builder, builder->target_size))));
    return budget_reserve(builder->budget, OVERHEAD_BYTES, builder->error) &&
           frame_sequence_append(&frame_set->all, frame_set->pictures.count - 1, region->duration,
                                 builder->budget, builder->error);
}

static bool add_frame(const struct frame_builder *builder, struct pending_frame *frame)
{
    bool done = restore_frame(builder, frame) && scale_and_convert(builder, frame) &&
                append(builder, frame);
    bitmap_finish(&frame->owned, builder->budget);
    return done;
}

bool frame_builder_add(const struct frame_builder *builder, const struct bitmap *bitmap,
                       const struct frame_region *region)
{
    return add_frame(builder, &(struct pending_frame){.bitmap = bitmap, .region = *region});
}

bool frame_builder_add_last(const struct frame_builder *builder, struct bitmap *bitmap,
                            const struct frame_region *region)
{
    struct pending_frame frame = {.bitmap = &frame.owned, .region = *region, .owned = *bitmap};
    *bitmap = (struct bitmap){0};
    return add_frame(builder, &frame);
}
