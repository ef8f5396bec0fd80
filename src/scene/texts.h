/* A scene's fonts, and the words that have been drawn for it. */
#pragma once

#include <sys/types.h>

#include "image/lettering.h"

struct open_font {
    dev_t device; /* both 0 for the built-in font */
    ino_t inode;
    struct font *font;
};

/* All zeros is empty. */
struct texts {
    ARRAY(struct open_font) fonts;
    ARRAY(struct words *) kept;
    struct lettering *letterings; /* by layer, in the scene's arena */
};

/* The font at a path, or with NULL the built-in one. Each file is opened once. */
struct font *texts_font(struct texts *texts, const char *path, struct budget *budget,
                        struct error *error);

/* lettering_draw() for words as they are typed, where \n starts a line and \\ is a backslash. */
struct words *texts_draw(const struct lettering *lettering, const char *typed,
                         struct budget *budget, struct error *error);

/* Takes over the caller's hold on the words, even if it fails, until texts_finish(). */
bool texts_keep(struct texts *texts, struct words *words, struct error *error);

void texts_finish(struct texts *texts);
