#include "image/sheet_xml.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Expat copies its input, so a large file is passed to it in chunks. */
#define CHUNK_BYTES (1 << 16)

/* Expat keeps a record for each open element. An atlas needs two levels, or four with meshes. */
#define MAX_DEPTH 32

struct reader {
    struct sheet *sheet;
    const char *path;
    XML_Parser parser;
    int depth;
    bool failed;
};

/* NULL if the element lacks it. */
static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return NULL;
}

/* Rounds a number such as "12" or "-0.5". A missing one is 0, unless it is required. */
static bool read_number(const char **attributes, const char *name, bool required, int min,
                        int *value, struct error *error)
{
    const char *text = attribute(attributes, name);
    *value = 0;
    if (!text && !required)
        return true;
    char *end = NULL;
    long whole = text ? strtol(text, &end, 10) : 0;
    bool has_digits = text && end > text;
    if (has_digits && *end == '.') {
        if (end[1] >= '5' && end[1] <= '9' && labs(whole / 2) < MAX_SIDE)
            whole += strchr(text, '-') ? -1 : 1;
        end += 1 + strspn(end + 1, "0123456789");
    }
    if (!has_digits || end[strspn(end, " ")] || whole < min || whole > MAX_SIDE)
        return fail_input(error, "\"%s\" must be a number from %d to %d; export it again", name,
                          min, MAX_SIDE);
    *value = (int)whole;
    return true;
}

static bool read_rotated(const char **attributes, bool *rotated, struct error *error)
{
    const char *text = attribute(attributes, "rotated");
    *rotated = text && (strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0);
    return !text || *rotated || strcasecmp(text, "false") == 0 || strcmp(text, "0") == 0 ||
           fail_input(error, "\"rotated\" must be true or false");
}

/* Cuts off the pixels that lie to the left of the untrimmed frame, or above it. */
static void crop_to_frame(struct frame_region *region)
{
    int left = clamp64(-region->offset.x, 0, region->rect.width);
    int top = clamp64(-region->offset.y, 0, region->rect.height);
    region->rect.x += region->rotated ? 0 : left;
    region->rect.y += region->rotated ? left : top;
    region->rect.width -= left;
    region->rect.height -= top;
    region->offset = (struct point){max64(region->offset.x, 0), max64(region->offset.y, 0)};
}

static bool add_frame(struct sheet *sheet, const char **attributes)
{
    struct error *error = sheet->error;
    struct frame_region region = {0};
    struct rect stored;
    struct point origin; /* of the untrimmed frame, as seen from the trimmed one */
    if (!read_number(attributes, "x", true, 0, &stored.x, error) ||
        !read_number(attributes, "y", true, 0, &stored.y, error) ||
        !read_number(attributes, "width", true, 0, &stored.width, error) ||
        !read_number(attributes, "height", true, 0, &stored.height, error) ||
        !read_number(attributes, "frameX", false, -MAX_SIDE, &origin.x, error) ||
        !read_number(attributes, "frameY", false, -MAX_SIDE, &origin.y, error) ||
        !read_number(attributes, "frameWidth", false, 0, &region.full_size.width, error) ||
        !read_number(attributes, "frameHeight", false, 0, &region.full_size.height, error) ||
        !read_rotated(attributes, &region.rotated, error))
        return false;
    /* Unlike JSON, the XML gives a rotated frame's size as it lies in the picture. */
    region.rect =
        region.rotated ? (struct rect){stored.x, stored.y, stored.height, stored.width} : stored;
    region.offset = (struct point){-origin.x, -origin.y};
    crop_to_frame(&region);
    /* Adobe Animate writes a blank frame as 0x0. */
    region.full_size.width = max64(region.full_size.width, 1);
    region.full_size.height = max64(region.full_size.height, 1);
    return sheet_add_frame(sheet, attribute(attributes, "name"), region);
}

static bool open_element(struct reader *reader, const char *name, const char **attributes)
{
    struct sheet *sheet = reader->sheet;
    if (reader->depth > MAX_DEPTH)
        return fail_input(sheet->error, "the XML is nested over %d deep; export it again",
                          MAX_DEPTH);
    if (strcmp(name, "TextureAtlas") == 0)
        return sheet_add_page(sheet, reader->path, attribute(attributes, "imagePath"));
    return strcmp(name, "SubTexture") != 0 || sheet->pages.count == 0 ||
           add_frame(sheet, attributes);
}

static void stop(struct reader *reader)
{
    reader->failed = true;
    error_locate(reader->sheet->error, "line %d", (int)XML_GetCurrentLineNumber(reader->parser));
    XML_StopParser(reader->parser, XML_FALSE);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct reader *reader = context;
    reader->depth++;
    if (!reader->failed && !open_element(reader, name, attributes))
        stop(reader);
}

static void on_end(void *context, const char *name)
{
    (void)name;
    ((struct reader *)context)->depth--;
}

/* Entities can expand a small file to a huge one, and no packer writes them. */
static void on_doctype(void *context, const char *name, const char *system_id,
                       const char *public_id, int has_declarations)
{
    struct reader *reader = context;
    (void)name, (void)system_id, (void)public_id;
    if (!has_declarations)
        return;
    error_set(reader->sheet->error, FAULT_INPUT,
              "a DOCTYPE with declarations is not read; remove it");
    stop(reader);
}

static bool fail_to_parse(XML_Parser parser, struct error *error)
{
    enum XML_Error code = XML_GetErrorCode(parser);
    if (code == XML_ERROR_NO_MEMORY)
        return fail_memory(error);
    return fail_input(error, "line %d: the XML is broken or cut off (%s); export it again as UTF-8",
                      (int)XML_GetCurrentLineNumber(parser), XML_ErrorString(code));
}

static bool feed(struct reader *reader, struct bytes file)
{
    struct sheet *sheet = reader->sheet;
    for (size_t at = 0, count; at < file.size; at += count) {
        count = min64(file.size - at, CHUNK_BYTES);
        if (!budget_poll(sheet->budget, count, sheet->error))
            return false;
        if (XML_Parse(reader->parser, (const char *)file.data + at, (int)count,
                      at + count == file.size) != XML_STATUS_OK)
            return !reader->failed && fail_to_parse(reader->parser, sheet->error);
    }
    return sheet->regions.count > 0 ||
           fail_input(sheet->error, "this XML lists no <SubTexture>; export the sheet as "
                                    "Sparrow/Starling XML, JSON Hash or JSON Array");
}

bool sheet_read_xml(struct sheet *sheet, struct bytes file, const char *path)
{
    struct reader reader = {.sheet = sheet, .path = path, .parser = XML_ParserCreate(NULL)};
    if (!reader.parser)
        return fail_memory(sheet->error);
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);
    bool done = feed(&reader, file);
    XML_ParserFree(reader.parser);
    return done;
}
