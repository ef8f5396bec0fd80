#include "image/frame_decoder.h"

#include <stdlib.h>
#include <string.h>

/* Browsers play a delay of up to 10 ms as 100 ms, and files are made to look right in them. */
#define LONGEST_IGNORED_DELAY (10 * FLICKS_PER_MS)
#define DEFAULT_DELAY (100 * FLICKS_PER_MS)

bool frame_decoder_next(struct frame_decoder *decoder, flicks *duration, struct error *error)
{
    flicks delay = 0;
    bool done = decoder->draw_frame(decoder, &delay, error);
    *duration = delay > LONGEST_IGNORED_DELAY ? delay : DEFAULT_DELAY;
    return done;
}

bool frame_decoder_take_first(struct frame_decoder *decoder, struct bitmap *bitmap,
                              struct error *error)
{
    *bitmap = (struct bitmap){0};
    flicks duration;
    bool done = decoder && frame_decoder_next(decoder, &duration, error);
    if (done) {
        *bitmap = decoder->canvas;
        decoder->canvas = (struct bitmap){0};
    }
    frame_decoder_destroy(decoder);
    return done;
}

void frame_decoder_destroy(struct frame_decoder *decoder)
{
    if (!decoder)
        return;
    if (decoder->finish)
        decoder->finish(decoder);
    bitmap_finish(&decoder->canvas, decoder->budget);
    bitmap_finish(&decoder->saved, decoder->budget);
    free(decoder);
}

static color *patch_row(const struct frame_decoder *decoder, int y)
{
    return bitmap_row(&decoder->canvas, decoder->patch.y + y) + decoder->patch.x;
}

static bool dispose(struct frame_decoder *decoder, struct error *error)
{
    size_t row_bytes = decoder->patch.width * sizeof(color);
    for (int y = 0; decoder->disposal != DISPOSAL_KEEP && y < decoder->patch.height; y++) {
        if (!budget_poll(decoder->budget, decoder->patch.width, error))
            return false;
        if (decoder->disposal == DISPOSAL_CLEAR)
            memset(patch_row(decoder, y), 0, row_bytes);
        else
            memcpy(patch_row(decoder, y), bitmap_row(&decoder->saved, y), row_bytes);
    }
    bitmap_finish(&decoder->saved, decoder->budget);
    return true;
}

bool frame_decoder_start_patch(struct frame_decoder *decoder, struct rect rect,
                               enum disposal disposal, struct error *error)
{
    if (!dispose(decoder, error))
        return false;
    rect = rect_intersect(rect, rect_of_size(bitmap_size(&decoder->canvas)));
    decoder->patch = rect_is_empty(rect) ? (struct rect){0} : rect;
    decoder->disposal = disposal;
    return disposal != DISPOSAL_RESTORE || rect_is_empty(rect) ||
           bitmap_copy(&decoder->canvas, rect, &decoder->saved, decoder->budget, error);
}

/* Source-over, for colours with straight alpha. */
static color blend_over(color top, color bottom)
{
    uint32_t top_alpha = top >> 24;
    if (top_alpha == 0 || top_alpha == 0xff)
        return top_alpha ? top : bottom;
    uint32_t top_weight = top_alpha * 0xff, bottom_weight = (bottom >> 24) * (0xff - top_alpha);
    uint32_t total = top_weight + bottom_weight;
    color result = (total + 0xff / 2) / 0xff << 24;
    for (int shift = 0; shift < 24; shift += 8) {
        uint32_t sum =
            (top >> shift & 0xff) * top_weight + (bottom >> shift & 0xff) * bottom_weight;
        result |= (sum + total / 2) / total << shift;
    }
    return result;
}

bool frame_decoder_draw_patch(struct frame_decoder *decoder, const struct bitmap *pixels,
                              bool blend, struct error *error)
{
    for (int y = 0; y < decoder->patch.height; y++) {
        if (!budget_poll(decoder->budget, decoder->patch.width, error))
            return false;
        const color *from = bitmap_row(pixels, y);
        color *to = patch_row(decoder, y);
        for (int x = 0, width = decoder->patch.width; x < width; x++)
            to[x] = blend ? blend_over(from[x], to[x]) : from[x];
    }
    return true;
}
