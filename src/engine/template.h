/* A template is a text with references in it, such as "Ticket {n:03}". */
#pragma once

#include "base/error.h"
#include "engine/reference.h"

/* Some text, and the reference that follows it. Only the last part has no reference. */
struct template_part {
    const char *text;
    const struct reference *reference;
    const struct template_part *next;
};

struct text_template {
    struct template_part first;
    struct value_ids reads;
};

/* The text of a template that has no references, with `{{` made `{`. NULL for any other. */
static inline const char *template_constant(const struct text_template *template)
{
    return template->first.reference ? NULL : template->first.text;
}

/* A number that differs whenever the result may, except through `row`. */
static inline uint64_t template_version(const struct text_template *template,
                                        const struct layer_context *context)
{
    return live_values_version(context, template->reads);
}

/*
 * Replaces the contents of `out`, but may end early once that is over MAX_VALUE_CHARACTERS. A NULL
 * separator is DEFAULT_SEPARATOR. False if memory ran out.
 */
bool template_expand(const struct text_template *template, struct scope scope,
                     const char *separator, struct text_buffer *out);

/* The same for a file name. Fails if a value holds `/`, `\` or `..`, or helps to form those. */
bool template_expand_path(const struct text_template *template, struct scope scope,
                          struct text_buffer *out, struct error *error);

/* The same for the operands of an action. Fails unless each value is one word. */
bool template_expand_words(const struct text_template *template, struct scope scope,
                           struct text_buffer *out, struct error *error);
