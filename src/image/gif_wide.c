#include "image/gif_wide.h"

static void clear_table(struct wide_codes *codes)
{
    codes->width = codes->root_bits + 1;
    codes->next = (1 << codes->root_bits) + 2;
    codes->previous = -1;
}

void wide_codes_init(struct wide_codes *codes, struct bytes data, int root_bits)
{
    codes->rest = data;
    codes->root_bits = root_bits;
    codes->block_left = codes->bit_count = codes->pending_count = 0;
    codes->bits = 0;
    clear_table(codes);
}

static int take_byte(struct bytes *rest)
{
    if (rest->size == 0)
        return -1;
    rest->size--;
    return *rest->data++;
}

/* -1 at the end of the data. */
static int take_code(struct wide_codes *codes)
{
    for (; codes->bit_count < codes->width; codes->bit_count += 8, codes->block_left--) {
        if (codes->block_left == 0)
            codes->block_left = take_byte(&codes->rest);
        int byte = codes->block_left > 0 ? take_byte(&codes->rest) : -1;
        if (byte < 0)
            return -1;
        codes->bits |= (uint32_t)byte << codes->bit_count;
    }
    int code = codes->bits & ((1 << codes->width) - 1);
    codes->bits >>= codes->width;
    codes->bit_count -= codes->width;
    return code;
}

static bool expand_code(struct wide_codes *codes)
{
    int clear = 1 << codes->root_bits, code = take_code(codes), link = code;
    if (code == clear) {
        clear_table(codes);
        return true;
    }
    if (code < 0 || code == clear + 1 || code > codes->next - (codes->previous < 0))
        return false;
    if (code == codes->next) { /* the entry that is about to be made */
        codes->pending[codes->pending_count++] = codes->first;
        link = codes->previous;
    }
    for (; link > clear; link = codes->prefixes[link])
        codes->pending[codes->pending_count++] = codes->suffixes[link];
    codes->pending[codes->pending_count++] = codes->first = link;

    if (codes->previous >= 0 && codes->next < GIF_CODES) {
        codes->prefixes[codes->next] = codes->previous;
        codes->suffixes[codes->next++] = codes->first;
        codes->width += codes->next == 1 << codes->width && codes->next < GIF_CODES;
    }
    codes->previous = code;
    return true;
}

bool wide_codes_read(struct wide_codes *codes, uint8_t *pixels, int count)
{
    for (int i = 0; i < count; i++) {
        while (codes->pending_count == 0)
            if (!expand_code(codes))
                return false;
        int pixel = codes->pending[--codes->pending_count];
        if (pixel > UINT8_MAX)
            return false;
        pixels[i] = pixel;
    }
    return true;
}
