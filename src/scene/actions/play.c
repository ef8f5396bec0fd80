/* The action that plays a sound or a video. */
#include "scene/actions/play.h"

#include <string.h>

#include "engine/world.h"
#include "scene/action_samples.h"

static bool can_play(const struct name *name)
{
    return name->space == NAMES_SOUND || strcmp(name->kind, "video") == 0;
}

static bool has_any(const struct names *names)
{
    for (size_t i = 0; i < names->sorted.count; i++)
        if (can_play(&names->sorted.items[i]))
            return true;
    return false;
}

bool play_find_targets(const struct action_parser *parser, const char *word, struct action *action)
{
    const struct names *names = &parser->scene->names;
    if (parser->source == FROM_SAMPLES && action_word_is_placeholder(word))
        return has_any(names);
    const struct name *sound = names_find(names, NAMES_SOUND, word);
    const struct name *layer = names_find(names, NAMES_LAYER, word);
    action->sound = sound ? (int32_t)sound->index : -1;
    action->video = layer && can_play(layer) ? (int32_t)layer->index : -1;
    return action->sound >= 0 || action->video >= 0;
}

void play_offer_names(const struct names *names, struct suggestion *suggestion)
{
    for (size_t i = 0; names->sorted.count <= MAX_SUGGESTED_NAMES && i < names->sorted.count; i++)
        if (can_play(&names->sorted.items[i]))
            suggestion_offer(suggestion, names->sorted.items[i].text);
}

void play_set_playing(struct world *world, const struct action *action, bool playing)
{
    if (action->sound >= 0)
        world_set_sounding(world, action->sound, playing);
    if (action->video < 0)
        return;
    struct layer *layer = world_layer(world, action->video);
    layer->ops->set_playing(layer, playing);
    world_schedule_layer(world, layer);
}

static bool parse(struct action_parser *parser, struct action *action)
{
    const char *word = action_take_word(parser);
    if (!*word)
        return action_fail_usage(parser, "no name");
    if (play_find_targets(parser, word, action))
        return true;
    const struct name *layer = names_find(&parser->scene->names, NAMES_LAYER, word);
    if (layer)
        return fail_input(parser->error, "\"%.60s\" is a [%s]; name a [sound] or a [video] here",
                          word, layer->kind);
    struct suggestion suggestion = {.typed = word};
    play_offer_names(&parser->scene->names, &suggestion);
    return fail_input(parser->error, "there is no sound or video \"%.60s\"; %s", word,
                      suggestion_advice(&suggestion, "add one with that name"));
}

static bool run(struct world *world, const struct action *action)
{
    play_set_playing(world, action, true);
    return true;
}

const struct action_type play_action = {
    .name = "play",
    .usage = "NAME",
    .summary = "Plays a sound or a video from its start",
    .parse = parse,
    .run = run,
};
