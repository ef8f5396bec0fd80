/* Parses Tiled's JSON files (TMJ, TSJ and TJ). */
#include <stdio.h>
#include <string.h>

#include "image/json.h"
#include "image/map/element.h"

#define SPACES " \t\r\n"

/* An upper bound on jansson's memory for one value. */
#define VALUE_BYTES 250

/* The JSON members that correspond to child elements in XML. */
static const struct {
    const char *member, *element;
} children[] = {
    {"layers", "layer"},  {"chunks", "chunk"},          {"objects", "object"},
    {"object", "object"}, {"tilesets", "tileset"},      {"tileset", "tileset"},
    {"tiles", "tile"},    {"tileoffset", "tileoffset"}, {"animation", "frame"},
    {"text", "text"},
};

/* Rewrites [1, 2] as the string "1,2" in place. The number of lines stays the same. */
static bool quote_array(struct map_arena *arena, char *array)
{
    char *end = array + 1 + strspn(array + 1, "0123456789,." SPACES);
    if (*end != ']')
        return true;
    char *out = array;
    size_t line_ends = 0;
    *out++ = '"';
    for (const char *in = array + 1; in < end; in++) {
        if (!budget_poll(arena->budget, 1, arena->error))
            return false;
        line_ends += *in == '\n';
        if (*in > ' ')
            *out++ = *in;
        else if (*in != '\n' && out[-1] >= '0')
            *out++ = ' ';
    }
    *out++ = '"';
    memset(out, ' ', end + 1 - out);
    memset(out, '\n', line_ends);
    return true;
}

/*
 * Makes each "data" array one string. As separate values, a large layer's cells would take most of
 * a gigabyte in jansson.
 */
static bool quote_cells(struct map_arena *arena, char *text)
{
    static const char key[] = "\"data\"";
    for (char *at = strstr(text, key); at; at = strstr(at, key)) {
        at += strlen(key);
        at += strspn(at, ":" SPACES);
        if (*at == '[' && !quote_array(arena, at))
            return false;
    }
    return true;
}

static bool count_values(struct map_arena *arena, const char *text, uint64_t *count)
{
    *count = 0;
    for (bool quoted = false; *text; text++) {
        if (!budget_poll(arena->budget, 1, arena->error))
            return false;
        if (*text == '\\' && text[1])
            text++;
        else if (*text == '"')
            quoted = !quoted;
        else
            *count += !quoted && strchr(",[{", *text);
    }
    return true;
}

static const char *text_of(struct map_arena *arena, const json_t *value)
{
    if (json_is_string(value))
        return map_arena_strdup(arena, json_string_value(value));
    if (json_is_boolean(value))
        return json_is_true(value) ? "1" : "0";
    if (!json_is_number(value))
        return json_is_null(value) ? "" : "[...]";
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", json_number_value(value));
    return map_arena_strdup(arena, digits);
}

static bool copy_attributes(struct map_arena *arena, json_t *object, struct element *element)
{
    const char **attribute = element->attributes, *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        attribute[0] = map_arena_strdup(arena, key);
        attribute[1] = text_of(arena, value);
        if (!attribute[0] || !attribute[1])
            return false;
        if (strcmp(key, "data") == 0)
            element->text = attribute[1];
        attribute += 2;
    }
    return true;
}

/*
 * Returns the element's XML name. For the root and for layers, "type" gives it. On other objects
 * "type" is free text from the user.
 */
static const char *name_of(const struct element *element, int depth)
{
    const char *type = element_attr(element, "type");
    bool typed = depth == 0 || element_is(element, "layer");
    return typed && *type && strcmp(type, "tilelayer") != 0 ? type : element->name;
}

static bool is_layer(const struct element *element)
{
    return element_is(element, "layer") || element_is(element, "objectgroup") ||
           element_is(element, "imagelayer") || element_is(element, "group");
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_NESTING */
static bool convert(struct map_arena *arena, json_t *object, const char *name,
                    struct element *parent, int depth)
{
    if (depth == MAX_NESTING)
        return fail_input(arena->error, "nested over %d deep; use fewer groups", MAX_NESTING);
    if (!json_is_object(object))
        return fail_input(arena->error, "a %s is not written as {...}; save it again from Tiled",
                          name);
    struct element *element = element_add(arena, parent, name, json_object_size(object));
    if (!element || !copy_attributes(arena, object, element))
        return false;
    element->name = name_of(element, depth);
    if (strcmp(name, "layer") == 0 && !is_layer(element))
        return fail_input(arena->error,
                          "a layer's type is \"%.40s\"; it must be tilelayer, objectgroup, "
                          "imagelayer or group",
                          element->name);

    for (size_t i = 0; i < COUNT_OF(children); i++) {
        json_t *member = json_object_get(object, children[i].member);
        const char *child = children[i].element;
        if (json_is_object(member) && !convert(arena, member, child, element, depth + 1))
            return false;
        for (size_t j = 0; j < json_array_size(member); j++)
            if (!convert(arena, json_array_get(member, j), child, element, depth + 1))
                return false;
    }
    return true;
}

static bool fail_syntax(const json_error_t *json_error, const char *file, struct error *error)
{
    return fail_input(error, "%s:%d: the JSON is broken or cut off (%s); save it again from Tiled",
                      file, json_error->line, json_error->text);
}

bool element_parse_json(struct map_arena *arena, char *text, const char *kind,
                        struct element *document)
{
    uint64_t value_count;
    if (!quote_cells(arena, text) || !count_values(arena, text, &value_count))
        return false;
    uint64_t tree_bytes = value_count * VALUE_BYTES + strlen(text);
    if (!budget_reserve(arena->budget, tree_bytes, arena->error)) {
        error_locate(arena->error, "%s", document->file);
        return false;
    }
    json_error_t json_error;
    json_t *root;
    bool parsed = json_parse((struct bytes){(const uint8_t *)text, strlen(text)},
                             JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &root, &json_error,
                             arena->budget, arena->error) &&
                  (root ? convert(arena, root, kind, document, 0)
                        : fail_syntax(&json_error, document->file, arena->error));
    if (root && !parsed)
        error_locate(arena->error, "%s", document->file);
    json_decref(root);
    budget_release(arena->budget, tree_bytes);
    return parsed;
}
