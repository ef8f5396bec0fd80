/* What time it is for the player, and how long its work may take. */
#pragma once

#include "display/display.h"
#include "player/pacer.h"

struct time_source {
    /* The refresh that is in progress. */
    int64_t (*current_refresh)(const struct display *display, const struct pacer *pacer);
    /* Passes a scene's `fps` and `max-lag` to the pacer, if they apply. */
    void (*set_limits)(struct pacer *pacer, struct ratio fps, flicks max_lag);
    /* Tells the pacer that a frame is drawn, from which it plans the next. */
    void (*end_frame)(struct pacer *pacer, int64_t draw_ns, flicks steady_until);
    /* Whether time stands still while a scene loads. */
    bool loads_block;
    /* Whether its time passes as the system's does. */
    bool is_real_time;
    /* How long events may run before input is read, and again before a frame. A scene that needs
     * more falls behind. */
    int64_t event_budget_ns;
};

/* The display's refreshes pass by themselves. Only frames that differ are drawn. */
extern const struct time_source paced_time_source;

/* Each turn draws the next refresh, however long that takes, so every frame is exact. */
extern const struct time_source stepped_time_source;
