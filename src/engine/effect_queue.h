/* What happened in a world that its owner must handle, in order. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/flicks.h"
#include "base/text_buffer.h"
#include "engine/action.h"

enum effect_kind {
    EFFECT_ACTION,
    EFFECT_TIMER,
    EFFECT_EMIT,
    EFFECT_VARIABLE,
    EFFECT_WARNING,
};

struct effect {
    enum effect_kind kind;
    const struct action *action; /* for EFFECT_ACTION; its type has no `run` */
    const char *fired_timer;     /* the name of a timer whose actions have just run */
    const char *variable;        /* the name of a variable that has changed */
    const char *text;            /* the words of `emit`, the new value, or a line for the log */
    flicks time;                 /* the scene time of an `emit` or a change */
    bool is_scheduled;           /* a schedule caused the action */
};

struct queued_effect {
    struct effect effect;
    struct action action;
    size_t text_offset;
};

/* All zeros is empty. */
struct effect_queue {
    ARRAY(struct queued_effect) list;
    size_t taken_count;
    struct text_buffer texts; /* of the queued effects, each with its NUL */
    struct action taken_action;
    struct text_buffer taken_text;
};

/* Reserves enough that a steady frame allocates nothing. False if memory ran out. */
bool effect_queue_init(struct effect_queue *queue);
void effect_queue_finish(struct effect_queue *queue);

/* Copies the effect, with its text or its action and that action's path. False without memory. */
bool effect_queue_add(struct effect_queue *queue, struct effect effect);

/* Adds a line for the log, unless *has_warned is set, and sets that. */
void effect_queue_warn(struct effect_queue *queue, bool *has_warned, const char *format, ...)
    PRINTF_LIKE(3);

/* Takes the oldest effect, whose pointers are valid until the next is taken. False if none. */
bool effect_queue_take(struct effect_queue *queue, struct effect *effect);

static inline bool effect_queue_is_empty(const struct effect_queue *queue)
{
    return queue->list.count == 0;
}
