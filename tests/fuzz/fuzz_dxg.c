/* Loads any bytes as a DelphiX picture list. An error must be FAULT_INPUT. */
#include <stdlib.h>

#include "image/dfm.h"
#include "image/frame_set.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const pictures[] = {NULL, "1", "a"};
    const struct frame_set_request request = {
        .name = "a.dxg", .contents = {data, size}, .picture = pictures[size % COUNT_OF(pictures)]};
    if (!dfm_has_signature(request.contents))
        return -1;
    struct budget budget = {.limit_bytes = 1 << 20};
    struct error error = {0};
    struct frame_set frame_set;
    if (frame_set_load(&frame_set, &request, &budget, &error) ? frame_set.pictures.count == 0
                                                              : error.fault != FAULT_INPUT)
        abort();
    frame_set_finish(&frame_set);
    return 0;
}
