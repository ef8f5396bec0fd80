/* Draws with a peer, at its fastest: its images are tinted and rotated before the timing starts. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

/* Frees the bitmap. */
static void *load(const struct peer *peer, struct bitmap bitmap, color tint, bool opaque)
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
    void *image =
        peer->library->load(&ready, scenario->format, opaque, !opaque && scenario->kind->keyed);
    free(ready.pixels);
    free(bitmap.pixels);
    return image;
}

void peer_init(struct peer *peer, const struct library *library, const struct scenario *scenario,
               const struct engine_run *run, const struct surface *screen)
{
    *peer = (struct peer){library, scenario, run, .screen = library->wrap(screen)};
    peer->target = peer->screen;
    if (scenario->fitted.width) {
        peer->scene = screen_create(scenario->format);
        peer->scene.size = scenario->fitted;
        peer->scene.pitch_bytes = screen->pitch_bytes / SCREEN_WIDTH * scenario->fitted.width;
        peer->target = library->wrap(&peer->scene);
    }
    peer->sprite = load(peer, sprite_bitmap(scenario->kind),
                        scenario->tint ? scenario->tint : COLOR_WHITE, false);
    for (int i = 0; i < scenario->background.tile_count; i++)
        peer->tiles[i] = load(peer, tile_bitmap(&scenario->background, i), COLOR_WHITE, true);
}

void peer_finish(struct peer *peer)
{
    for (int i = 0; i < peer->scenario->background.tile_count; i++)
        peer->library->release(peer->tiles[i]);
    peer->library->release(peer->sprite);
    if (peer->target != peer->screen)
        peer->library->release(peer->target);
    peer->library->release(peer->screen);
    free(peer->scene.pixels);
}

static void blit_items(const struct peer *peer, const struct draw_item *items, size_t count,
                       void *const *images, struct size size)
{
    for (size_t i = 0; i < count; i++) {
        struct rect dest = {items[i].x, items[i].y, size.width, size.height};
        if (peer->scenario->rotated)
            dest =
                (struct rect){SCREEN_WIDTH - dest.y - size.height, dest.x, size.height, size.width};
        peer->library->blit(peer->target, images[items[i].picture], dest, items[i].opacity);
    }
}

void peer_draw(const struct peer *peer)
{
    const struct scenario *scenario = peer->scenario;
    const struct draw_list *list = engine_run_list(peer->run);
    const struct draw_batch *sprites = &list->batches.items[list->batches.count - 1];
    if (scenario->background.tile_count == 0)
        peer->library->fill(peer->target, list->background);
    blit_items(peer, list->items.items, sprites->first, peer->tiles, scenario->background.tile);
    blit_items(peer, list->items.items + sprites->first, sprites->count, &peer->sprite,
               (struct size){scenario->kind->side, scenario->kind->side});
    if (peer->target != peer->screen)
        peer->library->window(peer->screen, peer->target,
                              fit_place(FIT_CONTAIN, scenario->fitted, SCREEN_SIZE));
}

/* In RGB565, any difference counts as the largest. */
static int largest_difference(const struct surface *a, const struct surface *b)
{
    size_t bytes = a->pitch_bytes * SCREEN_HEIGHT;
    if (a->format == FORMAT_RGB565)
        return memcmp(a->pixels, b->pixels, bytes) == 0 ? 0 : 0xff;
    int largest = 0;
    for (size_t i = 0; i < bytes; i += sizeof(color))
        for (size_t channel = i; channel < i + 3; channel++)
            largest = max64(largest, abs(a->pixels[channel] - b->pixels[channel]));
    return largest;
}

bool peers_agree(const struct peer *peers, int count, const struct surface *screen,
                 const struct surface *ours)
{
    for (const struct peer *peer = peers; peer < peers + count; peer++) {
        const struct scenario *scenario = peer->scenario;
        memset(screen->pixels, 0, screen->pitch_bytes * SCREEN_HEIGHT);
        peer_draw(peer);
        int difference = largest_difference(ours, screen);
        if (difference >
            scenario->tolerance + (scenario->kind->keyed ? 0 : peer->library->tolerance)) {
            fprintf(stderr, "bench: %s: %s's picture differs from kmsprite's by %d levels\n",
                    scenario->name, peer->library->name, difference);
            return false;
        }
    }
    return true;
}
