#include "player/notice.h"

#include <stdio.h>

#include "image/text_render.h"

#define BAND_COLOR 0xff8c1d18

void notice_finish(struct notice *notice)
{
    rendered_text_unref(notice->rendered);
    picture_destroy(notice->band);
    notice->rendered = NULL;
    notice->band = NULL;
}

void notice_set(struct notice *notice, const char *text)
{
    notice_finish(notice);
    snprintf(notice->text, sizeof notice->text, "%s", text);
}

static bool lay_out(struct notice *notice, struct size screen)
{
    notice_finish(notice);
    notice->screen = screen;
    notice->budget = (struct budget){.limit_bytes = UINT64_MAX};
    struct error error;
    int size = max64(min64(screen.width / 32, screen.height / 20), 10);
    const struct text_style style = {
        .font = font_create(NULL, &notice->budget, &error),
        .size = size,
        .color = COLOR_WHITE,
        .wrap_width = max64(screen.width - 2 * size, size),
        .lenient = true,
    };
    if (style.font)
        notice->rendered = text_render(&style, notice->text, &notice->budget, &error);
    font_destroy(style.font);

    struct bitmap band;
    if (!notice->rendered ||
        !bitmap_init(&band, screen.width,
                     min64(notice->rendered->size.height + 2 * size, screen.height),
                     &notice->budget, &error))
        return false;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)band.width * band.height; i++)
        band.pixels[i] = BAND_COLOR;
    notice->band =
        picture_create(&band, (struct rect){0, 0, band.width, band.height}, (struct point){0});
    bitmap_finish(&band, &notice->budget);
    return notice->band;
}

/* `places` may be NULL for one picture. */
static bool add_centred(struct draw_list *overlay, struct size screen, struct size size,
                        struct picture *const *pictures, const struct point *places, size_t count)
{
    struct draw_batch batch = {.pictures = pictures,
                               .picture_count = count,
                               .clip = rect_of_size(screen),
                               .tint = 0xffffff};
    struct draw_item *items = draw_list_open(overlay, batch, count);
    if (!items)
        return false;
    struct point corner = {(screen.width - size.width) / 2,
                           max64((screen.height - size.height) / 2, 0)};
    for (size_t i = 0; i < count; i++) {
        struct point place = places ? places[i] : (struct point){0};
        items[i] = (struct draw_item){corner.x + place.x, corner.y + place.y, i, 255};
    }
    draw_list_close(overlay, count);
    return true;
}

bool notice_draw(struct notice *notice, struct size screen, struct draw_list *overlay)
{
    if (!*notice->text)
        return true;
    if ((!notice->band || !size_equal(screen, notice->screen)) && !lay_out(notice, screen))
        return false;
    const struct rendered_text *rendered = notice->rendered;
    struct size band = {notice->band->box.width, notice->band->box.height};
    return add_centred(overlay, screen, band, &notice->band, NULL, 1) &&
           add_centred(overlay, screen, rendered->size, rendered->pictures.items,
                       rendered->places.items, rendered->pictures.count);
}
