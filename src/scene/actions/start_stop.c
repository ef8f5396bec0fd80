/* The actions that start and stop a timer or a tween. `stop` also takes what `play` does. */
#include <stdio.h>

#include "engine/world.h"
#include "scene/actions/play.h"
#include "scene/sections/tween.h"

static uint32_t order_of(const struct plan *plan, const struct name *name)
{
    return name->space == NAMES_TWEEN ? plan->tweens[name->index].order
                                      : plan->timers[name->index].order;
}

static const struct name *parse_source(struct action_parser *parser, struct action *action)
{
    const struct name *name = action_take_name(parser, NAMES_TIMER, NULL);
    if (name)
        action->target = order_of(&parser->scene->plan, name);
    return name;
}

/* `start {name}` may start any tween. */
static void note_all_tweens_started(const struct names *names)
{
    for (size_t i = 0; i < names->sorted.count; i++)
        if (names->sorted.items[i].space == NAMES_TWEEN)
            ((struct tween_data *)names->sorted.items[i].data)->has_start_action = true;
}

static bool parse_start(struct action_parser *parser, struct action *action)
{
    const struct name *name = parse_source(parser, action);
    if (name && name->space == NAMES_TWEEN && parser->source == FROM_SCENE)
        ((struct tween_data *)name->data)->has_start_action = true;
    if (name && parser->source == FROM_SAMPLES)
        note_all_tweens_started(&parser->scene->names);
    return name;
}

/* In a scene with sounds or videos, replaces the error with one that offers their names too. */
static bool fail_stop(const struct names *names, const char *word, struct error *error)
{
    struct suggestion suggestion = {.typed = word};
    play_offer_names(names, &suggestion);
    if (!*suggestion.offered)
        return false;
    for (size_t i = 0; i < names->sorted.count; i++)
        if (names->sorted.items[i].space == NAMES_TIMER ||
            names->sorted.items[i].space == NAMES_TWEEN)
            suggestion_offer(&suggestion, names->sorted.items[i].text);
    return fail_input(error, "there is no timer, tween, sound or video \"%.60s\"; %s", word,
                      suggestion_advice(&suggestion, "add one with that name"));
}

/* Everything that has the name is stopped. The amount says whether a timer or a tween has it. */
static bool parse_stop(struct action_parser *parser, struct action *action)
{
    const struct names *names = &parser->scene->names;
    char copy[NAME_BYTES];
    snprintf(copy, sizeof copy, "%s", parser->rest);
    const char *word = action_take_word(&(struct action_parser){.rest = copy});
    if (play_find_targets(parser, word, action) && !names_find(names, NAMES_TIMER, word)) {
        action_take_word(parser);
        return true;
    }
    action->amount = true;
    return parse_source(parser, action) || (*word && fail_stop(names, word, parser->error));
}

static bool run_start(struct world *world, const struct action *action)
{
    world_set_running(world, action->target, true);
    return true;
}

static bool run_stop(struct world *world, const struct action *action)
{
    if (action->amount)
        world_set_running(world, action->target, false);
    play_set_playing(world, action, false);
    return true;
}

const struct action_type start_action = {
    .name = "start",
    .usage = "NAME",
    .summary = "Starts a timer or a tween afresh, counting from now",
    .parse = parse_start,
    .run = run_start,
};

const struct action_type stop_action = {
    .name = "stop",
    .usage = "NAME",
    .summary = "Stops a timer or a sound, or holds a tween or a video where it is",
    .parse = parse_stop,
    .run = run_stop,
};
