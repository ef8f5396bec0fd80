/* Parses references, templates and conditions. A function that returns NULL has set the error. */
#pragma once

#include "engine/condition.h"
#include "scene/scene.h"

struct expression_parser {
    /* Only its names and its count of providers are read. With literal braces it may be NULL: then
     * any name is taken, and the result cannot be evaluated. */
    const struct scene *scene;
    struct arena *arena; /* for the result */
    struct error *error;
    bool allows_row;
    bool has_literal_braces; /* the text is a caller's */
    ARRAY(uint32_t) reads;   /* private; starts as zeros */
};

/* All of the text, without braces: `menu.0.price`. */
const struct reference *reference_parse(struct expression_parser *parser, const char *text);

/* A text with no references gives a template too; see template_constant(). */
const struct text_template *template_parse(struct expression_parser *parser, const char *text);

/* As reference_parse(), for a template of that one reference. */
const struct text_template *template_parse_reference(struct expression_parser *parser,
                                                     const char *text);

/* Whether template_parse() would do more than copy the text. */
bool text_has_references(const struct expression_parser *parser, const char *text);

/* All of the text. */
struct condition *condition_parse(struct expression_parser *parser, const char *text);

/* `CONDITION: REST`. Moves *text to the first word of REST. */
struct condition *condition_parse_to_colon(struct expression_parser *parser, const char **text);
