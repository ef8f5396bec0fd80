#include "text/builtin_marks.h"

#include "text/glyph_shape.h"

static bool find_ink(struct font *font, int size, uint32_t glyph, struct rect *ink,
                     struct error *error)
{
    struct glyph_request request = {.font = font, .glyph = glyph, .size = size, .antialias = true};
    return glyph_shape_bounds(&request, ink, error);
}

/* The offset that centres a mark on `letter`, a sixteenth of an em clear of it. */
static struct point offset_for(struct rect mark, struct rect letter, int em)
{
    struct point offset = {letter.x + letter.width / 2 - mark.x - mark.width / 2, 0};
    if (mark.y + mark.height < -em * 2 / 5)
        offset.y = min64(0, letter.y - em / 16 - mark.y - mark.height);
    else if (mark.y > 0)
        offset.y = max64(0, letter.y + letter.height + em / 16 - mark.y);
    return offset;
}

bool place_builtin_marks(struct font *font, int size, hb_buffer_t *buffer, struct error *error)
{
    unsigned count;
    const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(buffer, &count);
    hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(buffer, NULL);
    struct rect letter = {0}; /* with its marks so far, from the pen after it */
    for (unsigned i = 0; i < count; i++) {
        if (positions[i].x_advance != 0)
            continue;
        if (i > 0 && positions[i - 1].x_advance != 0) {
            if (!find_ink(font, size, infos[i - 1].codepoint, &letter, error))
                return false;
            letter.x += positions[i - 1].x_offset - positions[i - 1].x_advance;
        }
        struct rect mark;
        if (!find_ink(font, size, infos[i].codepoint, &mark, error))
            return false;
        struct point offset =
            rect_is_empty(letter) ? (struct point){0} : offset_for(mark, letter, size * SUBPIXELS);
        positions[i].x_offset = offset.x;
        positions[i].y_offset = -offset.y;
        mark.x += offset.x;
        mark.y += offset.y;
        letter = rect_union(letter, mark);
    }
    return true;
}
