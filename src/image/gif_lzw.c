#include "image/gif_lzw.h"

static void clear_table(struct lzw_decoder *lzw)
{
    lzw->width = lzw->root_bits + 1;
    lzw->next = (1 << lzw->root_bits) + 2;
    lzw->previous = -1;
}

void lzw_decoder_init(struct lzw_decoder *lzw, struct bytes data, int root_bits)
{
    lzw->rest = data;
    lzw->root_bits = root_bits;
    lzw->block_left = lzw->bit_count = lzw->pending_count = 0;
    lzw->bits = 0;
    clear_table(lzw);
}

static int take_byte(struct bytes *rest)
{
    if (rest->size == 0)
        return -1;
    rest->size--;
    return *rest->data++;
}

/* Returns -1 at the end of the data. */
static int take_code(struct lzw_decoder *lzw)
{
    for (; lzw->bit_count < lzw->width; lzw->bit_count += 8, lzw->block_left--) {
        if (lzw->block_left == 0)
            lzw->block_left = take_byte(&lzw->rest);
        int byte = lzw->block_left > 0 ? take_byte(&lzw->rest) : -1;
        if (byte < 0)
            return -1;
        lzw->bits |= (uint32_t)byte << lzw->bit_count;
    }
    int code = lzw->bits & ((1 << lzw->width) - 1);
    lzw->bits >>= lzw->width;
    lzw->bit_count -= lzw->width;
    return code;
}

static bool expand_code(struct lzw_decoder *lzw)
{
    int clear = 1 << lzw->root_bits, code = take_code(lzw), link = code;
    if (code == clear) {
        clear_table(lzw);
        return true;
    }
    if (code < 0 || code == clear + 1 || code > lzw->next - (lzw->previous < 0))
        return false;
    if (code == lzw->next) { /* the table entry that is about to be added */
        lzw->pending[lzw->pending_count++] = lzw->first;
        link = lzw->previous;
    }
    for (; link > clear; link = lzw->prefixes[link])
        lzw->pending[lzw->pending_count++] = lzw->suffixes[link];
    lzw->pending[lzw->pending_count++] = lzw->first = link;

    if (lzw->previous >= 0 && lzw->next < GIF_CODES) {
        lzw->prefixes[lzw->next] = lzw->previous;
        lzw->suffixes[lzw->next++] = lzw->first;
        lzw->width += lzw->next == 1 << lzw->width && lzw->next < GIF_CODES;
    }
    lzw->previous = code;
    return true;
}

bool lzw_decoder_read(struct lzw_decoder *lzw, uint8_t *pixels, int count)
{
    for (int i = 0; i < count; i++) {
        while (lzw->pending_count == 0)
            if (!expand_code(lzw))
                return false;
        int pixel = lzw->pending[--lzw->pending_count];
        if (pixel > UINT8_MAX)
            return false;
        pixels[i] = pixel;
    }
    return true;
}
