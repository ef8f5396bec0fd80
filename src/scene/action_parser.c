#include "scene/action_parser.h"

#include <ctype.h>
#include <string.h>

#include "scene/document.h"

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
    if (*word)
        return names_need(&parser->scene->names, space, kind, word, parser->error);
    (void)action_fail_usage(parser, "no name");
    return NULL;
}

bool action_parse_target(struct action_parser *parser, struct action *action, enum name_space space,
                         const char *kind)
{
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

bool action_parse_path(struct action_parser *parser, struct action *action)
{
    const char *name = action_take_file_name(parser);
    if (!*name)
        return action_fail_usage(parser, "no file");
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
