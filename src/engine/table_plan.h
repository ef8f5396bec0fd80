/* What a [table] section says, and the cells that its layer asks for and gets. */
#pragma once

#include "base/flicks.h"
#include "base/rendered_text.h"
#include "engine/condition.h"
#include "engine/content.h"

#define MAX_TABLE_COLUMNS 32
#define MAX_TABLE_ROWS 500 /* on one page */
#define MAX_ROW_STYLES 32

/* The styles of a table's rows, by index. Those of `row-style` follow. */
enum {
    ROW_STYLE_NONE = -1, /* the page has no such row */
    ROW_STYLE_PLAIN,
    ROW_STYLE_HEADER,
    FIRST_ROW_STYLE,
};

/* The pictures behind a table's rows, by index. One for each row style follows. */
enum {
    ROW_PICTURE_CLEAR,
    ROW_PICTURE_STRIPE,
    ROW_PICTURE_RULE, /* the line under the header */
    FIRST_ROW_STYLE_PICTURE,
};

/* With no `name` and no `text`, it is the data's column with the same index. */
struct table_column {
    const char *name;
    const struct text_template *text;
    const struct text_template *title; /* or NULL for its name */
    int width;                         /* in pixels; 0 for a share of the rest */
    int align;                         /* an enum text_align; -1 for that of the row's style */
};

/* A column of the data that the section names. */
struct column_use {
    const char *name;
    const char *key; /* of the section's line */
    int line;
    bool is_condition; /* JSON may leave the column out of all rows, for false */
};

struct table_plan {
    struct content_maker cell_maker; /* from a table_cell_format and a text to a table_cell */
    const char *name;
    const struct reference *data;
    const struct condition *where; /* or NULL */
    const struct condition *style_conditions[MAX_ROW_STYLES];
    int style_condition_count;

    struct table_column columns[MAX_TABLE_COLUMNS];
    const char *separator; /* or NULL */
    int column_count;      /* 0 for as many as the data has */
    const struct column_use *uses;
    size_t use_count;

    int width, row_height, rows_per_page;
    int font_size, padding, rule_height;
    bool has_header;
    bool turns_are_events; /* a layer must hear of each new page, as for its `when` */
    flicks page_time;      /* or NEVER */

    /* The box of one is empty if there is no such background. */
    struct picture *const *row_pictures;
    size_t row_picture_count;
};

/* A request for a cell is this, followed by its text. */
struct table_cell_format {
    int32_t x, width; /* of the text's box, which is as high as a row */
    int16_t style, align;
};

struct table_cell {
    struct content content;
    struct table_cell_format format;
    struct rendered_text *rendered; /* NULL for an empty cell */
};
