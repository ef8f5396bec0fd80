/* One display with its renderer, planes and overlays. It draws the frames that it is given. */
#pragma once

#include "player/dimmer.h"
#include "player/error_banner.h"
#include "player/hud.h"
#include "player/planes/compositor.h"
#include "player/pointer.h"
#include "player/scene_views.h"

/* All zeros with a display is a screen that is off. */
struct screen {
    struct display *display;          /* borrowed */
    struct renderer_config rendering; /* its place in the layout, and while it is on, the scene */
    struct renderer *renderer;        /* NULL while it is off */
    struct compositor compositor;
    struct hud hud; /* its draw list holds all the overlays */
    struct error_banner banner;

    const struct surface *surface; /* of the open frame, or NULL */
    int64_t refresh;               /* for which the newest frame is meant */
    int in_flight;                 /* frames that are presented but not yet shown */
    int64_t stuck_ns;              /* the monotonic time from which those count as stuck */
    bool is_behind;                /* it lacks the newest picture */

    int64_t frames_shown;
    uint64_t bytes_written; /* to display memory */
    struct render_stats render_stats;
};

/* What is drawn on a screen. */
struct screen_content {
    const struct scene_frame *scenes; /* NULL for black, with no overlays */
    struct hud_stats hud;
    struct pointer *pointer; /* NULL if it is on another screen */
    struct dimmer *dimmer;
    flicks clock_time;
};

void screen_finish(struct screen *screen);

/* Starts to draw with `rendering`, or starts again. An open frame is dropped. */
bool screen_start(struct screen *screen, const struct scene_views *views, enum plane_mode planes,
                  struct error *error);

/* Call it when the renderer's scenes have changed. */
void screen_follow_views(struct screen *screen, const struct scene_views *views,
                         enum plane_mode planes);

/* Reads and counts the display's next event. After DISPLAY_CHANGED the screen is off. */
struct display_event screen_next_event(struct screen *screen, struct error *error);

static inline bool screen_is_on(const struct screen *screen)
{
    return screen->renderer;
}

/* Whether a frame is long overdue. */
bool screen_is_stuck(const struct screen *screen, int64_t now_ns);

/* Opens a frame. False if no buffer is free. The caller then sets `refresh`. */
bool screen_begin_frame(struct screen *screen);

/* Opens a frame for the refresh nearest to a monotonic time. False if it has no room for one. */
bool screen_begin_frame_near(struct screen *screen, int64_t time_ns);

/* These do nothing if no frame is open. */
bool screen_draw_frame(struct screen *screen, const struct screen_content *content,
                       struct error *error);
bool screen_present_frame(struct screen *screen, struct error *error);

/* Draws what the screen would show into any surface, turned by `rotation`. */
bool screen_capture(struct screen *screen, const struct scene_views *views,
                    const struct screen_content *content, int rotation,
                    const struct surface *surface, struct error *error);
