#include "image/apng.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/integer.h"
#include "image/png.h"
#include "image/png_chunk.h"

#define IHDR_BYTES 13
#define ACTL_BYTES 8
#define FCTL_BYTES 26
#define SIZE_BYTES 8     /* a width and a height, in IHDR and in fcTL */
#define SEQUENCE_BYTES 4 /* fcTL and fdAT start with a sequence number */

struct apng {
    struct frame_decoder base;
    struct bytes file, rest;                    /* `rest` starts at or before the next fcTL */
    struct bytes header, palette, transparency; /* the data of IHDR, PLTE and tRNS */
};

/* The contents of an fcTL chunk. */
struct frame_control {
    const uint8_t *stored_size;
    struct rect rect;
    flicks delay;
    enum disposal disposal;
    bool blend;
};

static bool fail_damaged(struct error *error, const char *cause)
{
    return fail_input(error, "the animated PNG is damaged (%s); export it again", cause);
}

static bool read_control(const struct apng *apng, struct bytes chunk, struct frame_control *control,
                         struct error *error)
{
    static const enum disposal disposals[] = {DISPOSAL_KEEP, DISPOSAL_CLEAR, DISPOSAL_RESTORE};
    const uint8_t *data = chunk.data;
    if (chunk.size != FCTL_BYTES || data[24] >= COUNT_OF(disposals) || data[25] > 1)
        return fail_damaged(error, "a frame's header is not valid");
    int64_t width = png_number(data + 4, 4), height = png_number(data + 8, 4);
    int64_t x = png_number(data + 12, 4), y = png_number(data + 16, 4);
    if (x + width > apng->base.canvas.width || y + height > apng->base.canvas.height)
        return fail_damaged(error, "a frame leaves the picture");
    uint32_t numerator = png_number(data + 20, 2), denominator = png_number(data + 22, 2);
    *control = (struct frame_control){
        .stored_size = data + 4,
        .rect = {x, y, width, height},
        .delay = numerator * FLICKS_PER_SECOND / (denominator ? denominator : 100),
        .disposal = disposals[data[24]],
        .blend = data[25],
    };
    return true;
}

/* Takes the chunks before the next fcTL from `rest`. */
static struct bytes take_until_control(struct bytes *rest)
{
    struct bytes start = *rest, next = *rest;
    for (struct png_chunk chunk; png_chunk_next(&next, &chunk) && !png_chunk_is(&chunk, "fcTL");)
        *rest = next;
    return (struct bytes){start.data, start.size - rest->size};
}

/* Writes a PNG of the pixel data among these chunks, and returns its end. It needs no IEND. */
static uint8_t *write_png(const struct apng *apng, const struct frame_control *control,
                          struct bytes chunks, uint8_t *to)
{
    uint8_t header[IHDR_BYTES];
    memcpy(header, apng->header.data, IHDR_BYTES);
    memcpy(header, control->stored_size, SIZE_BYTES);
    to = mempcpy(to, apng->file.data, PNG_SIGNATURE_BYTES);
    to = png_chunk_write(to, "IHDR", (struct bytes){header, IHDR_BYTES});
    if (apng->palette.data)
        to = png_chunk_write(to, "PLTE", apng->palette);
    if (apng->transparency.data)
        to = png_chunk_write(to, "tRNS", apng->transparency);
    for (struct png_chunk chunk; png_chunk_next(&chunks, &chunk);) {
        struct bytes data = chunk.data;
        if (png_chunk_is(&chunk, "IDAT"))
            to = png_chunk_write(to, "IDAT", data);
        else if (png_chunk_is(&chunk, "fdAT") && data.size >= SEQUENCE_BYTES)
            to = png_chunk_write(
                to, "IDAT", (struct bytes){data.data + SEQUENCE_BYTES, data.size - SEQUENCE_BYTES});
    }
    return to;
}

static bool decode_patch(const struct apng *apng, const struct frame_control *control,
                         struct bytes chunks, struct bitmap *patch, struct error *error)
{
    struct budget *budget = apng->base.budget;
    size_t bytes = PNG_SIGNATURE_BYTES + 3 * PNG_CHUNK_OVERHEAD + IHDR_BYTES + apng->palette.size +
                   apng->transparency.size + chunks.size;
    if (!budget_poll(budget, bytes, error))
        return false;
    struct bytes buffer;
    uint8_t *png = budget_allocate(budget, bytes, &buffer, error);
    if (!png)
        return false;
    uint8_t *end = write_png(apng, control, chunks, png);
    bool done = png_decode((struct bytes){png, end - png}, patch, budget, error);
    budget_release_file(budget, &buffer);
    return done;
}

static bool draw_frame(struct frame_decoder *decoder, flicks *delay, struct error *error)
{
    struct apng *apng = (struct apng *)decoder;
    struct png_chunk chunk;
    struct frame_control control = {.rect = rect_of_size(bitmap_size(&decoder->canvas))};
    struct bitmap patch = {0};
    take_until_control(&apng->rest);
    bool done =
        png_chunk_next(&apng->rest, &chunk)
            ? read_control(apng, chunk.data, &control, error) &&
                  decode_patch(apng, &control, take_until_control(&apng->rest), &patch, error)
            : png_decode(apng->file, &patch, decoder->budget, error);
    done = done && frame_decoder_start_patch(decoder, control.rect, control.disposal, error) &&
           frame_decoder_draw_patch(decoder, &patch, control.blend, error);
    bitmap_finish(&patch, decoder->budget);
    *delay = control.delay;
    return done;
}

/* The first chunk of each kind counts. */
static void keep_first(struct bytes *kept, const struct png_chunk *chunk, const char *type)
{
    if (!kept->data && png_chunk_is(chunk, type))
        *kept = chunk->data;
}

/* Counts the frames, and finds the chunks that they share. */
static bool scan_chunks(struct apng *apng, struct error *error)
{
    struct bytes rest = apng->rest, animation = {0};
    for (struct png_chunk chunk; png_chunk_next(&rest, &chunk);) {
        if (!budget_poll(apng->base.budget, chunk.data.size + PNG_CHUNK_OVERHEAD, error))
            return false;
        bool is_control = png_chunk_is(&chunk, "fcTL");
        bool is_pixels = png_chunk_is(&chunk, "IDAT") || png_chunk_is(&chunk, "fdAT");
        if ((is_control || is_pixels) && !png_chunk_has_right_crc(&chunk))
            return fail_damaged(error, "a frame's checksum is wrong");
        apng->base.frame_count += is_control;
        keep_first(&apng->header, &chunk, "IHDR");
        keep_first(&apng->palette, &chunk, "PLTE");
        keep_first(&apng->transparency, &chunk, "tRNS");
        keep_first(&animation, &chunk, "acTL");
    }
    if (apng->header.size != IHDR_BYTES || animation.size != ACTL_BYTES)
        return fail_damaged(error, "its header is not valid");
    bool has_end = rest.size >= 8 && memcmp(rest.data + 4, "IEND", 4) == 0;
    if (!has_end && apng->base.frame_count < png_number(animation.data, 4))
        return fail_input(error, "the animated PNG is cut off; copy or export it again");
    apng->base.frame_count = max64(apng->base.frame_count, 1);
    apng->base.play_count = png_number(animation.data + 4, 4);
    return true;
}

struct frame_decoder *apng_open(struct bytes file, struct budget *budget, struct error *error)
{
    struct apng *apng = malloc(sizeof *apng);
    if (!apng) {
        (void)fail_memory(error);
        return NULL;
    }
    *apng = (struct apng){.base = {.draw_frame = draw_frame, .budget = budget},
                          .file = file,
                          .rest = png_chunks_of(file)};
    struct size size;
    if (png_measure(file, &size, error) && scan_chunks(apng, error) &&
        bitmap_init(&apng->base.canvas, size.width, size.height, budget, error))
        return &apng->base;
    frame_decoder_destroy(&apng->base);
    return NULL;
}
