#include "image/gif.h"

#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "image/gif_lzw.h"

/* Some encoders write this for DISPOSE_PREVIOUS, and browsers take it so. */
#define DISPOSE_PREVIOUS_ALIAS 4

/* One image record of the file. A frame consists of one or more subimages. */
struct subimage {
    struct rect rect;
    GraphicsControlBlock control;
    bool ends_frame;
};

struct gif {
    struct frame_decoder base;
    GifFileType *stream;
    struct bytes rest;
    bool truncated, loops;
    bool expects_subimage; /* none has been read yet, or a control block has announced one */
    ARRAY(struct subimage) subimages;
    size_t next_subimage;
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
    gif->expects_subimage = true;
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
    gif->base.play_count = repeats > 0 ? repeats + 1 : 0;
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
    if (is_loop)
        gif->base.play_count = 0;
    gif->expects_subimage |= kind == GRAPHICS_EXT_FUNC_CODE;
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

/* Skips zeros between records. A file that ends after a whole subimage needs no trailer. */
static bool read_record_type(struct gif *gif, GifRecordType *type, struct error *error)
{
    while (gif->rest.size > 0 && gif->rest.data[0] == 0)
        gif->rest = (struct bytes){gif->rest.data + 1, gif->rest.size - 1};
    *type = TERMINATE_RECORD_TYPE;
    return (gif->rest.size == 0 && !gif->expects_subimage) ||
           check(gif, DGifGetRecordType(gif->stream, type), error);
}

/* Reads up to the pixels of the next subimage, or to the end of the file. */
static bool find_subimage(struct gif *gif, struct subimage *subimage, bool *found,
                          struct error *error)
{
    *subimage = (struct subimage){.control = no_control};
    GifRecordType type;
    do {
        if (!budget_poll(gif->base.budget, UINT8_MAX, error) ||
            !read_record_type(gif, &type, error) ||
            (type == EXTENSION_RECORD_TYPE && !read_extension(gif, &subimage->control, error)))
            return false;
    } while (type == EXTENSION_RECORD_TYPE);
    *found = type == IMAGE_DESC_RECORD_TYPE;
    gif->expects_subimage = false;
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
        if (!budget_poll(gif->base.budget, UINT8_MAX, error) ||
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
            !budget_reserve(gif->base.budget, sizeof subimage, error))
            return false;
        if (!array_push(&gif->subimages, subimage)) {
            budget_release(gif->base.budget, sizeof subimage);
            return fail_memory(error);
        }
    }
}

static struct rect on_canvas(const struct gif *gif, const struct subimage *subimage)
{
    return rect_intersect(subimage->rect,
                          (struct rect){0, 0, gif->base.canvas.width, gif->base.canvas.height});
}

static bool covers_canvas(const struct gif *gif, const struct subimage *subimage)
{
    struct rect rect = on_canvas(gif, subimage);
    return rect.width == gif->base.canvas.width && rect.height == gif->base.canvas.height;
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
        gif->base.frame_count += subimages[i].ends_frame;
    }
    gif->base.frame_count = max64(gif->base.frame_count, 1);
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
    if (!budget_poll(gif->base.budget, subimage->rect.width, error) ||
        !read_row(gif, subimage->rect.width, error))
        return false;
    for (int x = 0; x < rect.width && y < rect.height; x++) {
        int index = gif->row[x];
        if (index == subimage->control.TransparentColor)
            continue;
        if (!map || index >= map->ColorCount)
            return fail_damaged(error, "a pixel's colour is not in its palette");
        GifColorType entry = map->Colors[index];
        bitmap_row(&gif->base.canvas, rect.y + y)[rect.x + x] =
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

static enum disposal disposal_of(const struct subimage *subimage)
{
    int mode = subimage->control.DisposalMode;
    if (mode == DISPOSE_PREVIOUS || mode == DISPOSE_PREVIOUS_ALIAS)
        return DISPOSAL_RESTORE;
    return mode == DISPOSE_BACKGROUND ? DISPOSAL_CLEAR : DISPOSAL_KEEP;
}

static bool draw_frame(struct frame_decoder *decoder, flicks *delay, struct error *error)
{
    struct gif *gif = (struct gif *)decoder;
    for (bool ended = false; !ended && gif->next_subimage < gif->subimages.count;
         gif->next_subimage++) {
        struct subimage subimage;
        bool found;
        if (!find_subimage(gif, &subimage, &found, error))
            return false;
        subimage = gif->subimages.items[gif->next_subimage];
        if (!frame_decoder_start_patch(decoder, subimage.rect, disposal_of(&subimage), error) ||
            !draw_subimage(gif, &subimage, error))
            return false;
        *delay = subimage.control.DelayTime * (10 * FLICKS_PER_MS);
        ended = subimage.ends_frame;
    }
    return true;
}

static void finish(struct frame_decoder *decoder)
{
    struct gif *gif = (struct gif *)decoder;
    DGifCloseFile(gif->stream, NULL);
    budget_release(decoder->budget, gif->subimages.count * sizeof(struct subimage));
    free(gif->subimages.items);
}

/* As in browsers, the canvas grows to hold a first subimage that is larger than the header says. */
static int canvas_side(int declared, int start, int length)
{
    return length > declared && start + length <= MAX_SIDE ? start + length : declared;
}

/* Reads up to the first subimage, for the size of the canvas. Returns NULL on failure. */
static struct gif *gif_create(struct bytes file, struct size *size, struct budget *budget,
                              struct error *error)
{
    struct gif *gif = calloc(1, sizeof *gif);
    if (!gif) {
        (void)fail_memory(error);
        return NULL;
    }
    gif->base = (struct frame_decoder){
        .draw_frame = draw_frame, .finish = finish, .budget = budget, .play_count = 1};
    struct subimage first;
    bool found;
    if (!start_reading(gif, file, error) || !find_subimage(gif, &first, &found, error)) {
        frame_decoder_destroy(&gif->base);
        return NULL;
    }
    *size = (struct size){canvas_side(gif->stream->SWidth, first.rect.x, first.rect.width),
                          canvas_side(gif->stream->SHeight, first.rect.y, first.rect.height)};
    return gif;
}

static struct frame_decoder *open_frames(struct bytes file, struct budget *budget,
                                         struct error *error)
{
    struct size size;
    struct gif *gif = gif_create(file, &size, budget, error);
    if (!gif)
        return NULL;
    if (!bitmap_init(&gif->base.canvas, size.width, size.height, budget, error) ||
        !start_reading(gif, file, error) || !list_subimages(gif, error) ||
        !start_reading(gif, file, error)) {
        frame_decoder_destroy(&gif->base);
        return NULL;
    }
    mark_frames(gif);
    return &gif->base;
}

static bool read_picture_header(struct bytes file, struct picture_header *header,
                                struct budget *budget, struct error *error)
{
    struct gif *gif = gif_create(file, &header->size, budget, error);
    if (!gif)
        return false;
    header->is_animated = true;
    frame_decoder_destroy(&gif->base);
    return true;
}

static bool decode(struct bytes file, struct bitmap *bitmap, struct budget *budget,
                   struct error *error)
{
    return frame_decoder_take_first(open_frames(file, budget, error), bitmap, error);
}

const struct codec gif_codec = {
    .read_header = read_picture_header, .decode = decode, .open_frames = open_frames};
