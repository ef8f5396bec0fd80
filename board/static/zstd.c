/*
 * Debian's libzstd also reads the draft formats 0.5 to 0.7, which no map editor writes. These
 * functions take the place of those decoders in the static program, and save it 74 kB.
 */
#include <stdint.h>
#include <stdlib.h>

/* ZSTD_decompress() measures a frame first, and ends if that fails. */
static void fail_to_measure(const void *frame, size_t room, size_t *size, unsigned long long *bound)
{
    (void)frame, (void)room;
    *size = SIZE_MAX; /* ZSTD_error_GENERIC */
    *bound = 0;
}

static void never_called(void)
{
    abort();
}

#define REPLACE(name, function) __typeof__(function)(name) __attribute__((alias(#function)))
#define REPLACE_DECODER(version)                                                                   \
    REPLACE(ZSTD##version##_findFrameSizeInfoLegacy, fail_to_measure);                             \
    REPLACE(ZSTD##version##_getFrameParams, never_called);                                         \
    REPLACE(ZSTD##version##_createDCtx, never_called);                                             \
    REPLACE(ZSTD##version##_decompress_usingDict, never_called);                                   \
    REPLACE(ZSTD##version##_freeDCtx, never_called);                                               \
    REPLACE(ZBUFF##version##_createDCtx, never_called);                                            \
    REPLACE(ZBUFF##version##_decompressInitDictionary, never_called);                              \
    REPLACE(ZBUFF##version##_decompressContinue, never_called);                                    \
    REPLACE(ZBUFF##version##_freeDCtx, never_called)

REPLACE_DECODER(v05);
REPLACE_DECODER(v06);
REPLACE_DECODER(v07);
