#include "text/font_private.h"

#include <hb-ot.h>
#include <stdio.h>
#include <stdlib.h>
#include FT_ADVANCES_H
#include FT_MULTIPLE_MASTERS_H
#include FT_TRUETYPE_TABLES_H

#include "base/text.h"
#include "text/builtin_font.h"

/* From this weight up, a face counts as bold. */
#define SEMIBOLD 600

/* A symbol font has its characters from here on, in place of U+0000 to U+00FF. */
#define SYMBOL_BASE 0xf000

#define ITALIC_DEGREES 12
#define MAX_AXES 64
#define MAX_LISTED_FACES 16

const char *font_name(const struct font *font)
{
    return font->path ? font->path : "the built-in font";
}

bool font_is_builtin(const struct font *font)
{
    return !font->path;
}

bool font_has_color(const struct font *font)
{
    return FT_HAS_COLOR(font->face);
}

bool font_check(const struct font *font, FT_Error status, struct error *error)
{
    if (status == FT_Err_Out_Of_Memory)
        return fail_memory(error);
    return status == 0 ||
           fail_input(error, "%s is damaged, or is not a font; use a TTF, OTF or TTC file",
                      font_name(font));
}

uint32_t font_glyph(const struct font *font, uint32_t character)
{
    FT_Face face = font->face;
    uint32_t glyph = FT_Get_Char_Index(face, character);
    if (!glyph && character <= 0xff && face->charmap &&
        face->charmap->encoding == FT_ENCODING_MS_SYMBOL)
        return FT_Get_Char_Index(face, SYMBOL_BASE + character);
    return glyph;
}

bool font_can_draw(const struct font *font, uint32_t character)
{
    uint32_t glyph = font_glyph(font, character);
    if (!glyph || !font_has_color(font) || !FT_IS_SCALABLE(font->face) || character == ' ')
        return glyph != 0;
    /* A glyph that exists only as COLR version 1 has neither layers nor an outline. */
    hb_glyph_extents_t extents;
    return hb_ot_color_glyph_get_layers(hb_font_get_face(font->shaper), glyph, 0, NULL, NULL) > 0 ||
           (hb_font_get_glyph_extents(font->shaper, glyph, &extents) && extents.width != 0);
}

static FT_Error open_face(const struct font *font, struct bytes file, int index, FT_Face *face)
{
    return FT_New_Memory_Face(font->context->freetype, file.data, (FT_Long)file.size, index, face);
}

static bool fail_no_face(const struct font *font, struct bytes file, long count,
                         struct error *error)
{
    char faces[700] = "", entry[100];
    FT_Face face;
    for (int i = 0; i < min64(count, MAX_LISTED_FACES) && !open_face(font, file, i, &face); i++) {
        snprintf(entry, sizeof entry, "%d (%s %s)", i, face->family_name ? face->family_name : "",
                 face->style_name ? face->style_name : "");
        text_list_add(faces, sizeof faces, entry);
        FT_Done_Face(face);
    }
    return fail_input(error, "%s has no face %d; set font-face to one of: %s", font_name(font),
                      font->variant.face, faces);
}

static bool open_chosen_face(struct font *font, struct bytes file, struct error *error)
{
    if (!font_check(font, open_face(font, file, 0, &font->face), error))
        return false;
    if (font->variant.face == 0)
        return true;
    if (font->variant.face >= font->face->num_faces)
        return fail_no_face(font, file, font->face->num_faces, error);
    FT_Done_Face(font->face);
    font->face = NULL;
    return font_check(font, open_face(font, file, font->variant.face, &font->face), error);
}

/* The built-in font is shaped without its kern table, so that get_kerning() is asked. */
static hb_blob_t *table_except_kern(hb_face_t *face, hb_tag_t tag, void *whole)
{
    (void)face;
    return tag == HB_TAG('k', 'e', 'r', 'n') ? NULL : hb_face_reference_table(whole, tag);
}

static void release_face(void *face)
{
    hb_face_destroy(face);
}

/* For a file that only FreeType can unpack, such as WOFF. */
static hb_blob_t *unpacked_table(hb_face_t *unused, hb_tag_t tag, void *face)
{
    (void)unused;
    FT_ULong size = 0;
    FT_Byte *table = FT_Load_Sfnt_Table(face, tag, 0, NULL, &size) ? NULL : malloc(size);
    if (table && !FT_Load_Sfnt_Table(face, tag, 0, table, &size))
        return hb_blob_create((char *)table, size, HB_MEMORY_MODE_WRITABLE, table, free);
    free(table);
    return NULL;
}

static hb_face_t *create_shaper_face(const struct font *font, struct bytes file)
{
    hb_blob_t *blob =
        hb_blob_create((const char *)file.data, file.size, HB_MEMORY_MODE_READONLY, NULL, NULL);
    hb_face_t *face = hb_face_count(blob) > 0
                          ? hb_face_create(blob, font->variant.face)
                          : hb_face_create_for_tables(unpacked_table, font->face, NULL);
    hb_blob_destroy(blob);
    return font_is_builtin(font) ? hb_face_create_for_tables(table_except_kern, face, release_face)
                                 : face;
}

/*
 * Whether advances and kerning come from FreeType. Its rounding fixes where the built-in font's
 * letters stand, and HarfBuzz cannot read a Type 1 font.
 */
static bool is_spaced_by_freetype(const struct font *font)
{
    return font_is_builtin(font) || !FT_IS_SFNT(font->face);
}

static hb_bool_t get_glyph(hb_font_t *shaper, void *font, hb_codepoint_t character,
                           hb_codepoint_t *glyph, void *unused)
{
    (void)shaper, (void)unused;
    *glyph = font_glyph(font, character);
    return *glyph != 0;
}

static hb_position_t get_kerning(hb_font_t *shaper, void *data, hb_codepoint_t left,
                                 hb_codepoint_t right, void *unused)
{
    (void)shaper, (void)unused;
    const struct font *font = data;
    FT_Vector kerning;
    return FT_Get_Kerning(font->face, left, right, FT_KERNING_UNFITTED, &kerning) ? 0 : kerning.x;
}

static hb_position_t freetype_advance(const struct font *font, hb_codepoint_t glyph)
{
    FT_Fixed advance;
    return FT_Get_Advance(font->face, glyph, FT_LOAD_NO_HINTING, &advance)
               ? 0
               : advance / (0x10000 / SUBPIXELS);
}

static hb_position_t get_advance(hb_font_t *shaper, void *data, hb_codepoint_t glyph, void *unused)
{
    (void)unused;
    const struct font *font = data;
    hb_position_t advance = is_spaced_by_freetype(font)
                                ? freetype_advance(font, glyph)
                                : hb_font_get_glyph_h_advance(hb_font_get_parent(shaper), glyph);
    return advance > 0 ? advance + font_bold_growth(font, font->shaper_size) : advance;
}

static bool create_shaper(struct font *font, struct bytes file, struct error *error)
{
    hb_face_t *face = create_shaper_face(font, file);
    hb_font_t *parent = hb_font_create(face);
    hb_face_destroy(face);
    font->shaper = hb_font_create_sub_font(parent);
    hb_font_destroy(parent);

    hb_font_funcs_t *functions = hb_font_funcs_create();
    bool done = functions != hb_font_funcs_get_empty() && parent != hb_font_get_empty() &&
                font->shaper != hb_font_get_empty();
    hb_font_funcs_set_glyph_h_advance_func(functions, get_advance, NULL, NULL);
    hb_font_funcs_set_nominal_glyph_func(functions, get_glyph, NULL, NULL);
    if (is_spaced_by_freetype(font))
        hb_font_funcs_set_glyph_h_kerning_func(functions, get_kerning, NULL, NULL);
    hb_font_set_funcs(font->shaper, functions, font, NULL);
    hb_font_funcs_destroy(functions);
    return done || fail_memory(error);
}

/* Sets a variable font's axes for the variant, and updates `has` to what they reach. */
static bool set_axes(struct font *font, struct font_variant *has, struct error *error)
{
    FT_MM_Var *variable;
    if (!font_check(font, FT_Get_MM_Var(font->face, &variable), error))
        return false;
    FT_Fixed values[MAX_AXES];
    float coordinates[MAX_AXES];
    unsigned count = min64(variable->num_axis, MAX_AXES);
    for (unsigned i = 0; i < count; i++) {
        const FT_Var_Axis *axis = &variable->axis[i];
        bool is_weight = axis->tag == HB_OT_TAG_VAR_AXIS_WEIGHT;
        bool slants = font->variant.italic && !has->italic;
        FT_Fixed wanted = axis->def;
        if (is_weight && font->variant.weight > 0)
            wanted = font->variant.weight * 0x10000L;
        else if (slants && axis->tag == HB_OT_TAG_VAR_AXIS_ITALIC)
            wanted = 0x10000;
        else if (slants && axis->tag == HB_OT_TAG_VAR_AXIS_SLANT)
            wanted = -ITALIC_DEGREES * 0x10000L;
        values[i] = clamp64(wanted, axis->minimum, axis->maximum);
        coordinates[i] = (float)values[i] / 0x10000;
        if (is_weight)
            has->weight = (int)coordinates[i];
        else if (values[i] != axis->def)
            has->italic = true;
    }
    FT_Done_MM_Var(font->context->freetype, variable);
    hb_font_set_var_coords_design(hb_font_get_parent(font->shaper), coordinates, count);
    hb_font_set_var_coords_design(font->shaper, coordinates, count);
    return font_check(font, FT_Set_Var_Design_Coordinates(font->face, count, values), error);
}

static bool apply_variant(struct font *font, struct error *error)
{
    FT_Face face = font->face;
    const TT_OS2 *os2 = FT_Get_Sfnt_Table(face, FT_SFNT_OS2);
    struct font_variant has = {.weight = os2 ? os2->usWeightClass : FONT_WEIGHT_NORMAL,
                               .italic = face->style_flags & FT_STYLE_FLAG_ITALIC};
    if (face->style_flags & FT_STYLE_FLAG_BOLD)
        has.weight = max64(has.weight, FONT_WEIGHT_BOLD);
    if (FT_HAS_MULTIPLE_MASTERS(face) && !set_axes(font, &has, error))
        return false;
    if (font_has_color(font))
        return true;
    if (font->variant.weight >= SEMIBOLD && has.weight < SEMIBOLD)
        font->synthetic_weight = font->variant.weight - max64(has.weight, FONT_WEIGHT_NORMAL);
    font->synthetic_italic = font->variant.italic && !has.italic;
    return true;
}

static bool open_font(struct font *font, struct bytes file, struct error *error)
{
    if (!open_chosen_face(font, file, error))
        return false;
    FT_Face face = font->face;
    if (!FT_IS_SCALABLE(face) && !(FT_HAS_COLOR(face) && FT_HAS_FIXED_SIZES(face)))
        return fail_input(error, "%s has bitmaps and no outlines; use a scalable font",
                          font_name(font));
    if (!face->charmap)
        FT_Select_Charmap(face, FT_ENCODING_MS_SYMBOL);
    return create_shaper(font, file, error) && apply_variant(font, error);
}

struct font *font_create(struct font_context *context, const char *path, struct bytes file,
                         struct font_variant variant, struct error *error)
{
    if (!path)
        file = builtin_font();
    struct font *font = path || file.data ? malloc(sizeof *font) : NULL;
    if (!font) {
        (void)fail_memory(error);
        return NULL;
    }
    *font = (struct font){.context = context, .path = path, .variant = variant};
    if (open_font(font, file, error))
        return font;
    font_destroy(font);
    return NULL;
}

void font_destroy(struct font *font)
{
    if (!font)
        return;
    hb_font_destroy(font->shaper);
    FT_Done_Face(font->face);
    free(font);
}

/* The smallest strike that is not enlarged, or else the largest. */
static int best_strike(FT_Face face, int size)
{
    int best = 0;
    for (int i = 1; i < face->num_fixed_sizes; i++) {
        FT_Pos em = face->available_sizes[i].y_ppem, best_em = face->available_sizes[best].y_ppem;
        FT_Pos wanted = (FT_Pos)size * SUBPIXELS;
        if (best_em < wanted ? em > best_em : em >= wanted && em < best_em)
            best = i;
    }
    return best;
}

bool font_set_size(struct font *font, int size, struct error *error)
{
    if (size == font->size)
        return true;
    FT_Face face = font->face;
    FT_Error status = FT_IS_SCALABLE(face) ? FT_Set_Pixel_Sizes(face, 0, size)
                                           : FT_Select_Size(face, best_strike(face, size));
    if (status == 0 && face->size->metrics.y_ppem == 0)
        status = FT_Err_Invalid_PPem;
    font->size = status == 0 ? size : 0;
    return font_check(font, status, error);
}

bool font_line_metrics(struct font *font, int size, struct line_metrics *metrics,
                       struct error *error)
{
    if (!font_set_size(font, size, error))
        return false;
    const FT_Size_Metrics *scaled = &font->face->size->metrics;
    metrics->ascent = mul_div_ceil(scaled->ascender / SUBPIXELS, size, scaled->y_ppem);
    metrics->height = max64(mul_div_ceil(scaled->height / SUBPIXELS, size, scaled->y_ppem), 1);
    return true;
}

hb_font_t *font_shaper(struct font *font, int size, struct error *error)
{
    if (!font_set_size(font, size, error))
        return NULL;
    if (size != font->shaper_size) {
        hb_font_set_scale(hb_font_get_parent(font->shaper), size * SUBPIXELS, size * SUBPIXELS);
        hb_font_set_scale(font->shaper, size * SUBPIXELS, size * SUBPIXELS);
        font->shaper_size = size;
    }
    return font->shaper;
}
