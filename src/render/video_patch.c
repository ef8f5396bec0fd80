#include "render/video_patch.h"

#include "render/pixel_c.h"

/* The columns that are converted at a time on the way to a mipmap. */
#define CHUNK_COLUMNS 256

struct patch {
    const struct kernels *kernels;
    const struct video_frame *frame;
    struct size area; /* of the frame, under each pixel */
    struct rect rect; /* in the mipmap; it starts at an even column */
    uint32_t *pixels;
    ptrdiff_t stride;
};

static int whole_lines(int width)
{
    return (width + LINE_WIDTH - 1) & -LINE_WIDTH;
}

static uint32_t *patch_pixel(const struct patch *patch, int x, int y)
{
    return patch->pixels + (y - patch->rect.y) * patch->stride + (x - patch->rect.x);
}

static void shrink_row(const struct patch *patch, uint8_t *row, enum video_plane plane,
                       struct point first, int count)
{
    const struct video_frame *frame = patch->frame;
    struct size area = patch->area;
    patch->kernels->shrink_plane(
        row, video_sample(frame, plane, first.x * area.width, first.y * area.height),
        frame->strides[plane], area, count);
}

/* Fills at most a chunk, from an even column, of one or two rows that share their U and V. */
static void shrink_and_convert(const struct patch *patch, struct rect part)
{
    uint8_t y[2][CHUNK_COLUMNS] = {0}, u[CHUNK_COLUMNS / 2] = {0}, v[CHUNK_COLUMNS / 2] = {0};
    struct video_frame small = {.planes = {y[0], u, v},
                                .strides = {sizeof y[0]},
                                .matrix = patch->frame->matrix,
                                .is_full_range = patch->frame->is_full_range};
    for (int row = part.y; row < part.y + part.height; row++)
        shrink_row(patch, y[row % 2], VIDEO_Y, (struct point){part.x, row}, part.width);
    shrink_row(patch, u, VIDEO_U, (struct point){part.x, part.y & -2}, (part.width + 1) / 2);
    shrink_row(patch, v, VIDEO_V, (struct point){part.x, part.y & -2}, (part.width + 1) / 2);
    patch->kernels->convert_video(
        patch_pixel(patch, part.x, part.y), patch->stride, &small,
        (struct rect){0, part.y % 2, whole_lines(part.width), part.height});
}

/* The sums of the four channels of some pixels. */
struct channel_sums {
    uint64_t channels[4];
};

/* `count` is at most CHUNK_COLUMNS, so that a word can sum two channels. */
static void add_pixels(struct channel_sums *sums, const uint32_t *pixels, int count)
{
    _Static_assert(CHUNK_COLUMNS <= MAX_SHRINK_AREA, "the sums fit 16 bits");
    uint32_t even = 0, odd = 0;
    for (int x = 0; x < count; x++) {
        even += pixels[x] & EVEN_BYTES;
        odd += pixels[x] >> 8 & EVEN_BYTES;
    }
    sums->channels[0] += even & 0xffff;
    sums->channels[1] += odd & 0xffff;
    sums->channels[2] += even >> 16;
    sums->channels[3] += odd >> 16;
}

/* Adds a row of `source`, which is inside the frame, to the sum of each area that it crosses. */
static void add_row(const struct patch *patch, struct channel_sums *sums, struct rect source, int y)
{
    uint32_t pixels[CHUNK_COLUMNS];
    const int right = source.x + source.width;
    for (int x = source.x, area_end = x + patch->area.width; x < right;) {
        const int first = x & -2, end = min_int(first + CHUNK_COLUMNS, right);
        patch->kernels->convert_video(pixels, 0, patch->frame,
                                      (struct rect){first, y, whole_lines(end - first), 1});
        while (x < end) {
            int count = min_int(area_end, end) - x;
            add_pixels(sums, pixels + (x - first), count);
            x += count;
            if (x == area_end) {
                area_end += patch->area.width;
                sums++;
            }
        }
    }
}

/* Fills at most a chunk of one row. Beyond the frame's edges, pixels count as clear. */
static void convert_and_shrink(const struct patch *patch, struct point first, int count)
{
    const struct size area = patch->area;
    const struct rect source = rect_intersect(
        (struct rect){first.x * area.width, first.y * area.height, count * area.width, area.height},
        rect_of_size(patch->frame->size));
    struct channel_sums sums[CHUNK_COLUMNS];
    memset(sums, 0, count * sizeof *sums);
    for (int y = source.y; y < source.y + source.height; y++)
        add_row(patch, sums, source, y);

    const uint64_t pixels = (uint64_t)area.width * area.height;
    const uint32_t reciprocal = pixels <= MAX_SHRINK_AREA ? reciprocal_of_area(area) : 0;
    uint32_t *row = patch_pixel(patch, first.x, first.y);
    for (int x = 0; x < count; x++) {
        uint32_t pixel = 0;
        for (int i = 0; i < 4; i++) {
            uint64_t sum = sums[x].channels[i];
            pixel |= (reciprocal ? average_of_sum(sum, reciprocal) : (sum + pixels / 2) / pixels)
                     << 8 * i;
        }
        row[x] = pixel;
    }
}

/* The part of the mipmap, from its top left, that is made from averaged planes. */
static struct size shrinkable_size(const struct patch *patch)
{
    struct size frame = patch->frame->size, area = patch->area;
    if (patch->frame->planes[VIDEO_ALPHA] || (int64_t)area.width * area.height > MAX_SHRINK_AREA)
        return (struct size){0};
    return (struct size){frame.width / area.width & -2, frame.height / area.height & -2};
}

static void fill_mipmap(const struct patch *patch)
{
    const struct rect rect = patch->rect;
    const struct size shrinkable = shrinkable_size(patch);
    const int right = rect.x + rect.width, bottom = rect.y + rect.height;
    for (int y = rect.y, rows; y < bottom; y += rows) {
        rows = min_int(2 - y % 2, bottom - y);
        int split = y < shrinkable.height ? clamp64(shrinkable.width, rect.x, right) : rect.x;
        for (int x = rect.x; x < split; x += CHUNK_COLUMNS)
            shrink_and_convert(patch, (struct rect){x, y, min_int(split - x, CHUNK_COLUMNS), rows});
        for (int x = split; x < right; x += CHUNK_COLUMNS)
            for (int row = y; row < y + rows; row++)
                convert_and_shrink(patch, (struct point){x, row},
                                   min_int(right - x, CHUNK_COLUMNS));
    }
}

static void clear_margin(uint32_t *pixels, ptrdiff_t stride, struct size size)
{
    const size_t side_bytes = TEXTURE_MARGIN * sizeof *pixels;
    for (int y = -TEXTURE_MARGIN; y < size.height + TEXTURE_MARGIN; y++) {
        uint32_t *row = pixels + y * stride;
        if (y < 0 || y >= size.height)
            memset(row, 0, size.width * sizeof *row);
        memset(row - TEXTURE_MARGIN, 0, side_bytes);
        memset(row + size.width, 0, side_bytes);
    }
}

struct texture video_patch_build(const struct kernels *kernels, const struct video_frame *frame,
                                 struct mipmap_level level, struct rect part, uint32_t *memory)
{
    if (rect_is_empty(part))
        part = (struct rect){0};
    const int skipped = part.x % 2, width = whole_lines(skipped + part.width);
    const ptrdiff_t stride = width + TEXTURE_MARGIN;
    const struct patch patch = {
        .kernels = kernels,
        .frame = frame,
        .area = {level.x.factor, level.y.factor},
        .rect = {part.x - skipped, part.y, skipped + part.width, part.height},
        .pixels = memory + TEXTURE_MARGIN * stride + TEXTURE_MARGIN,
        .stride = stride,
    };
    if (mipmap_is_full_size(level))
        kernels->convert_video(patch.pixels, stride, frame,
                               (struct rect){patch.rect.x, part.y, width, part.height});
    else
        fill_mipmap(&patch);

    if (part.x == 0 || part.y == 0 || (part.x + part.width) * level.x.factor >= frame->size.width ||
        (part.y + part.height) * level.y.factor >= frame->size.height)
        clear_margin(patch.pixels + skipped, stride, rect_size(part));
    return (struct texture){patch.pixels + skipped, stride, rect_size(part)};
}
