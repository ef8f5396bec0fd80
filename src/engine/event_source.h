/* One interface for the parts of a world that have timed events. */
#pragma once

#include "engine/layer.h"
#include "engine/provider.h"
#include "engine/timer.h"
#include "engine/tween.h"

struct event_source;

/* The functions of one kind of source. `now` and due times are in the source's own time. */
struct event_source_ops {
    /* The time of the next event. May be NEVER. */
    flicks (*due)(const struct event_source *source);
    /* Handles the event that is due, and returns the actions to run. */
    struct action_list (*fire)(struct event_source *source, flicks now);
    /* `start` and `stop`, or NULL if they cannot name this kind. Returns the work that it did. */
    int64_t (*set_running)(struct event_source *source, bool running, flicks now);
    /* After a resize, copies run-time state from the same source of the old world. */
    void (*copy_state)(struct event_source *source, struct event_source *old);
};

struct event_source {
    const struct event_source_ops *ops;
    bool in_clock_time;        /* its own time is clock time, not scene time */
    const char *reported_name; /* for the effect that reports each event, or NULL for none */
    union {
        struct layer *layer;
        struct provider *provider;
        struct timer timer;
        struct tween tween;
    };
};

struct event_source layer_event_source(struct layer *layer);

/* NULL if the source is not a layer. */
struct layer *event_source_layer(const struct event_source *source);

/* NULL if the source is not a provider. */
struct provider *event_source_provider(const struct event_source *source);

struct event_source provider_event_source(struct provider *provider);

/* A timer or a tween is stopped at first. */
struct event_source timer_event_source(const struct timer_plan *plan);
struct event_source tween_event_source(struct layer_context *context, uint32_t index);
