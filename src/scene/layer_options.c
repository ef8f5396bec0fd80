#include "scene/layer_options.h"

#include <ctype.h>

#include "base/random.h"

static bool parse_anchor(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {"top-left",     "top",   "top-right",   "left",
                                        "center",       "right", "bottom-left", "bottom",
                                        "bottom-right", NULL};
    static const char *const aliases[] = {
        "top left",     "top-center",  "top right",     "center-left",  "centre",
        "center-right", "bottom left", "bottom-center", "bottom right", NULL};
    int index;
    if (!parse_choice(text, aliases, &index, error) && !parse_choice(text, words, &index, error))
        return false;
    struct placement *placement = value;
    placement->anchor[0] = index % 3;
    placement->anchor[1] = index / 3;
    return true;
}

static const struct key keys[] = {
    {"position", parse_position, offsetof(struct layer_plan, placement)},
    {"anchor", parse_anchor, offsetof(struct layer_plan, placement)},
    {"visible", parse_switch, offsetof(struct layer_plan, visible)},
    {"opacity", parse_opacity, offsetof(struct layer_plan, opacity)},
    {"tint", parse_color, offsetof(struct layer_plan, tint)},
    {"fade-in", parse_time, offsetof(struct layer_plan, fade_in)},
    {"fade-out", parse_time, offsetof(struct layer_plan, fade_out)},
    {0},
};

/*
 * A layer's random numbers depend on this hash, so adding or moving sections does not change them.
 */
static uint64_t hash_name(const char *name)
{
    uint64_t hash = 0;
    for (; *name; name++)
        hash = mix_bits(hash + tolower((unsigned char)*name));
    return hash;
}

struct key_table layer_options_init(struct scene_parser *parser, const struct name *self,
                                    const struct layer_ops *ops)
{
    struct layer_plan *layer = &parser->layers[self->index];
    layer->ops = ops;
    layer->data = self->data;
    layer->name_hash = hash_name(self->text);
    layer->visible = true;
    layer->opacity = FIXED_ONE;
    layer->tint = COLOR_WHITE;
    layer->scale[0] = layer->scale[1] = FIXED_ONE;
    return (struct key_table){keys, layer};
}

void layer_options_warn(struct scene_parser *parser, const struct section *section,
                        const struct name *self, bool fills_scene)
{
    if (parser->layers[self->index].placement.random)
        warn_no_effect(parser, section, "anchor", "the position is random",
                       "give a position such as 0, 0");
    else if (fills_scene)
        warn_no_effect(parser, section, "anchor",
                       "size = fill gives the layer the size of the scene", NULL);
}
