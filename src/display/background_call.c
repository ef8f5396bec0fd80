#include "display/background_call.h"

#include "base/thread.h"

static void *run(void *context)
{
    struct background_call *call = context;
    call->result = call->function(call->context);
    return NULL;
}

void background_call_start(struct background_call *call, int (*function)(void *context),
                           void *context)
{
    *call = (struct background_call){.function = function, .context = context};
    call->has_thread = thread_start(&call->thread, run, call);
    if (!call->has_thread)
        run(call);
}

bool background_call_join(struct background_call *call, bool wait)
{
    if (call->has_thread)
        call->has_thread =
            (wait ? pthread_join(call->thread, NULL) : pthread_tryjoin_np(call->thread, NULL)) != 0;
    return !call->has_thread;
}
