#include "image/map/element.h"

#include <stdlib.h>
#include <string.h>

struct element *element_load(struct map_arena *arena, const char *path, const char *kind)
{
    struct element document = {.file = map_arena_strdup(arena, path)};
    char *text = document.file ? map_arena_read_file(arena, path) : NULL;
    if (!text)
        return NULL;
    char first = text[strspn(text, " \t\r\n")];
    if (first == '<' && !element_parse_xml(arena, text, &document))
        return NULL;
    if (first == '{' && !element_parse_json(arena, text, kind, &document))
        return NULL;
    struct element *root = element_child(&document, kind);
    if (!root)
        error_set(arena->error, FAULT_INPUT,
                  "%s: not a Tiled %s; save one from Tiled, as XML or JSON", path, kind);
    return root;
}

struct element *element_add(struct map_arena *arena, struct element *parent, const char *name,
                            size_t attribute_count)
{
    struct element *element = map_arena_alloc(arena, 1, sizeof *element);
    const char **attributes = map_arena_alloc(arena, 2 * attribute_count + 1, sizeof *attributes);
    if (!name || !element || !attributes)
        return NULL;
    *element = (struct element){.name = name, .attributes = attributes, .file = parent->file};
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = element;
    parent->last_child = element;
    return element;
}

bool element_is(const struct element *element, const char *name)
{
    return element->name && strcmp(element->name, name) == 0;
}

static struct element *first_named(struct element *element, const char *name)
{
    while (element && !element_is(element, name))
        element = element->next;
    return element;
}

struct element *element_child(const struct element *element, const char *name)
{
    return first_named(element->first_child, name);
}

struct element *element_next(const struct element *element)
{
    return first_named(element->next, element->name);
}

size_t element_count(const struct element *element, const char *child_name)
{
    size_t count = 0;
    for (const struct element *child = element->first_child; child; child = child->next)
        count += element_is(child, child_name);
    return count;
}

const char *element_attr(const struct element *element, const char *name)
{
    for (; element; element = element->template)
        for (const char **attribute = element->attributes; *attribute; attribute += 2)
            if (strcmp(attribute[0], name) == 0)
                return attribute[1];
    return "";
}

bool element_attr_is(const struct element *element, const char *name, const char *text)
{
    return strcmp(element_attr(element, name), text) == 0;
}

bool element_double(const struct element *element, const char *name, double low, double high,
                    double *value, struct error *error)
{
    const char *text = element_attr(element, name);
    if (!*text)
        return true;
    char *end;
    double number = strtod(text, &end);
    if (end[strspn(end, " ")] || !(number >= low && number <= high))
        return fail_element(element, error,
                            "the %s's %s is \"%.40s\"; it must be a number from %.0f to %.0f",
                            element->name, name, text, low, high);
    *value = number;
    return true;
}

bool element_int(const struct element *element, const char *name, int low, int high, int *value,
                 struct error *error)
{
    double number = *value;
    if (!element_double(element, name, low, high, &number, error))
        return false;
    *value = (int)number;
    return *value == number || fail_element(element, error, "the %s's %s is %g; it must be whole",
                                            element->name, name, number);
}

bool element_color(const struct element *element, const char *name, color *value,
                   struct error *error)
{
    const char *text = element_attr(element, name), *digits = text + (*text == '#');
    if (!*text)
        return true;
    size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[count] || (count != 6 && count != 8))
        return fail_element(element, error,
                            "the %s's %s is \"%.40s\"; it must be #rrggbb or #aarrggbb",
                            element->name, name, text);
    *value = strtoul(digits, NULL, 16) | (count == 6 ? COLOR_BLACK : 0);
    return true;
}

bool element_locate_error(const struct element *element, struct error *error)
{
    const char *title = element_attr(element, "name");
    if (element->line)
        error_locate(error, "%s:%d", element->file, element->line);
    else if (*title)
        error_locate(error, "%s: %s \"%.60s\"", element->file, element->name, title);
    else
        error_locate(error, "%s", element->file);
    return false;
}
