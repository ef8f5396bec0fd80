#include "scene/value_warnings.h"

#include <stdio.h>
#include <string.h>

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

void warn_of_mistyped_references(struct scene_parser *parser, const struct document *document)
{
    const struct expression_parser expressions = {.scene = parser->scene, .allows_row = true};
    int searches = 0;
    for (size_t i = 0; i < document->sections.count; i++) {
        const struct section *section = &document->sections.items[i];
        for (size_t k = 0; k < section->entry_count; k++)
            for (const char *at = section->entries[k].value; (at = strchr(at, '{')); at++)
                if (!starts_with_reference(&expressions, at) && searches++ < MAX_SEARCHES)
                    warn_if_near(parser, at, section->entries[k].line);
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
