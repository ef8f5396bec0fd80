/* [text NAME] */
#include "scene/sections/text.h"

#include "scene/layer_options.h"
#include "scene/section_type.h"
#include "scene/styles.h"
#include "scene/text_options.h"

static const struct key keys[] = {
    {"velocity", parse_velocity, offsetof(struct text_plan, velocity)},
    {"edge", parse_edge, offsetof(struct text_plan, edge)},
    {"area", parse_area, offsetof(struct text_plan, area)},
    {0},
};

static const struct key box_keys[] = {
    {"size", parse_size_or_fill, offsetof(struct text_style, box)},
    {0},
};

/* `width` and `size` each give a box, at whose width the lines wrap. */
static void set_box(struct scene_parser *parser, const struct section *section,
                    struct text_style *style)
{
    if (key_overrides(section, "width", "size"))
        style->box.width = style->wrap_width;
    else if (style->wrap_width && style->box.width)
        parser_errorf(parser, section, "width",
                      "\"size\" already gives the width; keep one of the two");
    style->box.width = style->wrap_width = max64(style->box.width, style->wrap_width);
}

void text_data_add_source(struct text_data *data, struct text_source *source)
{
    *(data->last_source ? &data->last_source->next : &data->plan.sources) = source;
    data->last_source = source;
    data->plan.maker = &data->maker.maker;
}

void text_section_read(struct scene_parser *parser, const struct section *section,
                       const struct name *self, struct key_table own_keys,
                       struct text_source *source)
{
    struct layer_plan *layer = &parser->layers[self->index];
    struct text_data *data = self->data;
    struct text_plan *plan = &data->plan;
    struct text_options options;
    *plan = (struct text_plan){.velocity.unit.divisor = 1, .edge = EDGE_WRAP};
    read_keys(parser, section,
              (struct key_table[]){text_options_init(&options),
                                   {box_keys, &options.style},
                                   {keys, plan},
                                   source ? own_keys : text_options_separator_key(&options),
                                   layer_options_init(parser, self, &text_layer_ops),
                                   {0}});

    if (size_equal(options.style.box, SIZE_FILL))
        options.style.box = layer_options_parent_size(parser, self);
    set_box(parser, section, &options.style);
    if (!find_entry(section, "align"))
        options.style.align = layer->placement.anchor[0];
    plan->rendered = text_options_render(parser, section, self, &options);
    data->maker = text_maker_of(&options.style, self);
    data->separator = options.separator;
    plan->starts_with_source = source || options.source;
    if (plan->starts_with_source)
        text_data_add_source(data, source ? source : options.source);
}

static void read_text(struct scene_parser *parser, const struct section *section,
                      const struct name *self)
{
    text_section_read(parser, section, self, (struct key_table){0}, NULL);
}

static void warn_box(struct scene_parser *parser, const struct section *section,
                     const struct text_style *style)
{
    if (style->box.height)
        return;
    bool can_shrink = style->box.width && style->overflow == OVERFLOW_SHRINK;
    warn_no_effect(parser, section, can_shrink ? "valign" : "valign, overflow",
                   "the text has no box with a height", "give it a size such as 600x400");
}

void text_section_warn(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    const struct text_data *data = self->data;
    const struct text_plan *plan = &data->plan;
    const struct placement *placement = &parser->layers[self->index].placement;
    /* The anchor also aligns the lines, and a `text` action can give any text several. */
    if (placement->anchor[0] == 0 || find_entry(section, "align"))
        layer_options_warn(parser, section, self, false);
    if (plan->rendered->is_clipped && !find_entry(section, "overflow"))
        diagnostics_note(parser->diagnostics, parser->file, section->line,
                         "the text is larger than its size, and is cut off; enlarge that, or set "
                         "overflow to shrink, ellipsis or clip");
    warn_box(parser, section, &data->maker.style);
    if (!plan->sources)
        warn_no_effect(parser, section, "separator", "the text has no {…} with a *", NULL);
    if (!plan->velocity.along[0] && !plan->velocity.along[1])
        warn_no_effect(parser, section, placement->random ? "edge" : "edge, area",
                       "the text does not move", "give it a velocity");
}

const struct section_type text_section = {
    .name = "text",
    .space = NAMES_LAYER,
    .data_size = sizeof(struct text_data),
    .read = read_text,
    .warn = text_section_warn,
};
