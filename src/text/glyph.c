#include "text/glyph.h"

#include <stdlib.h>

#include "text/glyph_shape.h"

/* Clears what makes no difference to the pixels, so that such requests share a cache entry. */
static struct glyph_request normalize(struct glyph_request request)
{
    if (!request.antialias) {
        request.phase.x = request.phase.x < SUBPIXELS / 2 ? 0 : SUBPIXELS;
        request.phase.y = request.phase.y < SUBPIXELS / 2 ? 0 : SUBPIXELS;
    }
    if (!font_has_color(request.font) || request.outline > 0)
        request.foreground = 0;
    return request;
}

static struct glyph_key key_of(const struct glyph_request *request)
{
    return (struct glyph_key){.font = (uintptr_t)request->font,
                              .glyph = request->glyph,
                              .outline = request->outline,
                              .foreground = request->foreground,
                              .size = request->size,
                              .phase_x = request->phase.x,
                              .phase_y = request->phase.y,
                              .antialias = request->antialias};
}

/* The whole pixels that the bounds touch, once they are moved by the phase and grown. */
static struct rect box_of(const struct glyph_request *request, struct rect bounds)
{
    if (rect_is_empty(bounds))
        return (struct rect){0};
    int grow = request->outline, x = bounds.x + request->phase.x, y = bounds.y + request->phase.y;
    int left = floor_div(x - grow, SUBPIXELS), top = floor_div(y - grow, SUBPIXELS);
    return (struct rect){left, top, floor_div(x + bounds.width + grow - 1, SUBPIXELS) + 1 - left,
                         floor_div(y + bounds.height + grow - 1, SUBPIXELS) + 1 - top};
}

bool glyph_measure(const struct glyph_request *request, struct rect *box, struct error *error)
{
    struct glyph_request normal = normalize(*request);
    struct rect bounds;
    if (!budget_poll(request->font->context->budget, GLYPH_WORK, error) ||
        !glyph_shape_bounds(&normal, &bounds, error))
        return false;
    *box = box_of(&normal, bounds);
    return true;
}

static struct glyph_entry *draw(const struct glyph_request *request, const struct glyph_key *key,
                                struct error *error)
{
    struct budget *budget = request->font->context->budget;
    struct rect bounds;
    if (!glyph_shape_bounds(request, &bounds, error))
        return NULL;
    struct rect box = box_of(request, bounds);
    size_t pixels = (size_t)box.width * box.height;
    if (!budget_poll(budget, pixels, error) ||
        (pixels > GLYPH_CACHE_BYTES && !budget_check(budget, pixels, error)))
        return NULL;
    struct glyph_entry *entry = glyph_entry_create(key, pixels);
    if (!entry) {
        (void)fail_memory(error);
        return NULL;
    }
    entry->box = box;
    uint8_t *coverage = (uint8_t *)entry->data;
    if (pixels > 0 && !glyph_shape_draw(request, box, coverage, error)) {
        free(entry);
        return NULL;
    }
    for (size_t i = 0; !request->antialias && i < pixels; i++)
        coverage[i] = coverage[i] < 0x80 ? 0 : 0xff;
    glyph_cache_add(&request->font->context->cache, entry);
    return entry;
}

bool glyph_get(const struct glyph_request *request, struct glyph_bitmap *bitmap,
               struct error *error)
{
    struct glyph_request normal = normalize(*request);
    struct glyph_key key = key_of(&normal);
    const struct glyph_entry *entry = glyph_cache_find(&request->font->context->cache, &key);
    if (!entry)
        entry = draw(&normal, &key, error);
    if (!entry)
        return false;
    const void *data = entry->data;
    *bitmap = (struct glyph_bitmap){entry->box, entry->has_color ? NULL : data,
                                    entry->has_color ? data : NULL};
    return true;
}
