#include "player/output.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/monotonic.h"

/* A frame should reach the display this long before its refresh. */
#define PRESENT_MARGIN_NS (4 * NS_PER_MS)

struct output {
    struct output_config config;
    struct screen_set screens;
    struct screen *clock;
    bool blank;

    struct pacer pacer;
    bool has_open_frame; /* from output_begin_frame() until it is presented or cancelled */
    int64_t frame_began_ns;
    bool lacks_buffer;   /* until the display's next event */
    flicks steady_until; /* the clock time until which a frame would only repeat the last */

    flicks clock_time;
    flicks last_frame_time, last_step; /* of the newest frame, and from the one before it */
    flicks disabled_time;              /* the clock time when the display went off */
    int64_t disabled_ns;               /* the monotonic time then */

    int64_t last_render_ns; /* how long the renderers took for the newest frame */
    struct frame_stats frame_stats;

    enum hud_mode hud_mode;
    struct pointer pointer;
    struct dimmer dimmer;
};

static const struct screen *main_screen(const struct output *output)
{
    return &output->screens.items[screen_set_main(&output->screens)];
}

/* The clock */

static int64_t current_refresh(const struct output *output)
{
    return output->config.time_source->current_refresh(output->clock->display, &output->pacer);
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

void output_steer_clock(struct output *output, flicks shift, flicks wall_offset)
{
    output->disabled_time += shift;
    pacer_steer(&output->pacer, shift, wall_offset);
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
                    ? display_time_of(output->clock->display, pacer->last_target)
                    : monotonic_ns();
    }
    return time - mul_div_floor(at_ns, FLICKS_PER_SECOND, NS_PER_SECOND);
}

/* Makes the pacer follow the scenes. */
static void follow_views(struct output *output)
{
    const struct scene_views *views = &output->screens.views;
    if (output_is_enabled(output))
        output->config.time_source->set_limits(&output->pacer, scene_views_fps(views),
                                               views->items[views->count - 1].settings.max_lag);
    output_request_frame(output);
}

static void disable(struct output *output)
{
    output->disabled_time = output->clock_time;
    output->disabled_ns = monotonic_ns();
    output->pacer = (struct pacer){0};
    output->has_open_frame = output->lacks_buffer = false;
}

static void enable(struct output *output)
{
    struct ratio period_s = output->clock->display->info.period_s;
    pacer_init(&output->pacer, period_s, output->clock_time);
    output->last_step = mul_div_floor(FLICKS_PER_SECOND, period_s.num, period_s.den);
    follow_views(output);
}

static struct screen *best_clock(struct output *output)
{
    return &output->screens.items[screen_set_choose_clock(&output->screens)];
}

/* The clock goes on from its present time, on the screen that now suits it best. */
static void restart_clock(struct output *output)
{
    disable(output);
    output->clock = best_clock(output);
    if (output_is_enabled(output))
        enable(output);
}

/* The monotonic time at which the clock screen would be stuck, if another could take over. */
static int64_t handover_ns(const struct output *output)
{
    const struct screen *clock = output->clock;
    for (int i = 0; clock->in_flight > 0 && i < output->screens.count; i++) {
        const struct screen *other = &output->screens.items[i];
        if (screen_is_on(other) && other != clock && !screen_is_stuck(other, monotonic_ns()))
            return clock->stuck_ns;
    }
    return NEVER;
}

/* Scenes and displays */

bool output_set_scene(struct output *output, const struct scene *scene, enum scene_change change,
                      struct error *error)
{
    if (!screen_set_change_scene(&output->screens, scene, change, error))
        return false;
    follow_views(output);
    return true;
}

void output_keep_scenes(struct output *output, int count)
{
    screen_set_keep_scenes(&output->screens, count);
    follow_views(output);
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
    output->dimmer.dimming.brightness = BRIGHTNESS_UNSET;
    output->clock_time = config->start_time;
    screen_set_init(&output->screens, &output->config, scene);
    if (!screen_set_arrange(&output->screens, error)) {
        output_destroy(output);
        return NULL;
    }
    restart_clock(output);
    return output;
}

void output_destroy(struct output *output)
{
    if (!output)
        return;
    screen_set_finish(&output->screens);
    pointer_finish(&output->pointer);
    dimmer_finish(&output->dimmer);
    free(output);
}

/* Frames that a screen was given before it became the clock are not the pacer's. */
static void pace_event(struct output *output, struct display_event event)
{
    output->lacks_buffer = false;
    if (output->pacer.frames_begun == 0)
        return;
    if (event.kind == DISPLAY_SHOWN)
        frame_stats_add_shown(&output->frame_stats,
                              pacer_frame_shown(&output->pacer, event.refresh),
                              output->clock->display->info.period_s);
    if (event.kind == DISPLAY_REFUSED) {
        pacer_drop_frames(&output->pacer);
        output->has_open_frame = false;
    }
}

/* A change of one screen may move the others, which then lose an open frame. */
static bool follow_change(struct output *output, const struct screen *changed, struct error *error)
{
    if (!screen_set_arrange(&output->screens, error))
        return false;
    if (changed == output->clock)
        restart_clock(output);
    else if (!output->clock->surface)
        output_cancel_frame(output);
    output_request_frame(output);
    return true;
}

/* Plans a frame for each screen that has skipped the last one and has room again. */
static void plan_repeat(struct output *output)
{
    for (int i = 0; output_is_enabled(output) && i < output->screens.count; i++) {
        const struct screen *screen = &output->screens.items[i];
        if (screen != output->clock && screen_is_on(screen) && screen->is_behind &&
            screen->in_flight == 0)
            pacer_request_frame(&output->pacer, current_refresh(output));
    }
}

/* Returns the first event that the player needs to know of. */
static enum display_event_kind dispatch_screen(struct output *output, struct screen *screen,
                                               struct error *error)
{
    for (;;) {
        const struct display_event event = screen_next_event(screen, error);
        if (event.kind == DISPLAY_QUIET || event.kind == DISPLAY_FAILED)
            return event.kind;
        if (event.kind == DISPLAY_CHANGED)
            return follow_change(output, screen, error) ? DISPLAY_CHANGED : DISPLAY_FAILED;
        if (screen == output->clock) {
            pace_event(output, event);
            if (output->pacer.frames_begun > 0)
                return event.kind;
        }
    }
}

enum display_event_kind output_dispatch(struct output *output, struct error *error)
{
    /* The clock is read first, since a change starts the display's refresh numbers again. */
    output_clock_time(output);
    for (int i = 0; i < output->screens.count; i++) {
        enum display_event_kind kind = dispatch_screen(output, &output->screens.items[i], error);
        if (kind != DISPLAY_QUIET)
            return kind;
    }
    if (!output->has_open_frame && best_clock(output) != output->clock) {
        restart_clock(output);
        return DISPLAY_CHANGED;
    }
    plan_repeat(output);
    return DISPLAY_QUIET;
}

/* Frames */

void output_request_frame(struct output *output)
{
    output->steady_until = 0;
    if (output_is_enabled(output))
        pacer_request_frame(&output->pacer, current_refresh(output));
}

static int64_t frame_due_ns(const struct output *output)
{
    int64_t refresh = output_is_enabled(output) ? pacer_draw_from(&output->pacer) : NEVER;
    bool has_unpaced_frames = output->clock->in_flight > pacer_in_flight(&output->pacer);
    if (refresh == NEVER || output->lacks_buffer || has_unpaced_frames)
        return NEVER;
    return refresh <= current_refresh(output) ? 0
                                              : display_time_of(output->clock->display, refresh);
}

int64_t output_next_frame_ns(const struct output *output)
{
    return min64(frame_due_ns(output), handover_ns(output));
}

flicks output_earliest_frame_time(const struct output *output)
{
    return output_is_enabled(output) ? pacer_earliest_frame_time(&output->pacer) : NEVER;
}

bool output_begin_frame(struct output *output, struct frame_target *target)
{
    if (frame_due_ns(output) != 0)
        return false;
    output->lacks_buffer = !screen_begin_frame(output->clock);
    if (output->lacks_buffer)
        return false;
    *target = pacer_begin_frame(&output->pacer, current_refresh(output));
    output->has_open_frame = true;
    output->clock->refresh = target->refresh;
    output->frame_began_ns = monotonic_ns();
    output->clock_time = max64(output->clock_time, target->clock_time);
    if (output->pacer.frames_begun > 1)
        output->last_step = output->clock_time - output->last_frame_time;
    return true;
}

/* The monotonic time at which the open frame is to be shown. */
static int64_t frame_time_ns(const struct output *output)
{
    return display_time_of(output->clock->display, output->clock->refresh);
}

int64_t output_latest_draw_start_ns(const struct output *output)
{
    if (!output->has_open_frame)
        return 0;
    return frame_time_ns(output) - PRESENT_MARGIN_NS - 2 * output->last_render_ns;
}

void output_cancel_frame(struct output *output)
{
    if (output->has_open_frame)
        pacer_cancel_frame(&output->pacer);
    output->has_open_frame = false;
    output->clock->surface = NULL;
}

/* Only the main screen has the HUD and the pointer. */
static struct screen_content content_for(struct output *output, const struct screen *screen,
                                         const struct frame_content *frame)
{
    struct screen_content content = {
        .scenes = output->blank ? NULL : frame->scenes,
        .hud = {.mode = HUD_OFF, .typed = ""},
        .dimmer = &output->dimmer,
        .clock_time = output->clock_time,
    };
    if (screen != main_screen(output))
        return content;
    content.pointer = &output->pointer;
    content.hud = (struct hud_stats){
        .mode = output->hud_mode,
        .fps_tenths =
            frame_stats_fps_tenths(&output->frame_stats, output->clock->display->info.period_s),
        .sprites = frame->sprites,
        .lag = frame_stats_recent_lag(&output->frame_stats),
        .step = output->last_step,
        .typed = frame->typed,
    };
    return content;
}

/* The clock time until which the frame just drawn holds. A HUD changes with every refresh. */
static flicks steady_until(const struct output *output, const struct frame_content *content)
{
    if (main_screen(output)->hud.is_shown)
        return 0;
    return min64(content->steady_until, pointer_steady_until(&output->pointer, output->clock_time));
}

/* To skip a repeated frame is no loss. Otherwise two slow screens would repeat it for ever. */
static bool draw_screens(struct output *output, const struct frame_content *frame,
                         struct error *error)
{
    const bool is_repeat = output->clock_time < output->steady_until;
    for (int i = 0; i < output->screens.count; i++) {
        struct screen *screen = &output->screens.items[i];
        if (screen != output->clock && screen_is_on(screen) &&
            !screen_begin_frame_near(screen, frame_time_ns(output)))
            screen->is_behind |= !is_repeat;
        const struct screen_content content = content_for(output, screen, frame);
        if (!screen_draw_frame(screen, &content, error))
            return false;
    }
    return true;
}

static bool present_other_screens(struct output *output, struct error *error)
{
    for (int i = 0; i < output->screens.count; i++) {
        struct screen *screen = &output->screens.items[i];
        if (screen != output->clock && !screen_present_frame(screen, error))
            return false;
    }
    return true;
}

bool output_draw_frame(struct output *output, const struct frame_content *content,
                       struct error *error)
{
    if (!output->has_open_frame)
        return true;
    int64_t render_start_ns = monotonic_ns();
    if (!draw_screens(output, content, error))
        return false;
    output->last_render_ns = monotonic_ns() - render_start_ns;
    int64_t draw_ns = monotonic_ns() - output->frame_began_ns;
    output->last_frame_time = output->clock_time;
    output->steady_until = steady_until(output, content);
    frame_stats_add_drawn(&output->frame_stats, draw_ns);
    output->config.time_source->end_frame(&output->pacer, draw_ns, output->steady_until);
    return present_other_screens(output, error);
}

bool output_present_frame(struct output *output, struct error *error)
{
    output->has_open_frame = false;
    return screen_present_frame(output->clock, error);
}

bool output_capture(struct output *output, const struct frame_content *content,
                    struct screenshot *screenshot, struct error *error)
{
    bool has_had_screen = output->clock->rendering.output.width > 0;
    if (!output_is_enabled(output) && !(output->blank && has_had_screen))
        return fail_system(error, "nothing is on screen; `kmsprite ctl status` says why");
    struct screen_content contents[MAX_DISPLAYS];
    for (int i = 0; i < output->screens.count; i++)
        contents[i] = content_for(output, &output->screens.items[i], content);
    bool done = screen_set_capture(&output->screens, contents, screenshot, error);
    if (!done)
        screenshot_finish(screenshot);
    return done;
}

/* Settings and state */

bool output_is_blank(const struct output *output)
{
    return output->blank;
}

void output_set_blank(struct output *output, bool blank)
{
    output->blank = blank;
    for (int i = 0; i < output->screens.count; i++) {
        struct display *display = output->screens.items[i].display;
        if (display->ops->set_blank)
            display->ops->set_blank(display, blank);
    }
}

void output_set_away(struct output *output, bool away)
{
    for (int i = 0; i < output->screens.count; i++) {
        struct display *display = output->screens.items[i].display;
        display->ops->set_away(display, away);
    }
}

struct dimming output_dimming(const struct output *output)
{
    return output->dimmer.dimming;
}

void output_set_dimming(struct output *output, struct dimming dimming)
{
    output->dimmer.dimming = dimming;
    output_request_frame(output);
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
    char text[sizeof output->clock->banner.text] = "";
    if (error)
        snprintf(text, sizeof text, "The scene cannot be played.\n\n%s", error->message);
    for (int i = 0; i < output->screens.count; i++)
        error_banner_set(&output->screens.items[i].banner, text);
    output_request_frame(output);
}

bool output_shows_error(const struct output *output)
{
    return *output->clock->banner.text;
}

struct point output_move_pointer(struct output *output, const struct pointing *pointing)
{
    const struct renderer_config *rendering = &main_screen(output)->rendering;
    pointer_update(&output->pointer, pointing, output->config.touch, rendering, output->clock_time);
    return pointer_in_scene(&output->pointer, rendering);
}

const struct screen_set *output_screens(const struct output *output)
{
    return &output->screens;
}

const struct display *output_display(const struct output *output)
{
    return output->clock->display;
}

const struct display *output_main_display(const struct output *output)
{
    return main_screen(output)->display;
}

struct task_runner *output_task_runner(const struct output *output)
{
    return output_is_enabled(output) ? renderer_task_runner(output->clock->renderer) : NULL;
}

bool output_is_enabled(const struct output *output)
{
    return screen_is_on(output->clock);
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
    return output_is_enabled(output) ? 1 + output->clock->compositor.overlay_count : 0;
}

const struct plane_usage *output_plane_usage(const struct output *output)
{
    static const struct plane_usage empty;
    return output_is_enabled(output) && output->screens.views.count == 1
               ? &output->clock->compositor.usage
               : &empty;
}

uint64_t output_bytes_written(const struct output *output)
{
    return output->clock->bytes_written;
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
    return output->clock->render_stats;
}
