/* Parses Tiled's XML files (TMX, TSX and TX). */
#include <expat.h>
#include <stdlib.h>
#include <string.h>

#include "image/map/element.h"

/* Expat copies its input, so a large file is passed to it in chunks. */
#define CHUNK_BYTES (1 << 20)

struct reader {
    struct map_arena *arena;
    XML_Parser parser;
    struct element *open[MAX_NESTING + 1];
    int depth;
    ARRAY(char) text; /* of the innermost element, if it holds cells or words */
    bool failed;
};

static void stop_unless(struct reader *reader, bool ok)
{
    reader->failed |= !ok;
    if (!ok)
        XML_StopParser(reader->parser, XML_FALSE);
}

static bool holds_cells(const struct element *element)
{
    return element_is(element, "data") || element_is(element, "chunk");
}

static bool add_text(struct reader *reader, const char *text, size_t length)
{
    if (!budget_poll(reader->arena->budget, length, reader->arena->error))
        return false;
    if (!array_reserve(&reader->text, reader->text.count + length + 1))
        return fail_memory(reader->arena->error);
    memcpy(reader->text.items + reader->text.count, text, length);
    reader->text.count += length;
    reader->text.items[reader->text.count] = '\0';
    return true;
}

/* Appends a <tile> cell to the layer's CSV text, which takes far less memory than an element. */
static bool add_cell(struct reader *reader, const char **attributes)
{
    const char *number = element_attr(&(struct element){.attributes = attributes}, "gid");
    number = *number ? number : "0";
    return add_text(reader, number, strlen(number)) && add_text(reader, ",", 1);
}

static bool open_element(struct reader *reader, const char *name, const char **attributes)
{
    struct map_arena *arena = reader->arena;
    struct element *parent = reader->open[reader->depth];
    if (reader->depth == MAX_NESTING)
        return fail_input(arena->error, "nested over %d deep; use fewer groups", MAX_NESTING);
    reader->open[++reader->depth] = parent;
    if (holds_cells(parent) && strcmp(name, "tile") == 0)
        return add_cell(reader, attributes);

    size_t count = XML_GetSpecifiedAttributeCount(reader->parser);
    struct element *element = element_add(arena, parent, map_arena_strdup(arena, name), count / 2);
    if (!element)
        return false;
    element->line = XML_GetCurrentLineNumber(reader->parser);
    reader->open[reader->depth] = element;
    reader->text.count = 0;
    for (size_t i = 0; i < count; i++) {
        element->attributes[i] = map_arena_strdup(arena, attributes[i]);
        if (!element->attributes[i])
            return false;
    }
    return true;
}

static bool close_element(struct reader *reader)
{
    struct element *element = reader->open[reader->depth--];
    if (element == reader->open[reader->depth] || reader->text.count == 0)
        return true;
    reader->text.count = 0;
    element->text = map_arena_strdup(reader->arena, reader->text.items);
    return element->text;
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct reader *reader = context;
    stop_unless(reader, !reader->failed && open_element(reader, name, attributes));
}

static void on_end(void *context, const char *name)
{
    struct reader *reader = context;
    (void)name;
    stop_unless(reader, !reader->failed && close_element(reader));
}

static void on_text(void *context, const char *text, int length)
{
    struct reader *reader = context;
    const struct element *element = reader->open[reader->depth];
    if (!reader->failed && (holds_cells(element) || element_is(element, "text")))
        stop_unless(reader, add_text(reader, text, length));
}

/* Refuses declarations: entities can expand a small file to a huge one, and Tiled writes none. */
static void on_doctype(void *context, const char *name, const char *system_id,
                       const char *public_id, int has_declarations)
{
    struct reader *reader = context;
    (void)name, (void)system_id, (void)public_id;
    stop_unless(reader, !has_declarations ||
                            fail_input(reader->arena->error,
                                       "a DOCTYPE with entities or other declarations is not read; "
                                       "save the file again from Tiled"));
}

static bool feed(XML_Parser parser, const char *text)
{
    size_t left = strlen(text);
    for (; left > CHUNK_BYTES; left -= CHUNK_BYTES, text += CHUNK_BYTES)
        if (XML_Parse(parser, text, CHUNK_BYTES, XML_FALSE) != XML_STATUS_OK)
            return false;
    return XML_Parse(parser, text, left, XML_TRUE) == XML_STATUS_OK;
}

bool element_parse_xml(struct map_arena *arena, const char *text, struct element *document)
{
    XML_Parser parser = XML_ParserCreate(NULL);
    if (!parser)
        return fail_memory(arena->error);
    struct reader reader = {.arena = arena, .parser = parser, .open = {document}};
    XML_SetUserData(parser, &reader);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetStartDoctypeDeclHandler(parser, on_doctype);

    bool parsed = feed(parser, text) && !reader.failed;
    enum XML_Error code = XML_GetErrorCode(parser);
    if (!parsed && !reader.failed)
        error_set(arena->error, code == XML_ERROR_NO_MEMORY ? FAULT_SYSTEM : FAULT_INPUT,
                  "the XML is broken or cut off (%s); save it again from Tiled",
                  XML_ErrorString(code));
    if (!parsed)
        error_locate(arena->error, "%s:%d", document->file, (int)XML_GetCurrentLineNumber(parser));
    XML_ParserFree(parser);
    free(reader.text.items);
    return parsed;
}
