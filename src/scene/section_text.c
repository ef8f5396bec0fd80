/* [text NAME] */
#include "scene/wording.h"

static const struct key keys[] = {
    {"velocity", parse_velocity, offsetof(struct text_plan, velocity)},
    {"edge", parse_edge, offsetof(struct text_plan, edge)},
    {"area", parse_area, offsetof(struct text_plan, area)},
    {0},
};

void read_text_section(struct loader *loader, const struct section *section, size_t index)
{
    struct texts *texts = &loader->scene->texts;
    struct layer_plan *layer = &loader->layers[index];
    struct text_plan *plan = &layer->text;
    struct wording wording;
    *plan = (struct text_plan){.velocity.pace.divisor = 1, .edge = EDGE_WRAP};
    read_keys(
        loader, section,
        (struct key_table[]){
            start_wording(&wording), {keys, plan}, start_layer(layer, LAYER_TEXT, section), {0}});

    if (!texts->letterings)
        texts->letterings =
            loader_take(loader, loader->scene->plan.layer_count, sizeof(struct lettering));
    if (!texts->letterings)
        return;
    wording.lettering.align = layer->placement.anchor[0];
    plan->words = draw_wording(loader, section, &wording);
    texts->letterings[index] = wording.lettering;
}
