#include "render/composition.h"

#include <stdatomic.h>

/* A thread is woken only for this many pages of items. */
#define SHARE_PAGES 4

bool composition_init(struct composition *composition, struct pool *pool, struct size output,
                      struct rect scene)
{
    composition->pool = pool;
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
static void survey_page(const struct composition *composition, uint32_t page)
{
    const struct frame *frame = &composition->frame;
    struct footprint footprints[HISTORY_STEP];
    struct binner binner;
    binner_start(&binner, &composition->bins, page);

    uint32_t first = page * PAGE_ITEMS, end = min64(first + PAGE_ITEMS, frame->item_count);
    for (const struct layer *layer = frame_layer(frame, first); first < end;) {
        uint32_t count = min64(layer->end - first, HISTORY_STEP - first % HISTORY_STEP);
        layer_footprints(layer, first, count, footprints);
        binner_add(&binner, footprints, count);
        history_put(&composition->history, frame, layer - frame->layers.items, first, footprints,
                    count);
        first += count;
        layer += first == layer->end;
    }
}

struct survey {
    const struct composition *composition;
    atomic_uint next_page;
};

static void survey_pages(void *context, int thread)
{
    (void)thread;
    struct survey *survey = context;
    uint32_t pages = bins_page_count(&survey->composition->bins);
    for (uint32_t page = survey->next_page++; page < pages; page = survey->next_page++)
        survey_page(survey->composition, page);
}

bool composition_update(struct composition *composition, const struct draw_list *scene,
                        const struct draw_list *overlay)
{
    struct frame *frame = &composition->frame;
    if (!frame_load(frame, scene, overlay) || !bins_begin(&composition->bins, frame) ||
        !history_begin(&composition->history, frame))
        return false;
    pool_run(composition->pool, max_int(bins_page_count(&composition->bins) / SHARE_PAGES, 1),
             survey_pages, &(struct survey){.composition = composition});
    history_compare(&composition->history, &composition->changed);

    if (frame->background != composition->background) {
        struct rect area =
            composition->background ? frame_scene_part(frame) : rect_of_size(frame->output);
        block_map_add_box(&composition->changed, box_of_rect(area));
        composition->background = frame->background;
    }
    return true;
}
