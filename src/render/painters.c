#include "render/painters.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "render/scaler.h"
#include "render/store.h"

/* A thread is woken only for this many blocks' worth of work, many times what waking it costs. */
#define SHARE_BLOCKS 8192

/* What a typical item costs, in blocks. */
#define ITEM_BLOCKS 16

bool painters_init(struct painters *painters, const struct kernels *kernels, int most_threads)
{
    pool_init(&painters->pool, most_threads);
    size_t bytes = painters->pool.size * sizeof(struct canvas);
    painters->canvases = aligned_alloc(_Alignof(struct canvas), bytes);
    if (!painters->canvases)
        return false;
    memset(painters->canvases, 0, bytes);
    for (int i = 0; i < painters->pool.size; i++)
        painters->canvases[i].kernels = kernels;
    return true;
}

void painters_finish(struct painters *painters)
{
    pool_finish(&painters->pool);
    for (int i = 0; painters->canvases && i < painters->pool.size; i++)
        free(painters->canvases[i].scratch);
    free(painters->canvases);
}

bool painters_add_scratch(struct painters *painters, const struct scaler *scaler)
{
    for (int i = 0; i < painters->pool.size; i++) {
        painters->canvases[i].scratch = scaler_create_scratch(scaler);
        if (!painters->canvases[i].scratch)
            return false;
    }
    return true;
}

/* Writes only to the canvas and to this row's part of the target. Returns a surface's bytes. */
static size_t draw_row(struct canvas *canvas, const struct pass *pass, int row)
{
    const struct frame *frame = &pass->composition->frame;
    size_t bytes = 0;
    for (int column = 0; column < pass->blocks->grid.width; column++) {
        block_set blocks = block_map_row(pass->blocks, row)[column];
        struct point corner = {column * TILE_WIDTH, row * TILE_HEIGHT};
        if (!blocks)
            continue;
        if (pass->surface)
            blocks = store_widen(blocks, pass->surface->format, pass->degrees);
        canvas_compose(canvas, pass->composition, corner, blocks);
        if (pass->surface)
            bytes += store_canvas(canvas, pass->surface, pass->degrees, blocks);
        else if (!rect_is_empty(rect_intersect(canvas->place, frame->scene)))
            canvas->kernels->copy(&pass->tiles[frame_backdrop_index(frame, corner)],
                                  &canvas->pixels, blocks);
    }
    return bytes;
}

struct job {
    const struct pass *pass;
    struct canvas *canvases;
    atomic_int next_row;
    atomic_size_t bytes;
};

/* Passes over empty rows, so that a light frame takes few of the costly atomic steps. */
static int take_row(struct job *job)
{
    const struct block_map *blocks = job->pass->blocks;
    int next = job->next_row, row;
    do {
        for (row = next; row < blocks->grid.height && !blocks->row_in_use[row];)
            row++;
    } while (row < blocks->grid.height &&
             !atomic_compare_exchange_weak(&job->next_row, &next, row + 1));
    return row;
}

static void draw_rows(void *context, int thread)
{
    struct job *job = context;
    struct canvas *canvas = &job->canvases[thread];
    size_t bytes = 0;
    for (int row = take_row(job); row < job->pass->blocks->grid.height; row = take_row(job))
        bytes += draw_row(canvas, job->pass, row);
    canvas->kernels->flush();
    job->bytes += bytes;
}

/* Takes it that the items are spread evenly. */
static int threads_worth_waking(const struct pass *pass)
{
    const struct block_map *map = pass->blocks;
    int64_t blocks = 0, all_blocks = (int64_t)map->grid.width * map->grid.height * TILE_BLOCKS;
    for (int row = 0; row < map->grid.height; row++)
        for (int column = 0; map->row_in_use[row] && column < map->grid.width; column++)
            blocks += __builtin_popcountll(block_map_row(map, row)[column]);
    int64_t items = blocks * pass->composition->frame.item_count / all_blocks;
    return clamp64((blocks + items * ITEM_BLOCKS) / SHARE_BLOCKS, 1, MAX_THREADS);
}

size_t painters_draw(struct painters *painters, struct pass pass)
{
    struct job job = {.pass = &pass, .canvases = painters->canvases};
    int threads = painters->pool.size > 1 ? threads_worth_waking(&pass) : 1;
    pool_run(&painters->pool, threads, draw_rows, &job);
    block_map_clear(pass.blocks);
    return job.bytes;
}
