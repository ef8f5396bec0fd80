#include "player/dimmer.h"

#include <stdlib.h>

#include "display/backlight.h"
#include "player/overlay.h"

#define TILE_SIDE 128

void dimmer_finish(struct dimmer *dimmer)
{
    picture_destroy(dimmer->tile);
}

static struct picture *create_tile(void)
{
    const size_t count = (size_t)TILE_SIDE * TILE_SIDE;
    const struct bitmap bitmap = {TILE_SIDE, TILE_SIDE, malloc(count * sizeof(color))};
    if (!bitmap.pixels)
        return NULL;
    for (size_t i = 0; i < count; i++)
        bitmap.pixels[i] = COLOR_BLACK;
    struct picture *tile =
        picture_create(&bitmap, (struct rect){0, 0, TILE_SIDE, TILE_SIDE}, (struct point){0, 0});
    free(bitmap.pixels);
    return tile;
}

/* Only a brightness of 0 is opaque. */
static int opacity_of(struct dimming dimming, const struct display *display)
{
    if (dimming.brightness == BRIGHTNESS_UNSET ||
        (dimming.backlight && connector_has_backlight(display->info.connector)))
        return 0;
    return 255 - brightness_to_level(dimming.brightness, 255);
}

bool dimmer_draw(struct dimmer *dimmer, const struct display *display, struct size screen,
                 struct draw_list *overlay)
{
    const int opacity = opacity_of(dimmer->dimming, display);
    if (opacity == 0)
        return true;
    if (!dimmer->tile && !(dimmer->tile = create_tile()))
        return false;
    const struct draw_batch batch = {
        .id = draw_batch_id(OVERLAY_DIMMER, 0),
        .pictures = &dimmer->tile,
        .picture_count = 1,
        .clip = rect_of_size(screen),
        .tint = 0xffffff,
    };
    const int columns = (screen.width + TILE_SIDE - 1) / TILE_SIDE;
    const int count = columns * ((screen.height + TILE_SIDE - 1) / TILE_SIDE);
    struct draw_item *items = draw_list_begin_batch(overlay, batch, count);
    if (!items)
        return false;
    for (int i = 0; i < count; i++)
        items[i] = (struct draw_item){i % columns * TILE_SIDE, i / columns * TILE_SIDE, 0, opacity};
    draw_list_end_batch(overlay, count);
    return true;
}
