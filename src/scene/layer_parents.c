#include "scene/layer_parents.h"

#include <string.h>

void layer_parents_read(struct scene_parser *parser, const struct section *section,
                        const struct name *self)
{
    const struct entry *entry = find_entry(section, "parent");
    if (!entry)
        return;
    struct error error;
    const struct name *parent = NULL;
    if (*entry->value)
        parent = names_need(&parser->scene->names, NAMES_LAYER, "container", entry->value, &error);
    else
        (void)fail_value(&error, entry->value, "the name of a [container]");
    if (parent) {
        parser->layers[self->index].parent = &parser->layers[parent->index];
        return;
    }
    error_locate(&error, "parent");
    parser_add_error(parser, section, "parent", error);
}

/* The container that is MAX_CONTAINER_DEPTH levels up, unless the walk ends or meets `layer`. */
static const struct layer_plan *walk_up(const struct layer_plan *layer)
{
    const struct layer_plan *above = layer->parent;
    for (int level = 1; above && above != layer && level < MAX_CONTAINER_DEPTH; level++)
        above = above->parent;
    return above;
}

void layer_parents_check_cycle(struct scene_parser *parser, const struct section *section,
                               const struct name *self)
{
    struct layer_plan *layer = &parser->layers[self->index];
    if (walk_up(layer) != layer)
        return;
    if (layer->parent == layer)
        parser_errorf(
            parser, section, "parent",
            "the container \"%.60s\" cannot hold itself; name another, or remove this line",
            self->text);
    else
        parser_errorf(parser, section, "parent",
                      "the container \"%.60s\" would hold itself, because \"%.60s\" is inside it; "
                      "name another, or remove this line",
                      self->text, find_entry(section, "parent")->value);
    layer->parent = NULL;
}

void layer_parents_check_depth(struct scene_parser *parser, const struct section *section,
                               const struct name *self)
{
    struct layer_plan *layer = &parser->layers[self->index];
    if (strcmp(self->kind, "container") != 0 || !walk_up(layer))
        return;
    parser_errorf(parser, section, "parent",
                  "over the limit of %d containers inside each other; name a parent further out",
                  MAX_CONTAINER_DEPTH);
    layer->parent = NULL;
}
