/* What the parsers of references, templates and conditions share. */
#pragma once

#include "scene/expression_parser.h"

#define BLANKS " \t"

/* These allocate from the parser's arena. NULL with the error set if memory ran out. */
void *expression_alloc(struct expression_parser *parser, size_t bytes);
char *expression_copy(struct expression_parser *parser, const char *text, size_t length);

/* Ends a parse, also one that failed: moves the ids that it read to `reads`, unless it is NULL. */
bool expression_finish(struct expression_parser *parser, struct value_ids *reads);

/* Whether the text starts with `{` and the name of a live value. */
bool starts_with_reference(const struct expression_parser *parser, const char *text);

/* These read one reference, and advance *text. Without braces, a blank ends it. */
struct reference *scan_bare_reference(struct expression_parser *parser, const char **text);
struct reference *scan_braced_reference(struct expression_parser *parser, const char **text);

/* Reads to the end, or to the first place outside braces for which `is_end` holds. */
struct text_template *scan_template(struct expression_parser *parser, const char **text,
                                    bool (*is_end)(const char *at));
