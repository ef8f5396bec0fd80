#include "scene/slide_source.h"

#include <stdlib.h>

#include "scene/content_job.h"
#include "scene/frame_options.h"

struct decoded_slide {
    struct slide slide;
    struct slide_picture picture;
};

static struct slide_source *source_of(const struct content_maker *maker)
{
    return ((const struct slide_maker *)maker)->source;
}

static void destroy_list(struct content *content)
{
    slide_list_finish(&((struct slide_list_content *)content)->list);
    free(content);
}

/* A folder with no slide, or one that cannot be read, gives an empty list. */
static struct content *make_list(const struct content_maker *maker, struct bytes request,
                                 struct content_job *job, struct error *error)
{
    (void)request;
    struct slide_source *source = source_of(maker);
    struct slide_list_content *made = calloc(1, sizeof *made);
    if (!made) {
        (void)fail_memory(error);
        return NULL;
    }
    made->content.destroy = destroy_list;
    struct error cause;
    const struct log *log = &job->scene->log;
    bool has_slides = slide_folder_list(&source->folder, &made->list, &job->budget, log, &cause);
    if (!has_slides && cause.fault != FAULT_INPUT) {
        *error = cause;
        destroy_list(&made->content);
        return NULL;
    }
    if (!has_slides && !source->has_reported_no_slides)
        log_line(log, "%s; the last slide stays", cause.message);
    source->has_reported_no_slides = !has_slides;
    return &made->content;
}

static void destroy_slide(struct content *content)
{
    frame_set_finish(&((struct decoded_slide *)content)->picture.frames);
    free(content);
}

/* The folder logs the failures of files, so they set no error here. */
static struct content *make_slide(const struct content_maker *maker, struct bytes request,
                                  struct content_job *job, struct error *error)
{
    struct slide_source *source = source_of(maker);
    struct decoded_slide *made = calloc(1, sizeof *made);
    if (!made) {
        (void)fail_memory(error);
        return NULL;
    }
    const char *name = (const char *)request.data + offsetof(struct slide_request, name);
    if (!slide_folder_load(&source->folder, name, &source->layout, &made->picture, &job->budget,
                           &job->scene->log)) {
        destroy_slide(&made->slide.content);
        return NULL;
    }
    const struct frame_set *frames = &made->picture.frames;
    made->slide = (struct slide){
        .content.destroy = destroy_slide,
        .pictures = frames->pictures.items,
        .animation = frames_as_in_file(frames),
        .size = frames->size,
        .box = source->layout.box,
        .place = made->picture.place,
    };
    return &made->slide.content;
}

void slide_source_init(struct slide_source *source)
{
    source->list_maker = (struct slide_maker){{QUEUE_FILE, make_list}, source};
    source->slide_maker = (struct slide_maker){{QUEUE_FILE, make_slide}, source};
}
