#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

void *arena_alloc(struct arena *arena, size_t count, size_t item_bytes)
{
    if (!array_reserve(&arena->blocks, arena->blocks.count + 1))
        return NULL;
    void *block = calloc(count ? count : 1, item_bytes);
    if (block)
        arena->blocks.items[arena->blocks.count++] = block;
    return block;
}

char *arena_strndup(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

void arena_finish(struct arena *arena)
{
    for (size_t i = 0; i < arena->blocks.count; i++)
        free(arena->blocks.items[i]);
    free(arena->blocks.items);
    *arena = (struct arena){0};
}
