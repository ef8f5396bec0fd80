#include "engine/schedule.h"

struct schedule_state {
    bool holds, has_due_actions;
    int64_t next_change; /* a Unix time */
};

struct schedule {
    struct provider provider;
    struct schedule_state state;
};

static const struct data_node values[] = {{.kind = DATA_TEXT, .text = "0"},
                                          {.kind = DATA_TEXT, .text = "1"}};

static struct schedule_state *state_of(struct provider *provider)
{
    return &((struct schedule *)provider)->state;
}

void schedule_update(struct provider *provider)
{
    const struct schedule_plan *plan = provider->plan->data;
    struct schedule_state *state = state_of(provider);
    int64_t now = wall_time_at(&provider->context->wall, provider_now(provider));
    if (now < state->next_change)
        return;
    state->next_change = timetable_next_change(&plan->timetable, now);
    if (state->holds == timetable_holds(&plan->timetable, now))
        return;
    state->holds = !state->holds;
    state->has_due_actions = true;
    provider->value.root = &values[state->holds];
    live_value_changed(provider->context, &provider->value);
}

void schedule_restart(struct provider *provider)
{
    state_of(provider)->next_change = INT64_MIN;
    state_of(provider)->has_due_actions = true;
}

struct action_list schedule_take_actions(struct provider *provider, bool holds)
{
    const struct schedule_plan *plan = provider->plan->data;
    struct schedule_state *state = state_of(provider);
    if (!state->has_due_actions || state->holds != holds)
        return (struct action_list){0};
    state->has_due_actions = false;
    return holds ? plan->on_start : plan->on_end;
}

static bool init(struct provider *provider)
{
    provider->value.root = &values[false];
    state_of(provider)->next_change = INT64_MAX; /* until the world has a wall time */
    return true;
}

static flicks next_event(const struct provider *provider)
{
    const struct schedule_state *state = &((const struct schedule *)provider)->state;
    flicks now = provider_now(provider);
    return state->has_due_actions
               ? now
               : max64(wall_time_due(&provider->context->wall, state->next_change), now);
}

static void copy_state(struct provider *provider, struct provider *old)
{
    *state_of(provider) = *state_of(old);
    provider->value.root = old->value.root;
}

const struct provider_ops schedule_ops = {
    .struct_size = sizeof(struct schedule),
    .in_clock_time = true,
    .init = init,
    .next_event = next_event,
    .copy_state = copy_state,
};
