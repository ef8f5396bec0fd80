/* What is needed only while a map loads. It counts against the budget until then. */
#pragma once

#include "base/arena.h"
#include "base/file.h"
#include "image/budget.h"

/* Set the first two, and leave the rest zero. Every failure below sets the error. */
struct map_arena {
    struct budget *budget;
    struct error *error;
    struct arena memory;
    uint64_t reserved_bytes;
    void *cache;
};

void *map_arena_alloc(struct map_arena *arena, size_t count, size_t item_bytes);
char *map_arena_strdup(struct map_arena *arena, const char *text);

/* Takes over a block from malloc(), for which the budget has been asked. Frees it on failure. */
bool map_arena_adopt(struct map_arena *arena, void *block, uint64_t bytes);

/* A text file without its byte order mark, terminated. It may be written to. */
char *map_arena_read_file(struct map_arena *arena, const char *path);

/* The zeroed memory that goes with a key: the same whenever the key is. */
void *map_arena_cached(struct map_arena *arena, size_t bytes, const char *key_format, ...)
    PRINTF_LIKE(3);

void map_arena_finish(struct map_arena *arena);
