#include "image/gif.h"

#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "image/gif_wide.h"

/* What browsers make of a delay of 0 or 1. */
#define HASTY_DELAY_MS 100

/* One image of the file. A frame is one or more of them. */
struct patch {
    struct rect place;
    GraphicsControlBlock control;
    bool ends_frame;
};

struct gif {
    GifFileType *stream;
    struct bytes rest;
    bool cut_off, loops;
    struct budget *budget;
    ARRAY(struct patch) patches;
    size_t frame_count, next_patch;
    struct bitmap canvas;
    struct bitmap beneath; /* what the last patch covered, if that is to come back */
    GifPixelType row[UINT16_MAX];
    bool is_wide; /* the present patch's pixels are beyond giflib */
    struct wide_codes wide;
};

static const GraphicsControlBlock no_control = {.TransparentColor = NO_TRANSPARENT_COLOR};

static int read_bytes(GifFileType *stream, GifByteType *to, int count)
{
    struct gif *gif = stream->UserData;
    if ((size_t)count > gif->rest.size) {
        gif->cut_off = true;
        return 0;
    }
    memcpy(to, gif->rest.data, count);
    gif->rest = (struct bytes){gif->rest.data + count, gif->rest.size - count};
    return count;
}

static bool fail_damaged(struct error *error, const char *cause)
{
    return fail_input(error, "the GIF is damaged (%s); export it again", cause);
}

static bool fail_with_code(const struct gif *gif, int code, struct error *error)
{
    if (gif->cut_off)
        return fail_input(error, "the GIF is cut off; copy or export it again");
    if (code == D_GIF_ERR_NOT_ENOUGH_MEM)
        return fail_memory(error);

    return fail_damaged(error, GifErrorString(code) ? GifErrorString(code) : "a bad record");
}

/* Takes the result of a call to giflib. */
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

static bool read_extension(struct gif *gif, GraphicsControlBlock *control, struct error *error)
{
    int kind;
    GifByteType *block;
    if (!check(gif, DGifGetExtension(gif->stream, &kind, &block), error))
        return false;
    if (block && kind == GRAPHICS_EXT_FUNC_CODE)
        DGifExtensionToGCB(block[0], block + 1, control);
    if (block && kind == APPLICATION_EXT_FUNC_CODE)
        gif->loops |= block_is(block, "NETSCAPE2.0") || block_is(block, "ANIMEXTS1.0");
    if (kind == PLAINTEXT_EXT_FUNC_CODE) /* which is not drawn, but uses up the control block */
        *control = no_control;
    while (block)
        if (!check(gif, DGifGetExtensionNext(gif->stream, &block), error))
            return false;
    return true;
}

/* giflib reads all of a header, the size of the codes last, before it refuses that size. */
static bool read_header(struct gif *gif, struct error *error)
{
    int result = DGifGetImageHeader(gif->stream), root_bits = gif->rest.data[-1];
    gif->is_wide = result != GIF_OK && gif->stream->Error == D_GIF_ERR_READ_FAILED && !gif->cut_off;
    if (!gif->is_wide)
        return check(gif, result, error);
    if (root_bits > 11)
        return fail_damaged(error, "its codes are too long");
    wide_codes_init(&gif->wide, gif->rest, root_bits);
    return true;
}

/* Reads up to the pixels of the next patch, or to the end. */
static bool find_patch(struct gif *gif, struct patch *patch, bool *found, struct error *error)
{
    *patch = (struct patch){.control = no_control};
    GifRecordType type;
    do {
        if (!check(gif, DGifGetRecordType(gif->stream, &type), error) ||
            (type == EXTENSION_RECORD_TYPE && !read_extension(gif, &patch->control, error)))
            return false;
    } while (type == EXTENSION_RECORD_TYPE);
    *found = type == IMAGE_DESC_RECORD_TYPE;
    if (*found && !read_header(gif, error))
        return false;
    const GifImageDesc *image = &gif->stream->Image;
    patch->place = (struct rect){image->Left, image->Top, image->Width, image->Height};
    return true;
}

static bool skip_pixels(struct gif *gif, struct error *error)
{
    GifByteType *block;
    do {
        if (!check(gif, DGifGetCodeNext(gif->stream, &block), error))
            return false;
    } while (block);
    return true;
}

static bool list_patches(struct gif *gif, struct error *error)
{
    for (uint64_t pixel_count = 0;;) {
        struct patch patch;
        bool found;
        if (!find_patch(gif, &patch, &found, error))
            return false;
        if (!found)
            return true;
        pixel_count += (uint64_t)patch.place.width * patch.place.height;
        if (!check_pixel_count(pixel_count, error) || !skip_pixels(gif, error) ||
            !budget_reserve(gif->budget, sizeof patch, error))
            return false;
        if (!array_push(&gif->patches, patch)) {
            budget_release(gif->budget, sizeof patch);
            return fail_memory(error);
        }
    }
}

static struct rect on_canvas(const struct gif *gif, const struct patch *patch)
{
    return rect_intersect(patch->place, (struct rect){0, 0, gif->canvas.width, gif->canvas.height});
}

static bool covers_canvas(const struct gif *gif, const struct patch *patch)
{
    struct rect place = on_canvas(gif, patch);
    return place.width == gif->canvas.width && place.height == gif->canvas.height;
}

/*
 * A patch with no delay is part of the next frame, unless that would hide it. In a file with no
 * delays at all, a loop makes every patch a frame; with no loop, a pair is a still and its overlay.
 */
static void mark_frames(struct gif *gif)
{
    struct patch *patches = gif->patches.items;
    size_t count = gif->patches.count;
    bool timed = false;
    for (size_t i = 0; i < count; i++)
        timed |= patches[i].control.DelayTime > 0;
    for (size_t i = 0; i < count; i++) {
        patches[i].ends_frame = i + 1 == count || patches[i].control.DelayTime > 0 ||
                                (gif->loops && !timed) ||
                                ((timed || count > 2) && covers_canvas(gif, &patches[i + 1]));
        gif->frame_count += patches[i].ends_frame;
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
        !list_patches(gif, error) || !start_reading(gif, file, error)) {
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
    bitmap_finish(&gif->beneath, gif->budget);
    budget_release(gif->budget, gif->patches.count * sizeof(struct patch));
    free(gif->patches.items);
    free(gif);
}

size_t gif_frame_count(const struct gif *gif)
{
    return max64(gif->frame_count, 1);
}

struct bitmap *gif_canvas(struct gif *gif)
{
    return &gif->canvas;
}

static bool keep_beneath(struct gif *gif, const struct patch *patch, struct error *error)
{
    struct rect place = on_canvas(gif, patch);
    if (patch->control.DisposalMode != DISPOSE_PREVIOUS || rect_is_empty(place))
        return true;
    if (!bitmap_init(&gif->beneath, place.width, place.height, gif->budget, error))
        return false;
    for (int y = 0; y < place.height; y++)
        memcpy(bitmap_row(&gif->beneath, y), bitmap_row(&gif->canvas, place.y + y) + place.x,
               place.width * sizeof(color));
    return true;
}

/* The background is clear, as in browsers, whatever colour the file gives it. */
static void dispose(struct gif *gif, const struct patch *patch)
{
    struct rect place = on_canvas(gif, patch);
    for (int y = 0; y < place.height && place.width > 0; y++) {
        color *row = bitmap_row(&gif->canvas, place.y + y) + place.x;
        if (patch->control.DisposalMode == DISPOSE_BACKGROUND)
            memset(row, 0, place.width * sizeof(color));
        else if (gif->beneath.pixels)
            memcpy(row, bitmap_row(&gif->beneath, y), place.width * sizeof(color));
    }
    bitmap_finish(&gif->beneath, gif->budget);
}

static bool read_row(struct gif *gif, int width, struct error *error)
{
    if (!gif->is_wide)
        return check(gif, DGifGetLine(gif->stream, gif->row, width), error);
    return wide_codes_read(&gif->wide, gif->row, width) || fail_damaged(error, "a bad code");
}

static bool draw_row(struct gif *gif, const struct patch *patch, int y, struct error *error)
{
    const GifFileType *stream = gif->stream;
    const ColorMapObject *map = stream->Image.ColorMap ? stream->Image.ColorMap : stream->SColorMap;
    struct rect place = on_canvas(gif, patch);
    if (!read_row(gif, patch->place.width, error))
        return false;
    for (int x = 0; x < place.width && y < place.height; x++) {
        int index = gif->row[x];
        if (index == patch->control.TransparentColor)
            continue;
        if (!map || index >= map->ColorCount)
            return fail_damaged(error, "a pixel's colour is not in its palette");
        GifColorType entry = map->Colors[index];
        bitmap_row(&gif->canvas, place.y + y)[place.x + x] =
            COLOR_BLACK | entry.Red << 16 | entry.Green << 8 | entry.Blue;
    }
    return true;
}

static bool draw_patch(struct gif *gif, const struct patch *patch, struct error *error)
{
    static const struct pass {
        int first, step;
    } interlaced[] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}, {0}}, plain[] = {{0, 1}, {0}};

    if (rect_is_empty(patch->place))
        return skip_pixels(gif, error);
    for (const struct pass *pass = gif->stream->Image.Interlace ? interlaced : plain; pass->step;
         pass++)
        for (int y = pass->first; y < patch->place.height; y += pass->step)
            if (!draw_row(gif, patch, y, error))
                return false;
    return !gif->is_wide || skip_pixels(gif, error);
}

bool gif_next_frame(struct gif *gif, int *delay_ms, struct error *error)
{
    *delay_ms = HASTY_DELAY_MS;
    for (bool ended = false; !ended && gif->next_patch < gif->patches.count; gif->next_patch++) {
        struct patch patch;
        bool found;
        if (gif->next_patch > 0)
            dispose(gif, &gif->patches.items[gif->next_patch - 1]);
        if (!find_patch(gif, &patch, &found, error))
            return false;
        patch = gif->patches.items[gif->next_patch];
        if (!keep_beneath(gif, &patch, error) || !draw_patch(gif, &patch, error))
            return false;
        if (patch.control.DelayTime > 1)
            *delay_ms = patch.control.DelayTime * 10;
        ended = patch.ends_frame;
    }
    return true;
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
