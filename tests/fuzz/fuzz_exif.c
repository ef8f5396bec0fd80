/* Any bytes as EXIF data. */
#include "image/exif.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct orientation orientation;
    exif_orientation((struct bytes){data, size}, &orientation);
    return 0;
}
