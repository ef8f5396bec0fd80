/* A scene's open fonts, and the texts that were rendered while it loaded. */
#pragma once

#include "text/text_render.h"

/* All zeros is empty. */
struct text_cache {
    struct font_library *fonts;
    ARRAY(struct rendered_text *) kept;
    struct text_style *styles; /* by layer, in the scene's arena */
};

/* The font at a path, or with NULL the built-in one. Each file is opened once. */
struct font *text_cache_font(struct text_cache *text_cache, const char *path, struct budget *budget,
                             struct error *error);

/* Like text_render(), but \n in the text starts a line and \\ is a backslash. */
struct rendered_text *text_render_escaped(const struct text_style *style, const char *typed,
                                          struct budget *budget, struct error *error);

/* Takes the caller's reference, even on failure. text_cache_finish() drops it. */
bool text_cache_keep(struct text_cache *text_cache, struct rendered_text *rendered,
                     struct error *error);

/* Releases the kept texts early. The scene can then only be destroyed. */
void text_cache_drop_texts(struct text_cache *text_cache);

void text_cache_finish(struct text_cache *text_cache);
