/* A provider is a section that has a live value and is not a layer, such as [var] or [data]. */
#pragma once

#include "engine/layer.h"

struct provider;

/* The functions of one kind of provider. Any may be NULL. */
struct provider_ops {
    size_t struct_size; /* of the kind's own struct, which begins with a struct provider */
    bool in_clock_time; /* its times are clock times, so its events go on in a pause */
    /* Sets value.root. Providers are created in file order, and before any layer. */
    bool (*init)(struct provider *provider);
    /* It also runs if `init` failed. */
    void (*finish)(struct provider *provider);
    flicks (*next_event)(const struct provider *provider);
    /* Handles the next event, and returns the actions to run. */
    struct action_list (*fire)(struct provider *provider);
    /* After a resize, takes the run-time state of the same provider of the old world. */
    void (*copy_state)(struct provider *provider, struct provider *old);
};

struct provider {
    const struct provider_ops *ops;
    const struct provider_plan *plan;
    struct layer_context *context;
    struct live_value value;
    struct text_buffer handled_text; /* for provider_take_change() */
};

/* NULL if memory ran out. */
struct provider *provider_create(const struct provider_plan *plan, struct layer_context *context);
void provider_destroy(struct provider *provider);

/* The present scene time or clock time, as `in_clock_time` says. */
flicks provider_now(const struct provider *provider);

/* Its value, if that is a text; otherwise "". */
const char *provider_text(const struct provider *provider);

/* False if the value is a text, and the same one as at the last call. */
bool provider_take_change(struct provider *provider);
