/* Decodes GIF pixel data whose codes start at 10 to 12 bits, which giflib refuses. */
#pragma once

#include "base/file.h"

#define GIF_CODES 4096

struct lzw_decoder {
    struct bytes rest; /* from the first sub-block on */
    int block_left, root_bits;
    uint32_t bits;
    int bit_count, width, next, previous;
    uint16_t prefixes[GIF_CODES], suffixes[GIF_CODES], first;
    uint16_t pending[GIF_CODES + 1]; /* the pixels of the last code, in reverse */
    int pending_count;
};

void lzw_decoder_init(struct lzw_decoder *lzw, struct bytes data, int root_bits);

/* False if the data is damaged or runs out. */
bool lzw_decoder_read(struct lzw_decoder *lzw, uint8_t *pixels, int count);
