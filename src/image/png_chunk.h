/* Walks the chunks of a PNG file, for what libpng is not asked to read. */
#pragma once

#include "base/file.h"

#define PNG_SIGNATURE_BYTES 8
#define PNG_CHUNK_OVERHEAD 12 /* the length and the type before the data, and the CRC after it */

struct png_chunk {
    const uint8_t *type; /* four letters */
    struct bytes data;
};

static inline uint32_t png_number(const uint8_t *data, int bytes)
{
    uint32_t value = 0;
    for (int i = 0; i < bytes; i++)
        value = value << 8 | data[i];
    return value;
}

/* What follows the file's signature. */
struct bytes png_chunks_of(struct bytes file);

/* Takes the first chunk from `rest`. Returns false at IEND, and if no whole chunk is left. */
bool png_chunk_next(struct bytes *rest, struct png_chunk *chunk);

bool png_chunk_is(const struct png_chunk *chunk, const char *type);
bool png_chunk_has_right_crc(const struct png_chunk *chunk);

/* Writes a chunk, and returns its end. */
uint8_t *png_chunk_write(uint8_t *to, const char *type, struct bytes data);
