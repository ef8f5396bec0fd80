#include "scene/template_source.h"

#include "scene/live_options.h"

struct template_source {
    struct text_source source;
    const struct text_template *template;
    const char *separator;
};

static bool read(const struct text_source *source, const struct layer *layer,
                 struct text_buffer *out)
{
    const struct template_source *self = (const struct template_source *)source;
    return template_expand(self->template, (struct scope){.context = layer->context},
                           self->separator, out);
}

static uint64_t version(const struct text_source *source, const struct layer *layer)
{
    return template_version(((const struct template_source *)source)->template, layer->context);
}

struct text_source *template_source_create(struct scene *scene, uint32_t layer,
                                           const struct text_template *template,
                                           const char *separator, struct error *error)
{
    struct template_source *self = arena_alloc(&scene->arena, 1, sizeof *self);
    if (!self || !scene_watch_values(scene, layer, template->reads)) {
        (void)fail_memory(error);
        return NULL;
    }
    *self = (struct template_source){{.read = read, .version = version}, template, separator};
    return &self->source;
}

bool template_source_parse(struct scene *scene, uint32_t layer, const char *typed,
                           const char *separator, struct text_source **source,
                           const char **constant, struct error *error)
{
    *source = NULL;
    /* Escapes are undone before any value is put in, so a backslash in a value means nothing. */
    *constant = text_unescaped(&scene->arena, typed);
    if (!*constant)
        return fail_memory(error);
    struct expression_parser expressions = scene_expression_parser(scene, error);
    if (!text_has_references(&expressions, *constant))
        return true;
    const struct text_template *template = template_parse(&expressions, *constant);
    if (!template)
        return false;
    if ((*constant = template_constant(template)))
        return true;
    *source = template_source_create(scene, layer, template, separator, error);
    return *source;
}
