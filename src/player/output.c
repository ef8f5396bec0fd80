#include "player/output.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/monotonic.h"
#include "player/error_banner.h"
#include "player/hud.h"
#include "player/planes/compositor.h"
#include "player/scene_views.h"

/* A frame should reach the display this long before its refresh. */
#define PRESENT_MARGIN_NS (4 * NS_PER_MS)

/* The frame between output_begin_frame() and output_present_frame(). */
struct open_frame {
    const struct surface *surface; /* NULL if there is no such frame */
    int64_t refresh, began_ns;
};

struct output {
    struct output_config config;
    struct scene_views views;
    bool blank;

    struct renderer *renderer;        /* NULL while the display is off */
    struct renderer_config rendering; /* with the newest scene */
    struct compositor compositor;
    struct pacer pacer;
    struct open_frame frame;
    bool lacks_buffer; /* until the display's next event */

    flicks clock_time;
    flicks last_frame_time, last_step; /* of the newest frame, and from the one before it */
    flicks disabled_time;              /* the clock time when the display went off */
    int64_t disabled_ns;               /* the monotonic time then */

    int64_t last_render_ns; /* how long the renderer took for the newest frame */
    struct frame_stats frame_stats;
    struct render_stats render_stats;
    uint64_t bytes_written;

    struct hud hud; /* its draw list holds all three overlays */
    enum hud_mode hud_mode;
    struct error_banner banner;
    struct pointer pointer;
};

static int rotation_of(const struct output_config *config)
{
    return config->rotation >= 0 ? config->rotation : config->display->info.rotation;
}

struct size output_screen_size(const struct output_config *config)
{
    if (!config->display || config->display->info.size.width == 0)
        return DEFAULT_SCREEN;
    return size_rotated(config->display->info.size, rotation_of(config));
}

static int64_t current_refresh(const struct output *output)
{
    return output->config.time_source->current_refresh(output->config.display, &output->pacer);
}

flicks output_clock_time(struct output *output)
{
    flicks now;
    if (output_is_enabled(output))
        now = pacer_clock_time(&output->pacer, current_refresh(output));
    else
        now = output->disabled_time +
              mul_div_floor(monotonic_ns() - output->disabled_ns, FLICKS_PER_SECOND, NS_PER_SECOND);
    return output->clock_time = max64(output->clock_time, now);
}

flicks output_clock_lead(const struct output *output)
{
    const struct pacer *pacer = &output->pacer;
    flicks time = output->disabled_time;
    int64_t at_ns = output->disabled_ns;
    if (output_is_enabled(output)) {
        time = pacer_clock_time(pacer, pacer->last_target);
        /* A stepped display has no times of its own: its last frame is the present. */
        at_ns = pacer->frames_begun > 0 && output->config.time_source->is_real_time
                    ? display_time_of(output->config.display, pacer->last_target)
                    : monotonic_ns();
    }
    return time - mul_div_floor(at_ns, FLICKS_PER_SECOND, NS_PER_SECOND);
}

static bool replace_renderer(struct output *output, const struct scene_views *views,
                             struct error *error)
{
    const struct output_config *config = &output->config;
    const struct renderer_config rendering = {
        .output = config->display->info.size,
        .rotation = rotation_of(config),
        .cpu = config->cpu,
        .threads = config->threads,
        .part = config->part,
    };
    struct renderer *renderer = scene_views_create_renderer(rendering, views, error);
    if (!renderer)
        return false;
    renderer_destroy(output->renderer);
    output->renderer = renderer;
    output->rendering = rendering;
    output->render_stats = renderer_stats(renderer);
    return true;
}

/* Makes the pointer, the planes and the pacer follow the scenes of an enabled output. */
static void follow_views(struct output *output)
{
    const struct scene_views *views = &output->views;
    const struct scene_view *newest = &views->items[views->count - 1];
    output->rendering = scene_view_apply(output->rendering, newest);
    /* The scenes of a transition are mixed tile by tile, which planes cannot do. */
    compositor_start(&output->compositor, output->config.display, &output->rendering,
                     views->count == 1 ? output->config.planes : PLANES_OFF);
    output->config.time_source->set_limits(&output->pacer, scene_views_fps(views),
                                           newest->settings.max_lag);
    output_request_frame(output);
}

bool output_set_scene(struct output *output, const struct scene *scene, enum scene_change change,
                      struct error *error)
{
    struct scene_views views = output->views;
    if (change != CHANGE_TRANSITION)
        views.count = change == CHANGE_RELAYOUT ? views.count - 1 : 0;
    const struct scene_view *view = scene_views_add(&views, scene);
    if (output_is_enabled(output) &&
        !(change == CHANGE_TRANSITION ? scene_view_add_to(output->renderer, view, error)
                                      : replace_renderer(output, &views, error)))
        return false;
    output->views = views;
    if (output_is_enabled(output))
        follow_views(output);
    return true;
}

void output_keep_scenes(struct output *output, int count)
{
    scene_views_keep(&output->views, count);
    if (!output_is_enabled(output))
        return;
    renderer_keep_scenes(output->renderer, count);
    follow_views(output);
}

static void disable(struct output *output)
{
    output->disabled_time = output->clock_time;
    output->disabled_ns = monotonic_ns();
    renderer_destroy(output->renderer);
    output->renderer = NULL;
    compositor_finish(&output->compositor);
    output->pacer = (struct pacer){0};
    output->frame.surface = NULL;
}

static bool enable(struct output *output, struct error *error)
{
    struct ratio period_s = output->config.display->info.period_s;
    pacer_init(&output->pacer, period_s, output->clock_time);
    output->last_step = mul_div_floor(FLICKS_PER_SECOND, period_s.num, period_s.den);
    hud_finish(&output->hud);
    if (!hud_init(&output->hud, output_screen_size(&output->config)))
        return fail_memory(error);
    if (!replace_renderer(output, &output->views, error))
        return false;
    follow_views(output);
    return true;
}

/* Starts again from the display's present state. */
static bool reset(struct output *output, struct error *error)
{
    disable(output);
    return output->config.display->state != DISPLAY_ON || enable(output, error);
}

struct output *output_create(const struct output_config *config, const struct scene *scene,
                             struct error *error)
{
    struct output *output = calloc(1, sizeof *output);
    if (!output) {
        (void)fail_memory(error);
        return NULL;
    }
    output->config = *config;
    scene_views_add(&output->views, scene);
    output->clock_time = config->start_time;
    if (reset(output, error))
        return output;
    output_destroy(output);
    return NULL;
}

void output_destroy(struct output *output)
{
    if (!output)
        return;
    renderer_destroy(output->renderer);
    compositor_finish(&output->compositor);
    hud_finish(&output->hud);
    error_banner_finish(&output->banner);
    pointer_finish(&output->pointer);
    free(output);
}

/* An open frame is dropped too, since it may have the layout that was refused. */
static void replace_refused_frames(struct output *output)
{
    compositor_refused(&output->compositor);
    pacer_drop_frames(&output->pacer);
    output->frame.surface = NULL;
}

enum display_event_kind output_dispatch(struct output *output, struct error *error)
{
    struct display *display = output->config.display;
    /* The clock is read first, since a change starts the display's refresh numbers again. */
    output_clock_time(output);
    struct display_event event = display->ops->next_event(display, error);
    if (event.kind != DISPLAY_QUIET)
        output->lacks_buffer = false;
    if (event.kind == DISPLAY_SHOWN)
        frame_stats_add_shown(&output->frame_stats,
                              pacer_frame_shown(&output->pacer, event.refresh),
                              display->info.period_s);
    if (event.kind == DISPLAY_REFUSED)
        replace_refused_frames(output);
    if (event.kind == DISPLAY_CHANGED && !reset(output, error))
        return DISPLAY_FAILED;
    return event.kind;
}

void output_request_frame(struct output *output)
{
    if (output_is_enabled(output))
        pacer_request_frame(&output->pacer, current_refresh(output));
}

int64_t output_next_frame_ns(const struct output *output)
{
    int64_t refresh = output_is_enabled(output) ? pacer_draw_from(&output->pacer) : NEVER;
    if (refresh == NEVER || output->lacks_buffer)
        return NEVER;
    return refresh <= current_refresh(output) ? 0
                                              : display_time_of(output->config.display, refresh);
}

flicks output_earliest_frame_time(const struct output *output)
{
    return output_is_enabled(output) ? pacer_earliest_frame_time(&output->pacer) : NEVER;
}

bool output_begin_frame(struct output *output, struct frame_target *target)
{
    struct display *display = output->config.display;
    struct open_frame *frame = &output->frame;
    if (output_next_frame_ns(output) != 0)
        return false;
    frame->surface = display->ops->acquire(display);
    output->lacks_buffer = !frame->surface;
    if (output->lacks_buffer)
        return false;
    *target = pacer_begin_frame(&output->pacer, current_refresh(output));
    frame->refresh = target->refresh;
    frame->began_ns = monotonic_ns();
    output->clock_time = max64(output->clock_time, target->clock_time);
    if (output->pacer.frames_begun > 1)
        output->last_step = output->clock_time - output->last_frame_time;
    return true;
}

int64_t output_latest_draw_start_ns(const struct output *output)
{
    if (!output->frame.surface)
        return 0;
    return display_time_of(output->config.display, output->frame.refresh) - PRESENT_MARGIN_NS -
           2 * output->last_render_ns;
}

void output_cancel_frame(struct output *output)
{
    if (output->frame.surface)
        pacer_cancel_frame(&output->pacer);
    output->frame.surface = NULL;
}

/* The overlays refer to pictures that may have been freed since the last frame. */
static bool rebuild_overlays(struct output *output, const struct frame_content *content)
{
    struct hud *hud = &output->hud;
    const struct hud_stats stats = {
        .mode = output->hud_mode,
        .fps_tenths =
            frame_stats_fps_tenths(&output->frame_stats, output->config.display->info.period_s),
        .sprites = content->sprites,
        .lag = frame_stats_recent_lag(&output->frame_stats),
        .step = output->last_step,
        .typed = content->typed,
    };
    return hud_draw(hud, &stats) && error_banner_draw(&output->banner, hud->screen, &hud->list) &&
           pointer_draw(&output->pointer, hud->screen, output->clock_time, &hud->list);
}

/* What a frame is drawn from. */
struct frame_lists {
    struct scene_frame scenes[MAX_SCENES];
    const struct draw_list *overlay;
};

static bool list_frame(struct output *output, const struct frame_content *content,
                       struct frame_lists *lists, struct error *error)
{
    static const struct draw_list black = {.background = COLOR_BLACK};
    for (int i = 0; i < MAX_SCENES; i++)
        lists->scenes[i] =
            output->blank ? (struct scene_frame){.list = &black} : content->scenes[i];
    lists->overlay = output->blank ? &black : &output->hud.list;
    return output->blank || rebuild_overlays(output, content) || fail_memory(error);
}

/* The clock time until which the frame just drawn holds. A HUD changes with every refresh. */
static flicks steady_until(const struct output *output, const struct frame_content *content)
{
    if (output->hud.is_shown)
        return 0;
    return min64(content->steady_until, pointer_steady_until(&output->pointer, output->clock_time));
}

bool output_draw_frame(struct output *output, const struct frame_content *content,
                       struct error *error)
{
    struct open_frame *frame = &output->frame;
    if (!frame->surface)
        return true;
    int64_t render_start_ns = monotonic_ns();
    struct frame_lists lists;
    if (!list_frame(output, content, &lists, error) ||
        !compositor_draw(&output->compositor, output->renderer, lists.scenes, lists.overlay,
                         frame->surface, error))
        return false;
    output->bytes_written += output->compositor.bytes_written;
    output->last_render_ns = monotonic_ns() - render_start_ns;
    int64_t draw_ns = monotonic_ns() - frame->began_ns;
    output->last_frame_time = output->clock_time;
    output->render_stats = renderer_stats(output->renderer);
    frame_stats_add_drawn(&output->frame_stats, draw_ns);
    output->config.time_source->end_frame(&output->pacer, draw_ns, steady_until(output, content));
    return true;
}

bool output_present_frame(struct output *output, struct error *error)
{
    struct open_frame *frame = &output->frame;
    if (!frame->surface)
        return true;
    frame->surface = NULL;
    return compositor_present(&output->compositor, frame->refresh, error);
}

bool output_capture(struct output *output, const struct frame_content *content,
                    struct screenshot *screenshot, struct error *error)
{
    bool has_had_screen = output->rendering.output.width > 0;
    if (!output_is_enabled(output) && !(output->blank && has_had_screen))
        return fail_system(error, "nothing is on screen; `kmsprite ctl status` says why");
    struct renderer_config rendering = output->rendering;
    rendering.threads = 1;
    struct renderer *renderer = scene_views_create_renderer(rendering, &output->views, error);
    struct frame_lists lists;
    struct damage damage;
    bool done = renderer && screenshot_init(screenshot, rendering.output, error) &&
                list_frame(output, content, &lists, error) &&
                renderer_draw_scenes(renderer, lists.scenes, lists.overlay, &screenshot->surface,
                                     &damage, error);
    if (!done)
        screenshot_finish(screenshot);
    renderer_destroy(renderer);
    return done;
}

void output_set_blank(struct output *output, bool blank)
{
    struct display *display = output->config.display;
    output->blank = blank;
    if (display->ops->set_blank)
        display->ops->set_blank(display, blank);
}

enum hud_mode output_hud_mode(const struct output *output)
{
    return output->hud_mode;
}

void output_set_hud_mode(struct output *output, enum hud_mode mode)
{
    output->hud_mode = mode;
    output_request_frame(output);
}

void output_show_error(struct output *output, const struct error *error)
{
    char text[sizeof output->banner.text] = "";
    if (error)
        snprintf(text, sizeof text, "The scene cannot be played.\n\n%s", error->message);
    error_banner_set(&output->banner, text);
    output_request_frame(output);
}

bool output_shows_error(const struct output *output)
{
    return *output->banner.text;
}

struct point output_move_pointer(struct output *output, const struct pointing *pointing)
{
    pointer_update(&output->pointer, pointing, output->config.touch, &output->rendering,
                   output->clock_time);
    return pointer_in_scene(&output->pointer, &output->rendering);
}

const struct display *output_display(const struct output *output)
{
    return output->config.display;
}

struct task_runner *output_task_runner(const struct output *output)
{
    return output->renderer ? renderer_task_runner(output->renderer) : NULL;
}

bool output_is_enabled(const struct output *output)
{
    return output->renderer;
}

bool output_is_visible(const struct output *output)
{
    return output_is_enabled(output) && !output->blank;
}

int output_frames_in_flight(const struct output *output)
{
    return pacer_in_flight(&output->pacer);
}

int output_plane_count(const struct output *output)
{
    return output_is_enabled(output) ? 1 + output->compositor.overlay_count : 0;
}

uint64_t output_bytes_written(const struct output *output)
{
    return output->bytes_written;
}

void output_add_video_dropped(struct output *output, int64_t frames)
{
    output->frame_stats.video_dropped += frames;
}

const struct frame_stats *output_frame_stats(const struct output *output)
{
    return &output->frame_stats;
}

struct render_stats output_render_stats(const struct output *output)
{
    return output->render_stats;
}
