#include "scene/live_options.h"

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

static void add_key_error(struct scene_parser *parser, const struct section *section,
                          const char *key, struct error *error)
{
    error_locate(error, "%s", key);
    parser_add_error(parser, section, key, *error);
}

const struct text_template *read_template(struct scene_parser *parser,
                                          const struct section *section, const char *key)
{
    struct error error;
    struct expression_parser expressions = scene_expression_parser(parser->scene, &error);
    const struct entry *entry = find_entry(section, key);
    const struct text_template *result = entry ? template_parse(&expressions, entry->value) : NULL;
    if (entry && !result)
        add_key_error(parser, section, key, &error);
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
        add_key_error(parser, section, key, &error);
    if (result)
        warn_of_missing_braces(parser, result, entry->line);
    return result;
}

bool scene_watch_values(struct scene *scene, uint32_t layer, struct value_ids values)
{
    for (size_t i = 0; i < values.count; i++) {
        const struct value_watcher **first = &scene->watchers[values.items[i]];
        if (*first && (*first)->layer == layer)
            continue;
        struct value_watcher *watcher = arena_alloc(&scene->arena, 1, sizeof *watcher);
        if (!watcher)
            return false;
        *watcher = (struct value_watcher){layer, *first};
        *first = watcher;
    }
    return true;
}

void layer_watch_values(struct scene_parser *parser, const struct name *layer,
                        struct value_ids values)
{
    struct error error;
    if (!scene_watch_values(parser->scene, layer->index, values) && !fail_memory(&error))
        diagnostics_add(parser->diagnostics, NULL, 0, error);
}
