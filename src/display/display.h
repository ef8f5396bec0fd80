/*
 * Where frames go, and the clock that paces them.
 *
 * Refreshes are numbered in 64 bits, with no wrap, and from 0 on each new screen. The caller takes
 * a buffer, draws the frame of some coming refresh into it, and presents it. The display shows
 * frames in order, each at its refresh or as soon after as it can, and tells which refresh that
 * was.
 */
#pragma once

#include "base/error.h"
#include "base/integer.h"
#include "base/surface.h"

enum pacing {
    PACING_NONE,   /* there is no waiting: every frame is shown at its refresh, at once */
    PACING_VBLANK, /* by the driver's count */
    PACING_TIMER,  /* by a timer with the mode's period, as the driver does not count */
};

struct display_info {
    char device[256], driver[32], connector[32];
    struct size size;
    struct ratio period_s; /* of one refresh, exactly */
    enum pacing pacing;
    int rotation; /* clockwise degrees by which a picture must be turned to be seen upright */
};

enum display_state {
    DISPLAY_ON,
    DISPLAY_WAITING, /* for a card, a screen, or another program to let go */
    DISPLAY_BLANK,
    DISPLAY_AWAY, /* another console has the screen */
};

/* Ties refresh numbers to monotonic_ns(): `refresh` began at `at_ns`. */
struct refresh_grid {
    int64_t refresh, at_ns;
};

enum display_event_kind {
    DISPLAY_QUIET, /* nothing more has happened */
    DISPLAY_SHOWN, /* the oldest presented frame reached the screen */
    /* The state or the info is new. Frames on their way were dropped, an acquired buffer is void,
     * and the buffers hold nothing. Neither changes but with this event. */
    DISPLAY_CHANGED,
    DISPLAY_FAILED, /* see the error */
};

struct display_event {
    enum display_event_kind kind;
    int64_t refresh; /* at which it was shown */
};

struct display;

struct display_ops {
    /* The free buffer that was drawn last, or NULL if all are on screen or on their way there. */
    const struct surface *(*acquire)(struct display *display);
    /* Queues the acquired buffer, to be shown no sooner than `refresh`. */
    bool (*present)(struct display *display, const struct damage *damage, int64_t refresh,
                    struct error *error);
    /* Does the work that is due, without blocking. Call it until it is DISPLAY_QUIET. */
    struct display_event (*next_event)(struct display *display, struct error *error);
    /* Power the screen down, and hand the card to another console. Each acts before it returns, and
     * is then told by DISPLAY_CHANGED. NULL with PACING_NONE. */
    void (*set_blank)(struct display *display, bool blank);
    void (*set_away)(struct display *display, bool away);
    void (*destroy)(struct display *display);
};

struct display {
    const struct display_ops *ops;
    enum display_state state; /* frames can be drawn only while it is on */
    struct error obstacle;    /* while it is waiting */
    int64_t recoveries;       /* times that the picture was lost and is back */
    struct display_info info; /* of the last screen; before any, no size and a period of 1/60 s */
    struct refresh_grid grid;
    int fd; /* readable when next_event has work; -1 with PACING_NONE */
};

/* The refresh that is under way at a time, and the time at which one begins. */
int64_t display_refresh_at(const struct display *display, int64_t time_ns);
int64_t display_time_of(const struct display *display, int64_t refresh);
