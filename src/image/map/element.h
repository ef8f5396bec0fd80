/* A Tiled file as a tree. Elements have the names of the XML format, even if the file is JSON. */
#pragma once

#include "image/map/map_arena.h"

#define MAX_NESTING 100

struct element {
    const char *name;
    const char **attributes; /* name, value, name, value, NULL */
    const char *text;        /* encoded cells, the words of a <text>, or NULL */
    struct element *first_child, *last_child, *next;
    const struct element *template; /* supplies the attributes that this element lacks */
    const char *file;
    int line; /* 0 if it is not known */
};

/*
 * Returns the root, which must be of this `kind`: "map", "tileset" or "template". NULL on failure.
 */
struct element *element_load(struct map_arena *arena, const char *path, const char *kind);

/* The parsers for the two formats. They add the root as a child of `document`. */
bool element_parse_xml(struct map_arena *arena, const char *text, struct element *document);
bool element_parse_json(struct map_arena *arena, char *text, const char *kind,
                        struct element *document);

/* Appends a child with space for `attribute_count` attributes. `name` must outlive it. */
struct element *element_add(struct map_arena *arena, struct element *parent, const char *name,
                            size_t attribute_count);

bool element_is(const struct element *element, const char *name);

/*
 * The first child with this name, and the next sibling with the same name. NULL if there is none.
 */
struct element *element_child(const struct element *element, const char *name);
struct element *element_next(const struct element *element);
size_t element_count(const struct element *element, const char *child_name);

/* These read attributes. A missing attribute gives "", or leaves *value unchanged. */
const char *element_attr(const struct element *element, const char *name);
bool element_attr_is(const struct element *element, const char *name, const char *text);
bool element_double(const struct element *element, const char *name, double low, double high,
                    double *value, struct error *error);
bool element_int(const struct element *element, const char *name, int low, int high, int *value,
                 struct error *error);
bool element_color(const struct element *element, const char *name, color *value,
                   struct error *error);

/* Prefixes the error with the element's file and its line or name. Both return false. */
bool element_locate_error(const struct element *element, struct error *error);
#define fail_element(element, error, ...)                                                          \
    failed((error_set(error, FAULT_INPUT, __VA_ARGS__), element_locate_error(element, error)))
