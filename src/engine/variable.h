/* A variable: a provider whose value is a text, which may be a number. */
#pragma once

#include "base/decimal.h"
#include "engine/provider.h"

struct variable_plan {
    const char *value;
    int64_t min, max; /* in millionths; each counts only if it is given */
    bool has_min, has_max;
    bool keep;
};

extern const struct provider_ops variable_ops;

/* NULL if the provider is not a variable. */
static inline const struct variable_plan *variable_plan_of(const struct provider_plan *plan)
{
    return plan->ops == &variable_ops ? plan->data : NULL;
}

/*
 * Takes UTF-8 text as it is, unless it is a number outside `min` and `max`. A text that is too long
 * gives a warning, and changes nothing. False if memory ran out.
 */
bool variable_set(struct provider *provider, const char *text);

/* An empty value counts as 0. Another text stays, with a warning. False if memory ran out. */
bool variable_add(struct provider *provider, int64_t millionths);
