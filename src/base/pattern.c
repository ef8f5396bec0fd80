#include "base/pattern.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The first pattern in a name and its length, or NULL. */
static const char *find(const char *name, size_t *length)
{
    for (const char *at = strchr(name, '%'); at; at = strchr(at + 1, '%')) {
        size_t digits = strspn(at + 1, "0123456789");
        bool padded = at[1] == '0' && digits >= 2 && digits <= 3;
        *length = digits + 2;
        if ((digits == 0 || padded) && at[1 + digits] == 'd')
            return at;
    }
    return NULL;
}

int pattern_count(const char *name)
{
    int count = 0;
    for (size_t length; (name = find(name, &length)); name += length)
        count++;
    return count;
}

bool pattern_expand(const char *name, int64_t number, char *path, size_t size)
{
    size_t length;
    const char *at = find(name, &length);
    if (!at)
        return (size_t)snprintf(path, size, "%s", name) < size;
    int width = (int)strtol(at + 1, NULL, 10);
    return (size_t)snprintf(path, size, "%.*s%0*" PRId64 "%s", (int)(at - name), name, width,
                            number, at + length) < size;
}
