/* A scene's open fonts, and the texts that were rendered while it loaded. */
#pragma once

#include "base/arena.h"
#include "base/log.h"
#include "text/text_render.h"

#define MAX_MISSING_WARNINGS 20

/* All zeros is empty. */
struct text_cache {
    struct font_library *fonts;
    ARRAY(struct rendered_text *) kept;
    uint32_t warned[MAX_MISSING_WARNINGS]; /* the missing characters that have had a warning */
    size_t warned_count;
};

/* Opens a list of fonts, which lasts as long as the cache. Each file is read once. */
struct font_list *text_cache_fonts(struct text_cache *text_cache,
                                   const struct font_request *request, struct budget *budget,
                                   struct error *error);

/* Logs that no font has a character, once each for the first MAX_MISSING_WARNINGS characters. */
void text_cache_warn_missing(struct text_cache *text_cache, uint32_t character,
                             const struct log *log);

/* A copy of a typed text in which \n starts a line and \\ is a backslash. NULL without memory. */
const char *text_unescaped(struct arena *arena, const char *typed);

/* Like text_render(), for a text with those escapes. */
struct rendered_text *text_render_escaped(const struct text_style *style, const char *typed,
                                          struct budget *budget, struct error *error);

/* Takes the caller's reference, even on failure. text_cache_finish() drops it. */
bool text_cache_keep(struct text_cache *text_cache, struct rendered_text *rendered,
                     struct error *error);

/* Releases the kept texts early. The scene can then only be destroyed. */
void text_cache_drop_texts(struct text_cache *text_cache);

void text_cache_finish(struct text_cache *text_cache);
