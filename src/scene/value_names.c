#include "scene/value_names.h"

#include <string.h>
#include <strings.h>

/* The kinds of layer that have a live value, which is a record with these keys. */
static const struct layer_keys {
    const char *kind;
    const char *keys[5];
} layer_keys[] = {
    {"table", {"page", "pages"}},
    {"slideshow", {"file", "caption", "index", "count"}},
};

static const struct layer_keys *keys_of(const struct name *layer)
{
    for (size_t i = 0; layer && i < COUNT_OF(layer_keys); i++)
        if (strcmp(layer->kind, layer_keys[i].kind) == 0)
            return &layer_keys[i];
    return NULL;
}

static bool is_one_of_keys(const struct path_step *steps, const struct layer_keys *keys)
{
    for (const char *const *key = keys->keys; steps && steps->key && !steps->next && *key; key++)
        if (strcasecmp(steps->key, *key) == 0)
            return true;
    return false;
}

bool name_has_value(const struct name *name)
{
    return name->space == NAMES_PROVIDER || keys_of(name);
}

bool value_name_exists(const struct names *names, const char *text)
{
    return names_find(names, NAMES_PROVIDER, text) || keys_of(names_find(names, NAMES_LAYER, text));
}

const char *value_name_nearest(const struct names *names, const char *text)
{
    struct suggestion suggestion = {.typed = text};
    for (size_t i = 0; names->sorted.count <= MAX_SUGGESTED_NAMES && i < names->sorted.count; i++)
        if (name_has_value(&names->sorted.items[i]))
            suggestion_offer(&suggestion, names->sorted.items[i].text);
    return suggestion.best;
}

static bool fail_unknown(const struct names *names, const char *text, struct error *error)
{
    const char *nearest = value_name_nearest(names, text);
    if (!*text)
        return fail_input(error, "a name is missing; give that of a [var], for example");
    if (nearest)
        return fail_input(error, "there is no value \"%.60s\"; did you mean \"%.60s\"?", text,
                          nearest);
    return fail_input(error, "there is no value \"%.60s\"; add a section [var %.60s]", text, text);
}

bool value_name_find(const struct scene *scene, const char *text, const struct path_step *steps,
                     uint32_t *id, struct error *error)
{
    const struct name *provider = names_find(&scene->names, NAMES_PROVIDER, text);
    const struct name *layer = names_find(&scene->names, NAMES_LAYER, text);
    const struct layer_keys *keys = keys_of(layer);
    if (keys && is_one_of_keys(steps, keys)) {
        *id = scene->plan.provider_count + layer->index;
        return true;
    }
    if (provider) {
        *id = provider->index;
        return !steps || strcmp(provider->kind, "data") == 0 ||
               fail_input(error, "[%s %.60s] is one value, so no path can follow its name",
                          provider->kind, provider->text);
    }
    if (!keys)
        return fail_unknown(&scene->names, text, error);
    char list[80] = "";
    for (const char *const *key = keys->keys; *key; key++)
        text_list_add(list, sizeof list, *key);
    return fail_input(error, "[%s %.60s] gives %s; write one after a dot, as in %.60s.%s",
                      layer->kind, layer->text, list, layer->text, keys->keys[0]);
}

bool value_name_check(const char *text, struct error *error)
{
    static const char *const reserved[] = {"not", "and", "or"};
    for (size_t i = 0; i < COUNT_OF(reserved); i++)
        if (strcasecmp(text, reserved[i]) == 0)
            return fail_input(error, "\"%s\" is a word of conditions; choose another name", text);
    if (strlen(text) >= NAME_BYTES - 1)
        return fail_input(error, "\"%.60s...\" is too long for a name; shorten it", text);
    const char *bad = strpbrk(text, ".:{}[=!<>");
    return !bad || fail_input(error, "\"%.60s\" cannot stand between braces; remove its \"%c\"",
                              text, *bad);
}
