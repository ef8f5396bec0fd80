/*
 * The interface of a display: it takes frames and paces them.
 *
 * Refreshes are numbered in 64 bits, without wrapping, and from 0 on each new screen. The caller
 * acquires a buffer, draws the frame for a future refresh into it, and presents it. The display
 * shows frames in order, each at its refresh or as soon after as it can, and reports that refresh.
 */
#pragma once

#include "base/error.h"
#include "base/integer.h"
#include "base/surface.h"
#include "display/planes.h"

enum pacing {
    PACING_NONE,   /* no waiting: each frame counts as shown at its refresh */
    PACING_VBLANK, /* by the driver's vblank counter */
    PACING_TIMER,  /* by a timer with the mode's period, for drivers with no counter */
};

struct display_info {
    char device[256], driver[32], connector[32];
    struct size size;
    struct ratio period_s; /* of one refresh, exactly */
    enum pacing pacing;
    int rotation; /* clockwise degrees by which a picture must be turned to be seen upright */
    struct plane_set planes;
};

enum display_state {
    DISPLAY_ON,
    DISPLAY_WAITING, /* for a card or a screen, or for another program to release the card */
    DISPLAY_BLANK,
    DISPLAY_AWAY, /* another virtual terminal is active */
};

/* Maps refresh numbers to monotonic_ns(): `refresh` began at `at_ns`. */
struct refresh_grid {
    int64_t refresh, at_ns;
};

enum display_event_kind {
    DISPLAY_QUIET, /* there are no more events */
    DISPLAY_SHOWN, /* the oldest presented frame reached the screen */
    /* `state` or `info` has changed; they change only with this event. Queued frames were dropped,
     * an acquired buffer is invalid, and the contents of all buffers are lost. */
    DISPLAY_CHANGED,
    /* The driver refused the layout of the oldest presented frame; it never refuses the plain one
     * this way. That frame and all later ones were dropped, and get no DISPLAY_SHOWN. The screen
     * still shows the frame before. Buffers keep what was drawn into them, and an acquired buffer
     * stays acquired. The next frame must be drawn, and counts as changed all over. */
    DISPLAY_REFUSED,
    DISPLAY_FAILED, /* see the error */
};

struct display_event {
    enum display_event_kind kind;
    int64_t refresh; /* at which it was shown, or for which the refused frame was meant */
};

struct display;

struct display_ops {
    /* Returns the most recently drawn free buffer, or NULL if all are on screen or queued. */
    const struct surface *(*acquire)(struct display *display);
    /* Queues the acquired buffer, to be shown no sooner than `refresh`. */
    bool (*present)(struct display *display, const struct damage *damage, int64_t refresh,
                    struct error *error);
    /* Does the work that is due, without blocking. Call it until it returns DISPLAY_QUIET. */
    struct display_event (*next_event)(struct display *display, struct error *error);
    /* set_blank powers the screen down, and set_away releases the card for another virtual
     * terminal. Each acts before it returns, unless the driver is stuck, and DISPLAY_CHANGED
     * follows. Both are NULL with PACING_NONE. */
    void (*set_blank)(struct display *display, bool blank);
    void (*set_away)(struct display *display, bool away);
    void (*destroy)(struct display *display);
};

struct display {
    const struct display_ops *ops;
    const struct plane_ops *plane_ops; /* for use only if `info.planes.count` is not 0 */
    enum display_state state;          /* frames can be drawn only while it is on */
    struct error obstacle;             /* the reason for DISPLAY_WAITING */
    int64_t recoveries;                /* how often the picture was lost and came back */
    struct display_info info; /* of the latest screen; at first 0x0 with a period of 1/60 s */
    struct refresh_grid grid;
    int fd; /* readable when next_event has work; -1 with PACING_NONE */
};

/* Convert a time to the refresh in progress, and a refresh to its start time. */
int64_t display_refresh_at(const struct display *display, int64_t time_ns);
int64_t display_time_of(const struct display *display, int64_t refresh);
