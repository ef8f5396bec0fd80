/* Lets the owner of a long job stop it early. */
#pragma once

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
