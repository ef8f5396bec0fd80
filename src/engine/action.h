/* The one vocabulary of keys, timers and every other cause of change. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/rendered_text.h"

enum action_kind {
    ACTION_ADD,
    ACTION_REMOVE,
    ACTION_COUNT,
    ACTION_DOUBLE,
    ACTION_HALVE,
    ACTION_SHOW,
    ACTION_HIDE,
    ACTION_TOGGLE,
    ACTION_TEXT,
    ACTION_BURST,
    ACTION_START,
    ACTION_STOP,
    ACTION_PAUSE,
    ACTION_RESUME,
    ACTION_PAUSE_OR_RESUME,
    /* The world passes these on to its host. */
    ACTION_HUD,
    ACTION_BLANK,
    ACTION_SCENE,
    ACTION_RELOAD,
    ACTION_SCREENSHOT,
    ACTION_STATUS,
    ACTION_QUIT,
};

enum hud_mode {
    HUD_LAG,
    HUD_TIME,
    HUD_OFF,
    HUD_NEXT, /* only in an action */
};

/* What a finger, or a mouse with its button held, is doing. */
enum touch_phase {
    TOUCH_DOWN,
    TOUCH_MOVE,
    TOUCH_UP,
    TOUCH_CANCEL,
};

struct action {
    enum action_kind kind;
    uint32_t target;                /* an index into the plan's layers or timers */
    int64_t amount;                 /* a count, or a mode */
    struct rendered_text *rendered; /* of ACTION_TEXT */
    char *path;                     /* of an action that names a file */
};

struct action_list {
    const struct action *items;
    size_t count;
};

static inline bool action_counts_sprites(enum action_kind kind)
{
    return kind <= ACTION_HALVE;
}
