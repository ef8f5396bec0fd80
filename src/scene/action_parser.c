#include "scene/action_parser.h"

#include <ctype.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

#include "scene/action_samples.h"
#include "scene/document.h"
#include "scene/live_actions.h"

const char *action_take_word(struct action_parser *parser)
{
    char *word = parser->rest, *end = word + strcspn(word, " \t");
    parser->rest = end + strspn(end, " \t");
    *end = '\0';
    return unquote(word);
}

const char *action_take_file_name(struct action_parser *parser)
{
    char *name = parser->rest, *end = parser->rest += strlen(name);
    while (end > name && isblank((unsigned char)end[-1]))
        *--end = '\0';
    return unquote(name);
}

bool action_fail_usage(const struct action_parser *parser, const char *cause)
{
    const struct action_type *type = parser->type;
    return fail_input(parser->error, "\"%s\" has %s; write %s%s%s", type->name, cause, type->name,
                      *type->usage ? " " : "", type->usage);
}

const struct name *action_take_name(struct action_parser *parser, enum name_space space,
                                    const char *kind)
{
    const char *word = action_take_word(parser);
    if (parser->source == FROM_SAMPLES && action_word_is_placeholder(word))
        return names_need_any(&parser->scene->names, space, kind, parser->error);
    if (*word)
        return names_need(&parser->scene->names, space, kind, word, parser->error);
    (void)action_fail_usage(parser, "no name");
    return NULL;
}

bool action_word_is_live(const struct action_parser *parser)
{
    char word[NAME_BYTES];
    snprintf(word, sizeof word, "%.*s", (int)strcspn(parser->rest, " \t"), parser->rest);
    return action_text_is_live(parser, word);
}

bool action_parse_target(struct action_parser *parser, struct action *action, enum name_space space,
                         const char *kind)
{
    if (action_word_is_live(parser))
        return action_parse_live_target(parser, action, space, kind);
    const struct name *name = action_take_name(parser, space, kind);
    if (name)
        action->target = name->index;
    return name;
}

bool action_parse_count(struct action_parser *parser, struct action *action)
{
    if (!*parser->rest)
        return action_fail_usage(parser, "no number");
    return parse_integer(action_take_word(parser), 0, MAX_SPRITES, &action->amount, parser->error);
}

/* A caller may give a JSON string, which can hold any text on one line. */
bool action_parse_text(struct action_parser *parser, struct action *action)
{
    json_t *json = parser->source == FROM_CALLER && *parser->rest == '"'
                       ? json_loads(parser->rest, JSON_DECODE_ANY, NULL)
                       : NULL;
    const char *typed = action_take_file_name(parser);
    const char *text = json ? json_string_value(json) : typed;
    struct expression_parser expressions = action_expression_parser(parser, action);
    action->text =
        check_value_text(text, parser->error) ? template_parse(&expressions, text) : NULL;
    json_decref(json);
    return action->text;
}

bool action_parse_path(struct action_parser *parser, struct action *action)
{
    const char *name = action_take_file_name(parser);
    if (!*name)
        return action_fail_usage(parser, "no file");
    if (action_text_is_live(parser, name))
        return action_parse_live_path(parser, action, name);
    struct scene *scene = parser->scene;
    char path[PATH_MAX];
    if (parser->source == FROM_CALLER)
        action->path = strdup(name);
    else if (path_resolve(scene->action_file ? scene->action_file : scene->path, name, path,
                          parser->error))
        action->path = arena_strndup(&scene->arena, path, strlen(path));
    else
        return false;
    return action->path || fail_memory(parser->error);
}
