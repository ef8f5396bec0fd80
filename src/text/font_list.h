/* Turns the value of `font` into a list of fonts, and picks the font for each grapheme cluster. */
#pragma once

#include "text/glyph.h"

/* Owns a scene's fonts, font lists and glyph cache. One thread at a time may use it. */
struct font_library;
struct font_list;

struct font_library *font_library_create(struct budget *budget, struct error *error);
void font_library_destroy(struct font_library *library);

struct installed_font {
    const char *family, *style, *path;
};

/* The installed fonts that were used so far, one by one; NULL after the last, or if `library` is.
 */
const struct installed_font *font_library_installed(const struct font_library *library,
                                                    size_t index);

/* The memory that cached glyphs take. */
size_t font_library_cache_bytes(const struct font_library *library);

struct font_request {
    const char *names;       /* files and families between commas, or NULL for the built-in font */
    const char *relative_to; /* the scene file */
    int weight;              /* 100 to 900; 0 is 400 for a family, and a file's own default */
    bool italic;
    int face;         /* for each listed file that is a collection */
    const char *lang; /* BCP 47, or NULL */
};

/* The library owns the list. Equal requests share one. */
struct font_list *font_list_open(struct font_library *library, const struct font_request *request,
                                 struct error *error);

/* The first font, which gives the line metrics. */
struct font *font_list_primary(const struct font_list *list);

/*
 * The font for one grapheme cluster: a listed one, the built-in one, or any installed one. *font is
 * NULL if none has the cluster, which is no error.
 */
bool font_list_find(struct font_list *list, const uint32_t *cluster, size_t length,
                    struct font **font, struct error *error);
