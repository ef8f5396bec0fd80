#include "text/glyph.h"

#include <stdlib.h>

#include "text/glyph_color.h"

/*
 * Moves the pen to the nearest whole pixel for a glyph that is drawn only there, and clears an
 * unused colour. Requests for the same pixels then share a cache entry.
 */
static struct glyph_request normalize(struct glyph_request request)
{
    if (!request.antialias || request.glyph == GLYPH_MISSING_BOX ||
        !FT_IS_SCALABLE(request.font->face)) {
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

static bool measure(const struct glyph_request *request, struct rect *box, struct error *error)
{
    return budget_poll(request->font->context->budget, GLYPH_WORK, error) &&
           (glyph_is_color(request) ? glyph_color_box(request, box, error)
                                    : glyph_shape_box(request, box, error));
}

bool glyph_measure(const struct glyph_request *request, struct rect *box, struct error *error)
{
    struct glyph_request normal = normalize(*request);
    return measure(&normal, box, error);
}

static bool draw(const struct glyph_request *request, struct glyph_entry *entry,
                 struct error *error)
{
    void *pixels = entry->data;
    if (rect_is_empty(entry->box))
        return true;
    if (entry->has_color)
        return glyph_color_draw(request, entry->box, pixels, error);
    return glyph_is_color(request) ? glyph_color_draw_outline(request, entry->box, pixels, error)
                                   : glyph_shape_draw(request, entry->box, pixels, error);
}

static struct glyph_entry *add_entry(const struct glyph_request *request,
                                     const struct glyph_key *key, struct error *error)
{
    struct font_context *context = request->font->context;
    struct rect box;
    if (!measure(request, &box, error))
        return NULL;
    bool has_color = glyph_is_color(request) && request->outline <= 0;
    uint64_t bytes = (uint64_t)box.width * box.height * (has_color ? sizeof(color) : 1);
    if (bytes > GLYPH_CACHE_BYTES && !budget_check(context->budget, bytes, error))
        return NULL;
    struct glyph_entry *entry = glyph_entry_create(key, bytes);
    if (entry) {
        entry->box = box;
        entry->has_color = has_color;
    }
    if (entry ? draw(request, entry, error) : fail_memory(error)) {
        glyph_cache_add(&context->cache, entry);
        return entry;
    }
    free(entry);
    return NULL;
}

bool glyph_get(const struct glyph_request *request, struct glyph_bitmap *bitmap,
               struct error *error)
{
    struct glyph_request normal = normalize(*request);
    struct glyph_key key = key_of(&normal);
    const struct glyph_entry *entry = glyph_cache_find(&request->font->context->cache, &key);
    if (!entry)
        entry = add_entry(&normal, &key, error);
    if (!entry)
        return false;
    const void *data = entry->data;
    *bitmap = (struct glyph_bitmap){entry->box, entry->has_color ? NULL : data,
                                    entry->has_color ? data : NULL};
    return true;
}
