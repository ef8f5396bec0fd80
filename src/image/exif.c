#include "image/exif.h"

#include <string.h>

#include "base/array.h"

#define SIGNATURE_BYTES 6
#define TIFF_MAGIC 42
#define ENTRY_BYTES 12
#define TAG_ORIENTATION 0x112
#define TYPE_LONG 4

/* Indexed by the tag's value minus 1. */
static const struct orientation orientations[] = {
    {false, false, false}, {false, true, false}, {false, true, true}, {false, false, true},
    {true, false, false},  {true, true, false},  {true, true, true},  {true, false, true},
};

/* Reads an integer in the TIFF data's byte order. Returns 0 past the end of the data. */
static uint32_t number_at(struct bytes tiff, uint64_t at, unsigned bytes)
{
    uint32_t value = 0;
    for (unsigned i = 0; i < bytes && at + bytes <= tiff.size; i++)
        value = value << 8 | tiff.data[at + (tiff.data[0] == 'M' ? i : bytes - 1 - i)];
    return value;
}

bool exif_orientation(struct bytes exif, struct orientation *orientation)
{
    struct bytes tiff = exif;
    if (exif.size >= SIGNATURE_BYTES && memcmp(exif.data, "Exif", sizeof "Exif") == 0)
        tiff = (struct bytes){exif.data + SIGNATURE_BYTES, exif.size - SIGNATURE_BYTES};
    else if (number_at(tiff, 2, 2) != TIFF_MAGIC)
        return false;
    uint64_t directory = number_at(tiff, 4, 4);
    uint64_t end = directory + 2 + (uint64_t)number_at(tiff, directory, 2) * ENTRY_BYTES;
    for (uint64_t entry = directory + 2; entry < end && entry < tiff.size; entry += ENTRY_BYTES) {
        if (number_at(tiff, entry, 2) != TAG_ORIENTATION)
            continue;
        unsigned bytes = number_at(tiff, entry + 2, 2) == TYPE_LONG ? 4 : 2;
        uint32_t value = number_at(tiff, entry + 8, bytes);
        if (value < 1 || value > COUNT_OF(orientations))
            return false;
        *orientation = orientations[value - 1];
        return true;
    }
    return false;
}
