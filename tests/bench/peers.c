/* Draws with a peer, at its fastest: its images are tinted and rotated before the timing starts. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

/* Pictures that cannot agree in each pixel are compared by the means of blocks of this size. */
#define BLOCK_SIDE 12

/* Frees the bitmap. */
static void *load(const struct peer *peer, struct bitmap bitmap, color tint, enum usage usage)
{
    const struct scenario *scenario = peer->scenario;
    struct size size =
        size_rotated((struct size){bitmap.width, bitmap.height}, scenario_rotation(scenario));
    struct bitmap ready = {size.width, size.height,
                           require(calloc(size.width, size.height * sizeof(color)), "an image")};
    for (int y = 0; y < bitmap.height; y++) {
        for (int x = 0; x < bitmap.width; x++) {
            color *to = scenario->rotated ? &bitmap_row(&ready, x)[bitmap.height - 1 - y]
                                          : &bitmap_row(&ready, y)[x];
            *to = color_multiply(bitmap_row(&bitmap, y)[x], tint);
        }
    }
    void *image = peer->library->load(&ready, scenario->format, usage);
    free(ready.pixels);
    free(bitmap.pixels);
    return image;
}

static enum usage sprite_usage(const struct scenario *scenario)
{
    if (scenario->blend == BLEND_ADD)
        return USAGE_ADDED;
    return scenario->kind->keyed ? USAGE_KEYED : USAGE_BLENDED;
}

static int photo_count(const struct scenario *scenario)
{
    return scenario->motion == MOTION_FADE ? 2 : scenario->motion == MOTION_ZOOM;
}

static const struct draw_batch *last_batch(const struct draw_list *list)
{
    return &list->batches.items[list->batches.count - 1];
}

/* The texts are white, and each image is no larger than its ink. */
static void load_texts(struct peer *peer)
{
    const struct draw_batch *batch = last_batch(engine_run_list(peer->run));
    for (size_t i = 0; i < batch->picture_count; i++) {
        const struct picture *picture = batch->pictures[i];
        struct size size = rect_size(picture->box);
        struct bitmap bitmap = {size.width, size.height,
                                require(malloc(bitmap_bytes(size)), "a text")};
        for (int y = 0; y < size.height; y++)
            for (int x = 0; x < size.width; x++)
                bitmap_row(&bitmap, y)[x] = picture->pixels[y * picture->stride + x] | 0xffffff;
        void *image = load(peer, bitmap, COLOR_WHITE, USAGE_BLENDED);
        require(array_push(&peer->texts, image) ? image : NULL, "a text");
    }
}

void peer_init(struct peer *peer, const struct library *library, const struct scenario *scenario,
               const struct engine_run *run, const struct surface screens[BUFFERS])
{
    *peer = (struct peer){library, scenario, .run = run, .buffers = screens};
    peer->screen = library->wrap(screens, scenario->blend);
    if (scenario->live)
        load_texts(peer);
    if (scenario->fitted.width) {
        peer->scene = screen_create(scenario->format);
        peer->scene.size = scenario->fitted;
        peer->scene.pitch_bytes = screens->pitch_bytes / SCREEN_WIDTH * scenario->fitted.width;
        peer->scene_image = library->wrap(&peer->scene, scenario->blend);
    }
    if (scenario->kind)
        peer->sprite = load(peer, sprite_bitmap(scenario->kind),
                            scenario->tint ? scenario->tint : COLOR_WHITE, sprite_usage(scenario));
    for (int i = 0; i < photo_count(scenario); i++)
        peer->photos[i] = load(peer, photo_bitmap(i), COLOR_WHITE, USAGE_OPAQUE);
    for (int i = 0; i < scenario->background.tile_count; i++)
        peer->tiles[i] =
            load(peer, tile_bitmap(&scenario->background, i), COLOR_WHITE, USAGE_OPAQUE);
}

void peer_finish(struct peer *peer)
{
    for (int i = 0; i < peer->scenario->background.tile_count; i++)
        peer->library->release(peer->tiles[i]);
    for (int i = 0; i < photo_count(peer->scenario); i++)
        peer->library->release(peer->photos[i]);
    if (peer->sprite)
        peer->library->release(peer->sprite);
    if (peer->scene_image)
        peer->library->release(peer->scene_image);
    for (size_t i = 0; i < peer->texts.count; i++)
        peer->library->release(peer->texts.items[i]);
    peer->library->release(peer->screen);
    free(peer->texts.items);
    free(peer->scene.pixels);
}

/* The image into which this frame's scene is drawn. */
static void *target_of(const struct peer *peer)
{
    return peer->scene_image ? peer->scene_image : peer->screen;
}

static void blit_items(const struct peer *peer, const struct draw_item *items, size_t count,
                       void *const *images, struct size size)
{
    for (size_t i = 0; i < count; i++) {
        struct rect dest = {items[i].x, items[i].y, size.width, size.height};
        if (peer->scenario->rotated)
            dest =
                (struct rect){SCREEN_WIDTH - dest.y - size.height, dest.x, size.height, size.width};
        peer->library->blit(target_of(peer), images[items[i].picture], dest, items[i].opacity);
    }
}

static void draw_sprites(const struct peer *peer, const struct draw_list *list,
                         const struct draw_batch *batch)
{
    const struct draw_item *items = list->items.items + batch->first;
    int side = peer->scenario->kind->side;
    if (batch->transformed)
        for (size_t i = 0; i < batch->count; i++)
            peer->library->spin(target_of(peer), peer->sprite,
                                &list->transforms.items[batch->first_transform + i]);
    else if (batch->blend == BLEND_ADD)
        for (size_t i = 0; i < batch->count; i++)
            peer->library->add(target_of(peer), peer->sprite,
                               (struct rect){items[i].x, items[i].y, side, side});
    else
        blit_items(peer, items, batch->count, &peer->sprite, (struct size){side, side});
}

/* They are the items before those of the sprites or texts. */
static size_t count_tiles(const struct draw_list *list)
{
    const struct draw_batch *batch = list->batches.items;
    while (batch->pictures != last_batch(list)->pictures)
        batch++;
    return batch->first;
}

static void draw_texts(const struct peer *peer, const struct draw_list *list, size_t first)
{
    for (size_t i = first; i < list->items.count; i++) {
        struct draw_item item = list->items.items[i];
        struct rect dest = last_batch(list)->pictures[item.picture]->box;
        dest.x += item.x;
        dest.y += item.y;
        peer->library->blit(target_of(peer), peer->texts.items[item.picture], dest, item.opacity);
    }
}

static void draw_scene(const struct peer *peer)
{
    const struct scenario *scenario = peer->scenario;
    const struct draw_list *list = engine_run_list(peer->run);
    size_t tiles = count_tiles(list);
    if (scenario->background.tile_count == 0)
        peer->library->fill(target_of(peer), list->background);
    blit_items(peer, list->items.items, tiles, peer->tiles, scenario->background.tile);
    if (scenario->live)
        draw_texts(peer, list, tiles);
    else
        draw_sprites(peer, list, last_batch(list));
    if (peer->scene_image)
        peer->library->window(peer->screen, peer->scene_image,
                              fit_place(FIT_CONTAIN, scenario->fitted, SCREEN_SIZE));
}

static void draw_fade(const struct peer *peer)
{
    struct rect whole = rect_of_size(SCREEN_SIZE);
    peer->library->blit(target_of(peer), peer->photos[0], whole, 0xff);
    peer->library->blit(target_of(peer), peer->photos[1], whole,
                        engine_run_fade_opacity(peer->run));
}

void peer_draw(struct peer *peer)
{
    if (peer->scenario->motion == MOTION_ZOOM)
        peer->library->zoom(target_of(peer), peer->photos[0],
                            engine_run_list(peer->run)->transforms.items);
    else if (peer->scenario->motion == MOTION_FADE)
        draw_fade(peer);
    else
        draw_scene(peer);
    peer->next_buffer = (peer->next_buffer + 1) % BUFFERS;
    peer->screen =
        peer->library->flip(peer->screen, &peer->buffers[peer->next_buffer], peer->scenario->blend);
}

/* In RGB565, any difference counts as the largest. */
static int largest_difference(const struct surface *a, const struct surface *b)
{
    size_t bytes = a->pitch_bytes * SCREEN_HEIGHT;
    if (a->format == FORMAT_RGB565)
        return memcmp(a->pixels, b->pixels, bytes) == 0 ? 0 : 0xff;
    int largest = 0;
    for (size_t i = 0; i < bytes; i += sizeof(color))
        if ((*(const color *)(a->pixels + i) ^ *(const color *)(b->pixels + i)) & 0xffffff)
            for (size_t channel = i; channel < i + 3; channel++)
                largest = max64(largest, abs(a->pixels[channel] - b->pixels[channel]));
    return largest;
}

static int block_mean(const struct surface *surface, int left, int top, int channel)
{
    int sum = 0;
    for (int y = top; y < top + BLOCK_SIDE; y++)
        for (int x = left; x < left + BLOCK_SIDE; x++)
            sum += surface->pixels[y * surface->pitch_bytes + x * sizeof(color) + channel];
    return sum / (BLOCK_SIDE * BLOCK_SIDE);
}

static int largest_block_difference(const struct surface *a, const struct surface *b)
{
    int largest = 0;
    for (int y = 0; y < SCREEN_HEIGHT; y += BLOCK_SIDE)
        for (int x = 0; x < SCREEN_WIDTH; x += BLOCK_SIDE)
            for (int channel = 0; channel < 3; channel++)
                largest = max64(largest,
                                abs(block_mean(a, x, y, channel) - block_mean(b, x, y, channel)));
    return largest;
}

static int tolerance_of(const struct peer *peer)
{
    const struct scenario *scenario = peer->scenario;
    bool blends = scenario->live || (scenario->kind && sprite_usage(scenario) == USAGE_BLENDED);
    return scenario->tolerance + (blends ? peer->library->tolerance : 0);
}

bool peers_agree(struct peer *peers, int count, const struct surface screens[BUFFERS],
                 const struct surface *ours)
{
    for (struct peer *peer = peers; peer < peers + count; peer++) {
        const struct surface *screen = &screens[peer->next_buffer];
        const struct scenario *scenario = peer->scenario;
        memset(screen->pixels, 0, screen->pitch_bytes * SCREEN_HEIGHT);
        int64_t start_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
        peer_draw(peer);
        peer->first_draw_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns;
        bool is_transformed = engine_run_list(peer->run)->transforms.count > 0;
        int difference = is_transformed && !peer->library->has_subpixels
                             ? largest_block_difference(ours, screen)
                             : largest_difference(ours, screen);
        if (difference > tolerance_of(peer)) {
            fprintf(stderr, "bench: %s: %s's picture differs from kmsprite's by %d levels\n",
                    scenario->name, peer->library->name, difference);
            return false;
        }
    }
    return true;
}
