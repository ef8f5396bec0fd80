/* Warnings for expressions that do not suit the content that a data file has at load. */
#pragma once

#include "engine/condition.h"
#include "scene/parser.h"

/* Where an expression stands. */
struct data_use {
    struct scene_parser *parser;
    int line;
    const struct reference *rows; /* a table's `data`, for `row`; or NULL */
};

/* For a `{…}` that leads to no value, or that formats a number such as 1,299. */
void warn_of_data_in_text(struct data_use use, const struct reference *reference);

/* For paths that lead nowhere, and cells that do not suit their comparison. NULL is allowed. */
void warn_of_data_in_condition(struct data_use use, const struct condition *condition);
