#include "scene/value_warnings.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "scene/data_warnings.h"
#include "scene/expression_internal.h"
#include "scene/value_names.h"

/* Each search reads all names, so a scene gets only this many. */
#define MAX_SEARCHES 2000

static void warn_if_near(struct scene_parser *parser, const char *brace, int line)
{
    const char *start = brace + 1 + strspn(brace + 1, BLANKS);
    char typed[NAME_BYTES];
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(start, BLANKS ".:{}["), start);
    const char *end = start + strcspn(start, "{}");
    const char *name =
        *typed && *end == '}' ? value_name_nearest(&parser->scene->names, typed) : NULL;
    if (!name)
        return;
    struct error message;
    error_set(&message, FAULT_NONE,
              "\"%.*s\" names no value, so it stays as it is; did you mean {%.60s}?",
              (int)min64(end + 1 - brace, 60), brace, name);
    diagnostics_warn(parser->diagnostics, parser->file, line, message.message);
}

static void warn_of_data_at(struct scene_parser *parser, const char *brace, int line)
{
    struct arena arena = {0};
    struct error ignored; /* the key that holds the reference has reported it */
    struct expression_parser expressions = {
        .scene = parser->scene, .arena = &arena, .error = &ignored};
    const struct reference *reference = scan_braced_reference(&expressions, &brace);
    expression_finish(&expressions, NULL);
    if (reference)
        warn_of_data_in_text((struct data_use){.parser = parser, .line = line}, reference);
    arena_finish(&arena);
}

static bool is_escaped(const struct entry *entry, const char *brace)
{
    return brace > entry->value && brace[-1] == '{';
}

void warn_of_mistyped_references(struct scene_parser *parser, const struct document *document)
{
    const struct expression_parser expressions = {.scene = parser->scene, .allows_row = true};
    int searches = 0, paths = 0;
    for (size_t i = 0; i < document->sections.count; i++) {
        const struct section *section = &document->sections.items[i];
        for (size_t k = 0; k < section->entry_count; k++) {
            const struct entry *entry = &section->entries[k];
            bool may_be_list =
                strcasecmp(entry->key, "data") == 0 || strcasecmp(entry->key, "when") == 0;
            for (const char *at = entry->value; (at = strchr(at, '{')); at++) {
                if (!starts_with_reference(&expressions, at)) {
                    if (searches++ < MAX_SEARCHES)
                        warn_if_near(parser, at, entry->line);
                } else if (!may_be_list && !is_escaped(entry, at) && paths++ < MAX_SEARCHES) {
                    warn_of_data_at(parser, at, entry->line);
                }
            }
        }
    }
}

void warn_of_missing_braces(struct scene_parser *parser, const struct condition *condition,
                            int line)
{
    for (; condition; condition = condition->also) {
        for (const struct comparison *part = condition->first; part; part = part->next) {
            const char *word =
                part->right && !part->is_quoted ? template_constant(part->right) : NULL;
            if (!word || !names_find(&parser->scene->names, NAMES_PROVIDER, word))
                continue;
            struct error message;
            error_set(&message, FAULT_NONE,
                      "the condition compares with the word %.60s; write {%.60s} for its value, or "
                      "\"%.60s\" for the word",
                      word, word, word);
            diagnostics_warn(parser->diagnostics, parser->file, line, message.message);
        }
    }
}

static bool names_variable_or_input(const struct scene *scene, const char *word)
{
    const struct name *name = names_find(&scene->names, NAMES_PROVIDER, word);
    return name && (strcmp(name->kind, "var") == 0 || strcmp(name->kind, "input") == 0);
}

/* Whether it is like `+1`, `- 2` or `* 3`. A slash is left out, since `{score}/5` is a text. */
static bool is_sign_and_number(const char *text)
{
    text += strspn(text, BLANKS);
    return *text && strchr("+-*", *text) && text[1] &&
           !text[1 + strspn(text + 1, BLANKS "0123456789.")];
}

/* Whether it is like `{n}+1`, `n+1` or `{a} + {b}`. */
static bool is_arithmetic(const struct scene *scene, const struct template_part *first)
{
    if (!first->reference) {
        const char *sign = strpbrk(first->text, BLANKS "+-*");
        char word[NAME_BYTES];
        snprintf(word, sizeof word, "%.*s", sign ? (int)(sign - first->text) : 0, first->text);
        return sign && names_variable_or_input(scene, word) && is_sign_and_number(sign);
    }
    const struct template_part *second = first->next;
    return !*first->text &&
           (second->reference ? is_word(second->text, "+") : is_sign_and_number(second->text));
}

void warn_of_literal_value(struct scene_parser *parser, const struct action *action,
                           const struct entry *entry)
{
    if (strcmp(action->type->name, "set") != 0 || !action->text ||
        strchr("\"'", entry->value[strlen(entry->value) - 1]))
        return;
    const struct template_part *first = &action->text->first;
    const char *word = first->text;
    struct error message;
    if (!first->reference && names_variable_or_input(parser->scene, word))
        error_set(&message, FAULT_NONE,
                  "\"set\" stores the word %.60s; write {%.60s} for its value, or \"%.60s\" for "
                  "the word",
                  word, word, word);
    else if (is_arithmetic(parser->scene, first))
        error_set(&message, FAULT_NONE,
                  "\"set\" does no arithmetic, and stores the sign too; count with inc or dec, or "
                  "put the text in quotes");
    else
        return;
    diagnostics_warn(parser->diagnostics, parser->file, entry->line, message.message);
}
