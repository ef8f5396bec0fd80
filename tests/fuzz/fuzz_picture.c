/*
 * Decodes any bytes as a picture, and then each of its frames: BMP, GIF, PNG with APNG's chunks,
 * JPEG and WebP. An error must be FAULT_INPUT, and all memory must be released.
 */
#include <stdlib.h>

#include "image/decode.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool decode_frames(const struct decoder *decoder, struct error *error)
{
    struct frame_decoder *frames =
        decoder->codec->open_frames(decoder->file, decoder->budget, error);
    bool done = frames != NULL;
    flicks duration;
    for (size_t i = 0; done && i < frames->frame_count; i++)
        done = frame_decoder_next(frames, &duration, error);
    frame_decoder_destroy(frames);
    return done;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct budget budget = {.limit_bytes = 2 << 20};
    struct error error = {0};
    struct decoder decoder;
    struct bitmap bitmap = {0};
    bool done = decoder_init(&decoder, (struct bytes){data, size}, &budget, &error) &&
                (!decoder.header.is_animated || decode_frames(&decoder, &error)) &&
                decoder_read(&decoder, 1, &(struct color_key){0}, &bitmap, &error) &&
                bitmap_convert(&bitmap, decoder.transform, &budget, &error);
    bitmap_finish(&bitmap, &budget);
    decoder_finish(&decoder);
    if (budget.used_bytes != 0 || (!done && error.fault != FAULT_INPUT))
        abort();
    return 0;
}
