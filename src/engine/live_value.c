#include "engine/live_value.h"

#include "engine/layer.h"

void live_value_changed(struct layer_context *context, struct live_value *value)
{
    value->version++;
    /* A value that is still being created has no id yet, and the world reads all at the start. */
    if (context->values && context->values[value->id] == value)
        change_queue_add_value(&context->changes, value);
}

const struct live_value *live_value_read(const struct layer_context *context, uint32_t id)
{
    struct live_value *value = context->values[id];
    if (value && value->refresh)
        value->refresh(value);
    return value;
}

uint64_t live_values_version(const struct layer_context *context, struct value_ids ids)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < ids.count; i++) {
        const struct live_value *value = live_value_read(context, ids.items[i]);
        sum += value ? value->version : 0;
    }
    return sum;
}

bool value_length_is_allowed(const char *text)
{
    size_t characters = 0;
    for (; *text && characters <= MAX_VALUE_CHARACTERS; text++)
        characters += (*text & 0xc0) != 0x80;
    return characters <= MAX_VALUE_CHARACTERS;
}
