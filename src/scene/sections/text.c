/* [text NAME] */
#include "scene/text_options.h"

static const struct key keys[] = {
    {"velocity", parse_velocity, offsetof(struct text_plan, velocity)},
    {"edge", parse_edge, offsetof(struct text_plan, edge)},
    {"area", parse_area, offsetof(struct text_plan, area)},
    {0},
};

void read_text_section(struct scene_parser *parser, const struct section *section, size_t index)
{
    struct text_cache *text_cache = &parser->scene->text_cache;
    struct layer_plan *layer = &parser->layers[index];
    struct text_plan *plan = &layer->text;
    struct text_options options;
    *plan = (struct text_plan){.velocity.pace.divisor = 1, .edge = EDGE_WRAP};
    read_keys(parser, section,
              (struct key_table[]){text_options_init(&options),
                                   {keys, plan},
                                   start_layer(layer, LAYER_TEXT, section),
                                   {0}});

    if (!text_cache->styles)
        text_cache->styles =
            parser_alloc(parser, parser->scene->plan.layer_count, sizeof(struct text_style));
    if (!text_cache->styles)
        return;
    options.style.align = layer->placement.anchor[0];
    plan->rendered = text_options_render(parser, section, &options);
    text_cache->styles[index] = options.style;
}
