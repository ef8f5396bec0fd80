#include "image/gif.h"

#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "image/gif_lzw.h"

/* Browsers play a delay of 0 or 10 ms as 100 ms. */
#define DEFAULT_DELAY_MS 100

/* One image record of the file. A frame consists of one or more subimages. */
struct subimage {
    struct rect rect;
    GraphicsControlBlock control;
    bool ends_frame;
};

struct gif {
    GifFileType *stream;
    struct bytes rest;
    bool truncated, loops;
    uint32_t play_count;
    struct budget *budget;
    ARRAY(struct subimage) subimages;
    size_t frame_count, next_subimage;
    struct bitmap canvas;
    struct bitmap saved; /* the pixels under the last subimage, for DISPOSE_PREVIOUS */
    GifPixelType row[UINT16_MAX];
    bool uses_own_lzw; /* giflib refuses the current subimage's code size */
    struct lzw_decoder lzw;
};

static const GraphicsControlBlock no_control = {.TransparentColor = NO_TRANSPARENT_COLOR};

static int read_bytes(GifFileType *stream, GifByteType *to, int count)
{
    struct gif *gif = stream->UserData;
    if ((size_t)count > gif->rest.size) {
        gif->truncated = true;
        return 0;
    }
    memcpy(to, gif->rest.data, count);
    gif->rest = (struct bytes){gif->rest.data + count, gif->rest.size - count};
    return count;
}

static bool fail_truncated(struct error *error)
{
    return fail_input(error, "the GIF is cut off; copy or export it again");
}

static bool fail_damaged(struct error *error, const char *cause)
{
    return fail_input(error, "the GIF is damaged (%s); export it again", cause);
}

static bool fail_with_code(const struct gif *gif, int code, struct error *error)
{
    if (gif->truncated)
        return fail_truncated(error);
    if (code == D_GIF_ERR_NOT_ENOUGH_MEM)
        return fail_memory(error);

    return fail_damaged(error, GifErrorString(code) ? GifErrorString(code) : "a bad record");
}

/* Converts the result of a giflib call to an error. */
static bool check(const struct gif *gif, int result, struct error *error)
{
    return result == GIF_OK || fail_with_code(gif, gif->stream->Error, error);
}

static bool start_reading(struct gif *gif, struct bytes file, struct error *error)
{
    int code = 0;
    DGifCloseFile(gif->stream, NULL);
    gif->rest = file;
    gif->stream = DGifOpen(gif, read_bytes, &code);
    return gif->stream || fail_with_code(gif, code, error);
}

/* A block's first byte is its length. */
static bool block_is(const GifByteType *block, const char *text)
{
    return block[0] == strlen(text) && memcmp(block + 1, text, block[0]) == 0;
}

/* The block numbered 1 of a loop extension counts the plays after the first. 0 means no end. */
static void read_loop_count(struct gif *gif, const GifByteType *block)
{
    if (block[0] < 3 || block[1] != 1)
        return;
    int repeats = block[2] | block[3] << 8;
    gif->play_count = repeats > 0 ? repeats + 1 : 0;
}

static bool read_extension(struct gif *gif, GraphicsControlBlock *control, struct error *error)
{
    int kind;
    GifByteType *block;
    if (!check(gif, DGifGetExtension(gif->stream, &kind, &block), error))
        return false;
    if (block && kind == GRAPHICS_EXT_FUNC_CODE)
        DGifExtensionToGCB(block[0], block + 1, control);
    bool is_loop = block && kind == APPLICATION_EXT_FUNC_CODE &&
                   (block_is(block, "NETSCAPE2.0") || block_is(block, "ANIMEXTS1.0"));
    gif->loops |= is_loop;
    if (kind == PLAINTEXT_EXT_FUNC_CODE) /* Text is not drawn, but it uses up the control block. */
        *control = no_control;
    while (block) {
        if (is_loop)
            read_loop_count(gif, block);
        if (!check(gif, DGifGetExtensionNext(gif->stream, &block), error))
            return false;
    }
    return true;
}

/*
 * When giflib refuses a code size over 8, it has already read the whole header, whose last byte is
 * that size. Our own LZW decoder continues from there.
 */
static bool read_header(struct gif *gif, struct error *error)
{
    int result = DGifGetImageHeader(gif->stream), root_bits = gif->rest.data[-1];
    gif->uses_own_lzw =
        result != GIF_OK && gif->stream->Error == D_GIF_ERR_READ_FAILED && !gif->truncated;
    if (!gif->uses_own_lzw)
        return check(gif, result, error);
    if (root_bits > 11)
        return fail_damaged(error, "its codes are too long");
    lzw_decoder_init(&gif->lzw, gif->rest, root_bits);
    return true;
}

/* Reads up to the pixels of the next subimage, or to the end of the file. */
static bool find_subimage(struct gif *gif, struct subimage *subimage, bool *found,
                          struct error *error)
{
    *subimage = (struct subimage){.control = no_control};
    GifRecordType type;
    do {
        if (!budget_poll(gif->budget, UINT8_MAX, error) ||
            !check(gif, DGifGetRecordType(gif->stream, &type), error) ||
            (type == EXTENSION_RECORD_TYPE && !read_extension(gif, &subimage->control, error)))
            return false;
    } while (type == EXTENSION_RECORD_TYPE);
    *found = type == IMAGE_DESC_RECORD_TYPE;
    if (*found && !read_header(gif, error))
        return false;
    const GifImageDesc *image = &gif->stream->Image;
    subimage->rect = (struct rect){image->Left, image->Top, image->Width, image->Height};
    return true;
}

static bool skip_pixels(struct gif *gif, struct error *error)
{
    GifByteType *block;
    do {
        if (!budget_poll(gif->budget, UINT8_MAX, error) ||
            !check(gif, DGifGetCodeNext(gif->stream, &block), error))
            return false;
    } while (block);
    return true;
}

static bool list_subimages(struct gif *gif, struct error *error)
{
    for (uint64_t pixel_count = 0;;) {
        struct subimage subimage;
        bool found;
        if (!find_subimage(gif, &subimage, &found, error))
            return false;
        if (!found)
            return true;
        pixel_count += (uint64_t)subimage.rect.width * subimage.rect.height;
        if (!check_pixel_count(pixel_count, error) || !skip_pixels(gif, error) ||
            !budget_reserve(gif->budget, sizeof subimage, error))
            return false;
        if (!array_push(&gif->subimages, subimage)) {
            budget_release(gif->budget, sizeof subimage);
            return fail_memory(error);
        }
    }
}

static struct rect on_canvas(const struct gif *gif, const struct subimage *subimage)
{
    return rect_intersect(subimage->rect,
                          (struct rect){0, 0, gif->canvas.width, gif->canvas.height});
}

static bool covers_canvas(const struct gif *gif, const struct subimage *subimage)
{
    struct rect rect = on_canvas(gif, subimage);
    return rect.width == gif->canvas.width && rect.height == gif->canvas.height;
}

/*
 * Groups subimages into frames. One with no delay is merged into the next frame, unless the next
 * subimage covers the whole canvas. If the file has no delays at all: with a loop extension each
 * subimage is a frame, and without one a file of two subimages is a single frame.
 */
static void mark_frames(struct gif *gif)
{
    struct subimage *subimages = gif->subimages.items;
    size_t count = gif->subimages.count;
    bool timed = false;
    for (size_t i = 0; i < count; i++)
        timed |= subimages[i].control.DelayTime > 0;
    for (size_t i = 0; i < count; i++) {
        subimages[i].ends_frame = i + 1 == count || subimages[i].control.DelayTime > 0 ||
                                  (gif->loops && !timed) ||
                                  ((timed || count > 2) && covers_canvas(gif, &subimages[i + 1]));
        gif->frame_count += subimages[i].ends_frame;
    }
}

struct gif *gif_create(struct bytes file, struct budget *budget, struct error *error)
{
    struct gif *gif = calloc(1, sizeof *gif);
    if (!gif) {
        (void)fail_memory(error);
        return NULL;
    }
    gif->budget = budget;
    if (!start_reading(gif, file, error) ||
        !bitmap_init(&gif->canvas, gif->stream->SWidth, gif->stream->SHeight, budget, error) ||
        !list_subimages(gif, error) || !start_reading(gif, file, error)) {
        gif_destroy(gif);
        return NULL;
    }
    mark_frames(gif);
    return gif;
}

void gif_destroy(struct gif *gif)
{
    if (!gif)
        return;
    DGifCloseFile(gif->stream, NULL);
    bitmap_finish(&gif->canvas, gif->budget);
    bitmap_finish(&gif->saved, gif->budget);
    budget_release(gif->budget, gif->subimages.count * sizeof(struct subimage));
    free(gif->subimages.items);
    free(gif);
}

size_t gif_frame_count(const struct gif *gif)
{
    return max64(gif->frame_count, 1);
}

uint32_t gif_play_count(const struct gif *gif)
{
    return gif->loops ? gif->play_count : 1;
}

struct bitmap *gif_canvas(struct gif *gif)
{
    return &gif->canvas;
}

static bool save_for_disposal(struct gif *gif, const struct subimage *subimage, struct error *error)
{
    struct rect rect = on_canvas(gif, subimage);
    if (subimage->control.DisposalMode != DISPOSE_PREVIOUS || rect_is_empty(rect))
        return true;
    if (!bitmap_init(&gif->saved, rect.width, rect.height, gif->budget, error))
        return false;
    for (int y = 0; y < rect.height; y++) {
        if (!budget_poll(gif->budget, rect.width, error))
            return false;
        memcpy(bitmap_row(&gif->saved, y), bitmap_row(&gif->canvas, rect.y + y) + rect.x,
               rect.width * sizeof(color));
    }
    return true;
}

/*
 * Disposes of a subimage. As in browsers, the background is clear whatever colour the file gives.
 */
static bool dispose(struct gif *gif, const struct subimage *subimage, struct error *error)
{
    struct rect rect = on_canvas(gif, subimage);
    for (int y = 0; y < rect.height && rect.width > 0; y++) {
        if (!budget_poll(gif->budget, rect.width, error))
            return false;
        color *row = bitmap_row(&gif->canvas, rect.y + y) + rect.x;
        if (subimage->control.DisposalMode == DISPOSE_BACKGROUND)
            memset(row, 0, rect.width * sizeof(color));
        else if (gif->saved.pixels)
            memcpy(row, bitmap_row(&gif->saved, y), rect.width * sizeof(color));
    }
    bitmap_finish(&gif->saved, gif->budget);
    return true;
}

static bool read_row(struct gif *gif, int width, struct error *error)
{
    if (!gif->uses_own_lzw)
        return check(gif, DGifGetLine(gif->stream, gif->row, width), error);
    return lzw_decoder_read(&gif->lzw, gif->row, width) || fail_damaged(error, "a bad code");
}

static bool draw_row(struct gif *gif, const struct subimage *subimage, int y, struct error *error)
{
    const GifFileType *stream = gif->stream;
    const ColorMapObject *map = stream->Image.ColorMap ? stream->Image.ColorMap : stream->SColorMap;
    struct rect rect = on_canvas(gif, subimage);
    if (!budget_poll(gif->budget, subimage->rect.width, error) ||
        !read_row(gif, subimage->rect.width, error))
        return false;
    for (int x = 0; x < rect.width && y < rect.height; x++) {
        int index = gif->row[x];
        if (index == subimage->control.TransparentColor)
            continue;
        if (!map || index >= map->ColorCount)
            return fail_damaged(error, "a pixel's colour is not in its palette");
        GifColorType entry = map->Colors[index];
        bitmap_row(&gif->canvas, rect.y + y)[rect.x + x] =
            COLOR_BLACK | entry.Red << 16 | entry.Green << 8 | entry.Blue;
    }
    return true;
}

static bool draw_subimage(struct gif *gif, const struct subimage *subimage, struct error *error)
{
    static const struct pass {
        int first, step;
    } interlaced[] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}, {0}}, plain[] = {{0, 1}, {0}};

    if (rect_is_empty(subimage->rect))
        return skip_pixels(gif, error);
    for (const struct pass *pass = gif->stream->Image.Interlace ? interlaced : plain; pass->step;
         pass++)
        for (int y = pass->first; y < subimage->rect.height; y += pass->step)
            if (!draw_row(gif, subimage, y, error))
                return false;
    return !gif->uses_own_lzw || skip_pixels(gif, error);
}

bool gif_next_frame(struct gif *gif, int *delay_ms, struct error *error)
{
    *delay_ms = DEFAULT_DELAY_MS;
    for (bool ended = false; !ended && gif->next_subimage < gif->subimages.count;
         gif->next_subimage++) {
        struct subimage subimage;
        bool found;
        if (gif->next_subimage > 0 &&
            !dispose(gif, &gif->subimages.items[gif->next_subimage - 1], error))
            return false;
        if (!find_subimage(gif, &subimage, &found, error))
            return false;
        subimage = gif->subimages.items[gif->next_subimage];
        if (!save_for_disposal(gif, &subimage, error) || !draw_subimage(gif, &subimage, error))
            return false;
        if (subimage.control.DelayTime > 1)
            *delay_ms = subimage.control.DelayTime * 10;
        ended = subimage.ends_frame;
    }
    return true;
}

/* The six bytes of the signature are followed by the width and the height, low byte first. */
bool gif_measure(struct bytes file, struct size *size, struct error *error)
{
    if (file.size < 10)
        return fail_truncated(error);
    *size = (struct size){file.data[6] | file.data[7] << 8, file.data[8] | file.data[9] << 8};
    return check_picture_size(size->width, size->height, error);
}

bool gif_decode(struct bytes file, struct bitmap *bitmap, struct budget *budget,
                struct error *error)
{
    *bitmap = (struct bitmap){0};
    int delay_ms;
    struct gif *gif = gif_create(file, budget, error);
    bool done = gif && gif_next_frame(gif, &delay_ms, error);
    if (done) {
        *bitmap = gif->canvas;
        gif->canvas = (struct bitmap){0};
    }
    gif_destroy(gif);
    return done;
}
