#include "scene/actions.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "scene/document.h"

/* An action while it is being read. */
struct reading {
    struct scene *scene;
    enum action_source source;
    const struct verb *verb;
    char *rest; /* of a copy of its text */
    struct action *action;
    struct error *error;
};

struct verb {
    const char *name, *operands;
    bool (*read)(struct reading *reading); /* NULL if it has no operands */
    enum action_kind kind;
    bool answers;
};

/* Empty at the end. */
static const char *take_word(struct reading *reading)
{
    char *word = reading->rest, *end = word + strcspn(word, " \t");
    reading->rest = end + strspn(end, " \t");
    *end = '\0';
    return unquote(word);
}

static bool fail_usage(const struct reading *reading, const char *cause)
{
    const struct verb *verb = reading->verb;
    return fail_input(reading->error, "\"%s\" has %s; write %s%s%s", verb->name, cause, verb->name,
                      *verb->operands ? " " : "", verb->operands);
}

static bool take_name(struct reading *reading, enum name_space space, const char *kind)
{
    const char *word = take_word(reading);
    if (!*word)
        return fail_usage(reading, "no name");
    const struct name *name = names_need(&reading->scene->names, space, kind, word, reading->error);
    if (name)
        reading->action->target = name->index;
    return name;
}

static bool read_group(struct reading *reading)
{
    unsigned char first = *reading->rest;
    if (isalpha(first) || first >= 0x80 || first == '"')
        return take_name(reading, NAMES_LAYER, "sprite");
    reading->action->target = reading->scene->first_group;
    return reading->scene->first_group >= 0 ||
           fail_input(reading->error, "\"%s\" needs a group; add a [sprite NAME] section",
                      reading->verb->name);
}

static bool take_count(struct reading *reading)
{
    if (!*reading->rest)
        return fail_usage(reading, "no number");
    return parse_integer(take_word(reading), 0, MAX_SPRITES, &reading->action->amount,
                         reading->error);
}

static bool read_group_and_count(struct reading *reading)
{
    reading->action->amount = 1;
    bool may_be_left_out = reading->action->kind != ACTION_COUNT;
    return read_group(reading) && ((may_be_left_out && !*reading->rest) || take_count(reading));
}

static bool read_burst(struct reading *reading)
{
    return take_name(reading, NAMES_LAYER, "emitter") && take_count(reading);
}

static bool read_layer(struct reading *reading)
{
    return take_name(reading, NAMES_LAYER, NULL);
}

static bool read_timer(struct reading *reading)
{
    return take_name(reading, NAMES_TIMER, "timer");
}

static bool read_words(struct reading *reading)
{
    struct scene *scene = reading->scene;
    if (!take_name(reading, NAMES_LAYER, "text"))
        return false;
    char *typed = reading->rest;
    reading->rest += strlen(typed);
    const struct text_style *style = &scene->text_cache.styles[reading->action->target];
    if (!style->font)
        return true; /* the scene is already refused for that font */
    reading->action->rendered =
        text_render_escaped(style, unquote(typed), &scene->budget, reading->error);
    return reading->action->rendered;
}

static bool read_switch(struct reading *reading)
{
    bool on;
    if (!*reading->rest)
        return fail_usage(reading, "no on or off");
    if (!parse_switch(take_word(reading), &on, reading->error))
        return false;
    reading->action->amount = on;
    return true;
}

/* All that is left, since names have spaces in them. */
static const char *take_file_name(struct reading *reading)
{
    char *name = reading->rest, *end = reading->rest += strlen(name);
    while (end > name && isblank((unsigned char)end[-1]))
        *--end = '\0';
    return unquote(name);
}

static bool read_file_name(struct reading *reading)
{
    const char *name = take_file_name(reading);
    if (!*name)
        return fail_usage(reading, "no file");
    struct scene *scene = reading->scene;
    char path[PATH_MAX];
    if (reading->source == FROM_CALLER)
        return (reading->action->path = strdup(name)) || fail_memory(reading->error);
    if (!path_beside(scene->path, name, path, reading->error))
        return false;
    scene->has_links = true;
    reading->action->path = arena_text(&scene->arena, path, strlen(path));
    return reading->action->path || fail_memory(reading->error);
}

static bool read_hud(struct reading *reading)
{
    int mode = HUD_NEXT;
    if (*reading->rest && !parse_hud(take_word(reading), &mode, reading->error))
        return false;
    reading->action->amount = mode;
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

static bool read_action(struct reading *reading)
{
    const struct verb *verb = reading->verb = find_verb(take_word(reading), reading->error);
    if (!verb)
        return false;
    if (verb->answers && reading->source != FROM_CALLER)
        return fail_input(reading->error,
                          "\"%s\" answers a caller, so give it with `kmsprite ctl` or --do",
                          verb->name);
    *reading->action = (struct action){.kind = verb->kind};
    if (verb->read && !verb->read(reading))
        return false;
    return !*reading->rest ||
           fail_usage(reading, "too many words, and each action takes its own line");
}

bool action_parse(struct scene *scene, const char *text, enum action_source source,
                  struct action *action, struct error *error)
{
    char *copy = strdup(text + strspn(text, " \t"));
    if (!copy)
        return fail_memory(error);
    bool done = read_action(&(struct reading){scene, source, NULL, copy, action, error});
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
    struct reading reading = {.rest = copy};
    if (strcasecmp(take_word(&reading), verb) != 0)
        return false;
    snprintf(path, PATH_MAX, "%s", take_file_name(&reading));
    return *path;
}
