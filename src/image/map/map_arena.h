/*
 * Memory that is needed only while a map loads. It counts against the budget until it is finished.
 */
#pragma once

#include "base/arena.h"
#include "base/file.h"
#include "image/budget.h"

/* Set `budget` and `error`, and zero the rest. Each function below sets the error if it fails. */
struct map_arena {
    struct budget *budget;
    struct error *error;
    struct arena memory;
    uint64_t reserved_bytes;
    void *cache;
};

void *map_arena_alloc(struct map_arena *arena, size_t count, size_t item_bytes);
char *map_arena_strdup(struct map_arena *arena, const char *text);

/*
 * Takes ownership of a block from malloc() whose bytes are already reserved. Frees it on failure.
 */
bool map_arena_adopt(struct map_arena *arena, void *block, uint64_t bytes);

/* Reads a text file. The result is writable, ends in a NUL, and has no byte order mark. */
char *map_arena_read_file(struct map_arena *arena, const char *path);

/* Returns the block of `bytes` for a key. The first call with that key allocates it, zeroed. */
void *map_arena_cached(struct map_arena *arena, size_t bytes, const char *key_format, ...)
    PRINTF_LIKE(3);

void map_arena_finish(struct map_arena *arena);
