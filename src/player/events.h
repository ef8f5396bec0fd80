/* What the player tells the outside: `ctl watch`, `render --events` and the library. */
#pragma once

#include "base/flicks.h"
#include "player/watchers.h"

enum player_event_kind {
    PLAYER_EVENT_EMIT,
    PLAYER_EVENT_VARIABLE,
    PLAYER_EVENT_SCENE,
};

struct player_event {
    enum player_event_kind kind;
    const char *name; /* of the variable, or NULL */
    const char *text; /* the emitted words, the variable's new value, or the scene's file */
    flicks scene_time;
};

/* Any member may be NULL. */
struct event_listeners {
    struct watchers *watchers;
    struct log lines; /* gets the lines that a watcher would */
    void (*callback)(void *context, const struct player_event *event);
    void *context;
};

bool events_have_listener(const struct event_listeners *listeners);

/* False if memory ran out. */
bool events_send(const struct event_listeners *listeners, const struct player_event *event);
