#include <string.h>

#include "scene/expression_internal.h"

static bool starts_with_escape(const struct expression_parser *parser, const char *text)
{
    return *text == '{' && starts_with_reference(parser, text + 1);
}

/* Reads the text up to the next reference, and drops the first brace of each `{{NAME`. */
static const char *scan_literal(struct expression_parser *parser, const char **text,
                                bool (*is_end)(const char *at))
{
    const char *from = *text, *end = from;
    while (*end && !(is_end && is_end(end)) && !starts_with_reference(parser, end))
        end += starts_with_escape(parser, end) ? 2 : 1;
    char *literal = expression_alloc(parser, end - from + 1);
    for (char *to = literal; to && from < end; from++)
        if (!starts_with_escape(parser, from))
            *to++ = *from;
    *text = end;
    return literal;
}

struct text_template *scan_template(struct expression_parser *parser, const char **text,
                                    bool (*is_end)(const char *at))
{
    struct text_template *template = expression_alloc(parser, sizeof *template);
    for (struct template_part *part = template ? &template->first : NULL; part;) {
        if (!(part->text = scan_literal(parser, text, is_end)))
            return NULL;
        if (!starts_with_reference(parser, *text))
            return template;
        if (!(part->reference = scan_braced_reference(parser, text)))
            return NULL;
        struct template_part *next = expression_alloc(parser, sizeof *next);
        part->next = next;
        part = next;
    }
    return NULL;
}

const struct text_template *template_parse(struct expression_parser *parser, const char *text)
{
    struct text_template *template = scan_template(parser, &text, NULL);
    return expression_finish(parser, template ? &template->reads : NULL) ? template : NULL;
}

const struct text_template *template_parse_reference(struct expression_parser *parser,
                                                     const char *text)
{
    static const struct template_part end = {.text = ""};
    const struct reference *reference = reference_parse(parser, text);
    struct text_template *template = reference ? expression_alloc(parser, sizeof *template) : NULL;
    if (template)
        *template = (struct text_template){{"", reference, &end}, reference->reads};
    return template;
}

bool text_has_references(const struct expression_parser *parser, const char *text)
{
    for (; (text = strchr(text, '{')); text++)
        if (starts_with_reference(parser, text))
            return true;
    return false;
}
