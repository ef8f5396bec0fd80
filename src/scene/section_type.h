/* The interface of one kind of section. Each file in sections/ defines one. */
#pragma once

#include "scene/parser.h"

/* `self` is the section's own name, with its index and its data. */
typedef void section_reader(struct scene_parser *parser, const struct section *section,
                            const struct name *self);

/* Any of the functions may be NULL. */
struct section_type {
    const char *name; /* the first word of the heading */
    /* With NAMES_NONE, a file that lacks the section is read as if it had an empty one. */
    enum name_space space;
    size_t data_size; /* of self->data, which starts as zeros and lasts as long as the scene */
    /* Reads the keys and loads the files. Sections of the types above it have been read. */
    section_reader *read;
    /* Runs when all sections have been read. It reads actions, which may name any of them. */
    section_reader *link;
    /* Runs last, and only in a scene with no errors. It calls warn_no_effect(). */
    section_reader *warn;
    /* Frees what the data holds. It also runs if `read` failed or never ran. */
    void (*finish)(void *data);
};
