#include "player/error_banner.h"

#include <stdio.h>

#include "player/overlay.h"
#include "text/text_render.h"

#define BAND_COLOR 0xff8c1d18

void error_banner_finish(struct error_banner *banner)
{
    rendered_text_unref(banner->rendered);
    picture_destroy(banner->band);
    banner->rendered = NULL;
    banner->band = NULL;
}

void error_banner_set(struct error_banner *banner, const char *text)
{
    error_banner_finish(banner);
    snprintf(banner->text, sizeof banner->text, "%s", text);
}

static bool lay_out(struct error_banner *banner, struct size screen)
{
    error_banner_finish(banner);
    banner->screen = screen;
    banner->budget = (struct budget){.limit_bytes = UINT64_MAX};
    struct error error;
    int size = max64(min64(screen.width / 32, screen.height / 20), 10);
    struct font_library *library = font_library_create(&banner->budget, &error);
    const struct text_style style = {
        .fonts = library ? font_list_open(library, &(struct font_request){0}, &error) : NULL,
        .size = size,
        .color = COLOR_WHITE,
        .wrap_width = max64(screen.width - 2 * size, size),
        .lenient = true,
    };
    if (style.fonts)
        banner->rendered = text_render(&style, banner->text, &banner->budget, &error);
    font_library_destroy(library);

    struct bitmap band;
    if (!banner->rendered ||
        !bitmap_init(&band, screen.width,
                     min64(banner->rendered->size.height + 2 * size, screen.height),
                     &banner->budget, &error))
        return false;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)band.width * band.height; i++)
        band.pixels[i] = BAND_COLOR;
    banner->band =
        picture_create(&band, (struct rect){0, 0, band.width, band.height}, (struct point){0});
    bitmap_finish(&band, &banner->budget);
    return banner->band;
}

/* `places` may be NULL for one picture. */
static bool add_centred(struct draw_list *overlay, uint32_t part, struct size screen,
                        struct size size, struct picture *const *pictures,
                        const struct point *places, size_t count)
{
    struct draw_batch batch = {.id = draw_batch_id(OVERLAY_ERROR_BANNER, part),
                               .pictures = pictures,
                               .picture_count = count,
                               .clip = rect_of_size(screen),
                               .tint = 0xffffff};
    struct draw_item *items = draw_list_begin_batch(overlay, batch, count);
    if (!items)
        return false;
    struct point corner = {(screen.width - size.width) / 2,
                           max64((screen.height - size.height) / 2, 0)};
    for (size_t i = 0; i < count; i++) {
        struct point place = places ? places[i] : (struct point){0};
        items[i] = (struct draw_item){corner.x + place.x, corner.y + place.y, i, 255};
    }
    draw_list_end_batch(overlay, count);
    return true;
}

bool error_banner_draw(struct error_banner *banner, struct size screen, struct draw_list *overlay)
{
    if (!*banner->text)
        return true;
    if ((!banner->band || !size_equal(screen, banner->screen)) && !lay_out(banner, screen))
        return false;
    const struct rendered_text *rendered = banner->rendered;
    struct size band = {banner->band->box.width, banner->band->box.height};
    return add_centred(overlay, 0, screen, band, &banner->band, NULL, 1) &&
           add_centred(overlay, 1, screen, rendered->size, rendered->pictures.items,
                       rendered->places.items, rendered->pictures.count);
}
