/* Splits an INI file into sections and entries, each with its line number. */
#pragma once

#include "base/file.h"
#include "scene/diagnostics.h"

#define MAX_SCENE_BYTES (4 << 20)
#define MAX_SECTIONS 20000

/* What the sections that use a style have made of one of its entries. */
struct style_use {
    const struct section *style;
    bool is_taken, is_skipped; /* by at least one section */
    const char *nearest_key;   /* of a section that skipped it, if it looks misspelt */
};

struct entry {
    const char *key;
    const char *value; /* without its comment, and without quotes around the whole */
    int line;
    bool is_quoted;              /* the value had those quotes */
    struct style_use *style_use; /* NULL unless the entry comes from a style */
};

/* [kind name], or [kind] with an empty name. */
struct section {
    const char *kind, *name;
    int line;
    const struct entry *entries;
    size_t entry_count;
};

enum headings {
    HEADINGS_NEEDED,
    HEADINGS_OPTIONAL
};

struct document {
    ARRAY(struct section) sections;
    ARRAY(struct entry) entries;
    int line_count;
    char *text; /* a copy of the file, cut into the strings above */
};

/*
 * Adds an error for each invalid line, and skips it. Returns false if the rest of the file cannot
 * be read. Call document_finish() either way.
 */
bool document_read(struct document *document, struct bytes file, const char *name,
                   enum headings headings, struct diagnostics *diagnostics);
void document_finish(struct document *document);

/*
 * The quote that closes the one at `opening`, or NULL. A quote opens at the start of a word and
 * closes at the end of one, so it's and 5" have none. A blank or one of `word_ends` ends a word.
 */
char *closing_quote(char *opening, const char *word_ends);

/* Removes the quotes in place, if one pair encloses the whole text. */
char *unquote(char *text);

/* Removes spaces, tabs and no-break spaces from both ends, in place. */
char *trim_blanks(char *text);
