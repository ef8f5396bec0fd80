/* The open fonts of a library. Each file is read once, and each of its variants is opened once. */
#pragma once

#include <sys/types.h>

#include "base/array.h"
#include "text/font_private.h"

/* The whole file is in memory, so a change to it on the disk does not reach an open font. */
struct font_file {
    char *path;
    dev_t device;
    ino_t inode;
    struct bytes contents;
};

struct font_store {
    struct font_context context;
    ARRAY(struct font_file) files;
    ARRAY(struct font *) fonts;
};

/* The store must be all zeros before. Call font_store_finish() even on failure. */
bool font_store_init(struct font_store *store, struct budget *budget, struct error *error);
void font_store_finish(struct font_store *store);

/* The font in a file, or with a NULL path the built-in one. The store owns it. */
struct font *font_store_open(struct font_store *store, const char *path,
                             struct font_variant variant, struct error *error);
