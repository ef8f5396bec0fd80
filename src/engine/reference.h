/* A reference is what stands between braces: a live value, a path into it, and a format. */
#pragma once

#include "base/text_buffer.h"
#include "engine/live_value.h"

#define DEFAULT_SEPARATOR " \u2022 "

/* Where references, templates and conditions find their values. */
struct scope {
    const struct layer_context *context;
    const struct data_node *row; /* what `row` stands for, or NULL */
};

enum step_kind {
    STEP_KEY,
    STEP_COUNT,    /* `count`: the key of that name, or else the number of items */
    STEP_ALL,      /* `*` */
    STEP_INDIRECT, /* `[VAR]` */
};

struct path_step {
    enum step_kind kind;
    const char *key;
    const struct reference *indirect; /* whose value is the key */
    const struct path_step *next;
};

struct value_format {
    int width;  /* in characters; 0 for any */
    int places; /* after the point; -1 for those that it has */
    bool pads_with_zeros;
};

struct reference {
    bool is_row;
    uint32_t value; /* the id of a live value */
    const struct path_step *steps;
    struct value_format format;
    struct value_ids reads; /* set only by reference_parse() */
};

/* NULL if the path is missing, has a `*`, or ends with a number of items. */
const struct data_node *reference_node(const struct reference *reference, struct scope scope);

/*
 * Appends the formatted value. `*` joins the items that are not empty, and stops once `out` is over
 * MAX_VALUE_BYTES. False without memory.
 */
bool reference_append(const struct reference *reference, struct scope scope, const char *separator,
                      struct text_buffer *out);
