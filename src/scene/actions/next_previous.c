/* The actions that step through a slideshow's slides or a table's pages. */
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "engine/world.h"
#include "scene/action_parser.h"

static bool can_step(const struct name *name)
{
    return strcmp(name->kind, "slideshow") == 0 || strcmp(name->kind, "table") == 0;
}

static bool fail_name(const struct names *names, const char *word, struct error *error)
{
    struct suggestion suggestion = {.typed = word};
    for (size_t i = 0; i < names->sorted.count; i++) {
        const struct name *name = &names->sorted.items[i];
        if (strcasecmp(name->text, word) == 0)
            return fail_input(error, "\"%.60s\" is a [%s]; name a [slideshow] or a [table] here",
                              name->text, name->kind);
        if (can_step(name) && names->sorted.count <= MAX_SUGGESTED_NAMES)
            suggestion_offer(&suggestion, name->text);
    }
    return fail_input(error, "there is no slideshow or table \"%.60s\"; %s", word,
                      suggestion_advice(&suggestion, "add one with that name"));
}

static bool parse(struct action_parser *parser, struct action *action)
{
    if (parser->source == FROM_SAMPLES)
        return action_take_name(parser, NAMES_LAYER, NULL);
    const char *word = action_take_word(parser);
    if (!*word)
        return action_fail_usage(parser, "no name");
    const struct name *name = names_find(&parser->scene->names, NAMES_LAYER, word);
    if (!name || !can_step(name))
        return fail_name(&parser->scene->names, word, parser->error);
    action->target = name->index;
    return true;
}

static bool step(struct world *world, const struct action *action, int direction)
{
    struct layer *layer = world_layer(world, action->target);
    layer->ops->step(layer, direction);
    world_schedule_layer(world, layer);
    return true;
}

static bool run_next(struct world *world, const struct action *action)
{
    return step(world, action, 1);
}

static bool run_previous(struct world *world, const struct action *action)
{
    return step(world, action, -1);
}

const struct action_type next_action = {
    .name = "next",
    .usage = "NAME",
    .summary = "Goes to a slideshow's next slide, or a table's next page",
    .parse = parse,
    .run = run_next,
};

const struct action_type previous_action = {
    .name = "previous",
    .usage = "NAME",
    .summary = "Goes to a slideshow's previous slide, or a table's previous page",
    .parse = parse,
    .run = run_previous,
};
