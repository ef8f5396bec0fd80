#include "image/png_codec.h"

#include <string.h>
#include <zlib.h>

#include "image/apng.h"
#include "image/png.h"
#include "image/png_chunk.h"

#define COLOR_TYPE_AT 9 /* in IHDR */
#define HAS_COLOR 2     /* a bit of the colour type */
#define MAX_DEFLATE_RATIO 1032
#define MAX_PROFILE_BYTES (16 << 20)

/*
 * An iCCP chunk has a name, a NUL, a method byte, and the deflated profile, which starts with its
 * own size. A damaged one gives no profile and no error.
 */
static bool read_profile(struct bytes chunk, struct bytes *profile, struct budget *budget,
                         struct error *error)
{
    size_t skipped = strnlen((const char *)chunk.data, chunk.size) + 2;
    if (skipped >= chunk.size)
        return true;
    struct bytes deflated = {chunk.data + skipped, chunk.size - skipped};
    uint8_t start[4] = {0};
    uncompress(start, &(uLongf){sizeof start}, deflated.data, deflated.size);
    uLongf size = png_number(start, sizeof start);
    if (size == 0 || size > MAX_PROFILE_BYTES || size / MAX_DEFLATE_RATIO > deflated.size)
        return true;
    uint8_t *data = budget_allocate(budget, size, profile, error);
    if (!data)
        return false;
    int result = uncompress(data, &size, deflated.data, deflated.size);
    /* Z_BUF_ERROR means that padding follows the profile. */
    if (size != profile->size || (result != Z_OK && result != Z_BUF_ERROR))
        budget_release_file(budget, profile);
    return result != Z_MEM_ERROR || fail_memory(error);
}

static bool read_header(struct bytes file, struct picture_header *header, struct budget *budget,
                        struct error *error)
{
    if (!png_measure(file, &header->size, error))
        return false;
    struct bytes rest = png_chunks_of(file), profile = {0};
    bool past_pixels = false;
    for (struct png_chunk chunk; png_chunk_next(&rest, &chunk);) {
        if (!budget_poll(budget, PNG_CHUNK_OVERHEAD, error))
            return false;
        past_pixels |= png_chunk_is(&chunk, "IDAT");
        header->is_animated |= png_chunk_is(&chunk, "acTL") && !past_pixels;
        if (png_chunk_is(&chunk, "IHDR") && !past_pixels && chunk.data.size > COLOR_TYPE_AT &&
            !(chunk.data.data[COLOR_TYPE_AT] & HAS_COLOR))
            header->model = COLOR_MODEL_GREY;
        if (png_chunk_is(&chunk, "eXIf"))
            exif_orientation(chunk.data, &header->orientation);
        if (png_chunk_is(&chunk, "iCCP"))
            profile = chunk.data;
    }
    return !profile.data || read_profile(profile, &header->profile, budget, error);
}

const struct codec png_codec = {
    .read_header = read_header, .decode = png_decode, .open_frames = apng_open};
