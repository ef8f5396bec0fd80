/* What is needed only while a map loads. It counts against the budget until then. */
#pragma once

#include "base/arena.h"
#include "base/file.h"
#include "image/budget.h"

/* Set the first two, and leave the rest zero. Every failure below sets the error. */
struct scratch {
    struct budget *budget;
    struct error *error;
    struct arena arena;
    uint64_t taken_bytes;
    void *memos;
};

void *scratch_take(struct scratch *scratch, size_t count, size_t item_bytes);
char *scratch_text(struct scratch *scratch, const char *text);

/* Takes over a block from malloc(), for which the budget has been asked. Frees it on failure. */
bool scratch_adopt(struct scratch *scratch, void *block, uint64_t bytes);

/* A text file without its byte order mark, terminated. It may be written to. */
char *scratch_read(struct scratch *scratch, const char *path);

/* The zeroed memory that goes with a key: the same whenever the key is. */
void *scratch_memo(struct scratch *scratch, size_t bytes, const char *key_format, ...)
    PRINTF_LIKE(3);

void scratch_finish(struct scratch *scratch);
