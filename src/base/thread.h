/* Starts threads with signals blocked, so that signals reach the main thread. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

bool thread_start(pthread_t *thread, void *(*run)(void *context), void *context);
