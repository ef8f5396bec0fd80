#include "image/cutter.h"

#include "image/scale.h"

/* For each picture: the allocator's header, and its place in a growing array. */
#define OVERHEAD_BYTES 48

static struct size size_of(struct rect rect)
{
    return (struct size){rect.width, rect.height};
}

void cutter_aim(struct cutter *cutter, struct size largest)
{
    struct size shrink_to_fit = cutter->request->shrink_to_fit;
    cutter->from = cutter->to = largest;
    if (cutter->request->size.width > 0) {
        enum fit fit = cutter->request->use_fit ? cutter->request->fit : FIT_STRETCH;
        cutter->to = size_of(fit_place(fit, largest, cutter->request->size));
    } else if (shrink_to_fit.width > 0 &&
               (largest.width >= shrink_to_fit.width || largest.height >= shrink_to_fit.height)) {
        struct size most = {max64(1, shrink_to_fit.width * 2 / 3),
                            max64(1, shrink_to_fit.height * 2 / 3)};
        cutter->to = size_of(fit_place(FIT_CONTAIN, largest, most));
    }
}

static struct size scaled_size(const struct cutter *cutter, struct size whole)
{
    return (struct size){
        max64(1, mul_div_round(whole.width, cutter->to.width, cutter->from.width)),
        max64(1, mul_div_round(whole.height, cutter->to.height, cutter->from.height)),
    };
}

static bool is_scaling(const struct cutter *cutter)
{
    return !size_equal(cutter->from, cutter->to);
}

static uint64_t cost_bytes(struct size size)
{
    return picture_bytes(size) + OVERHEAD_BYTES;
}

bool cutter_foresee(const struct cutter *cutter, const struct cut *cuts, size_t count,
                    uint64_t times)
{
    if (!check_picture_size(cutter->to.width, cutter->to.height, cutter->error))
        return false;
    uint64_t bytes = 0, pixel_count = 0;
    for (size_t i = 0; i < count; i++) {
        struct size read = is_scaling(cutter) ? cuts[i].whole : size_of(cuts[i].part);
        bytes += times * cost_bytes(scaled_size(cutter, read));
        pixel_count += times * read.width * read.height;
    }
    if (!budget_reserve(cutter->budget, bytes, cutter->error))
        return false;
    budget_release(cutter->budget, bytes);
    return check_pixel_count(pixel_count, cutter->error);
}

/* What is left of a frame between the steps that make it a picture. */
struct piece {
    const struct bitmap *bitmap;
    struct cut cut;
    struct bitmap own; /* the bitmap, once a step has made one */
};

static void replace_bitmap(struct piece *piece, struct bitmap made, struct budget *budget)
{
    bitmap_finish(&piece->own, budget);
    piece->own = made;
    piece->bitmap = &piece->own;
    piece->cut.part = (struct rect){0, 0, made.width, made.height};
    piece->cut.turned = false;
}

/* Turns a piece upright. One that is to be scaled gets its borders back, to scale as if whole. */
static bool unpack(const struct cutter *cutter, struct piece *piece)
{
    struct rect part = piece->cut.part;
    bool pad = is_scaling(cutter) && !size_equal(size_of(part), piece->cut.whole);
    if (!pad && !piece->cut.turned)
        return true;
    struct size size = pad ? piece->cut.whole : size_of(part);
    struct point at = pad ? piece->cut.offset : (struct point){0};
    struct bitmap made;
    if (!bitmap_init(&made, size.width, size.height, cutter->budget, cutter->error))
        return false;
    for (int y = 0; y < part.height; y++)
        for (int x = 0; x < part.width; x++)
            bitmap_row(&made, at.y + y)[at.x + x] =
                piece->cut.turned
                    ? bitmap_row(piece->bitmap, part.y + x)[part.x + part.height - 1 - y]
                    : bitmap_row(piece->bitmap, part.y + y)[part.x + x];
    replace_bitmap(piece, made, cutter->budget);
    piece->cut.offset = (struct point){piece->cut.offset.x - at.x, piece->cut.offset.y - at.y};
    return true;
}

static bool scale(const struct cutter *cutter, struct piece *piece)
{
    if (!is_scaling(cutter))
        return true;
    struct bitmap made;
    if (!bitmap_scale(piece->bitmap, piece->cut.part, scaled_size(cutter, piece->cut.whole),
                      cutter->request->filter, &made, cutter->budget, cutter->error))
        return false;
    replace_bitmap(piece, made, cutter->budget);
    return true;
}

static bool append(const struct cutter *cutter, const struct piece *piece)
{
    struct frame_set *frame_set = cutter->frame_set;
    const struct cut *cut = &piece->cut;
    uint64_t most_bytes = cost_bytes(size_of(cut->part));
    if (!budget_reserve(cutter->budget, most_bytes, cutter->error))
        return false;
    struct picture *picture = picture_create(piece->bitmap, cut->part, cut->offset);
    if (!picture || !array_push(&frame_set->pictures, picture)) {
        picture_destroy(picture);
        return fail_memory(cutter->error);
    }
    budget_release(cutter->budget, most_bytes - cost_bytes(size_of(picture->box)));
    frame_set->size = size_of(rect_union(rect_of_size(frame_set->size), rect_of_size(cutter->to)));
    return frame_sequence_append(&frame_set->all, frame_set->pictures.count - 1, cut->time_ms,
                                 cutter->budget, cutter->error);
}

static bool add_piece(const struct cutter *cutter, struct piece *piece)
{
    bool done = unpack(cutter, piece) && scale(cutter, piece) && append(cutter, piece);
    bitmap_finish(&piece->own, cutter->budget);
    return done;
}

bool cutter_add(const struct cutter *cutter, const struct bitmap *bitmap, const struct cut *cut)
{
    return add_piece(cutter, &(struct piece){.bitmap = bitmap, .cut = *cut});
}

bool cutter_add_last(const struct cutter *cutter, struct bitmap *bitmap, const struct cut *cut)
{
    struct piece piece = {.bitmap = &piece.own, .cut = *cut, .own = *bitmap};
    *bitmap = (struct bitmap){0};
    return add_piece(cutter, &piece);
}
