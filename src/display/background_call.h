/* Runs one blocking function on a thread of its own. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

struct background_call {
    int (*function)(void *context);
    void *context;
    int result; /* of the function, once background_call_join() has returned true */
    bool has_thread;
    pthread_t thread;
};

/* If no thread can be started, the function runs before this returns. */
void background_call_start(struct background_call *call, int (*function)(void *context),
                           void *context);

/* Returns whether the function has returned. With `wait`, blocks until it has. */
bool background_call_join(struct background_call *call, bool wait);
