#include "image/dxg.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "image/bmp.h"
#include "image/decode.h"
#include "image/dfm.h"
#include "image/file_format.h"

#define BMP_FILE_HEADER_BYTES 14
#define DIB_CORE_HEADER_BYTES 12
#define DIB_INFO_HEADER_BYTES 40
#define DIB_BIT_FIELDS 3

/* A TColor is 0x00BBGGRR, unless its top byte gives it another meaning. */
#define TCOLOR_PALETTE_INDEX 0x01
#define TCOLOR_PALETTE_RGB 0x02
#define TCOLOR_NONE 0x1fffffff

/* The names that Delphi writes in place of fixed colours. */
static const struct {
    const char *name;
    int32_t value;
} named_colors[] = {
    {"clBlack", 0x000000},   {"clMaroon", 0x000080},     {"clGreen", 0x008000},
    {"clOlive", 0x008080},   {"clNavy", 0x800000},       {"clPurple", 0x800080},
    {"clTeal", 0x808000},    {"clGray", 0x808080},       {"clSilver", 0xc0c0c0},
    {"clRed", 0x0000ff},     {"clLime", 0x00ff00},       {"clYellow", 0x00ffff},
    {"clBlue", 0xff0000},    {"clFuchsia", 0xff00ff},    {"clAqua", 0xffff00},
    {"clWhite", 0xffffff},   {"clLtGray", 0xc0c0c0},     {"clDkGray", 0x808080},
    {"clSkyBlue", 0xf0caa6}, {"clMoneyGreen", 0xc0dcc0}, {"clCream", 0xf0fbff},
    {"clMedGray", 0xa4a0a0}, {"clNone", TCOLOR_NONE},
};

/* A TPictureCollectionComponent. */
struct list {
    struct bytes items, color_table;
    struct budget *budget;
    struct error *error;
};

/* A TPictureCollectionItem. */
struct item {
    char name[DFM_TEXT_BYTES];
    struct size pattern, skip; /* a side of the pattern is 0 for that of the whole picture */
    bool transparent;
    struct dfm_property transparent_color; /* DFM_NULL if it is not given, which means black */
    struct bytes graphic;                  /* a class name, then what that class wrote */
};

static bool read_list(struct list *list, struct bytes file)
{
    struct dfm_reader reader = {file, list->budget, list->error};
    struct bytes class_name;
    if (!dfm_read_header(&reader, &class_name))
        return false;
    if (!dfm_name_is(class_name, "TPictureCollectionComponent"))
        return fail_input(list->error,
                          "this Delphi file holds a %.*s, not a picture list; save a "
                          "TDXImageList's pictures as .dxg",
                          (int)class_name.size, class_name.data);
    for (struct dfm_property property; !dfm_read_end(&reader);) {
        if (!dfm_read_property(&reader, &property))
            return false;
        if (dfm_name_is(property.name, "List") && property.type == DFM_COLLECTION)
            list->items = property.data;
        if (dfm_name_is(property.name, "List.ColorTable") && property.type == DFM_BINARY)
            list->color_table = property.data;
    }
    return list->items.size > 1 ||
           fail_input(list->error, "the picture list is empty; add pictures, and save it again");
}

static bool read_length(const struct dfm_property *property, int *length)
{
    return dfm_integer(property, length) && *length >= 0 && *length <= MAX_SIDE;
}

/* Returns false if the value does not suit the property. Unknown properties are passed over. */
static bool set_property(struct item *item, const struct dfm_property *property)
{
    struct bytes name = property->name;
    if (dfm_name_is(name, "Name"))
        return dfm_text(property, item->name);
    if (dfm_name_is(name, "PatternWidth"))
        return read_length(property, &item->pattern.width);
    if (dfm_name_is(name, "PatternHeight"))
        return read_length(property, &item->pattern.height);
    if (dfm_name_is(name, "SkipWidth"))
        return read_length(property, &item->skip.width);
    if (dfm_name_is(name, "SkipHeight"))
        return read_length(property, &item->skip.height);
    if (dfm_name_is(name, "Transparent")) {
        item->transparent = property->type == DFM_TRUE;
        return item->transparent || property->type == DFM_FALSE;
    }
    if (dfm_name_is(name, "Picture.Data")) {
        item->graphic = property->data;
        return property->type == DFM_BINARY;
    }
    if (dfm_name_is(name, "TransparentColor"))
        item->transparent_color = *property;
    return true;
}

/* Reads the next item. *bad is set to the name of a property whose value does not suit it. */
static bool read_item(struct dfm_reader *reader, struct item *item, struct bytes *bad)
{
    *item = (struct item){.transparent = true};
    *bad = (struct bytes){0};
    if (!dfm_read_item_start(reader))
        return false;
    for (struct dfm_property property; !dfm_read_end(reader);) {
        if (!dfm_read_property(reader, &property))
            return false;
        if (!set_property(item, &property))
            *bad = property.name;
    }
    return true;
}

/* How well an item answers to what the user wrote. The best one is taken. */
enum match {
    MATCH_NONE,
    MATCH_NUMBER,
    MATCH_OTHER_CASE,
    MATCH_NAME,
};

static enum match match_item(const struct item *item, size_t number, const char *wanted)
{
    if (!wanted)
        return MATCH_NUMBER;
    if (strcasecmp(item->name, wanted) == 0)
        return strcmp(item->name, wanted) == 0 ? MATCH_NAME : MATCH_OTHER_CASE;
    bool is_number = *wanted && !wanted[strspn(wanted, "0123456789")];
    return is_number && strtoull(wanted, NULL, 10) == number ? MATCH_NUMBER : MATCH_NONE;
}

static bool find_item(const struct list *list, const char *wanted, struct item *found)
{
    struct dfm_reader reader = {list->items, list->budget, list->error};
    enum match best = MATCH_NONE;
    struct bytes bad, bad_of_found = {0};
    char names[640] = "";
    size_t count = 0, unlisted = 0;
    for (struct item item; !dfm_read_end(&reader); count++) {
        if (!read_item(&reader, &item, &bad))
            return false;
        enum match match = match_item(&item, count, wanted);
        if (!*item.name)
            snprintf(item.name, sizeof item.name, "%zu", count);
        if (match > best) {
            best = match;
            *found = item;
            bad_of_found = bad;
        }
        if (unlisted > 0 || strlen(names) + strlen(", ") + strlen(item.name) >= sizeof names)
            unlisted++;
        else
            text_list_add(names, sizeof names, item.name);
    }
    if (best == MATCH_NONE)
        return fail_input(list->error,
                          "there is no picture \"%.60s\"; give a number from 0 to %zu, or one of "
                          "these names: %s%s",
                          wanted, count - 1, names, unlisted ? ", ..." : "");
    return !bad_of_found.data ||
           fail_input(list->error, "picture \"%.60s\" has a %.*s that is not valid; save it again",
                      found->name, (int)bad_of_found.size, bad_of_found.data);
}

/* Where the parts of a DIB lie. It is a BMP file without the file header. */
struct dib_layout {
    size_t palette_at, entry_bytes, entry_count;
};

static struct dib_layout dib_layout(struct bytes dib)
{
    uint8_t header[DIB_INFO_HEADER_BYTES] = {0};
    memcpy(header, dib.data, min64(dib.size, sizeof header));
    size_t header_bytes = little_endian(header, 2);
    bool core = header_bytes == DIB_CORE_HEADER_BYTES;
    bool masks_follow =
        header_bytes == DIB_INFO_HEADER_BYTES && little_endian(header + 16, 4) == DIB_BIT_FIELDS;
    uint32_t bits = little_endian(header + (core ? 10 : 14), 2);
    uint32_t declared = core ? 0 : little_endian(header + 32, 4);
    return (struct dib_layout){
        .palette_at = header_bytes + (masks_follow ? 12 : 0),
        .entry_bytes = core ? 3 : 4,
        .entry_count = declared || bits > 8 ? min64(declared, 256) : 1 << bits,
    };
}

static void write_bmp_file_header(uint8_t header[BMP_FILE_HEADER_BYTES], struct bytes dib)
{
    struct dib_layout layout = dib_layout(dib);
    size_t pixels_at =
        BMP_FILE_HEADER_BYTES + layout.palette_at + layout.entry_bytes * layout.entry_count;
    const uint8_t bytes[BMP_FILE_HEADER_BYTES] = {'B', 'M', [10] = pixels_at, pixels_at >> 8,
                                                  pixels_at >> 16};
    memcpy(header, bytes, sizeof bytes);
}

/* TDIB writes a DIB. The other classes write a whole file, some of them after its length. */
static bool copy_graphic(const struct list *list, struct bytes graphic, struct bytes *picture)
{
    struct dfm_reader reader = {graphic, list->budget, list->error};
    struct bytes class_name;
    if (graphic.size > 0 && !dfm_read_short_string(&reader, &class_name))
        return false;
    struct bytes data = reader.rest;
    if (data.size == 0)
        return fail_input(list->error, "it is empty; choose another with the key \"picture\"");
    bool is_dib = dfm_name_is(class_name, "TDIB");
    if (!is_dib && data.size > 4 && little_endian(data.data, 4) == data.size - 4)
        data = (struct bytes){data.data + 4, data.size - 4};
    if (!is_dib && file_format_of(data) == FILE_UNKNOWN)
        return fail_input(list->error, "it is a %.*s, which is not read; store it as a bitmap",
                          (int)class_name.size, class_name.data);

    size_t header_bytes = is_dib ? BMP_FILE_HEADER_BYTES : 0, size = header_bytes + data.size;
    if (!budget_reserve(list->budget, size, list->error))
        return false;
    uint8_t *copy = malloc(size);
    *picture = (struct bytes){copy, size};
    if (!copy)
        return fail_memory(list->error);
    if (is_dib)
        write_bmp_file_header(copy, data);
    memcpy(copy + header_bytes, data.data, data.size);
    return true;
}

/* An entry of the picture's palette or, if the picture has none, of the list's. NULL if missing. */
static const uint8_t *palette_entry(const struct list *list, struct bytes picture, size_t index)
{
    struct bytes table = list->color_table;
    struct dib_layout layout = {.entry_bytes = 4, .entry_count = 256};
    if (file_format_codec(picture) == &bmp_codec) {
        struct bytes dib = {picture.data + BMP_FILE_HEADER_BYTES,
                            picture.size - BMP_FILE_HEADER_BYTES};
        if (dib_layout(dib).entry_count > 0) {
            table = dib;
            layout = dib_layout(dib);
        }
    }
    size_t at = layout.palette_at + index * layout.entry_bytes;
    return index < layout.entry_count && at + 3 <= table.size ? table.data + at : NULL;
}

/* Returns false for anything but a number or the name of a fixed colour. */
static bool read_tcolor(const struct dfm_property *property, int32_t *value)
{
    for (size_t i = 0; property->type == DFM_IDENTIFIER && i < COUNT_OF(named_colors); i++) {
        if (dfm_name_is(property->data, named_colors[i].name)) {
            *value = named_colors[i].value;
            return true;
        }
    }
    *value = 0;
    return property->type == DFM_NULL || dfm_integer(property, value);
}

static bool read_key(const struct list *list, const struct item *item, struct bytes picture,
                     struct color_key *key)
{
    int32_t value;
    bool known = read_tcolor(&item->transparent_color, &value);
    uint32_t bits = value, kind = bits >> 24;
    if (known && value == TCOLOR_NONE)
        return true;
    if (!known || kind > TCOLOR_PALETTE_RGB) {
        char name[DFM_TEXT_BYTES];
        if (!dfm_text(&item->transparent_color, name))
            snprintf(name, sizeof name, "$%08X", bits);
        return fail_input(list->error,
                          "its transparent colour, %.60s, depends on the Windows theme; give the "
                          "colour with key = #RRGGBB or key = corner",
                          name);
    }
    uint32_t rgb = __builtin_bswap32(bits) >> 8;
    if (kind == TCOLOR_PALETTE_INDEX) {
        const uint8_t *entry = palette_entry(list, picture, bits & 0xffff);
        if (!entry)
            return fail_input(list->error,
                              "its transparent colour is entry %u, which its palette lacks; give "
                              "the colour with key = #RRGGBB or key = corner",
                              bits & 0xffff);
        rgb = little_endian(entry, 3);
    }
    *key = (struct color_key){KEY_IS_COLOR, COLOR_BLACK | rgb};
    return true;
}

static bool apply_pattern(const struct item *item, struct size size, struct grid *grid,
                          struct error *error)
{
    struct size frame = {item->pattern.width ? item->pattern.width : size.width,
                         item->pattern.height ? item->pattern.height : size.height};
    if (grid->frame.width || size_equal(frame, size))
        return true;
    if (frame.width > size.width || frame.height > size.height)
        return fail_input(error,
                          "its pattern of %dx%d does not fit its %dx%d pixels; give frame-size",
                          frame.width, frame.height, size.width, size.height);
    grid->frame = frame;
    if (!grid->spacing.width)
        grid->spacing = item->skip;
    return true;
}

bool dxg_extract(struct bytes file, struct frame_set_request *request, struct bytes *picture,
                 struct budget *budget, struct error *error)
{
    *picture = (struct bytes){0};
    struct list list = {.budget = budget, .error = error};
    struct item item = {0};
    if (!read_list(&list, file) || !find_item(&list, request->picture, &item))
        return false;
    struct size size;
    bool needs_key = item.transparent && request->key.kind == KEY_IS_NONE;
    if (copy_graphic(&list, item.graphic, picture) &&
        bitmap_measure(*picture, &size, budget, error) &&
        apply_pattern(&item, size, &request->grid, error) &&
        (!needs_key || read_key(&list, &item, *picture, &request->key)))
        return true;
    budget_release_file(budget, picture);
    error_locate(error, "picture \"%.60s\"", item.name);
    return false;
}
