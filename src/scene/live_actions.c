#include "scene/live_actions.h"

#include <string.h>

#include "scene/action_samples.h"
#include "scene/actions.h"
#include "scene/confinement.h"

struct live_operand {
    struct action_resolver resolver;
    struct scene *scene;
    const struct text_template *template;
    enum name_space space; /* these two are for a target */
    const char *kind;
};

struct expression_parser action_expression_parser(const struct action_parser *parser,
                                                  struct action *action)
{
    bool is_caller = parser->source == FROM_CALLER;
    return (struct expression_parser){
        .scene = parser->scene,
        .arena = is_caller ? &action->arena : &parser->scene->arena,
        .error = parser->error,
        .has_literal_braces = is_caller,
    };
}

bool action_text_is_live(const struct action_parser *parser, const char *text)
{
    return parser->source == FROM_SCENE &&
           text_has_references(&(struct expression_parser){.scene = parser->scene}, text);
}

static struct live_operand *add_live_operand(struct action_parser *parser, struct action *action,
                                             const char *text, action_resolve *resolve)
{
    struct scene *scene = parser->scene;
    struct expression_parser expressions = action_expression_parser(parser, action);
    const struct text_template *template = template_parse(&expressions, text);
    if (!template)
        return NULL;
    struct live_operand *operand = arena_alloc(&scene->arena, 1, sizeof *operand);
    if (!operand) {
        (void)fail_memory(parser->error);
        return NULL;
    }
    operand->resolver = (struct action_resolver){
        .resolve = resolve,
        .file = scene->action_file ? scene->action_file : "the scene",
        .line = scene->action_line,
        .index = scene->plan.resolver_count++,
    };
    operand->scene = scene;
    operand->template = template;
    action->resolver = &operand->resolver;
    return operand;
}

static const struct live_operand *operand_of(const struct action *action)
{
    return (const struct live_operand *)action->resolver;
}

static bool resolve_operands(struct action *action, const struct scope *scope,
                             struct text_buffer *buffer, struct error *error)
{
    const struct live_operand *operand = operand_of(action);
    return template_expand_words(operand->template, *scope, buffer, error) &&
           action_parse_operands(&(struct action_parser){operand->scene, FROM_VALUES, action->type,
                                                         buffer->bytes, error},
                                 action);
}

bool action_parse_live_operands(struct action_parser *parser, struct action *action)
{
    const struct live_operand *operand =
        add_live_operand(parser, action, parser->rest, resolve_operands);
    parser->rest += strlen(parser->rest);
    return operand && action_check_with_samples(parser, operand->template);
}

static bool resolve_target(struct action *action, const struct scope *scope,
                           struct text_buffer *buffer, struct error *error)
{
    const struct live_operand *operand = operand_of(action);
    if (!template_expand_words(operand->template, *scope, buffer, error))
        return false;
    const struct name *name =
        names_need(&operand->scene->names, operand->space, operand->kind, buffer->bytes, error);
    if (name)
        action->target = name->index;
    return name;
}

bool action_parse_live_target(struct action_parser *parser, struct action *action,
                              enum name_space space, const char *kind)
{
    const struct name *any = names_need_any(&parser->scene->names, space, kind, parser->error);
    struct live_operand *operand =
        any ? add_live_operand(parser, action, action_take_word(parser), resolve_target) : NULL;
    if (!operand)
        return false;
    action->target = any->index;
    operand->space = space;
    operand->kind = kind;
    return true;
}

static bool resolve_path(struct action *action, const struct scope *scope,
                         struct text_buffer *buffer, struct error *error)
{
    if (!template_expand_path(operand_of(action)->template, *scope, buffer, error))
        return false;
    for (char *at = buffer->bytes; (at = strchr(at, '\\'));)
        *at = '/';
    action->path = buffer->bytes;
    if (buffer->length == 0 || buffer->length >= PATH_MAX)
        return fail_input(error, "the path is %s", buffer->length ? "too long" : "empty");
    return confinement_check_live_path(operand_of(action)->scene->confinement, action->path, error);
}

bool action_parse_live_path(struct action_parser *parser, struct action *action, const char *name)
{
    struct scene *scene = parser->scene;
    struct live_operand *operand = add_live_operand(parser, action, name, resolve_path);
    char start[PATH_MAX];
    if (!operand || !path_resolve(scene->action_file ? scene->action_file : scene->path,
                                  operand->template->first.text, start, parser->error))
        return false;
    /* The folder is added after parsing, so that braces in its name stay as they are. */
    struct text_template *template = arena_alloc(&scene->arena, 1, sizeof *template);
    if (!template)
        return fail_memory(parser->error);
    *template = *operand->template;
    template->first.text = arena_strndup(&scene->arena, start, strlen(start));
    operand->template = template;
    return template->first.text || fail_memory(parser->error);
}
