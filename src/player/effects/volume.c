/* The effect that sets the volume of the whole mix, or of one sound, video or slideshow. */
#include <string.h>

#include "player/effects.h"
#include "scene/action_parser.h"
#include "scene/action_samples.h"

static bool has_volume(const struct name *name)
{
    return name->space == NAMES_SOUND || strcmp(name->kind, "video") == 0 ||
           strcmp(name->kind, "slideshow") == 0;
}

/* There is a name if a second word follows, unless that is the percent sign of "50 %". */
static bool starts_with_name(const char *text)
{
    text += strcspn(text, " \t");
    text += strspn(text, " \t");
    return *text && *text != '%';
}

static bool parse_name(struct action_parser *parser, struct action *action)
{
    const struct names *names = &parser->scene->names;
    const char *word = action_take_word(parser);
    if (parser->source == FROM_SAMPLES && action_word_is_placeholder(word))
        return true;
    const struct name *sound = names_find(names, NAMES_SOUND, word);
    const struct name *layer = names_find(names, NAMES_LAYER, word);
    action->sound = sound ? (int32_t)sound->index : -1;
    action->video = layer && has_volume(layer) ? (int32_t)layer->index : -1;
    if (action->sound >= 0 || action->video >= 0)
        return true;
    struct suggestion suggestion = {.typed = word};
    for (size_t i = 0; names->sorted.count <= MAX_SUGGESTED_NAMES && i < names->sorted.count; i++)
        if (has_volume(&names->sorted.items[i]))
            suggestion_offer(&suggestion, names->sorted.items[i].text);
    return fail_input(parser->error, "there is no sound, video or slideshow \"%.60s\"; %s", word,
                      suggestion_advice(&suggestion, "add one with that name"));
}

static bool parse(struct action_parser *parser, struct action *action)
{
    fixed volume;
    action->sound = action->video = -1;
    if (starts_with_name(parser->rest) && !parse_name(parser, action))
        return false;
    if (!*parser->rest)
        return action_fail_usage(parser, "no percentage");
    /* All that remains, since there may be a space before the percent sign. */
    if (!parse_volume(action_take_file_name(parser), &volume, parser->error))
        return false;
    action->amount = volume;
    return true;
}

static bool run(const struct effect_context *context, const struct action *action,
                struct effect_result *result, struct error *error)
{
    (void)result;
    if (action->sound >= 0 || action->video >= 0)
        return soundtrack_set_volume_of(context->soundtrack, action->sound, action->video,
                                        action->amount) ||
               fail_memory(error);
    soundtrack_set_volume(context->soundtrack, action->amount);
    return true;
}

const struct effect_type volume_effect = {
    .action.name = "volume",
    .action.usage = "[NAME] N%",
    .action.summary = "Sets the volume of a sound, video or slideshow, or of all sound",
    .action.parse = parse,
    .run = run,
};
