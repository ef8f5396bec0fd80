/* [slideshow NAME] */
#include "engine/slideshow.h"

#include <string.h>

#include "scene/layer_options.h"
#include "scene/section_type.h"
#include "scene/slide_source.h"

#define MAX_ZOOM 4

struct slideshow_data {
    struct slideshow_plan plan; /* first, since the layer's data points here */
    const char *files;
    struct slide_source source;
    struct slide_list first_list;
};

static bool parse_order(const char *text, void *value, struct error *error)
{
    int index = 0;
    bool done = parse_choice(text, (const char *const[]){"name", "random", NULL}, &index, error);
    *(bool *)value = index == 1;
    return done;
}

static bool parse_zoom(const char *text, void *value, struct error *error)
{
    fixed scale[2];
    if (!parse_scale(text, scale, error) || strchr(text, ',') || scale[0] < FIXED_ONE ||
        scale[0] > MAX_ZOOM * FIXED_ONE)
        return fail_value(error, text, "a zoom from 100% to 400%, such as 110%");
    *(fixed *)value = scale[0];
    return true;
}

static const struct key keys[] = {
    {"files", parse_file_name, offsetof(struct slideshow_data, files)},
    {"time", parse_interval, offsetof(struct slideshow_data, plan.time)},
    {"transition", parse_transition, offsetof(struct slideshow_data, plan.transition)},
    {"order", parse_order, offsetof(struct slideshow_data, plan.is_random)},
    {"size", parse_size_or_fill, offsetof(struct slideshow_data, plan.size)},
    {"fit", parse_box_fit, offsetof(struct slideshow_data, plan.fit)},
    {"zoom", parse_zoom, offsetof(struct slideshow_data, plan.zoom)},
    {"volume", parse_volume, offsetof(struct slideshow_data, plan.volume)},
    ACTIONS_KEY("on-end"),
    {0},
};

static void list_files(struct scene_parser *parser, const struct section *section,
                       struct slideshow_data *data)
{
    struct scene *scene = parser->scene;
    char path[PATH_MAX];
    struct error error;
    if (!path_resolve(parser_file_of(parser, section, "files"), data->files, path, &error)) {
        parser_add_error(parser, section, "files", error);
        return;
    }
    struct slide_folder *folder = &data->source.folder;
    folder->path = arena_strndup(&scene->arena, path, strlen(path));
    if (!folder->path) {
        parser_out_of_memory(parser);
        return;
    }
    if (slide_folder_list(folder, &data->first_list, &scene->budget, &scene->log, &error))
        return;
    if (error.fault != FAULT_INPUT || !parser->request->allows_broken_data) {
        parser_add_error(parser, section, "files", error);
        return;
    }
    log_line(&scene->log, "%s; the slideshow waits for files", error.message);
    data->source.has_reported_no_slides = true;
}

static bool has_sound(const struct slide_folder *folder)
{
    for (size_t i = 0; i < folder->listing.files.count; i++)
        if (folder->listing.files.items[i].video.has_sound)
            return true;
    return false;
}

/* For the estimate of `check`: three slides, and a photo of twice that size before it is scaled. */
static void note_peak_memory(struct budget *budget, const struct slideshow_plan *plan)
{
    struct size zoomed = {mul_div_round(plan->size.width, plan->zoom, FIXED_ONE),
                          mul_div_round(plan->size.height, plan->zoom, FIXED_ONE)};
    (void)budget_check(budget, 5 * picture_bytes(zoomed), &(struct error){0});
}

static void read_slideshow(struct scene_parser *parser, const struct section *section,
                           const struct name *self)
{
    struct slideshow_data *data = self->data;
    struct slideshow_plan *plan = &data->plan;
    *plan = (struct slideshow_plan){
        .name = self->text,
        .first_list = &data->first_list,
        .list_maker = &data->source.list_maker.base,
        .slide_maker = &data->source.slide_maker.base,
        .size = SIZE_FILL,
        .time = {10 * FLICKS_PER_SECOND, 1},
        .transition = {TRANSITION_FADE, 500 * FLICKS_PER_MS, EASE_LINEAR},
        .zoom = FIXED_ONE,
        .volume = FIXED_ONE,
    };
    slide_source_init(&data->source);
    bool is_valid = read_keys(
        parser, section,
        (struct key_table[]){{keys, data}, layer_options_init(parser, self, &slideshow_ops), {0}});
    layer_options_refuse_random(parser, section, self);
    layer_options_use_filter(parser, self);
    if (!require_key(parser, section, "files", "photos") || !is_valid)
        return;
    if (size_equal(plan->size, SIZE_FILL))
        plan->size = layer_options_parent_size(parser, self);
    if (plan->time.num / plan->time.den < SHORTEST_INTERVAL)
        plan->time = (struct ratio){SHORTEST_INTERVAL, 1};
    plan->transition.time = min64(plan->transition.time, plan->time.num / plan->time.den);
    data->source.layout.box = plan->size;
    data->source.layout.fit = plan->fit;
    data->source.layout.zoom = plan->zoom;
    data->source.layout.filter = layer_options_filter(parser, self);
    data->source.plays_sound = parser->request->plays_sound && plan->volume > 0;
    list_files(parser, section, data);
    parser->scene->plan.has_sound |= data->source.plays_sound && has_sound(&data->source.folder);
    note_peak_memory(&parser->scene->budget, plan);
}

static void link_slideshow(struct scene_parser *parser, const struct section *section,
                           const struct name *self)
{
    ((struct slideshow_plan *)self->data)->on_end = read_actions(parser, section, "on-end");
}

static void warn_slideshow(struct scene_parser *parser, const struct section *section,
                           const struct name *self)
{
    const struct slideshow_plan *plan = self->data;
    layer_options_warn(parser, section, self,
                       size_equal(plan->size, layer_options_parent_size(parser, self)));
}

static void finish_slideshow(void *data)
{
    struct slideshow_data *slideshow = data;
    slide_folder_finish(&slideshow->source.folder);
    slide_list_finish(&slideshow->first_list);
}

const struct section_type slideshow_section = {
    .name = "slideshow",
    .space = NAMES_LAYER,
    .data_size = sizeof(struct slideshow_data),
    .read = read_slideshow,
    .link = link_slideshow,
    .warn = warn_slideshow,
    .finish = finish_slideshow,
};
