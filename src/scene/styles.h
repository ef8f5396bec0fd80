/* Gives each section the entries of the styles that it names with `style`. */
#pragma once

#include "scene/parser.h"

#define MAX_STYLE_KEYS 100  /* with those of its own styles */
#define MAX_STYLE_DEPTH 32  /* of styles that have styles */
#define MAX_LISTED_STYLES 8 /* on one line */

/* The data of a [style]. */
struct style {
    const struct section *typed; /* as it is in the file */
    struct section section;      /* with the entries of its own styles; each has a `style_use` */
    enum {
        STYLE_UNREAD,
        STYLE_BEING_READ,
        STYLE_READ
    } state;
    bool is_used;
};

/*
 * The section without its `style` entry, and with each entry of its styles whose key it lacks. Its
 * own entries come first, then those of the last style listed. Each style's `typed` must be set.
 */
const struct section *styles_apply(struct scene_parser *parser, const struct section *section);

/* Fills style->section, unless that has been done. */
void style_read(struct scene_parser *parser, struct style *style);

/* The entries of a style that has been read, for read_keys(). NULL if there is no such style. */
const struct section *style_find(struct scene_parser *parser, const char *name,
                                 struct error *error);

/* Whether the section has both keys, and takes `other` from a style that `key` overrides. */
bool key_overrides(const struct section *section, const char *key, const char *other);
