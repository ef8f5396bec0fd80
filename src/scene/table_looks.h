/* How the rows of a table look: their text styles and backgrounds, and the drawing of a cell. */
#pragma once

#include "engine/table_plan.h"
#include "scene/text_options.h"

struct table_look {
    struct text_options text;
    color background;
};

/* The data of a [table]. */
struct table_looks {
    struct table_plan plan;
    struct text_style styles[FIRST_ROW_STYLE + MAX_ROW_STYLES];
    size_t style_count;
    struct frame_set *backgrounds;
};

/* Sets the defaults, and returns the text keys. */
struct key_table table_look_init(struct table_look *look);

/*
 * Adds the looks of plain rows and of the header, once the plan has its sizes. It opens the fonts
 * of `plain`. Returns false if it added an error.
 */
bool table_looks_start(struct scene_parser *parser, const struct section *section,
                       struct table_looks *looks, struct table_look *plain, color stripe);

/* Adds the next look: `base` with the keys of the [style] that `entry` names. */
void table_looks_add(struct scene_parser *parser, struct table_looks *looks, struct table_look base,
                     const struct entry *entry, const char *style_name);
