#include "engine/variable.h"

#include <stdlib.h>
#include <string.h>

struct variable {
    struct provider provider;
    struct data_node node;
    struct text_buffer text;
    struct variable_warnings {
        bool too_long, not_a_number, overflow;
    } warned;
};

static struct variable *variable_of(struct provider *provider)
{
    return (struct variable *)provider;
}

/* The text itself, or the limit that it passes, written to `limit`. */
static const char *clamp(const struct variable_plan *plan, const char *text,
                         char limit[DECIMAL_BYTES])
{
    if (!(plan->has_min || plan->has_max) || !decimal_is_number(text))
        return text;
    decimal_format(plan->min, limit);
    if (plan->has_min && decimal_compare(text, limit) < 0)
        return limit;
    decimal_format(plan->max, limit);
    return plan->has_max && decimal_compare(text, limit) > 0 ? limit : text;
}

bool variable_set(struct provider *provider, const char *text)
{
    struct variable *variable = variable_of(provider);
    if (!value_length_is_allowed(text)) {
        effect_queue_warn(&provider->context->effects, &variable->warned.too_long,
                          "[var %.60s] keeps its value, because the new one is over the limit of "
                          "%d characters",
                          provider->plan->name, MAX_VALUE_CHARACTERS);
        return true;
    }
    char limit[DECIMAL_BYTES];
    text = clamp(provider->plan->data, text, limit);
    if (strcmp(text, variable->node.text) == 0)
        return true;
    if (!text_buffer_set(&variable->text, text))
        return false;
    variable->node.text = variable->text.bytes;
    live_value_changed(provider->context, &provider->value);
    return true;
}

bool variable_add(struct provider *provider, int64_t millionths)
{
    struct variable *variable = variable_of(provider);
    const struct variable_plan *plan = provider->plan->data;
    struct effect_queue *effects = &provider->context->effects;
    const char *text = variable->node.text;
    int64_t number = 0;
    if (*text && (!decimal_parse(text, &number) || llabs(number) > DECIMAL_MAX)) {
        effect_queue_warn(effects, &variable->warned.not_a_number,
                          "[var %.60s] stays \"%.60s\", because inc and dec need a number of up to "
                          "12 digits; set it to one first",
                          provider->plan->name, text);
        return true;
    }
    number += millionths;
    char sum[DECIMAL_BYTES];
    decimal_format(clamp64(number, -DECIMAL_MAX, DECIMAL_MAX), sum);
    if (llabs(number) > DECIMAL_MAX && !(number > 0 ? plan->has_max : plan->has_min))
        effect_queue_warn(effects, &variable->warned.overflow,
                          "[var %.60s] stops at %s, because a number has at most 12 digits before "
                          "its point",
                          provider->plan->name, sum);
    char *point = strchr(sum, '.');
    if (point && decimal_mark(text) == ',')
        *point = ',';
    return variable_set(provider, sum);
}

static bool init(struct provider *provider)
{
    struct variable *variable = variable_of(provider);
    const struct variable_plan *plan = provider->plan->data;
    variable->node = (struct data_node){.kind = DATA_TEXT, .text = ""};
    provider->value.root = &variable->node;
    return text_buffer_reserve(&variable->text, 0) && variable_set(provider, plan->value);
}

static void finish(struct provider *provider)
{
    text_buffer_finish(&variable_of(provider)->text);
}

static void copy_state(struct provider *provider, struct provider *old_provider)
{
    struct variable *variable = variable_of(provider), *old = variable_of(old_provider);
    text_buffer_finish(&variable->text);
    variable->text = old->text;
    variable->node = old->node;
    variable->warned = old->warned;
    old->text = (struct text_buffer){0};
}

const struct provider_ops variable_ops = {
    .struct_size = sizeof(struct variable),
    .init = init,
    .finish = finish,
    .copy_state = copy_state,
};
