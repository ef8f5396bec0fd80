#include "scene/text_maker.h"

#include <stdlib.h>

#include "engine/text_content.h"
#include "scene/scene.h"

static void warn_missing(void *context, uint32_t character)
{
    struct scene *scene = context;
    text_cache_warn_missing(&scene->text_cache, character, &scene->log);
}

struct text_style text_style_for_live_text(struct scene *scene, const struct text_style *style)
{
    struct text_style live = *style;
    live.missing = (struct missing_observer){warn_missing, scene};
    return live;
}

struct rendered_text *content_job_render_text(struct content_job *job,
                                              const struct text_style *style, const char *text,
                                              struct error *error)
{
    const struct text_style live = text_style_for_live_text(job->scene, style);
    return text_render(&live, text, &job->scene->budget, error);
}

static void destroy(struct content *content)
{
    rendered_text_unref(((struct text_content *)content)->rendered);
    free(content);
}

static struct content *make(const struct content_maker *maker, struct bytes request,
                            struct content_job *job, struct error *error)
{
    const struct text_maker *self = (const struct text_maker *)maker;
    struct text_content *text = calloc(1, sizeof *text);
    if (!text)
        (void)fail_memory(error);
    else if ((text->rendered =
                  content_job_render_text(job, &self->style, (const char *)request.data, error))) {
        text->content.destroy = destroy;
        return &text->content;
    }
    free(text);
    error_locate(error, "[%s %.60s] keeps its old words", self->kind, self->name);
    return NULL;
}

struct text_maker text_maker_of(const struct text_style *style, const struct name *section)
{
    return (struct text_maker){
        {.queue = QUEUE_TEXT, .make = make}, *style, section->kind, section->text};
}
