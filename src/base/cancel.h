/* Lets the owner of a long job stop it early. */
#pragma once

#include <stddef.h>

#include "base/error.h"

/* All zeros is never cancelled. */
struct cancel {
    /* Called on the job's thread. It may cost a system call, so ask about once a millisecond. */
    bool (*is_requested)(void *context);
    void *context;
};

/* False, with an error, once the job is to stop. */
static inline bool cancel_check(struct cancel cancel, struct error *error)
{
    return !cancel.is_requested || !cancel.is_requested(cancel.context) ||
           fail_system(error, "interrupted");
}

/* Processing this many pixels, or bytes, takes between 0.1 ms and a few milliseconds. */
#define CANCEL_POLL_WORK 65536

/*
 * For long loops. Adds `work`, in pixels or bytes, to `*unpolled_work`, and calls cancel_check()
 * when that reaches CANCEL_POLL_WORK. Once the job is cancelled, every later call fails too.
 */
static inline bool cancel_poll(struct cancel cancel, size_t *unpolled_work, size_t work,
                               struct error *error)
{
    if (work < CANCEL_POLL_WORK - *unpolled_work) {
        *unpolled_work += work;
        return true;
    }
    bool go_on = cancel_check(cancel, error);
    *unpolled_work = go_on ? 0 : CANCEL_POLL_WORK;
    return go_on;
}
