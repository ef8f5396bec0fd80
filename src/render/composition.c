#include "render/composition.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "render/frame_grid.h"
#include "render/frame_sprites.h"

/* One thread is used for each 4 pages of items. */
#define PAGES_PER_THREAD 4

bool composition_init(struct composition *composition, struct thread_pool *pool, struct size output,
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
    damage_tracker_finish(&composition->tracker);
    free(composition->mask_memory.entries);
    free(composition->samplers);
    bins_finish(&composition->bins);
    frame_finish(&composition->frame);
}

/*
 * Bins a page of items and records their footprints, in runs short enough to stay in the cache.
 * Returns false if the page did not fit in lists.
 */
static bool bin_page(struct composition *composition, uint32_t page, bool may_list)
{
    const struct frame *frame = &composition->frame;
    struct footprint footprints[TRACKER_RUN_ITEMS];
    struct binner binner;
    binner_start(&binner, &composition->bins, page, may_list);

    uint32_t first = page * PAGE_ITEMS, end = min64(first + PAGE_ITEMS, frame->item_count);
    for (const struct placed_batch *batch = frame_batch_of_item(frame, first); first < end;) {
        uint32_t count = min64(batch->end - first, TRACKER_RUN_ITEMS - first % TRACKER_RUN_ITEMS);
        batch_footprints(batch, first, count, footprints);
        damage_tracker_put(&composition->tracker, frame, batch - frame->batches.items, first,
                           footprints, count);
        uint32_t in_grid = clamp64((int64_t)frame->grid.item_count - first, 0, count);
        if (in_grid > 0)
            binner_skip(&binner, in_grid);
        if (in_grid < count && !binner_add(&binner, footprints + in_grid, count - in_grid))
            return false;
        first += count;
        batch += first == batch->end;
    }
    return true;
}

struct bin_job {
    struct composition *composition;
    atomic_uint next_page;
};

static void bin_pages(void *context, int thread)
{
    (void)thread;
    struct bin_job *job = context;
    uint32_t pages = bins_page_count(&job->composition->bins);
    for (uint32_t page = job->next_page++; page < pages; page = job->next_page++)
        if (!bin_page(job->composition, page, true))
            bin_page(job->composition, page, false);
}

void composition_invalidate(struct composition *composition)
{
    block_map_add_box(&composition->changed, box_of_rect(composition->frame.scene));
}

static bool reserve_samplers(struct composition *composition)
{
    if (composition->samplers || composition->frame.mappings.count == 0)
        return true;
    composition->samplers =
        aligned_alloc(_Alignof(struct sampler), sizeof(struct sampler) * composition->pool->size);
    return composition->samplers;
}

bool composition_update(struct composition *composition, const struct draw_list *scene,
                        const struct draw_list *overlay, struct backdrop_records backdrop)
{
    struct frame *frame = &composition->frame;
    if (!frame_load(frame, scene, overlay) || !bins_begin(&composition->bins, frame) ||
        !mask_memory_reserve(&composition->mask_memory, composition->pool->size,
                             frame->mask_depth) ||
        !reserve_samplers(composition) || !damage_tracker_begin(&composition->tracker, frame)) {
        /* The next frame cannot be compared with a backdrop that was replaced in this one. */
        if (backdrop.before != backdrop.now)
            composition_invalidate(composition);
        return false;
    }
    frame_find_grid(frame);
    frame_find_sprites(frame);
    thread_pool_run(composition->pool,
                    max_int(bins_page_count(&composition->bins) / PAGES_PER_THREAD, 1), bin_pages,
                    &(struct bin_job){.composition = composition});
    damage_between((struct frame_records){backdrop.before, &composition->tracker.before},
                   (struct frame_records){backdrop.now, &composition->tracker.now},
                   &composition->changed);

    if (frame->background != composition->background) {
        struct rect area = composition->background ? frame->scene : rect_of_size(frame->output);
        block_map_add_box(&composition->changed, box_of_rect(area));
        composition->background = frame->background;
    }
    return true;
}
