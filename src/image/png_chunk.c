#include "image/png_chunk.h"

#include <endian.h>
#include <string.h>
#include <zlib.h>

#define TYPE_BYTES 4

struct bytes png_chunks_of(struct bytes file)
{
    if (file.size < PNG_SIGNATURE_BYTES)
        return (struct bytes){0};
    return (struct bytes){file.data + PNG_SIGNATURE_BYTES, file.size - PNG_SIGNATURE_BYTES};
}

bool png_chunk_next(struct bytes *rest, struct png_chunk *chunk)
{
    if (rest->size < PNG_CHUNK_OVERHEAD)
        return false;
    *chunk = (struct png_chunk){rest->data + 4, {rest->data + 8, png_number(rest->data, 4)}};
    if (chunk->data.size > rest->size - PNG_CHUNK_OVERHEAD || png_chunk_is(chunk, "IEND"))
        return false;
    size_t bytes = chunk->data.size + PNG_CHUNK_OVERHEAD;
    *rest = (struct bytes){rest->data + bytes, rest->size - bytes};
    return true;
}

bool png_chunk_is(const struct png_chunk *chunk, const char *type)
{
    return memcmp(chunk->type, type, TYPE_BYTES) == 0;
}

bool png_chunk_has_right_crc(const struct png_chunk *chunk)
{
    return crc32_z(0, chunk->type, TYPE_BYTES + chunk->data.size) ==
           png_number(chunk->data.data + chunk->data.size, 4);
}

static uint8_t *write_number(uint8_t *to, uint32_t value)
{
    value = htobe32(value);
    return mempcpy(to, &value, sizeof value);
}

uint8_t *png_chunk_write(uint8_t *to, const char *type, struct bytes data)
{
    uint8_t *start = write_number(to, data.size);
    uint8_t *end = mempcpy(mempcpy(start, type, TYPE_BYTES), data.data, data.size);
    return write_number(end, crc32_z(0, start, end - start));
}
