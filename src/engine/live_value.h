/* A live value is what `{NAME}` stands for. Each provider has one, and so do some layers. */
#pragma once

#include <stddef.h>

#include "base/data_node.h"

#define MAX_VALUE_CHARACTERS 50000
#define MAX_VALUE_BYTES ((size_t)4 * MAX_VALUE_CHARACTERS)

struct layer_context;

/* Its owner sets `root` and `refresh`, and the world sets the rest. */
struct live_value {
    const struct data_node *root; /* NULL is empty */
    uint64_t version;             /* grows with each change */
    uint32_t id; /* a provider's index, or the count of providers plus a layer's index */
    /* If not NULL, it is called before each read, to update a value that follows the time. */
    void (*refresh)(struct live_value *value);
    bool is_queued;
    struct live_value *next_queued;
};

/* The ids of the values that an expression reads. */
struct value_ids {
    const uint32_t *items;
    size_t count;
};

/* In a plan, a linked list of the layers that are told when one value changes. */
struct value_watcher {
    uint32_t layer;
    bool is_for_when; /* and not for what the layer shows */
    const struct value_watcher *next;
};

/*
 * The owner calls this after it changed `root` or what that points to. The world runs `on-change`
 * and `when` after the present event or list of actions. Code outside the world then calls
 * world_handle_changes().
 */
void live_value_changed(struct layer_context *context, struct live_value *value);

/* The value with this id, up to date. NULL for a layer that has none. */
const struct live_value *live_value_read(const struct layer_context *context, uint32_t id);

/* A number that differs after any of these values has changed. */
uint64_t live_values_version(const struct layer_context *context, struct value_ids ids);

/* Whether a UTF-8 text has at most MAX_VALUE_CHARACTERS. */
bool value_length_is_allowed(const char *text);
