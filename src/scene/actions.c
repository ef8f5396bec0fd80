#include "scene/actions.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "scene/document.h"

/* An action while it is being read. */
struct action_parser {
    struct scene *scene;
    enum action_source source;
    const struct verb *verb;
    char *rest; /* of a copy of its text */
    struct action *action;
    struct error *error;
};

struct verb {
    const char *name, *operands;
    bool (*read)(struct action_parser *parser); /* NULL if it has no operands */
    enum action_kind kind;
    bool answers;
};

/* Empty at the end. */
static const char *take_word(struct action_parser *parser)
{
    char *word = parser->rest, *end = word + strcspn(word, " \t");
    parser->rest = end + strspn(end, " \t");
    *end = '\0';
    return unquote(word);
}

static bool fail_usage(const struct action_parser *parser, const char *cause)
{
    const struct verb *verb = parser->verb;
    return fail_input(parser->error, "\"%s\" has %s; write %s%s%s", verb->name, cause, verb->name,
                      *verb->operands ? " " : "", verb->operands);
}

static bool take_name(struct action_parser *parser, enum name_space space, const char *kind)
{
    const char *word = take_word(parser);
    if (!*word)
        return fail_usage(parser, "no name");
    const struct name *name = names_need(&parser->scene->names, space, kind, word, parser->error);
    if (name)
        parser->action->target = name->index;
    return name;
}

static bool read_group(struct action_parser *parser)
{
    unsigned char first = *parser->rest;
    if (isalpha(first) || first >= 0x80 || first == '"')
        return take_name(parser, NAMES_LAYER, "sprite");
    parser->action->target = parser->scene->first_group;
    return parser->scene->first_group >= 0 ||
           fail_input(parser->error, "\"%s\" needs a group; add a [sprite NAME] section",
                      parser->verb->name);
}

static bool take_count(struct action_parser *parser)
{
    if (!*parser->rest)
        return fail_usage(parser, "no number");
    return parse_integer(take_word(parser), 0, MAX_SPRITES, &parser->action->amount, parser->error);
}

static bool read_group_and_count(struct action_parser *parser)
{
    parser->action->amount = 1;
    bool may_be_left_out = parser->action->kind != ACTION_COUNT;
    return read_group(parser) && ((may_be_left_out && !*parser->rest) || take_count(parser));
}

static bool read_burst(struct action_parser *parser)
{
    return take_name(parser, NAMES_LAYER, "emitter") && take_count(parser);
}

static bool read_layer(struct action_parser *parser)
{
    return take_name(parser, NAMES_LAYER, NULL);
}

static bool read_timer(struct action_parser *parser)
{
    return take_name(parser, NAMES_TIMER, "timer");
}

static bool read_words(struct action_parser *parser)
{
    struct scene *scene = parser->scene;
    if (!take_name(parser, NAMES_LAYER, "text"))
        return false;
    char *typed = parser->rest;
    parser->rest += strlen(typed);
    const struct text_style *style = &scene->text_cache.styles[parser->action->target];
    if (!style->font)
        return true; /* the scene is already refused for that font */
    parser->action->rendered =
        text_render_escaped(style, unquote(typed), &scene->budget, parser->error);
    return parser->action->rendered;
}

static bool read_switch(struct action_parser *parser)
{
    bool on;
    if (!*parser->rest)
        return fail_usage(parser, "no on or off");
    if (!parse_switch(take_word(parser), &on, parser->error))
        return false;
    parser->action->amount = on;
    return true;
}

/* All that is left, since names have spaces in them. */
static const char *take_file_name(struct action_parser *parser)
{
    char *name = parser->rest, *end = parser->rest += strlen(name);
    while (end > name && isblank((unsigned char)end[-1]))
        *--end = '\0';
    return unquote(name);
}

static bool read_file_name(struct action_parser *parser)
{
    const char *name = take_file_name(parser);
    if (!*name)
        return fail_usage(parser, "no file");
    struct scene *scene = parser->scene;
    char path[PATH_MAX];
    if (parser->source == FROM_CALLER)
        return (parser->action->path = strdup(name)) || fail_memory(parser->error);
    if (!path_resolve(scene->path, name, path, parser->error))
        return false;
    scene->has_links = true;
    parser->action->path = arena_strndup(&scene->arena, path, strlen(path));
    return parser->action->path || fail_memory(parser->error);
}

static bool read_hud(struct action_parser *parser)
{
    int mode = HUD_NEXT;
    if (*parser->rest && !parse_hud(take_word(parser), &mode, parser->error))
        return false;
    parser->action->amount = mode;
    return true;
}

static const struct verb verbs[] = {
    {"add", "[GROUP] [N]", read_group_and_count, .kind = ACTION_ADD},
    {"remove", "[GROUP] [N]", read_group_and_count, .kind = ACTION_REMOVE},
    {"count", "[GROUP] N", read_group_and_count, .kind = ACTION_COUNT},
    {"double", "[GROUP]", read_group, .kind = ACTION_DOUBLE},
    {"halve", "[GROUP]", read_group, .kind = ACTION_HALVE},
    {"show", "NAME", read_layer, .kind = ACTION_SHOW},
    {"hide", "NAME", read_layer, .kind = ACTION_HIDE},
    {"toggle", "NAME", read_layer, .kind = ACTION_TOGGLE},
    {"text", "NAME WORDS", read_words, .kind = ACTION_TEXT},
    {"start", "TIMER", read_timer, .kind = ACTION_START},
    {"stop", "TIMER", read_timer, .kind = ACTION_STOP},
    {"pause", "", .kind = ACTION_PAUSE},
    {"resume", "", .kind = ACTION_RESUME},
    {"hud", "[lag|time|off]", read_hud, .kind = ACTION_HUD},
    {"burst", "EMITTER N", read_burst, .kind = ACTION_BURST},
    {"scene", "FILE", read_file_name, .kind = ACTION_SCENE},
    {"reload", "", .kind = ACTION_RELOAD},
    {"blank", "on|off", read_switch, .kind = ACTION_BLANK},
    {"screenshot", "FILE", read_file_name, .kind = ACTION_SCREENSHOT, .answers = true},
    {"status", "", .kind = ACTION_STATUS, .answers = true},
    {"quit", "", .kind = ACTION_QUIT},
};

static const struct verb *find_verb(const char *word, struct error *error)
{
    struct suggestion suggestion = {.typed = word};
    char known[300] = "";
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        if (strcasecmp(word, verbs[i].name) == 0)
            return &verbs[i];
        suggestion_offer(&suggestion, verbs[i].name);
        text_list_add(known, sizeof known, verbs[i].name);
    }
    if (!*word)
        error_set(error, FAULT_INPUT, "the action is missing; give one of %s", known);
    else if (suggestion.best)
        error_set(error, FAULT_INPUT, "unknown action \"%.60s\"; did you mean \"%s\"?", word,
                  suggestion.best);
    else
        error_set(error, FAULT_INPUT, "unknown action \"%.60s\"; there are %s", word, known);
    return NULL;
}

static bool read_action(struct action_parser *parser)
{
    const struct verb *verb = parser->verb = find_verb(take_word(parser), parser->error);
    if (!verb)
        return false;
    if (verb->answers && parser->source != FROM_CALLER)
        return fail_input(parser->error,
                          "\"%s\" answers a caller, so give it with `kmsprite ctl` or --do",
                          verb->name);
    *parser->action = (struct action){.kind = verb->kind};
    if (verb->read && !verb->read(parser))
        return false;
    return !*parser->rest ||
           fail_usage(parser, "too many words, and each action takes its own line");
}

bool action_parse(struct scene *scene, const char *text, enum action_source source,
                  struct action *action, struct error *error)
{
    char *copy = strdup(text + strspn(text, " \t"));
    if (!copy)
        return fail_memory(error);
    bool done = read_action(&(struct action_parser){scene, source, NULL, copy, action, error});
    free(copy);
    if (done && action->rendered && source == FROM_SCENE)
        return text_cache_keep(&scene->text_cache, action->rendered, error);
    return done;
}

void action_release(struct action *action)
{
    rendered_text_unref(action->rendered);
    free(action->path);
    *action = (struct action){0};
}

bool action_names_file(const char *text, const char *verb, char path[PATH_MAX])
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", text + strspn(text, " \t"));
    struct action_parser parser = {.rest = copy};
    if (strcasecmp(take_word(&parser), verb) != 0)
        return false;
    snprintf(path, PATH_MAX, "%s", take_file_name(&parser));
    return *path;
}
