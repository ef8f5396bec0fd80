#include "scene/live_options.h"

#include "scene/data_warnings.h"
#include "scene/value_warnings.h"

void provider_options_init(struct scene_parser *parser, const struct name *self,
                           const struct provider_ops *ops)
{
    struct provider_plan *provider = &parser->providers[self->index];
    provider->ops = ops;
    provider->data = self->data;
    provider->name = self->text;
}

void provider_options_link(struct scene_parser *parser, const struct section *section,
                           const struct name *self)
{
    parser->providers[self->index].on_change = read_actions(parser, section, "on-change");
}

struct expression_parser scene_expression_parser(struct scene *scene, struct error *error)
{
    return (struct expression_parser){.scene = scene, .arena = &scene->arena, .error = error};
}

const struct text_template *read_template(struct scene_parser *parser,
                                          const struct section *section, const char *key)
{
    struct error error;
    struct expression_parser expressions = scene_expression_parser(parser->scene, &error);
    const struct entry *entry = find_entry(section, key);
    const struct text_template *result = entry ? template_parse(&expressions, entry->value) : NULL;
    if (entry && !result)
        parser_add_key_error(parser, section, key, &error);
    return result;
}

const struct condition *read_condition(struct scene_parser *parser, const struct section *section,
                                       const char *key)
{
    struct error error;
    struct expression_parser expressions = scene_expression_parser(parser->scene, &error);
    const struct entry *entry = find_entry(section, key);
    const struct condition *result = entry ? condition_parse(&expressions, entry->value) : NULL;
    if (entry && !result)
        parser_add_key_error(parser, section, key, &error);
    if (result) {
        warn_of_missing_braces(parser, result, entry->line);
        warn_of_data_in_condition((struct data_use){.parser = parser, .line = entry->line}, result);
    }
    return result;
}

static bool add_watchers(struct scene *scene, uint32_t layer, struct value_ids values,
                         bool is_for_when)
{
    for (size_t i = 0; i < values.count; i++) {
        const struct value_watcher **first = &scene->watchers[values.items[i]];
        if (*first && (*first)->layer == layer && (is_for_when || !(*first)->is_for_when))
            continue;
        struct value_watcher *watcher = arena_alloc(&scene->arena, 1, sizeof *watcher);
        if (!watcher)
            return false;
        *watcher = (struct value_watcher){layer, is_for_when, *first};
        *first = watcher;
    }
    return true;
}

bool scene_watch_values(struct scene *scene, uint32_t layer, struct value_ids values)
{
    return add_watchers(scene, layer, values, false);
}

void layer_watch_values(struct scene_parser *parser, const struct name *layer,
                        struct value_ids values)
{
    if (!scene_watch_values(parser->scene, layer->index, values))
        parser_out_of_memory(parser);
}

void layer_watch_when(struct scene_parser *parser, const struct name *layer)
{
    struct value_ids values = parser->layers[layer->index].when->reads;
    if (!add_watchers(parser->scene, layer->index, values, true))
        parser_out_of_memory(parser);
}
