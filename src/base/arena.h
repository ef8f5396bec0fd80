/* Many small allocations with one owner, released together. */
#pragma once

#include "base/array.h"

/* All zeros is an empty arena. */
struct arena {
    ARRAY(void *) blocks;
};

/* Allocates zeroed memory for `count` items, which may be 0. NULL if memory ran out. */
void *arena_alloc(struct arena *arena, size_t count, size_t item_bytes);

/* Copies the first `length` bytes of `text`, and adds a NUL. NULL if memory ran out. */
char *arena_strndup(struct arena *arena, const char *text, size_t length);

void arena_finish(struct arena *arena);
