#include "scene/names.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

/* `start` and `stop` take a timer or a tween, so those two cannot have the same name. */
static enum name_space space_of(const struct name *name)
{
    return name->space == NAMES_TWEEN ? NAMES_TIMER : name->space;
}

static int compare_spaces(const struct name *a, const struct name *b)
{
    if (space_of(a) != space_of(b))
        return space_of(a) < space_of(b) ? -1 : 1;
    return a->space == NAMES_NONE || a->space == NAMES_PER_KIND ? strcmp(a->kind, b->kind) : 0;
}

static int compare_names(const void *a, const void *b)
{
    const struct name *first = a, *second = b;
    int order = compare_spaces(first, second);
    return order ? order : strcasecmp(first->text, second->text);
}

static int compare_with_lines(const void *a, const void *b)
{
    int order = compare_names(a, b);
    return order ? order : ((const struct name *)a)->line - ((const struct name *)b)->line;
}

void names_sort(struct names *names)
{
    qsort(names->sorted.items, names->sorted.count, sizeof(struct name), compare_with_lines);
}

bool names_equal(const struct name *a, const struct name *b)
{
    return compare_names(a, b) == 0;
}

const struct name *names_find(const struct names *names, enum name_space space, const char *text)
{
    const struct name wanted = {.space = space, .text = text};
    return bsearch(&wanted, names->sorted.items, names->sorted.count, sizeof wanted, compare_names);
}

const char *names_of_layer(const struct names *names, int64_t index)
{
    for (size_t i = 0; i < names->sorted.count; i++) {
        const struct name *name = &names->sorted.items[i];
        if (name->space == NAMES_LAYER && name->index == index)
            return name->text;
    }
    return NULL;
}

/* How a message names a section of this space, whatever its kind. */
static const char *any_kind(enum name_space space)
{
    return space == NAMES_LAYER ? "layer" : "timer or tween";
}

const struct name *names_need_any(const struct names *names, enum name_space space,
                                  const char *kind, struct error *error)
{
    for (size_t i = 0; i < names->sorted.count; i++) {
        const struct name *name = &names->sorted.items[i];
        if (kind ? strcmp(name->kind, kind) == 0 : space_of(name) == space)
            return name;
    }
    error_set(error, FAULT_INPUT, "the scene has no %s for the value to name; add one",
              kind ? kind : any_kind(space));
    return NULL;
}

const struct name *names_need(const struct names *names, enum name_space space, const char *kind,
                              const char *text, struct error *error)
{
    const struct name wanted = {.space = space, .text = text, .kind = kind};
    const struct name *name =
        bsearch(&wanted, names->sorted.items, names->sorted.count, sizeof wanted, compare_names);
    if (name && (!kind || strcmp(name->kind, kind) == 0))
        return name;
    if (name) {
        error_set(error, FAULT_INPUT, "\"%.60s\" is a [%s]; name a [%s] here", text, name->kind,
                  kind);
        return NULL;
    }

    const struct name *provider = kind ? NULL : names_find(names, NAMES_PROVIDER, text);
    if (provider) {
        error_set(error, FAULT_INPUT, "\"%.60s\" is a [%s]; name a %s here", text, provider->kind,
                  any_kind(space));
        return NULL;
    }

    struct suggestion suggestion = {.typed = text};
    for (size_t i = 0; names->sorted.count <= MAX_SUGGESTED_NAMES && i < names->sorted.count; i++)
        if (compare_spaces(&names->sorted.items[i], &wanted) == 0)
            suggestion_offer(&suggestion, names->sorted.items[i].text);
    const char *example = space == NAMES_LAYER ? "sprite" : "timer";
    error_set(
        error, FAULT_INPUT, "there is no %s \"%.60s\"; %s", kind ? kind : any_kind(space), text,
        suggestion_advice(&suggestion, "add a section [%s %.60s]", kind ? kind : example, text));
    return NULL;
}
