#include "scene/actions.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "scene/live_actions.h"

/* One row for each type that the files in actions/ define. */
#define ACTION_TYPES(ROW)                                                                          \
    ROW(add_action)                                                                                \
    ROW(remove_action)                                                                             \
    ROW(count_action)                                                                              \
    ROW(double_action)                                                                             \
    ROW(halve_action)                                                                              \
    ROW(show_action)                                                                               \
    ROW(hide_action)                                                                               \
    ROW(toggle_action)                                                                             \
    ROW(move_action)                                                                               \
    ROW(text_action)                                                                               \
    ROW(start_action)                                                                              \
    ROW(stop_action)                                                                               \
    ROW(play_action)                                                                               \
    ROW(burst_action)                                                                              \
    ROW(set_action)                                                                                \
    ROW(inc_action)                                                                                \
    ROW(dec_action)                                                                                \
    ROW(if_action)                                                                                 \
    ROW(emit_action)                                                                               \
    ROW(type_action)                                                                               \
    ROW(erase_action)                                                                              \
    ROW(enter_action)                                                                              \
    ROW(next_action)                                                                               \
    ROW(previous_action)                                                                           \
    ROW(tap_action)                                                                                \
    ROW(pause_action)                                                                              \
    ROW(resume_action)

#define DECLARATION(type) extern const struct action_type type;
#define ADDRESS(type) &(type),
ACTION_TYPES(DECLARATION)
static const struct action_type *const types[] = {ACTION_TYPES(ADDRESS)};

const struct action_type *action_type_at(const struct action_type *const *effects, size_t index)
{
    if (index < COUNT_OF(types))
        return types[index];
    return effects ? effects[index - COUNT_OF(types)] : NULL;
}

const struct action_type *action_type_find(const struct action_type *const *effects,
                                           const char *name, struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    const struct action_type *type;
    for (size_t i = 0; (type = action_type_at(effects, i)); i++) {
        if (strcasecmp(name, type->name) == 0)
            return type;
        suggestion_offer(&suggestion, type->name);
    }
    if (!*name)
        error_set(error, FAULT_INPUT, "the action is missing; give one of %s", suggestion.offered);
    else
        error_set(error, FAULT_INPUT, "unknown action \"%.60s\"; %s", name,
                  suggestion_advice(&suggestion, "there are %s", suggestion.offered));
    return NULL;
}

/* A line from fgets() still has its line end. */
static void drop_line_end(char *line)
{
    for (char *end = line + strlen(line); end > line && strchr("\r\n", end[-1]);)
        *--end = '\0';
}

const struct action_type *action_type_of(const struct scene *scene, const char *text,
                                         struct error *error)
{
    char start[64];
    snprintf(start, sizeof start, "%s", text + strspn(text, " \t"));
    drop_line_end(start);
    const char *name = action_take_word(&(struct action_parser){.rest = start});
    return action_type_find(scene->effects, name, error);
}

bool action_parse_operands(struct action_parser *parser, struct action *action)
{
    const struct action_type *type = action->type = parser->type;
    if (!(type->flags & ACTION_TAKES_TEXT) && action_text_is_live(parser, parser->rest))
        return action_parse_live_operands(parser, action);
    if (type->parse && !type->parse(parser, action))
        return false;
    return !*parser->rest ||
           action_fail_usage(parser, "too many words, and each action takes its own line");
}

static bool parse(struct action_parser *parser, struct action *action)
{
    const struct action_type *type = parser->type;
    action_take_word(parser); /* the type's name */
    if (type->flags & ACTION_REPLIES && parser->source != FROM_CALLER)
        return fail_input(parser->error,
                          "\"%s\" answers a caller, so give it with `kmsprite ctl` or --do",
                          type->name);
    return action_parse_operands(parser, action);
}

bool action_parse(struct scene *scene, const char *text, enum action_source source,
                  struct action *action, struct error *error)
{
    *action = (struct action){0};
    const struct action_type *type = action_type_of(scene, text, error);
    return type && action_parse_as(type, scene, text, source, action, error);
}

/* `path` is NULL if it depends on a value. */
static void note_link(struct scene *scene, const char *path)
{
    if (!scene->has_links && path)
        scene->only_link = arena_strndup(&scene->arena, path, strlen(path));
    else if (!path || (scene->only_link && strcmp(path, scene->only_link) != 0))
        scene->only_link = NULL;
    scene->has_links = true;
}

bool action_parse_as(const struct action_type *type, struct scene *scene, const char *text,
                     enum action_source source, struct action *action, struct error *error)
{
    *action = (struct action){0};
    char *copy = strdup(text + strspn(text, " \t"));
    if (!copy)
        return fail_memory(error);
    drop_line_end(copy);
    bool done = parse(&(struct action_parser){scene, source, type, copy, error}, action);
    free(copy);
    if (!done || source == FROM_CALLER)
        return done;
    if (action->type->flags & ACTION_CHANGES_SCENE)
        note_link(scene, action->resolver ? NULL : action->path);
    return !action->rendered || text_cache_keep(&scene->text_cache, action->rendered, error);
}

void action_release(struct action *action)
{
    rendered_text_unref(action->rendered);
    free(action->path);
    arena_finish(&action->arena);
    *action = (struct action){0};
}

size_t action_skip_conditions(const char *text)
{
    struct arena arena = {0};
    struct expression_parser parser = {
        .arena = &arena, .error = &(struct error){0}, .has_literal_braces = true};
    const char *action = text + strspn(text, " \t");
    while (strncasecmp(action, "if", 2) == 0 && strspn(action + 2, " \t") > 0) {
        const char *rest = action + 2;
        if (!condition_parse_to_colon(&parser, &rest))
            break;
        action = rest;
    }
    arena_finish(&arena);
    return action - text;
}

bool action_names_file(const char *text, const char *name, char path[PATH_MAX])
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", text + strspn(text, " \t"));
    struct action_parser parser = {.rest = copy};
    if (strcasecmp(action_take_word(&parser), name) != 0)
        return false;
    snprintf(path, PATH_MAX, "%s", action_take_file_name(&parser));
    return *path;
}
