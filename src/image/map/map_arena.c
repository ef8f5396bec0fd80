#include "image/map/map_arena.h"

#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The overhead of malloc() and of the arena for each block. */
#define BLOCK_OVERHEAD_BYTES 40

/* A look-up in the cache takes about as long as processing this many pixels. */
#define LOOKUP_WORK 128

struct cache_entry {
    const char *key;
    void *value;
};

void *map_arena_alloc(struct map_arena *arena, size_t count, size_t item_bytes)
{
    uint64_t bytes = (uint64_t)count * item_bytes + BLOCK_OVERHEAD_BYTES;
    if (!budget_poll(arena->budget, min64(bytes, CANCEL_POLL_WORK), arena->error) ||
        !budget_reserve(arena->budget, bytes, arena->error))
        return NULL;
    arena->reserved_bytes += bytes;
    void *block = arena_alloc(&arena->memory, count, item_bytes);
    if (!block)
        (void)fail_memory(arena->error);
    return block;
}

char *map_arena_strdup(struct map_arena *arena, const char *text)
{
    size_t bytes = strlen(text) + 1;
    char *copy = map_arena_alloc(arena, bytes, 1);
    return copy ? memcpy(copy, text, bytes) : NULL;
}

bool map_arena_adopt(struct map_arena *arena, void *block, uint64_t bytes)
{
    arena->reserved_bytes += bytes;
    if (array_push(&arena->memory.blocks, block))
        return true;
    free(block);
    return fail_memory(arena->error);
}

char *map_arena_read_file(struct map_arena *arena, const char *path)
{
    struct budget *budget = arena->budget;
    struct bytes file;
    if (!budget_read_file(budget, path, &file, arena->error))
        return NULL;
    if (file.size > INT_MAX) { /* the parsers take no more */
        budget_release_file(budget, &file);
        error_set(arena->error, FAULT_INPUT, "%s: over the limit of 2 GiB", path);
        return NULL;
    }
    char *text = (char *)file.data;
    if (!map_arena_adopt(arena, text, file.size))
        return NULL;
    if (strlen(text) < file.size) {
        error_set(arena->error, FAULT_INPUT,
                  "%s: not UTF-8 text; save it as a Tiled map, or as CSV in UTF-8", path);
        return NULL;
    }
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const struct cache_entry *)a)->key, ((const struct cache_entry *)b)->key);
}

void *map_arena_cached(struct map_arena *arena, size_t bytes, const char *key_format, ...)
{
    if (!budget_poll(arena->budget, LOOKUP_WORK, arena->error))
        return NULL;
    char key[PATH_MAX + 100];
    va_list arguments;
    va_start(arguments, key_format);
    vsnprintf(key, sizeof key, key_format, arguments);
    va_end(arguments);
    struct cache_entry **found =
        tfind(&(struct cache_entry){.key = key}, &arena->cache, compare_entries);
    if (found)
        return (*found)->value;

    struct cache_entry *entry = map_arena_alloc(arena, 1, sizeof *entry);
    if (!entry)
        return NULL;
    *entry = (struct cache_entry){map_arena_strdup(arena, key), map_arena_alloc(arena, 1, bytes)};
    if (!entry->key || !entry->value)
        return NULL;
    bool kept = tsearch(entry, &arena->cache, compare_entries) || fail_memory(arena->error);
    return kept ? entry->value : NULL;
}

static void leave_to_arena(void *entry)
{
    (void)entry;
}

void map_arena_finish(struct map_arena *arena)
{
    tdestroy(arena->cache, leave_to_arena);
    arena_finish(&arena->memory);
    budget_release(arena->budget, arena->reserved_bytes);
}
