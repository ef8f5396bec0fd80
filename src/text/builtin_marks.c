#include "text/builtin_marks.h"

#include "text/font.h"

static struct rect ink_of(hb_font_t *font, hb_codepoint_t glyph)
{
    hb_glyph_extents_t extents = {0};
    hb_font_get_glyph_extents(font, glyph, &extents);
    return (struct rect){extents.x_bearing, -extents.y_bearing, extents.width, -extents.height};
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

void place_builtin_marks(hb_font_t *font, int size, hb_buffer_t *buffer)
{
    unsigned count;
    const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(buffer, &count);
    hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(buffer, NULL);
    struct rect letter = {0}; /* with its marks so far, from the pen after it */
    for (unsigned i = 0; i < count; i++) {
        if (positions[i].x_advance != 0)
            continue;
        if (i > 0 && positions[i - 1].x_advance != 0) {
            letter = ink_of(font, infos[i - 1].codepoint);
            letter.x += positions[i - 1].x_offset - positions[i - 1].x_advance;
        }
        struct rect mark = ink_of(font, infos[i].codepoint);
        struct point offset =
            rect_is_empty(letter) ? (struct point){0} : offset_for(mark, letter, size * SUBPIXELS);
        positions[i].x_offset = offset.x;
        positions[i].y_offset = -offset.y;
        mark.x += offset.x;
        mark.y += offset.y;
        letter = rect_union(letter, mark);
    }
}
