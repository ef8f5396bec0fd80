/* An INI file as sections and entries, each with its line. It knows nothing of their meaning. */
#pragma once

#include "base/file.h"
#include "scene/diagnostics.h"

#define MAX_SCENE_BYTES (4 << 20)
#define MAX_SECTIONS 20000

struct entry {
    const char *key;
    const char *value; /* without its comment, and without quotes around the whole */
    int line;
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
    char *text; /* a copy of the file, cut into the strings above */
};

/*
 * Lines that make no sense are added to the mistakes and left out. False if there is no point in
 * reading on. Finish the document either way.
 */
bool document_read(struct document *document, struct bytes file, const char *name,
                   enum headings headings, struct diagnostics *diagnostics);
void document_finish(struct document *document);

/* Takes off the quotes, if one pair of them holds all of the text. */
char *unquote(char *text);
