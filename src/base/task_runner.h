/* Threads that their owner lends to code which starts none itself. */
#pragma once

/* `thread` counts from 0, which is the calling thread. */
typedef void shared_task(void *context, int thread);

struct task_runner {
    /*
     * Calls `task` on the calling thread and on up to `threads` - 1 others, and waits for those
     * calls. Any of the others may be skipped, so each call must keep taking work until none is
     * left.
     */
    void (*run)(struct task_runner *runner, int threads, shared_task *task, void *context);
};
