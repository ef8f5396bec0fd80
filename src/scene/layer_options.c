#include "scene/layer_options.h"

#include <ctype.h>
#include <string.h>

#include "base/random.h"
#include "scene/live_options.h"

/* A field of a struct layer_style has this value until layer_options_set_defaults(). */
#define INHERITED (-1)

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

static bool parse_pivot(const char *text, void *value, struct error *error)
{
    struct placement point = {0};
    bool is_name = isalpha((unsigned char)*text);
    if (!is_name && !strchr(text, ','))
        return fail_value(error, text, "an anchor such as top-left, or a point such as 10, 20");
    if (!(is_name ? parse_anchor(text, &point, error) : parse_offset(text, point.offset, error)))
        return false;
    *(struct pivot *)value = (struct pivot){
        {(int8_t)(point.anchor[0] - 1), (int8_t)(point.anchor[1] - 1)},
        {point.offset[0], point.offset[1]},
    };
    return true;
}

static bool parse_flip(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {[FLIP_OFF] = "off",   [FLIP_X] = "x",       [FLIP_Y] = "y",
                                        [FLIP_BOTH] = "both", [FLIP_AUTO] = "auto", NULL};
    return parse_choice(text, words, value, error);
}

static bool parse_blend(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {
        [BLEND_NORMAL] = "normal", [BLEND_ADD] = "add", [BLEND_MULTIPLY] = "multiply", NULL};
    return parse_choice(text, words, value, error);
}

static bool parse_subpixel(const char *text, void *value, struct error *error)
{
    bool on;
    if (!parse_switch(text, &on, error))
        return false;
    *(int *)value = on;
    return true;
}

static const struct key keys[] = {
    {"position", parse_position, offsetof(struct layer_plan, placement)},
    {"anchor", parse_anchor, offsetof(struct layer_plan, placement)},
    {"visible", parse_switch, offsetof(struct layer_plan, visible)},
    {"when", parse_elsewhere, 0},
    {"opacity", parse_opacity, offsetof(struct layer_plan, opacity)},
    {"tint", parse_color, offsetof(struct layer_plan, tint)},
    {"fade-in", parse_time, offsetof(struct layer_plan, fade_in)},
    {"fade-out", parse_time, offsetof(struct layer_plan, fade_out)},
    {"scale", parse_scale, offsetof(struct layer_plan, scale)},
    {"angle", parse_angle_range, 0},
    {"spin", parse_spin, offsetof(struct layer_plan, spin)},
    {"pivot", parse_pivot, offsetof(struct layer_plan, pivot)},
    {"flip", parse_flip, offsetof(struct layer_plan, flip)},
    {"blend", parse_blend, offsetof(struct layer_plan, style.blend)},
    {"subpixel", parse_subpixel, offsetof(struct layer_plan, style.subpixel)},
    {"filter", parse_filter, offsetof(struct layer_plan, style.filter)},
    {"parent", parse_elsewhere, 0},
    ACTIONS_KEY("on-tap"),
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
    layer->style = (struct layer_style){INHERITED, INHERITED, INHERITED};
    return (struct key_table){keys, layer};
}

struct size layer_options_parent_size(const struct scene_parser *parser, const struct name *self)
{
    return container_size(parser->layers[self->index].parent, parser->scene->plan.size);
}

void layer_options_refuse_random(struct scene_parser *parser, const struct section *section,
                                 const struct name *self)
{
    if (parser->layers[self->index].placement.random)
        parser_errorf(parser, section, "position",
                      "a %s cannot be placed at random; give a position such as 10, 20",
                      self->kind);
}

static void inherit(struct layer_style *style, struct layer_style from)
{
    style->blend = style->blend == INHERITED ? from.blend : style->blend;
    style->filter = style->filter == INHERITED ? from.filter : style->filter;
    style->subpixel = style->subpixel == INHERITED ? from.subpixel : style->subpixel;
}

/* What the layer and its containers set. */
static struct layer_style given_style(const struct layer_plan *layer)
{
    struct layer_style style = layer->style;
    while ((layer = layer->parent))
        inherit(&style, layer->style);
    return style;
}

enum filter layer_options_filter(const struct scene_parser *parser, const struct name *self)
{
    int given = given_style(&parser->layers[self->index]).filter;
    return given == INHERITED ? parser->filter : given;
}

void layer_options_use_filter(struct scene_parser *parser, const struct name *self)
{
    const struct layer_plan *layer = &parser->layers[self->index];
    while (layer && layer->style.filter == INHERITED)
        layer = layer->parent;
    *(layer ? &parser->uses_filter[layer - parser->layers] : &parser->filter_is_used) = true;
}

static bool scales_or_turns(const struct layer_plan *layer)
{
    return layer->scale[0] != FIXED_ONE || layer->scale[1] != FIXED_ONE || layer->angle != 0 ||
           layer->angle_spread != 0 || layer_plan_spins(layer) ||
           layer->is_tweened[PROPERTY_SCALE] || layer->is_tweened[PROPERTY_ANGLE];
}

/* Whether the layer or a container of it can be scaled, turned or drawn between pixels. */
static bool is_resampled(const struct layer_plan *layer)
{
    while (layer && !scales_or_turns(layer) && layer->style.subpixel != 1)
        layer = layer->parent;
    return layer;
}

void layer_options_link(struct scene_parser *parser, const struct section *section,
                        const struct name *self)
{
    struct layer_plan *layer = &parser->layers[self->index];
    layer->on_tap = read_actions(parser, section, "on-tap");
    layer->when = read_condition(parser, section, "when");
    if (layer->when)
        layer_watch_when(parser, self);
    if (is_resampled(layer))
        layer_options_use_filter(parser, self);
}

void layer_options_set_defaults(struct scene_parser *parser)
{
    const struct layer_style defaults = {BLEND_NORMAL, parser->scene->settings.filter, false};
    for (size_t i = 0; i < parser->scene->plan.layer_count; i++)
        parser->layers[i].style = given_style(&parser->layers[i]);
    for (size_t i = 0; i < parser->scene->plan.layer_count; i++)
        inherit(&parser->layers[i].style, defaults);
}

/* `scale = 0,5` is read as 0 by 5. */
static void warn_decimal_comma(struct scene_parser *parser, const struct section *section,
                               const struct layer_plan *layer)
{
    if (layer->scale[0] == 0 && layer->scale[1] != 0 && !layer->is_tweened[PROPERTY_SCALE])
        diagnostics_warn(parser->diagnostics, parser->file, find_entry(section, "scale")->line,
                         "the scale is 0 along one axis, so the layer is never drawn; write a "
                         "fraction with a point, as in 0.5");
}

void layer_options_warn_transform(struct scene_parser *parser, const struct section *section,
                                  const struct name *self)
{
    warn_decimal_comma(parser, section, &parser->layers[self->index]);
    if (parser->layers[self->index].when)
        warn_no_effect(parser, section, "visible", "\"when\" shows and hides the layer", NULL);
    if (!scales_or_turns(&parser->layers[self->index]))
        warn_no_effect(parser, section, "pivot", "the layer is neither scaled nor turned",
                       "add a scale, an angle or a spin");
    if (!parser->uses_filter[self->index])
        warn_no_effect(parser, section, "filter", "the layer is neither scaled nor turned",
                       "add a scale");
}

void layer_options_warn(struct scene_parser *parser, const struct section *section,
                        const struct name *self, bool fills_scene)
{
    if (parser->layers[self->index].placement.random)
        warn_no_effect(parser, section, "anchor", "the position is random",
                       "give a position such as 0, 0");
    else if (fills_scene)
        warn_no_effect(parser, section, "anchor",
                       parser->layers[self->index].parent
                           ? "the layer has the size of its container"
                           : "size = fill gives the layer the size of the scene",
                       NULL);
}
