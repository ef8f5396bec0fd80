#include "text/painter.h"

#include <stdlib.h>
#include <string.h>

/* Multiplies the four channels by factor / 255, rounded as multiply_255() does. */
static uint32_t scale_pixel(uint32_t pixel, uint32_t factor)
{
    uint32_t even = (pixel & 0xff00ff) * factor + 0x800080;
    uint32_t odd = (pixel >> 8 & 0xff00ff) * factor + 0x800080;
    return ((even + (even >> 8 & 0xff00ff)) >> 8 & 0xff00ff) |
           ((odd + (odd >> 8 & 0xff00ff)) & 0xff00ff00);
}

static uint32_t over(uint32_t top, uint32_t bottom)
{
    return top + scale_pixel(bottom, 255 - (top >> 24));
}

/* The premultiplied pixel that a colour gives where it covers `coverage` / 255 of it. */
static uint32_t covered(color ink, uint32_t coverage)
{
    return scale_pixel(ink | COLOR_BLACK, multiply_255(coverage, ink >> 24));
}

void painter_init(struct painter *painter, const struct text_style *style, struct budget *budget,
                  struct error *error)
{
    *painter = (struct painter){.style = style, .budget = budget, .error = error};
    const color inks[PLANE_COUNT] = {style->color, style->outline.color, style->shadow.color};
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        for (int coverage = 0; coverage < 256; coverage++)
            painter->colors[plane][coverage] = covered(inks[plane], coverage);
}

bool style_uses_plane(const struct text_style *style, enum text_plane plane)
{
    return plane == PLANE_FILL || (plane == PLANE_OUTLINE && style->outline.width > 0) ||
           (plane == PLANE_SHADOW && style->shadow.color >> 24 != 0);
}

static size_t pixel_count(const struct painter *painter)
{
    return (size_t)painter->area.width * painter->area.height;
}

static void *allocate(struct painter *painter, size_t bytes_per_pixel)
{
    size_t bytes = pixel_count(painter) * bytes_per_pixel;
    if (!budget_reserve(painter->budget, bytes, painter->error))
        return NULL;
    painter->reserved_bytes += bytes;
    void *memory = calloc(1, bytes);
    if (!memory)
        (void)fail_memory(painter->error);
    return memory;
}

bool painter_begin(struct painter *painter, struct rect area)
{
    painter->area = area;
    painter->has_color_glyphs = false;
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        if (style_uses_plane(painter->style, plane) &&
            !(painter->planes[plane] = allocate(painter, 1)))
            return false;
    painter->pixels = allocate(painter, sizeof *painter->pixels);
    return painter->pixels;
}

void painter_end(struct painter *painter)
{
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        free(painter->planes[plane]);
        painter->planes[plane] = NULL;
    }
    free(painter->pixels);
    painter->pixels = NULL;
    budget_release(painter->budget, painter->reserved_bytes);
    painter->reserved_bytes = 0;
}

/* Coverage adds up, so that two glyphs that meet inside a pixel leave no seam. */
static uint8_t add_coverage(unsigned a, unsigned b)
{
    return a + b > 255 ? 255 : a + b;
}

typedef uint8_t eight_bytes __attribute__((vector_size(8)));

static eight_bytes add_eight(const uint8_t *a, const uint8_t *b)
{
    eight_bytes first, second;
    memcpy(&first, a, sizeof first);
    memcpy(&second, b, sizeof second);
    return (first + second) | (eight_bytes)(first + second < first);
}

static void add_coverage_row(uint8_t *to, const uint8_t *from, int count)
{
    if (count < 8) {
        for (int x = 0; x < count; x++)
            to[x] = add_coverage(to[x], from[x]);
        return;
    }
    /* The last 8 may overlap those before, so they are added up before anything is stored. */
    eight_bytes last = add_eight(to + count - 8, from + count - 8);
    for (int x = 0; x < count - 8; x += 8) {
        eight_bytes sum = add_eight(to + x, from + x);
        memcpy(to + x, &sum, sizeof sum);
    }
    memcpy(to + count - 8, &last, sizeof last);
}

bool painter_add(struct painter *painter, enum text_plane plane, const struct glyph_bitmap *glyph,
                 struct point pen)
{
    struct rect area = painter->area, box = glyph->box;
    box.x += pen.x;
    box.y += pen.y;
    struct rect part = rect_intersect(box, area);
    if (!budget_poll(painter->budget, (size_t)part.width * part.height, painter->error))
        return false;
    painter->has_color_glyphs |= !glyph->coverage;
    uint32_t opacity = painter->style->color >> 24;
    uint8_t *coverage = painter->planes[plane];
    const struct glyph_bitmap source = *glyph;
    for (int y = part.y; y < part.y + part.height; y++) {
        size_t from = (size_t)(y - box.y) * box.width + part.x - box.x;
        size_t to = (size_t)(y - area.y) * area.width + part.x - area.x, end = to + part.width;
        if (source.coverage)
            add_coverage_row(coverage + to, source.coverage + from, part.width);
        else if (plane == PLANE_FILL)
            for (; to < end; to++, from++)
                painter->pixels[to] =
                    over(scale_pixel(source.colors[from], opacity), painter->pixels[to]);
        else
            for (; to < end; to++, from++)
                coverage[to] = add_coverage(coverage[to], source.colors[from] >> 24);
    }
    return true;
}

/*
 * The outline takes only the part of a pixel that the fill leaves, so it does not show through a
 * translucent fill. The two add up to at most 255 in each channel.
 */
static void combine_planes(struct painter *painter)
{
    const uint8_t *fill = painter->planes[PLANE_FILL], *outline = painter->planes[PLANE_OUTLINE],
                  *shadow = painter->planes[PLANE_SHADOW];
    for (size_t i = 0, count = pixel_count(painter); i < count; i++) {
        uint32_t pixel = painter->colors[PLANE_FILL][fill[i]];
        if (outline)
            pixel += painter->colors[PLANE_OUTLINE][max64(outline[i] - fill[i], 0)];
        if (shadow)
            pixel = over(pixel, painter->colors[PLANE_SHADOW][shadow[i]]);
        painter->pixels[i] = painter->has_color_glyphs ? over(painter->pixels[i], pixel) : pixel;
    }
}

/* For plain text. Most of a line is clear, so 8 pixels at a time are tested for that. */
static void color_fill_plane(struct painter *painter)
{
    const uint8_t *fill = painter->planes[PLANE_FILL];
    size_t i = 0, count = pixel_count(painter);
    for (uint64_t eight; i + 8 <= count; i += 8) {
        memcpy(&eight, fill + i, sizeof eight);
        if (!eight)
            continue;
#pragma GCC unroll 8
        for (size_t k = i; k < i + 8; k++)
            painter->pixels[k] = painter->colors[PLANE_FILL][fill[k]];
    }
    for (; i < count; i++)
        painter->pixels[i] = painter->colors[PLANE_FILL][fill[i]];
}

struct picture *painter_create_picture(struct painter *painter)
{
    if (painter->has_color_glyphs || painter->planes[PLANE_OUTLINE] ||
        painter->planes[PLANE_SHADOW])
        combine_planes(painter);
    else
        color_fill_plane(painter);
    struct bitmap bitmap = {painter->area.width, painter->area.height, painter->pixels};
    return picture_create_premultiplied(&bitmap, painter->budget->cancel, painter->error);
}
