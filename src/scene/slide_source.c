#include "scene/slide_source.h"

#include <stdlib.h>

#include "audio/sound_file.h"
#include "scene/content_job.h"
#include "scene/frame_options.h"
#include "scene/open_video.h"

struct decoded_slide {
    struct slide slide;
    struct slide_picture picture;
    struct open_video video;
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
    struct decoded_slide *decoded = (struct decoded_slide *)content;
    frame_set_finish(&decoded->picture.frames);
    open_video_finish(&decoded->video);
    sound_unref(decoded->slide.sound);
    free(content);
}

static bool load_picture(struct slide_source *source, const char *name, struct decoded_slide *made,
                         struct content_job *job)
{
    if (!slide_folder_load(&source->folder, name, &source->layout, &made->picture, &job->budget,
                           &job->scene->log))
        return false;
    const struct frame_set *frames = &made->picture.frames;
    made->slide = (struct slide){
        .pictures = frames->pictures.items,
        .animation = frames_as_in_file(frames),
        .size = frames->size,
        .box = source->layout.box,
        .place = made->picture.place,
    };
    return true;
}

static bool open_slide_video(struct decoded_slide *made, const struct stream_config *config,
                             bool plays_sound, struct budget *budget, struct error *error)
{
    made->slide.video = &made->video.video;
    if (!reserve_video(config, budget, error))
        return false;
    if (plays_sound && config->info.has_sound &&
        !(made->slide.sound = sound_open_streamed(config, error)))
        return false;
    return open_video_init(&made->video, config, 0, budget->cancel, error) &&
           (made->slide.video->picture ||
            fail_input(error, "%s: no frame can be decoded", config->path));
}

static bool load_video(struct slide_source *source, const char *name, struct decoded_slide *made,
                       struct content_job *job)
{
    char path[PATH_MAX];
    struct listed_file *file = slide_folder_find(&source->folder, name, path);
    if (!file || file->video.duration == 0)
        return false;
    struct rect place = fit_place(source->layout.fit, file->video.size, source->layout.box);
    const struct stream_config config = {path, file->video, rect_size(place), job->scene->log};
    struct error error;
    if (open_slide_video(made, &config, source->plays_sound, &job->budget, &error))
        return true;
    slide_folder_note_failure(file, path, &job->budget, &job->scene->log, &error);
    return false;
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
    struct slide_request wanted;
    memcpy(&wanted, request.data, sizeof wanted);
    if (!(wanted.duration > 0 ? load_video : load_picture)(source, wanted.name, made, job)) {
        destroy_slide(&made->slide.content);
        return NULL;
    }
    made->slide.content.destroy = destroy_slide;
    return &made->slide.content;
}

void slide_source_init(struct slide_source *source)
{
    source->list_maker = (struct slide_maker){{QUEUE_FILE, make_list}, source};
    source->slide_maker = (struct slide_maker){{QUEUE_FILE, make_slide}, source};
    source->folder.prober = (struct video_prober){media_is_installed, probe_video};
}
