#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/decimal.h"
#include "scene/expression_internal.h"
#include "scene/value_names.h"

#define MAX_STEPS 64
#define MAX_INDIRECT_DEPTH 8
#define MAX_FORMAT_WIDTH 99

/* What ends a key that has no quotes. */
#define BRACED_KEY_ENDS ".:{}[]"
#define BARE_KEY_ENDS BRACED_KEY_ENDS BLANKS "=!<>"

void *expression_alloc(struct expression_parser *parser, size_t bytes)
{
    void *memory = arena_alloc(parser->arena, 1, bytes);
    if (!memory)
        (void)fail_memory(parser->error);
    return memory;
}

char *expression_copy(struct expression_parser *parser, const char *text, size_t length)
{
    char *copy = expression_alloc(parser, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

bool expression_finish(struct expression_parser *parser, struct value_ids *reads)
{
    size_t count = parser->reads.count, bytes = count * sizeof *parser->reads.items;
    uint32_t *ids = reads && count > 0 ? expression_alloc(parser, bytes) : NULL;
    if (ids)
        *reads = (struct value_ids){memcpy(ids, parser->reads.items, bytes), count};
    free(parser->reads.items);
    memset(&parser->reads, 0, sizeof parser->reads);
    return reads && (ids || count == 0);
}

static size_t copy_name(const char *text, char name[NAME_BYTES])
{
    size_t length = strcspn(text, BARE_KEY_ENDS);
    snprintf(name, NAME_BYTES, "%.*s", (int)length, text);
    return length;
}

static bool is_row(const struct expression_parser *parser, const char *name)
{
    return parser->allows_row && strcasecmp(name, "row") == 0;
}

bool starts_with_reference(const struct expression_parser *parser, const char *text)
{
    if (parser->has_literal_braces || *text != '{')
        return false;
    char name[NAME_BYTES];
    char next = text[1 + copy_name(text + 1, name)];
    return (!next || strchr(".:}[", next)) &&
           (is_row(parser, name) || value_name_exists(&parser->scene->names, name));
}

static struct reference *scan_path(struct expression_parser *parser, const char **text,
                                   const char *key_ends, int depth);

static bool scan_indirect_step(struct expression_parser *parser, const char **text,
                               struct path_step *step, int depth)
{
    if (depth == MAX_INDIRECT_DEPTH)
        return fail_input(parser->error, "a path has over %d levels of [ ]; use a variable for one",
                          MAX_INDIRECT_DEPTH);
    ++*text;
    step->kind = STEP_INDIRECT;
    step->indirect = scan_path(parser, text, BRACED_KEY_ENDS, depth + 1);
    return step->indirect &&
           (*(*text)++ == ']' || fail_input(parser->error, "a [ in a path is not closed; add ]"));
}

static bool scan_step(struct expression_parser *parser, const char **text, const char *key_ends,
                      struct path_step *step, int depth)
{
    const char *key = *text;
    if (*key == '[')
        return scan_indirect_step(parser, text, step, depth);
    const char *closing = *key == '"' || *key == '\'' ? strchr(key + 1, *key) : NULL;
    *text = closing ? closing + 1 : key + strcspn(key, key_ends);
    if (*text == key)
        return fail_input(parser->error, "a path has nothing after a dot; give a key or an index");
    step->key = closing ? expression_copy(parser, key + 1, closing - key - 1)
                        : expression_copy(parser, key, *text - key);
    if (step->key && !closing && strcmp(step->key, "*") == 0)
        step->kind = STEP_ALL;
    else if (step->key && !closing && strcasecmp(step->key, "count") == 0)
        step->kind = STEP_COUNT;
    return step->key;
}

static struct reference *scan_path(struct expression_parser *parser, const char **text,
                                   const char *key_ends, int depth)
{
    char name[NAME_BYTES];
    *text += copy_name(*text, name);
    struct reference *reference = expression_alloc(parser, sizeof *reference);
    if (!reference)
        return NULL;
    reference->format.places = -1;
    const struct path_step **link = &reference->steps;
    for (int count = 0; **text == '.'; count++) {
        ++*text;
        struct path_step *step = expression_alloc(parser, sizeof *step);
        if (!step || !scan_step(parser, text, key_ends, step, depth))
            return NULL;
        if (count == MAX_STEPS) {
            error_set(parser->error, FAULT_INPUT, "a path has over %d steps", MAX_STEPS);
            return NULL;
        }
        *link = step;
        link = &step->next;
    }
    if (**text == '[') {
        error_set(parser->error, FAULT_INPUT,
                  "each step of a path follows a dot, as in %.60s.0 or %.60s.[VAR]", name, name);
        return NULL;
    }
    reference->is_row = is_row(parser, name);
    if (parser->allows_row && *name && !reference->is_row && !reference->steps &&
        !value_name_exists(&parser->scene->names, name)) {
        error_set(parser->error, FAULT_INPUT,
                  "there is no value \"%.60s\"; write a cell as row.%.60s, or add a [var]", name,
                  name);
        return NULL;
    }
    bool is_known =
        reference->is_row || !parser->scene ||
        (value_name_find(parser->scene, name, reference->steps, &reference->value, parser->error) &&
         (array_push(&parser->reads, reference->value) || fail_memory(parser->error)));
    return is_known ? reference : NULL;
}

static int scan_digits(const char **text)
{
    int number = 0;
    for (; isdigit((unsigned char)**text); ++*text)
        number = (int)min64(number * 10 + (**text - '0'), MAX_FORMAT_WIDTH + 1);
    return number;
}

/* Reads `:03`, `:.2` or `:06.2`, if the text starts like one. */
static bool scan_format(const char **text, struct value_format *format, struct error *error)
{
    const char *at = *text;
    if (*at++ != ':' || !isdigit((unsigned char)at[*at == '.']))
        return true;
    format->pads_with_zeros = *at == '0';
    format->width = scan_digits(&at);
    if (*at == '.' && isdigit((unsigned char)at[1])) {
        at++;
        format->places = scan_digits(&at);
    }
    *text = at;
    return (format->width <= MAX_FORMAT_WIDTH && format->places <= DECIMAL_PLACES) ||
           fail_input(error, "a format has a width of up to %d and up to %d decimals, as in :06.2",
                      MAX_FORMAT_WIDTH, DECIMAL_PLACES);
}

static struct reference *scan_reference(struct expression_parser *parser, const char **text,
                                        const char *key_ends)
{
    struct reference *reference = scan_path(parser, text, key_ends, 0);
    return reference && scan_format(text, &reference->format, parser->error) ? reference : NULL;
}

struct reference *scan_bare_reference(struct expression_parser *parser, const char **text)
{
    return scan_reference(parser, text, BARE_KEY_ENDS);
}

struct reference *scan_braced_reference(struct expression_parser *parser, const char **text)
{
    const char *start = (*text)++;
    struct reference *reference = scan_reference(parser, text, BRACED_KEY_ENDS);
    if (!reference || *(*text)++ == '}')
        return reference;
    error_set(parser->error, FAULT_INPUT,
              "\"%.*s\" is not a value; write {NAME}, {NAME:03} or {NAME:.2}, or {{ for a brace",
              (int)min64((int64_t)strcspn(start, "}") + 1, 60), start);
    return NULL;
}

const struct reference *reference_parse(struct expression_parser *parser, const char *text)
{
    struct reference *reference = *text == '{' ? scan_braced_reference(parser, &text)
                                               : scan_reference(parser, &text, BRACED_KEY_ENDS);
    if (reference && *text) {
        error_set(parser->error, FAULT_INPUT,
                  "\"%.60s\" follows the name; give one name or path, such as menu.items", text);
        reference = NULL;
    }
    return expression_finish(parser, reference ? &reference->reads : NULL) ? reference : NULL;
}
