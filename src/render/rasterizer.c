#include "render/rasterizer.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "render/direct.h"
#include "render/sprite_row.h"
#include "render/store.h"

/* One thread is used for each 8192 blocks of work, which is far more than waking it costs. */
#define BLOCKS_PER_THREAD 8192

/* Drawing a typical item costs as much as this many blocks. */
#define BLOCKS_PER_ITEM 16

bool rasterizer_init(struct rasterizer *rasterizer, const struct kernels *kernels, int max_threads)
{
    rasterizer->kernels = kernels;
    thread_pool_init(&rasterizer->pool, max_threads);
    size_t bytes = rasterizer->pool.size * sizeof(struct canvas);
    rasterizer->canvases = aligned_alloc(_Alignof(struct canvas), bytes);
    if (!rasterizer->canvases)
        return false;
    memset(rasterizer->canvases, 0, bytes);
    for (int i = 0; i < rasterizer->pool.size; i++) {
        rasterizer->canvases[i].kernels = kernels;
        rasterizer->canvases[i].thread = i;
    }
    return true;
}

void rasterizer_finish(struct rasterizer *rasterizer)
{
    thread_pool_finish(&rasterizer->pool);
    for (int i = 0; rasterizer->canvases && i < rasterizer->pool.size; i++) {
        free(rasterizer->canvases[i].row_buffer);
        free(rasterizer->canvases[i].packed);
    }
    free(rasterizer->canvases);
}

bool rasterizer_reserve_row_buffers(struct rasterizer *rasterizer, size_t pixels)
{
    if (pixels <= rasterizer->row_buffer_pixels)
        return true;
    for (int i = 0; i < rasterizer->pool.size; i++) {
        uint32_t *buffer = calloc(pixels, sizeof *buffer);
        if (!buffer)
            return false;
        free(rasterizer->canvases[i].row_buffer);
        rasterizer->canvases[i].row_buffer = buffer;
    }
    rasterizer->row_buffer_pixels = pixels;
    return true;
}

bool rasterizer_reserve_packed_caches(struct rasterizer *rasterizer)
{
    for (int i = 0; i < rasterizer->pool.size; i++) {
        struct canvas *canvas = &rasterizer->canvases[i];
        if (!canvas->packed)
            canvas->packed = packed_cache_create();
        if (!canvas->packed)
            return false;
    }
    return true;
}

struct canvas_totals rasterizer_totals(const struct rasterizer *rasterizer)
{
    struct canvas_totals sum = {0};
    for (int i = 0; i < rasterizer->pool.size; i++) {
        const struct canvas_totals *own = &rasterizer->canvases[i].totals;
        sum.packed_tiles += own->packed_tiles;
        sum.sprite_bytes += own->sprite_bytes;
        sum.grid_bytes += own->grid_bytes;
    }
    return sum;
}

/* Returns the bytes written to the target. */
static size_t draw_tile(struct canvas *canvas, const struct render_pass *pass, struct point corner,
                        block_set blocks)
{
    const struct frame *frame = &pass->composition->frame;
    if (pass->surface)
        blocks = store_widen(blocks, pass->surface->format, pass->degrees);
    if (pass->mix)
        mixer_compose(canvas, pass->mix, corner, blocks);
    if (pass->surface && pass->degrees == 0) {
        struct tile_source source = canvas_find_pixels(canvas, pass->composition, corner, blocks);
        return store_upright(canvas, &source, blocks, pass->surface);
    }
    canvas_compose(canvas, pass->composition, corner, blocks);
    if (pass->surface)
        return store_rotated(canvas, blocks, pass->surface, pass->degrees);
    if (rect_is_empty(rect_intersect(canvas->rect, frame->scene)))
        return 0;
    canvas->kernels->copy(&pass->tiles[frame_backdrop_index(frame, corner)], &canvas->pixels,
                          blocks);
    return __builtin_popcountll(blocks) * sizeof(uint32_t[BLOCK_PIXELS]);
}

/*
 * Draws a row of tiles. Writes only to the canvas and to that row of the target, and returns the
 * bytes written there.
 */
static size_t draw_row(struct canvas *canvas, const struct render_pass *pass, int row)
{
    size_t bytes = pass->mix ? direct_fade_draw_row(canvas, pass, row)
                             : direct_transformed_draw_row(canvas, pass, row);
    bytes += direct_grid_draw_row(canvas, pass, row);
    bytes += sprite_row_draw(canvas, pass, row);
    const block_set *tiles = block_map_row(pass->blocks, row);
    for (int column = 0, columns = pass->blocks->grid.width; column < columns; column++)
        if (tiles[column])
            bytes += draw_tile(canvas, pass, (struct point){column * TILE_WIDTH, row * TILE_HEIGHT},
                               tiles[column]);
    return bytes;
}

/* Whether tiles may be composed in RGB565. */
static bool may_pack(const struct render_pass *pass)
{
    return pass->surface && pass->surface->format == FORMAT_RGB565 && pass->degrees == 0 &&
           !pass->mix;
}

/* As draw_row(), for a pass that may_pack(). */
static size_t draw_packed_row(struct canvas *canvas, const struct render_pass *pass, int row)
{
    size_t bytes = direct_grid_draw_row(canvas, pass, row);
    const block_set *tiles = block_map_row(pass->blocks, row);
    for (int column = 0, columns = pass->blocks->grid.width; column < columns; column++) {
        if (!tiles[column])
            continue;
        struct point corner = {column * TILE_WIDTH, row * TILE_HEIGHT};
        block_set blocks = store_widen(tiles[column], FORMAT_RGB565, 0);
        struct tile_source source;
        bytes += canvas_find_packed_pixels(canvas, pass->composition, corner, blocks, &source)
                     ? store_packed_tile(canvas, blocks, pass->surface)
                     : store_upright(canvas, &source, blocks, pass->surface);
    }
    return bytes;
}

struct draw_job {
    const struct render_pass *pass;
    struct canvas *canvases;
    atomic_int next_row;
    atomic_size_t bytes;
};

/* Claims the next row that has blocks. Skipping empty rows here saves atomic operations. */
static int take_row(struct draw_job *job)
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
    struct draw_job *job = context;
    struct canvas *canvas = &job->canvases[thread];
    bool packs = may_pack(job->pass);
    if (packs)
        packed_cache_begin_frame(canvas->packed);
    size_t bytes = 0;
    for (int row = take_row(job); row < job->pass->blocks->grid.height; row = take_row(job))
        bytes += packs ? draw_packed_row(canvas, job->pass, row) : draw_row(canvas, job->pass, row);
    canvas->kernels->flush();
    job->bytes += bytes;
}

/* Estimates the work on the assumption that the items are spread evenly. */
static int useful_thread_count(const struct render_pass *pass)
{
    const struct block_map *map = pass->blocks;
    int64_t blocks = block_map_count(map);
    int64_t all_blocks = (int64_t)map->grid.width * map->grid.height * TILE_BLOCKS;
    int64_t item_count = pass->composition->frame.item_count;
    for (const struct scene_mix *mix = pass->mix; mix; mix = mix->outgoing)
        item_count += mix->incoming->frame.item_count;
    int64_t items = blocks * item_count / all_blocks;
    return clamp64((blocks + items * BLOCKS_PER_ITEM) / BLOCKS_PER_THREAD, 1, MAX_THREADS);
}

size_t rasterizer_draw(struct rasterizer *rasterizer, struct render_pass pass)
{
    struct draw_job job = {.pass = &pass, .canvases = rasterizer->canvases};
    int threads = rasterizer->pool.size > 1 ? useful_thread_count(&pass) : 1;
    thread_pool_run(&rasterizer->pool, threads, draw_rows, &job);
    block_map_clear(pass.blocks);
    return job.bytes;
}
