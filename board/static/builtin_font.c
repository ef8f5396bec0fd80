/* The static program carries its font packed, and unpacks it at the first use. */
#include "text/builtin_font.h"

#include <pthread.h>
#include <stdlib.h>
#include <zstd.h>

#include "base/embed.h"

EMBED(packed_font, "sans.ttf.zst")

static struct bytes unpack(struct bytes packed)
{
    size_t size = ZSTD_getFrameContentSize(packed.data, packed.size);
    uint8_t *data = malloc(size);
    if (data && ZSTD_decompress(data, size, packed.data, packed.size) == size)
        return (struct bytes){data, size};
    free(data);
    return (struct bytes){0};
}

struct bytes builtin_font(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct bytes unpacked;
    pthread_mutex_lock(&lock);
    if (!unpacked.data)
        unpacked = unpack(packed_font());
    struct bytes file = unpacked;
    pthread_mutex_unlock(&lock);
    return file;
}
