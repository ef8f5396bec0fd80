/* Decodes any bytes as a GIF. An error must be FAULT_INPUT, and all memory must be released. */
#include <stdlib.h>

#include "image/gif.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct budget budget = {.limit_bytes = 1 << 20};
    struct error error = {0};
    struct gif *gif = gif_create((struct bytes){data, size}, &budget, &error);
    bool done = gif != NULL;
    int delay_ms;
    for (size_t i = 0; done && i < gif_frame_count(gif); i++)
        done = gif_next_frame(gif, &delay_ms, &error);
    gif_destroy(gif);
    if (budget.used_bytes != 0 || (!done && error.fault != FAULT_INPUT))
        abort();
    return 0;
}
