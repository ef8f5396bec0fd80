/* Decodes any bytes as a BMP. An error must be FAULT_INPUT, and all memory must be released. */
#include <stdlib.h>

#include "image/bmp.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct budget budget = {.limit_bytes = 1 << 20};
    struct error error = {0};
    struct bitmap bitmap;
    bool done = bmp_decode((struct bytes){data, size}, &bitmap, &budget, &error);
    bitmap_finish(&bitmap, &budget);
    if (budget.used_bytes != 0 || (!done && error.fault != FAULT_INPUT))
        abort();
    return 0;
}
