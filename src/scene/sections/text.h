/* What the `text` action, and other kinds of section that are a text layer, use of [text]. */
#pragma once

#include "engine/text_layer.h"
#include "scene/parser.h"
#include "scene/text_maker.h"

struct text_data {
    struct text_plan plan; /* first, because the layer takes this struct as its plan */
    struct text_maker maker;
    const char *separator;           /* or NULL */
    struct text_source *last_source; /* of the plan's list */
};

/*
 * Reads the keys of a text layer, and the section's `own_keys`. The section's data must begin with
 * a struct text_data. With a `source`, the words come from that and not from `text`.
 */
void text_section_read(struct scene_parser *parser, const struct section *section,
                       const struct name *self, struct key_table own_keys,
                       struct text_source *source);

/* The `warn` of such a section. */
void text_section_warn(struct scene_parser *parser, const struct section *section,
                       const struct name *self);

/* Appends a source to the plan's list. */
void text_data_add_source(struct text_data *data, struct text_source *source);
