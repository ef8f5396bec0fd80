#include "render/composition.h"

bool composition_init(struct composition *composition, struct size output, struct rect scene)
{
    composition->frame.output = output;
    composition->frame.scene = scene;
    return block_map_init(&composition->changed, output);
}

void composition_finish(struct composition *composition)
{
    block_map_finish(&composition->changed);
    history_finish(&composition->history);
    bins_finish(&composition->bins);
    frame_finish(&composition->frame);
}

/* The one walk over all items: a few at a time, so that their footprints stay in the cache. */
static void survey_items(struct composition *composition)
{
    struct footprint footprints[HISTORY_STEP];
    for (size_t i = 0; i < composition->frame.layers.count; i++) {
        const struct layer *layer = &composition->frame.layers.items[i];
        for (uint32_t first = layer->first; first < layer->end; first += HISTORY_STEP) {
            uint32_t count = min64(layer->end - first, HISTORY_STEP);
            layer_footprints(layer, first, count, footprints);
            bins_add(&composition->bins, footprints, count);
            history_add(&composition->history, footprints, count);
        }
        history_end_layer(&composition->history);
    }
    bins_end(&composition->bins);
}

bool composition_update(struct composition *composition, const struct draw_list *scene,
                        const struct draw_list *overlay)
{
    struct frame *frame = &composition->frame;
    if (!frame_load(frame, scene, overlay) || !bins_begin(&composition->bins, frame) ||
        !history_begin(&composition->history, frame))
        return false;
    survey_items(composition);
    history_compare(&composition->history, &composition->changed);

    if (frame->background != composition->background) {
        struct rect area =
            composition->background ? frame_scene_part(frame) : rect_of_size(frame->output);
        block_map_add_box(&composition->changed, box_of_rect(area));
        composition->background = frame->background;
    }
    return true;
}
