#include "render/canvas.h"

#include <string.h>

#include "render/scaler.h"

/* Enough items to overlap their cache misses, and few enough to stop soon in a covered tile. */
#define HANDFUL 32

#define RIGHT_BLOCKS (UINT64_C(0xff) << (TILE_BLOCKS - TILE_ROWS))

/* Pixels outside the output start closed, or a tile at its edge could never be covered. */
static void open_blocks(struct canvas *canvas, block_set blocks)
{
    struct coverage *coverage = &canvas->coverage;
    struct rect place = canvas->place;
    coverage->open_blocks = blocks & blocks_under((struct box){0, 0, place.width, place.height});

    /* A block's bits are one word, so each of four lanes makes one block. */
    typedef uint32_t four_blocks __attribute__((vector_size(4 * BLOCK_HEIGHT)));
    uint8_t *to = (uint8_t *)coverage->open;
    block_set rest = coverage->open_blocks;
#pragma GCC unroll 16
    for (int block = 0; block < TILE_BLOCKS; block += 4, rest >>= 4) {
        four_blocks open = ((four_blocks){1, 2, 4, 8} & (uint32_t)rest) != 0;
        memcpy(to + block * BLOCK_HEIGHT, &open, sizeof open);
    }

    for (int y = place.height; y % BLOCK_HEIGHT != 0; y++)
        for (int column = 0; column < TILE_COLUMNS; column++)
            coverage->open[column][y] = 0;
    if (place.width % BLOCK_WIDTH != 0)
        for (int y = 0; y < TILE_HEIGHT; y++)
            coverage->open[place.width / BLOCK_WIDTH][y] &= (1 << place.width % BLOCK_WIDTH) - 1;
}

/* A layer as the tile sees it, in the tile's own pixels. All zeros is a view of no layer. */
struct view {
    const struct layer *layer;
    uint32_t first, count;
    struct point origin;
    int left, top, right, bottom; /* the layer's clip, inside the tile */
    bool clipped;                 /* whether that leaves out any of the tile */
};

static struct view view_of(const struct canvas *canvas, uint32_t item)
{
    const struct layer *layer = frame_layer(canvas->frame, item);
    struct rect place = canvas->place;
    struct view view = {
        .layer = layer,
        .first = layer->first,
        .count = layer->end - layer->first,
        .origin = {layer->origin.x - place.x, layer->origin.y - place.y},
        .left = max_int(layer->clip.left - place.x, 0),
        .top = max_int(layer->clip.top - place.y, 0),
        .right = min_int(layer->clip.right - place.x, place.width),
        .bottom = min_int(layer->clip.bottom - place.y, place.height),
    };
    view.clipped = view.right - view.left < place.width || view.bottom - view.top < place.height;
    return view;
}

/* Moves the view to the item's layer. */
static inline const struct draw_item *view_item(const struct canvas *canvas, struct view *view,
                                                uint32_t number)
{
    if (!view->layer || number - view->first >= view->count)
        *view = view_of(canvas, number);
    return &view->layer->items[number - view->first];
}

/* Makes a stamp of all the blocks under an item. False if it misses the tile. */
static inline __attribute__((always_inline)) bool
make_stamp(const struct canvas *canvas, struct view *view, uint32_t number, struct stamp *stamp)
{
    struct draw_item item = *view_item(canvas, view, number);
    const struct picture *picture = view->layer->pictures[item.picture];
    struct rect box = picture->box;
    int x = view->origin.x + item.x + box.x, y = view->origin.y + item.y + box.y;
    int left = max_int(x, view->left), right = min_int(x + box.width, view->right);
    int top = max_int(y, view->top), bottom = min_int(y + box.height, view->bottom);
    if (left >= right || top >= bottom)
        return false;

    uint32_t factor = (uint32_t)item.opacity << 24 | view->layer->tint;
    stamp->picture = picture;
    stamp->window = (struct box){left, top, right, bottom};
    stamp->blocks = blocks_under(stamp->window);
    stamp->x = -x;
    stamp->y = -y;
    stamp->factor = item.opacity == 0xff ? factor : premultiply(factor);
    if (factor != COLOR_WHITE || view->clipped)
        stamp->paint = PAINT_TINT;
    else
        stamp->paint = picture->has_translucent ? PAINT_BLEND : PAINT_KEY;
    return true;
}

/*
 * Keeps a stamp for each of a few items that shows, from the last. Each step goes over all of them
 * and leaves a bit for those still in play. So no branch or address waits for the item before, and
 * the processor works on several at once.
 */
static void collect_handful(struct canvas *canvas, struct view *view, uint32_t page,
                            const uint16_t *found, size_t count)
{
    const struct kernels *kernels = canvas->kernels;
    struct coverage *coverage = &canvas->coverage;
    struct stamp stamps[HANDFUL];

    /* A tile's items lie far apart in the list. Most often they are of one layer. */
    view_item(canvas, view, page * PAGE_ITEMS + found[count - 1]);
    for (size_t i = 0; i < count; i++) {
        uint32_t index = page * PAGE_ITEMS + found[i] - view->first;
        if (index < view->count)
            __builtin_prefetch(&view->layer->items[index]);
    }

    uint64_t near = 0;
    for (size_t i = 0; i < count; i++)
        if (make_stamp(canvas, view, page * PAGE_ITEMS + found[count - 1 - i], &stamps[i]))
            near |= (uint64_t)((stamps[i].blocks & coverage->open_blocks) != 0) << i;

    uint64_t showing = 0;
    while (near && coverage->open_blocks) {
        unsigned i = take_lowest_bit(&near);
        struct stamp *stamp = &stamps[i];
        stamp->blocks =
            stamp_hides(stamp) ? kernels->cover(coverage, stamp) : kernels->peek(coverage, stamp);
        showing |= (uint64_t)(stamp->blocks != 0) << i;
    }

    while (showing)
        canvas->stamps[canvas->stamp_count++] = stamps[take_lowest_bit(&showing)];
}

/* The pass from the front. Returns how many items at the back it had no room to look at. */
static uint32_t collect_stamps(struct canvas *canvas)
{
    struct point corner = {canvas->place.x, canvas->place.y};
    struct view view = {0};
    canvas->stamp_count = 0;

    for (uint32_t page = bins_page_count(canvas->bins); page-- > 0;) {
        for (size_t left = bins_find(canvas->bins, corner, page, canvas->found); left > 0;) {
            size_t count = min_int(left, HANDFUL);
            left -= count;
            collect_handful(canvas, &view, page, canvas->found + left, count);
            if (!canvas->coverage.open_blocks)
                return 0;
            if (canvas->stamp_count > MAX_STAMPS - HANDFUL)
                return page * PAGE_ITEMS + canvas->found[left];
        }
    }
    return 0;
}

/* Blackens the pixels of these blocks that lie outside a box. */
static void paint_margin(struct canvas *canvas, block_set blocks, struct box scene)
{
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        struct point at = block_corner(block);
        if (at.x >= scene.left && at.x + BLOCK_WIDTH <= scene.right && at.y >= scene.top &&
            at.y + BLOCK_HEIGHT <= scene.bottom)
            continue;
        for (int y = at.y; y < at.y + BLOCK_HEIGHT; y++)
            for (int x = at.x; x < at.x + BLOCK_WIDTH; x++)
                if (x < scene.left || x >= scene.right || y < scene.top || y >= scene.bottom)
                    *tile_pixel(&canvas->pixels, x, y) = COLOR_BLACK;
    }
}

/* Paints what lies behind the items in blocks that the scene touches. */
static void paint_ground(struct canvas *canvas, block_set blocks)
{
    const struct frame *frame = canvas->frame;
    struct point corner = {canvas->place.x, canvas->place.y};
    if (frame->scaler)
        scaler_paint(frame->scaler, &canvas->pixels, corner, blocks_bounds(blocks),
                     canvas->scratch);
    else if (frame->backdrop)
        canvas->kernels->copy(&canvas->pixels,
                              &frame->backdrop[frame_backdrop_index(frame, corner)], blocks);
    else
        canvas->kernels->fill(&canvas->pixels, blocks, frame->background);
}

static void paint_background(struct canvas *canvas)
{
    struct rect place = canvas->place, part = rect_intersect(place, canvas->frame->scene);
    block_set open = canvas->coverage.open_blocks;
    if (!open)
        return;
    if (part.width == place.width && part.height == place.height) {
        paint_ground(canvas, open);
        return;
    }
    struct box scene =
        box_of_rect((struct rect){part.x - place.x, part.y - place.y, part.width, part.height});
    block_set inside = box_is_empty(scene) ? 0 : open & blocks_under(scene);
    if (inside)
        paint_ground(canvas, inside);
    canvas->kernels->fill(&canvas->pixels, open & ~inside, COLOR_BLACK);
    paint_margin(canvas, inside, scene);
}

/* Paints the frame's first `count` items wherever the stamps leave the tile open. */
static void paint_items(struct canvas *canvas, uint32_t count)
{
    struct point corner = {canvas->place.x, canvas->place.y};
    struct view view = {0};
    for (uint32_t page = 0; page * PAGE_ITEMS < count; page++) {
        size_t found = bins_find(canvas->bins, corner, page, canvas->found);
        for (size_t i = 0; i < found && page * PAGE_ITEMS + canvas->found[i] < count; i++) {
            struct stamp stamp;
            if (!make_stamp(canvas, &view, page * PAGE_ITEMS + canvas->found[i], &stamp))
                continue;
            stamp.blocks = canvas->kernels->peek(&canvas->coverage, &stamp);
            canvas->kernels->paint[stamp.paint](&canvas->pixels, &stamp);
        }
    }
}

/* The rows of a wide picture lie too far apart for the processor to fetch them ahead by itself. */
static void prefetch_next_tile(const struct stamp *stamp)
{
    const struct picture *picture = stamp->picture;
    for (int y = stamp->window.top; y < stamp->window.bottom; y++) {
        const uint32_t *row = picture->pixels + (ptrdiff_t)(stamp->y + y) * picture->stride;
        for (int x = LINE_WIDTH; x <= TILE_WIDTH; x += LINE_WIDTH)
            __builtin_prefetch(row + (stamp->x + TILE_WIDTH + x - 1), 0, 2);
    }
}

static void paint_stamps(struct canvas *canvas)
{
    for (size_t i = canvas->stamp_count; i-- > 0;) {
        const struct stamp *stamp = &canvas->stamps[i];
        if (stamp->x + 2 * TILE_WIDTH <= stamp->picture->box.width &&
            (stamp->blocks & RIGHT_BLOCKS) == RIGHT_BLOCKS)
            prefetch_next_tile(stamp);
        canvas->kernels->paint[stamp->paint](&canvas->pixels, stamp);
    }
}

void canvas_compose(struct canvas *canvas, const struct composition *composition,
                    struct point corner, block_set blocks)
{
    canvas->frame = &composition->frame;
    canvas->bins = &composition->bins;
    struct size output = canvas->frame->output;
    canvas->place = (struct rect){corner.x, corner.y, min_int(output.width - corner.x, TILE_WIDTH),
                                  min_int(output.height - corner.y, TILE_HEIGHT)};
    open_blocks(canvas, blocks);
    uint32_t unseen = collect_stamps(canvas);

    paint_background(canvas);
    paint_items(canvas, unseen);
    paint_stamps(canvas);
}
