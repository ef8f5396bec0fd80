/* [video NAME] */
#include <stdlib.h>
#include <string.h>

#include "audio/sound_file.h"
#include "engine/video_layer.h"
#include "image/file_format.h"
#include "scene/content_job.h"
#include "scene/layer_options.h"
#include "scene/open_video.h"
#include "scene/section_type.h"

#define SIGNATURE_BYTES 512

struct video_maker {
    struct content_maker base;
    struct stream_config config;
};

struct video_data {
    struct video_plan plan; /* first, since the layer's data points here */
    struct video_maker maker;
    const char *file;
    int fit;
};

struct made_video {
    struct video_content content;
    struct open_video open;
};

static const struct key keys[] = {
    {"file", parse_file_name, offsetof(struct video_data, file)},
    {"size", parse_size_or_fill, offsetof(struct video_data, plan.size)},
    {"fit", parse_box_fit, offsetof(struct video_data, fit)},
    {"loop", parse_switch, offsetof(struct video_data, plan.loops)},
    {"volume", parse_volume, offsetof(struct video_data, plan.voice.volume)},
    {"running", parse_switch, offsetof(struct video_data, plan.running)},
    ACTIONS_KEY("on-end"),
    {0},
};

static void destroy_video(struct content *content)
{
    open_video_finish(&((struct made_video *)content)->open);
    free(content);
}

/* Its memory was reserved when the scene loaded. */
static struct content *make_video(const struct content_maker *maker, struct bytes request,
                                  struct content_job *job, struct error *error)
{
    struct video_opening opening;
    memcpy(&opening, request.data, sizeof opening);
    struct made_video *made = calloc(1, sizeof *made);
    if (!made) {
        (void)fail_memory(error);
        return NULL;
    }
    made->content = (struct video_content){{.destroy = destroy_video}, &made->open.video};
    if (open_video_init(&made->open, &((const struct video_maker *)maker)->config, opening.time,
                        job->budget.cancel, error))
        return &made->content.content;
    destroy_video(&made->content.content);
    return NULL;
}

/* For a file that cannot be played. If it is a picture, the error then says so. */
static bool fail_if_picture(const char *path, struct error *error)
{
    struct bytes start;
    if (!file_read_start(path, SIGNATURE_BYTES, &start, &(struct error){0}))
        return false;
    if (file_format_codec(start))
        error_set(error, FAULT_INPUT, "%s is a picture, not a video; show it with an [image]",
                  path);
    bytes_free(&start);
    return false;
}

static bool read_file(struct scene_parser *parser, const struct section *section,
                      struct video_data *data, struct error *error)
{
    struct scene *scene = parser->scene;
    struct stream_config *config = &data->maker.config;
    struct video_plan *plan = &data->plan;
    char path[PATH_MAX];
    if (!path_resolve(parser_file_of(parser, section, "file"), data->file, path, error))
        return false;
    budget_notify_file(&scene->budget, path);
    if (!probe_video(path, &config->info, scene->budget.cancel, error))
        return fail_if_picture(path, error);
    if (plan->size.width == 0)
        plan->size = config->info.size;
    plan->place = fit_place(data->fit, config->info.size, plan->size);
    plan->duration = config->info.duration;
    config->max_size = rect_size(plan->place);
    config->log = scene->log;
    config->path = arena_strndup(&scene->arena, path, strlen(path));
    if (!config->path)
        return fail_memory(error);
    if (!reserve_video(config, &scene->budget, error))
        return false;
    if (!parser->request->plays_sound || !config->info.has_sound || plan->voice.volume == 0)
        return true;
    scene->plan.has_sound = true;
    return (plan->voice.sound = sound_open_streamed(config, error));
}

static void read_video(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    struct video_data *data = self->data;
    struct video_plan *plan = &data->plan;
    data->maker.base = (struct content_maker){QUEUE_FILE, make_video};
    *plan = (struct video_plan){.maker = &data->maker.base,
                                .loops = true,
                                .running = true,
                                .voice = {.volume = FIXED_ONE, .follows_picture = true}};
    bool is_valid =
        read_keys(parser, section,
                  (struct key_table[]){
                      {keys, data}, layer_options_init(parser, self, &video_layer_ops), {0}});
    layer_options_refuse_random(parser, section, self);
    layer_options_use_filter(parser, self);
    if (!require_key(parser, section, "file", "film.mp4") || !is_valid)
        return;
    if (size_equal(plan->size, SIZE_FILL))
        plan->size = layer_options_parent_size(parser, self);
    plan->voice.loops = plan->loops;
    struct error error;
    if (!read_file(parser, section, data, &error))
        parser_add_error(parser, section, "file", error);
}

static void link_video(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    ((struct video_plan *)self->data)->on_end = read_actions(parser, section, "on-end");
}

static void warn_video(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    const struct video_data *data = self->data;
    const struct entry *size = find_entry(section, "size");
    layer_options_warn(parser, section, self, size && is_word(size->value, "fill"));
    if (!size)
        warn_no_effect(parser, section, "fit", "the video has its own size", "add a size");
    if (!data->maker.config.info.has_sound)
        warn_no_effect(parser, section, "volume", "the file has no sound", NULL);
}

static void finish_video(void *data)
{
    sound_unref(((struct video_plan *)data)->voice.sound);
}

const struct section_type video_section = {
    .name = "video",
    .space = NAMES_LAYER,
    .data_size = sizeof(struct video_data),
    .read = read_video,
    .link = link_video,
    .warn = warn_video,
    .finish = finish_video,
};
