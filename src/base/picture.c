#include "base/picture.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

/* One bitmap being made into a picture. */
struct conversion {
    struct rect visible;   /* the bounds, in the bitmap, of the pixels that are not clear */
    struct rect box;       /* the same rectangle as picture.box */
    bool is_premultiplied; /* the bitmap's pixels are */
    struct cancel cancel;
    size_t unpolled_work;
    struct error *error;
};

static bool poll_cancel(struct conversion *conversion, int pixels)
{
    return cancel_poll(conversion->cancel, &conversion->unpolled_work, pixels, conversion->error);
}

/* Sets `visible` and `box`. */
static bool find_visible(struct conversion *conversion, const struct bitmap *bitmap,
                         struct rect part, struct point offset)
{
    struct rect visible = {part.x, part.y, 0, 0};
    for (int y = part.y; y < part.y + part.height; y++) {
        const color *row = bitmap_row(bitmap, y);
        int left = part.x, right = part.x + part.width;
        while (left < right && row[left] >> 24 == 0)
            left++;
        while (left < right && row[right - 1] >> 24 == 0)
            right--;
        if (left < right)
            visible = rect_union(visible, (struct rect){left, y, right - left, 1});
        if (!poll_cancel(conversion, part.width - (right - left) + 1))
            return false;
    }
    conversion->visible = visible;
    conversion->box = (struct rect){offset.x + visible.x - part.x, offset.y + visible.y - part.y,
                                    visible.width, visible.height};
    return true;
}

/* One horizontal margin lies between two rows, and serves both. */
static int stride_of(int width)
{
    return max64(width + PICTURE_MARGIN_X, strips_in(width) * PICTURE_STRIP_WIDTH);
}

/* The pixels before the first row: the top margin, and the corner on its left, rounded up to 8. */
static ptrdiff_t leading_pixels(int stride)
{
    return (ptrdiff_t)PICTURE_MARGIN_Y * stride + PICTURE_MARGIN_X + 1;
}

static uint64_t padded_pixel_count(struct size size)
{
    int stride = stride_of(size.width);
    return leading_pixels(stride) + (uint64_t)stride * (size.height + PICTURE_MARGIN_Y);
}

static uint64_t band_count(struct size size)
{
    return (uint64_t)strips_in(size.width) *
           ((size.height + PICTURE_BAND_HEIGHT - 1) / PICTURE_BAND_HEIGHT);
}

static uint64_t mask_bytes(struct size size)
{
    return (uint64_t)((size.width + 7) / 8 + 2) * size.height;
}

/* The masks follow the pixels, so they need padding only at the end. */
uint64_t picture_allocated_bytes(struct size size)
{
    return sizeof(struct picture) + band_count(size) * sizeof(struct band_rows) +
           padded_pixel_count(size) * sizeof(uint32_t) + 2 * mask_bytes(size) +
           PICTURE_MASK_PADDING;
}

/* A limit that a scene has fitted in must go on fitting, so this formula never grows. */
uint64_t picture_bytes(struct size size)
{
    const uint64_t header_bytes = 40 + 2 * sizeof(void *);
    uint64_t pixels = (uint64_t)(size.width + 7) * (size.height + 6) + 7;
    return header_bytes + pixels * sizeof(uint32_t) + 2 * mask_bytes(size) + PICTURE_MASK_PADDING;
}

/* It does not depend on the picture's hash so far, so the processor can work on several at once. */
static inline uint64_t hash_four(const uint32_t *pixels)
{
    uint64_t first, second;
    memcpy(&first, pixels, sizeof first);
    memcpy(&second, pixels + 2, sizeof second);
    return hash_add(1, first) ^ second;
}

typedef int32_t four_words __attribute__((vector_size(16)));

/* For 4 pixels from `first`: a bit for each that is visible, and 8 bits higher, for each opaque. */
static inline unsigned mask_bits(const uint32_t *pixels, int first)
{
    four_words alpha, bit = (four_words){1, 2, 4, 8} << first;
    memcpy(&alpha, pixels + first, sizeof alpha);
    alpha >>= 24;
    four_words bits = ((alpha != 0) & bit) | ((alpha == -1) & bit << 8);
    uint64_t halves[2];
    memcpy(halves, &bits, sizeof halves);
    halves[0] |= halves[1];
    return (unsigned)(halves[0] | halves[0] >> 32);
}

/*
 * Adds the 8 pixels from (x, y) to the hash, and sets their byte in each mask.
 * Those that lie beyond the row are in its clear margin.
 */
static inline void index_run(struct picture *picture, int x, int y)
{
    const uint32_t *pixels = picture->pixels + (ptrdiff_t)y * picture->stride + x;
    picture->hash = hash_add(hash_add(picture->hash, hash_four(pixels)), hash_four(pixels + 4));
    unsigned bits = mask_bits(pixels, 0) | mask_bits(pixels, 4);
    unsigned visible_bits = bits & 0xff, opaque_bits = bits >> 8;
    picture->visible_mask[picture_mask_index(picture, x, y)] = visible_bits;
    picture->opaque_mask[picture_mask_index(picture, x, y)] = opaque_bits;
    picture->has_opaque |= opaque_bits != 0;
    picture->has_translucent |= visible_bits != opaque_bits;
    picture->has_clear |= visible_bits != 0xffu >> max64(x + 8 - picture->box.width, 0);
}

/* Works on a copy of the header, which the compiler can keep in registers. */
static void index_row(struct picture *picture, int y)
{
    struct picture header = *picture;
    for (int x = 0; x < header.box.width; x += 8)
        index_run(&header, x, y);
    *picture = header;
}

/* Sets the bands of the strip at `x` from its two columns in each mask, from the bottom up. */
static void index_strip(struct picture *picture, int x)
{
    int height = picture->box.height;
    const uint8_t *visible = picture->visible_mask + picture_mask_index(picture, x, 0);
    const uint8_t *opaque = picture->opaque_mask + picture_mask_index(picture, x, 0);
    struct band_rows rows = {0};
    for (int y = height - 1; y >= 0; y--) {
        rows.visible = 2 * rows.visible + ((visible[y] | visible[height + y]) != 0);
        rows.opaque = 2 * rows.opaque + ((opaque[y] & opaque[height + y]) == 0xff);
        if (y % PICTURE_BAND_HEIGHT == 0)
            *picture_band(picture, x, y) = rows;
    }
}

/* Every row must have been indexed. */
static enum picture_kind kind_of(const struct picture *picture)
{
    if (picture->has_translucent)
        return PICTURE_TRANSLUCENT;
    return picture->has_clear || picture->box.width < PICTURE_STRIP_WIDTH ? PICTURE_KEYED
                                                                          : PICTURE_SOLID;
}

/* Returns the header of a picture whose allocation starts at `memory`. */
static struct picture lay_out(void *memory, struct rect box)
{
    struct size size = rect_size(box);
    struct picture picture = {.box = box, .stride = stride_of(size.width), .hash = hash_rect(box)};
    picture.bands = (struct band_rows *)((struct picture *)memory + 1);
    uint32_t *padded = (uint32_t *)(picture.bands + band_count(size));
    picture.pixels = padded + leading_pixels(picture.stride);
    picture.visible_mask = (uint8_t *)(padded + padded_pixel_count(size));
    picture.opaque_mask = picture.visible_mask + mask_bytes(size);
    return picture;
}

/* `colors` has rows `stride` pixels apart. It may be the picture's own pixels. */
static bool import_rows(struct conversion *conversion, struct picture *picture, const color *colors,
                        ptrdiff_t stride)
{
    int width = picture->box.width;
    for (int y = 0; y < picture->box.height; y++) {
        if (!poll_cancel(conversion, width))
            return false;
        const color *from = colors + y * stride;
        uint32_t *row = picture->pixels + (ptrdiff_t)y * picture->stride;
        if (conversion->is_premultiplied)
            memcpy(row, from, width * sizeof *row);
        else
            for (int x = 0; x < width; x++)
                row[x] = from[x] >> 24 == 0xff ? from[x] : premultiply(from[x]);
        index_row(picture, y);
    }
    for (int x = 0; x < width; x += PICTURE_STRIP_WIDTH) {
        if (!poll_cancel(conversion, picture->box.height))
            return false;
        index_strip(picture, x);
    }
    picture->kind = kind_of(picture);
    return true;
}

static struct picture *copy_part(struct conversion *conversion, const struct bitmap *bitmap,
                                 struct rect part, struct point offset)
{
    if (!find_visible(conversion, bitmap, part, offset))
        return NULL;
    struct picture *picture = calloc(1, picture_allocated_bytes(rect_size(conversion->box)));
    if (!picture) {
        (void)fail_memory(conversion->error);
        return NULL;
    }
    *picture = lay_out(picture, conversion->box);
    struct rect visible = conversion->visible;
    if (rect_is_empty(visible) ||
        import_rows(conversion, picture, bitmap_row(bitmap, visible.y) + visible.x, bitmap->width))
        return picture;
    picture_destroy(picture);
    return NULL;
}

struct picture *picture_create_cancellable(const struct bitmap *bitmap, struct rect part,
                                           struct point offset, struct cancel cancel,
                                           struct error *error)
{
    return copy_part(&(struct conversion){.cancel = cancel, .error = error}, bitmap, part, offset);
}

struct picture *picture_create_premultiplied(const struct bitmap *bitmap, struct cancel cancel,
                                             struct error *error)
{
    struct conversion conversion = {.is_premultiplied = true, .cancel = cancel, .error = error};
    return copy_part(&conversion, bitmap, rect_of_size(bitmap_size(bitmap)), (struct point){0});
}

struct picture *picture_create(const struct bitmap *bitmap, struct rect part, struct point offset)
{
    struct error ignored;
    return picture_create_cancellable(bitmap, part, offset, (struct cancel){0}, &ignored);
}

/* Moves the visible pixels to the start of the bitmap's memory, with no gaps between rows. */
static bool pack_rows(struct conversion *conversion, const struct bitmap *bitmap)
{
    struct rect visible = conversion->visible;
    if (visible.y == 0 && visible.width == bitmap->width)
        return true;
    for (int y = 0; y < visible.height; y++) {
        if (!poll_cancel(conversion, visible.width))
            return false;
        memmove(bitmap->pixels + (size_t)y * visible.width,
                bitmap_row(bitmap, visible.y + y) + visible.x, visible.width * sizeof(color));
    }
    return true;
}

/*
 * `memory` has the size of a picture, and starts with packed rows. Moves each row to its place in
 * the picture and clears all other bytes. Rows only move to higher addresses, so the last goes
 * first.
 */
static bool spread_rows(struct conversion *conversion, void *memory)
{
    struct picture picture = lay_out(memory, conversion->box);
    int width = picture.box.width;
    uint8_t *done_from = (uint8_t *)memory + picture_allocated_bytes(rect_size(picture.box));
    for (ptrdiff_t y = picture.box.height - 1; y >= 0; y--) {
        if (!poll_cancel(conversion, width))
            return false;
        uint32_t *row = picture.pixels + y * picture.stride;
        memmove(row, (color *)memory + y * width, width * sizeof(color));
        memset(row + width, 0, done_from - (uint8_t *)(row + width));
        done_from = (uint8_t *)row;
    }
    memset(memory, 0, done_from - (uint8_t *)memory);
    *(struct picture *)memory = picture;
    return true;
}

struct picture *picture_create_in_place(struct bitmap bitmap, struct rect part, struct point offset,
                                        struct cancel cancel, struct error *error)
{
    struct conversion conversion = {.cancel = cancel, .error = error};
    if (!find_visible(&conversion, &bitmap, part, offset) || !pack_rows(&conversion, &bitmap)) {
        free(bitmap.pixels);
        return NULL;
    }
    struct picture *picture =
        realloc(bitmap.pixels, picture_allocated_bytes(rect_size(conversion.box)));
    if (!picture) {
        free(bitmap.pixels);
        (void)fail_memory(error);
        return NULL;
    }
    if (spread_rows(&conversion, picture) &&
        import_rows(&conversion, picture, picture->pixels, picture->stride))
        return picture;
    picture_destroy(picture);
    return NULL;
}

struct picture picture_of_video(const struct video_frame *frame)
{
    struct rect box = rect_of_size(frame->size);
    bool has_alpha = frame->planes[VIDEO_ALPHA];
    return (struct picture){
        .box = box,
        .has_opaque = true,
        .has_translucent = has_alpha,
        .has_clear = has_alpha,
        .kind = has_alpha ? PICTURE_TRANSLUCENT : PICTURE_SOLID,
        .hash = hash_add(hash_rect(box), mix_bits(frame->hash)),
        .video = frame,
    };
}

/* Clears the margins that belong to a row, in the pixels and in the masks. */
static void clear_margins(struct picture *picture, int y)
{
    ptrdiff_t stride = picture->stride, margin = PICTURE_MARGIN_Y * stride;
    int width = picture->box.width;
    uint32_t *row = picture->pixels + y * stride;
    memset(row + width, 0, (stride - width) * sizeof *row);
    if (y == 0)
        memset(row - leading_pixels(stride), 0, leading_pixels(stride) * sizeof *row);
    if (y == picture->box.height - 1)
        memset(row + stride, 0, margin * sizeof *row);
    ptrdiff_t left = picture_mask_index(picture, -1, y);
    ptrdiff_t right = picture_mask_index(picture, width + 7, y);
    picture->visible_mask[left] = picture->visible_mask[right] = 0;
    picture->opaque_mask[left] = picture->opaque_mask[right] = 0;
}

static void turn_row(struct picture *copy, const struct picture *source, int degrees, int y)
{
    ptrdiff_t stride = source->stride, right = source->box.width - 1;
    ptrdiff_t bottom = source->box.height - 1;
    ptrdiff_t from = degrees == 90    ? bottom * stride + y
                     : degrees == 180 ? (bottom - y) * stride + right
                                      : right - y;
    ptrdiff_t step = degrees == 90 ? -stride : degrees == 180 ? -1 : stride;
    uint32_t *row = copy->pixels + (ptrdiff_t)y * copy->stride;
    for (int x = 0, width = copy->box.width; x < width; x++, from += step)
        row[x] = source->pixels[from];
    clear_margins(copy, y);
    index_row(copy, y);
}

struct picture_turn picture_turn_begin(void *memory, const struct picture *source, int degrees)
{
    struct picture *copy = memory;
    *copy = lay_out(memory, rect_of_size(size_rotated(rect_size(source->box), degrees)));
    return (struct picture_turn){.copy = copy, .degrees = degrees};
}

void picture_turn_continue(struct picture_turn *turn, const struct picture *source, int *pixels)
{
    struct picture *copy = turn->copy;
    for (; *pixels > 0 && turn->rows < copy->box.height; *pixels -= copy->stride)
        turn_row(copy, source, turn->degrees, turn->rows++);
    for (; *pixels > 0 && turn->columns < copy->box.width; *pixels -= copy->box.height) {
        index_strip(copy, turn->columns);
        turn->columns += PICTURE_STRIP_WIDTH;
    }
    copy->kind = kind_of(copy);
}

void picture_destroy(struct picture *picture)
{
    free(picture);
}
