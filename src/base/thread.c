#include "base/thread.h"

#include <signal.h>

#include "base/array.h"

/* Enough for the most deeply nested parser, and independent of the C library and of ulimit. */
#define STACK_BYTES (1 << 20)

bool thread_start(pthread_t *thread, void *(*run)(void *context), void *context)
{
    /*
     * Leave these unblocked. A blocked fault kills the process without running the handler that
     * restores the console.
     */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigdelset(&blocked, faults[i]);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = pthread_create(thread, &attributes, run, context) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}
