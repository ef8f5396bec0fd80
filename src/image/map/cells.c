#include "image/map/cells.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define SPACES " \t\r\n"
#define ZLIB_OR_GZIP (MAX_WBITS + 32)

static bool fail_cells(struct error *error, const char *problem, size_t count)
{
    return fail_input(error,
                      "the layer's data %s, where %zu cells are due; save it again from Tiled",
                      problem, count);
}

static bool decode_list(const char *text, uint32_t *numbers, size_t count, struct budget *budget,
                        struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (!budget_poll(budget, 1, error))
            return false;
        char *end;
        unsigned long long number = strtoull(text, &end, 10);
        if (end == text && !text[strspn(text, SPACES)])
            return fail_cells(error, "is too short", count);
        if (end > text && *end == '.')
            end += 1 + strspn(end + 1, "0");
        if (end == text || number > UINT32_MAX || !strchr("," SPACES, *end))
            return fail_input(error,
                              "cell %zu of the layer is not a tile's number; save it again "
                              "from Tiled",
                              i + 1);
        numbers[i] = number;
        text = end + strspn(end, SPACES);
        text += *text == ',';
    }
    return !text[strspn(text, SPACES)] || fail_cells(error, "is too long", count);
}

/* `count` is the number of cells, for the error message. */
static bool decode_base64(const char *text, uint8_t *bytes, size_t *size, size_t count,
                          struct budget *budget, struct error *error)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t bits = 0;
    int bit_count = 0;
    for (*size = 0; *text; text++) {
        if (!budget_poll(budget, 1, error))
            return false;
        const char *digit = strchr(digits, *text);
        if (!digit && !strchr("=" SPACES, *text))
            return fail_cells(error, "is not base64", count);
        if (!digit)
            continue;
        bits = bits << 6 | (digit - digits);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[(*size)++] = bits >> bit_count;
        }
    }
    return true;
}

/* Decompresses at most `count` cells, so a small file cannot expand without limit. */
static bool inflate_cells(struct bytes compressed, uint32_t *numbers, size_t count,
                          struct budget *budget, struct error *error)
{
    z_stream stream = {.next_in = (uint8_t *)compressed.data, .avail_in = compressed.size};
    stream.next_out = (uint8_t *)numbers;
    if (inflateInit2(&stream, ZLIB_OR_GZIP) != Z_OK)
        return fail_memory(error);
    size_t size = count * sizeof *numbers;
    int status = Z_OK;
    bool cancelled = false;
    while (status == Z_OK && !cancelled) {
        stream.avail_out = min64(size - stream.total_out, CANCEL_POLL_WORK);
        cancelled = !budget_poll(budget, stream.avail_out, error);
        status = inflate(&stream, Z_NO_FLUSH);
    }
    inflateEnd(&stream);
    if (cancelled)
        return false;
    if (status == Z_MEM_ERROR)
        return fail_memory(error);
    if (status == Z_STREAM_END)
        return stream.total_out == size || fail_cells(error, "is too short", count);
    bool overflows = status == Z_BUF_ERROR && stream.avail_in > 0;
    return fail_cells(error, overflows ? "is too long" : "is damaged", count);
}

/* Decompresses straight into the cells, so it needs no window, whatever size the data asks for. */
static bool unzstd_cells(struct bytes compressed, uint32_t *numbers, size_t count,
                         struct budget *budget, struct error *error)
{
    size_t size = count * sizeof *numbers;
    if (!budget_poll(budget, size, error))
        return false;
    size_t result = ZSTD_decompress(numbers, size, compressed.data, compressed.size);
    switch (ZSTD_getErrorCode(result)) {
    case ZSTD_error_no_error:
        return result == size || fail_cells(error, "is too short", count);
    case ZSTD_error_memory_allocation:
        return fail_memory(error);
    case ZSTD_error_dstSize_tooSmall:
        return fail_cells(error, "is too long", count);
    default:
        return fail_cells(error, "is damaged", count);
    }
}

static bool copy_cells(struct bytes plain, uint32_t *numbers, size_t count, struct budget *budget,
                       struct error *error)
{
    (void)budget;
    size_t size = count * sizeof *numbers;
    if (plain.size != size)
        return fail_cells(error, plain.size < size ? "is too short" : "is too long", count);
    memcpy(numbers, plain.data, size);
    return true;
}

typedef bool decompressor(struct bytes data, uint32_t *numbers, size_t count, struct budget *budget,
                          struct error *error);

static const struct {
    const char *name;
    decompressor *decompress;
} compressions[] = {
    {"", copy_cells},
    {"zlib", inflate_cells},
    {"gzip", inflate_cells},
    {"zstd", unzstd_cells},
};

static bool decode_binary(const char *text, decompressor *decompress, uint32_t *numbers,
                          size_t count, struct budget *budget, struct error *error)
{
    uint8_t *buffer = malloc(strlen(text) / 4 * 3 + 3);
    if (!buffer)
        return fail_memory(error);
    struct bytes bytes = {.data = buffer};
    bool decoded = decode_base64(text, buffer, &bytes.size, count, budget, error) &&
                   decompress(bytes, numbers, count, budget, error);
    free(buffer);
    for (size_t i = 0; decoded && i < count; i++)
        numbers[i] = le32toh(numbers[i]);
    return decoded;
}

bool cells_decode(const struct element *format, const char *text, uint32_t *numbers, size_t count,
                  struct budget *budget, struct error *error)
{
    if (element_attr_is(format, "encoding", "") || element_attr_is(format, "encoding", "csv"))
        return decode_list(text, numbers, count, budget, error);

    bool base64 = element_attr_is(format, "encoding", "base64");
    for (size_t i = 0; base64 && i < COUNT_OF(compressions); i++)
        if (element_attr_is(format, "compression", compressions[i].name))
            return decode_binary(text, compressions[i].decompress, numbers, count, budget, error);
    return fail_input(error,
                      "layers in %.20s are not read; in Tiled's Map Properties, set Tile Layer "
                      "Format to CSV or to Base64 (zlib compressed)",
                      element_attr(format, base64 ? "compression" : "encoding"));
}
