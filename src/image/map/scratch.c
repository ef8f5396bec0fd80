#include "image/map/scratch.h"

#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What malloc() and the arena spend on a block. */
#define BLOCK_OVERHEAD_BYTES 40

struct memo {
    const char *key;
    void *value;
};

void *scratch_take(struct scratch *scratch, size_t count, size_t item_bytes)
{
    uint64_t bytes = (uint64_t)count * item_bytes + BLOCK_OVERHEAD_BYTES;
    if (!budget_reserve(scratch->budget, bytes, scratch->error))
        return NULL;
    scratch->taken_bytes += bytes;
    void *block = arena_alloc(&scratch->arena, count, item_bytes);
    if (!block)
        (void)fail_memory(scratch->error);
    return block;
}

char *scratch_text(struct scratch *scratch, const char *text)
{
    size_t bytes = strlen(text) + 1;
    char *copy = scratch_take(scratch, bytes, 1);
    return copy ? memcpy(copy, text, bytes) : NULL;
}

bool scratch_adopt(struct scratch *scratch, void *block, uint64_t bytes)
{
    scratch->taken_bytes += bytes;
    if (array_push(&scratch->arena.blocks, block))
        return true;
    free(block);
    return fail_memory(scratch->error);
}

char *scratch_read(struct scratch *scratch, const char *path)
{
    struct budget *budget = scratch->budget;
    struct bytes file;
    if (!budget_read_file(budget, path, &file, scratch->error))
        return NULL;
    if (file.size > INT_MAX) { /* which is as much as the parsers take */
        budget_release_file(budget, &file);
        error_set(scratch->error, FAULT_INPUT, "%s: over the limit of 2 GiB", path);
        return NULL;
    }
    char *text = (char *)file.data;
    if (!scratch_adopt(scratch, text, file.size))
        return NULL;
    if (strlen(text) < file.size) {
        error_set(scratch->error, FAULT_INPUT,
                  "%s: not UTF-8 text; save it as a Tiled map, or as CSV in UTF-8", path);
        return NULL;
    }
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

static int compare_memos(const void *a, const void *b)
{
    return strcmp(((const struct memo *)a)->key, ((const struct memo *)b)->key);
}

void *scratch_memo(struct scratch *scratch, size_t bytes, const char *key_format, ...)
{
    char key[PATH_MAX + 100];
    va_list arguments;
    va_start(arguments, key_format);
    vsnprintf(key, sizeof key, key_format, arguments);
    va_end(arguments);
    struct memo **found = tfind(&(struct memo){.key = key}, &scratch->memos, compare_memos);
    if (found)
        return (*found)->value;

    struct memo *memo = scratch_take(scratch, 1, sizeof *memo);
    if (!memo)
        return NULL;
    *memo = (struct memo){scratch_text(scratch, key), scratch_take(scratch, 1, bytes)};
    if (!memo->key || !memo->value)
        return NULL;
    bool kept = tsearch(memo, &scratch->memos, compare_memos) || fail_memory(scratch->error);
    return kept ? memo->value : NULL;
}

static void leave_to_arena(void *memo)
{
    (void)memo;
}

void scratch_finish(struct scratch *scratch)
{
    tdestroy(scratch->memos, leave_to_arena);
    arena_finish(&scratch->arena);
    budget_release(scratch->budget, scratch->taken_bytes);
}
