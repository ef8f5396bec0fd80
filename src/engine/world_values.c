/* The live values of a world, and what their changes set off. */
#include <stdlib.h>
#include <string.h>

#include "engine/condition.h"
#include "engine/variable.h"
#include "engine/work.h"
#include "engine/world_internal.h"

/*
 * A step is one line of an `on-change`, or one call of a layer's `values_changed`. Changes that set
 * each other off are cut short after this many, plus some for each such line and layer.
 */
#define BASE_CHANGE_STEPS 1000
#define STEPS_PER_LINE_OR_LAYER 8

struct provider *world_provider(const struct world *world, size_t index)
{
    return world->values.providers[index];
}

static void link_value(struct world *world, struct live_value *value, size_t id)
{
    value->id = id;
    world->context.values[id] = value;
}

bool world_create_providers(struct world *world)
{
    const struct plan *plan = world->plan;
    struct world_values *values = &world->values;
    struct layer_context *context = &world->context;
    values->providers = calloc(plan->provider_count + 1, sizeof *values->providers);
    values->resolver_has_warned = calloc(plan->resolver_count + 1, sizeof(bool));
    context->values = calloc(plan->provider_count + plan->layer_count + 1, sizeof *context->values);
    context->operands = values->operands;
    if (!values->providers || !values->resolver_has_warned || !context->values ||
        !text_buffer_reserve(&values->operands[0], 0) ||
        !text_buffer_reserve(&values->operands[1], 0) ||
        !text_buffer_reserve(&values->resolved, 0) || !text_buffer_reserve(&values->expanded, 0))
        return false;

    values->max_change_steps = BASE_CHANGE_STEPS;
    for (size_t i = 0; i < plan->provider_count; i++) {
        struct provider *provider = provider_create(&plan->providers[i], context);
        if (!provider)
            return false;
        values->providers[i] = provider;
        link_value(world, &provider->value, i);
        world->sources[provider->plan->order] = provider_event_source(provider);
        world_schedule_provider(world, provider);
        values->max_change_steps +=
            STEPS_PER_LINE_OR_LAYER * (int64_t)provider->plan->on_change.count;
    }
    return true;
}

void world_link_values(struct world *world)
{
    for (size_t i = 0; i < world->plan->layer_count; i++) {
        struct layer *layer = world_layer(world, i);
        if (layer->ops->value)
            link_value(world, layer->ops->value(layer), world->plan->provider_count + i);
        if (layer->ops->values_changed)
            world->values.max_change_steps += STEPS_PER_LINE_OR_LAYER;
        if (layer->ops->values_changed || layer->plan->when)
            change_queue_add_layer(&world->context.changes, layer);
    }
    world_handle_changes(world);
}

void world_finish_values(struct world *world)
{
    struct world_values *values = &world->values;
    for (size_t i = 0; values->providers && i < world->plan->provider_count; i++)
        provider_destroy(values->providers[i]);
    free(values->providers);
    free(values->resolver_has_warned);
    free(world->context.values);
    text_buffer_finish(&values->operands[0]);
    text_buffer_finish(&values->operands[1]);
    text_buffer_finish(&values->resolved);
    text_buffer_finish(&values->expanded);
}

static void queue_watchers(struct world *world, const struct live_value *value)
{
    const struct value_watcher *const *watchers = world->plan->watchers;
    for (const struct value_watcher *watcher = watchers ? watchers[value->id] : NULL; watcher;
         watcher = watcher->next) {
        change_queue_add_layer(&world->context.changes, world_layer(world, watcher->layer));
        world->work += WORK_PER_ELEMENT;
    }
}

void world_copy_values(struct world *world, const struct world *old)
{
    const struct plan *plan = world->plan;
    struct world_values *values = &world->values;
    values->has_started = old->values.has_started;
    values->reports_events = old->values.reports_events;
    values->warned = old->values.warned;
    memcpy(values->resolver_has_warned, old->values.resolver_has_warned,
           plan->resolver_count * sizeof(bool));
    /* The new version differs from all that a layer of either world has seen. */
    for (size_t id = 0; id < plan->provider_count + plan->layer_count; id++)
        if (world->context.values[id])
            world->context.values[id]->version += old->context.values[id]->version + 1;
    /* A copied value is no change for `on-change`. */
    for (struct live_value *value; (value = change_queue_take_value(&world->context.changes));)
        queue_watchers(world, value);
    world_handle_changes(world);
}

static struct scope scope_of(const struct world *world)
{
    return (struct scope){.context = &world->context};
}

static bool test_condition(struct world *world, const struct condition *condition)
{
    bool holds = condition_holds(condition, scope_of(world));
    world->work += (int64_t)(world->values.operands[0].length + world->values.operands[1].length);
    return holds;
}

const char *world_expand(struct world *world, const struct text_template *template)
{
    struct text_buffer *text = &world->values.expanded;
    if (!template_expand(template, scope_of(world), NULL, text))
        return NULL;
    world->work += (int64_t)text->length;
    return text->bytes;
}

bool world_resolve_action(struct world *world, const struct action *action, struct action *resolved)
{
    const struct scope scope = scope_of(world);
    const struct action_resolver *resolver = action->resolver;
    if (action->condition && !test_condition(world, action->condition))
        return false;
    *resolved = *action;
    struct error error;
    if (resolver && !resolver->resolve(resolved, &scope, &world->values.resolved, &error)) {
        effect_queue_warn(&world->context.effects,
                          &world->values.resolver_has_warned[resolver->index],
                          "%s:%d: \"%s\" is skipped: %s", resolver->file, resolver->line,
                          action->type->name, error.message);
        return false;
    }
    resolved->condition = NULL;
    resolved->resolver = NULL;
    return true;
}

void world_report_events(struct world *world, bool reports)
{
    world->values.reports_events = reports;
}

static bool report_event(struct world *world, struct effect effect)
{
    effect.time = world->context.clock.now.time;
    return !world->values.reports_events || effect_queue_add(&world->context.effects, effect);
}

bool world_emit(struct world *world, const char *text)
{
    if (value_length_is_allowed(text))
        return report_event(world, (struct effect){.kind = EFFECT_EMIT, .text = text});
    effect_queue_warn(&world->context.effects, &world->values.warned.long_emit,
                      "\"emit\" is skipped: its text is over the limit of %d characters",
                      MAX_VALUE_CHARACTERS);
    return true;
}

/* `name` is that of the provider whose `on-change` takes the steps, or NULL for a layer. */
static bool take_steps(struct world *world, int64_t *steps_left, size_t steps, const char *name)
{
    struct effect_queue *effects = &world->context.effects;
    *steps_left -= (int64_t)steps;
    if (*steps_left < 0 && name)
        effect_queue_warn(effects, &world->values.warned.loop,
                          "the on-change of \"%.60s\" is cut short, because changes keep setting "
                          "each other off; end them with an if",
                          name);
    else if (*steps_left < 0)
        effect_queue_warn(effects, &world->values.warned.loop,
                          "changes of pages keep setting each other off, and are cut short; do not "
                          "let a table's rows depend on its own pages");
    return *steps_left >= 0;
}

static void handle_provider_change(struct world *world, struct provider *provider,
                                   int64_t *steps_left)
{
    const struct provider_plan *plan = provider->plan;
    if (!provider_take_change(provider) || !world->values.has_started)
        return;
    if (variable_plan_of(plan))
        report_event(world, (struct effect){.kind = EFFECT_VARIABLE,
                                            .variable = plan->name,
                                            .text = provider_text(provider)});
    if (plan->on_change.count > 0 &&
        take_steps(world, steps_left, plan->on_change.count, plan->name))
        for (size_t i = 0; i < plan->on_change.count; i++)
            world_run_action(world, &plan->on_change.items[i]);
}

static void apply_when(struct world *world, struct layer *layer)
{
    bool holds = test_condition(world, layer->plan->when);
    if (!world->values.has_started)
        layer_show_at_once(layer, holds);
    else if (holds != layer->when_holds)
        layer_show(layer, holds);
    layer->when_holds = holds;
}

static void update_layer(struct world *world, struct layer *layer, int64_t *steps_left)
{
    bool was_shown = layer->shown;
    if (layer->ops->values_changed && take_steps(world, steps_left, 1, NULL))
        layer->ops->values_changed(layer);
    if (layer->plan->when)
        apply_when(world, layer);
    if (layer->ops->values_changed || layer->shown != was_shown)
        world_schedule_layer(world, layer);
    world->work += WORK_PER_EVENT;
}

/* Layers come after all values, so `when` sees only where the `on-change` lines have ended. */
void world_handle_changes(struct world *world)
{
    struct change_queue *changes = &world->context.changes;
    if (world->values.open_lists > 0 || change_queue_is_empty(changes))
        return;
    world_wake(world);
    world->values.open_lists++;
    int64_t action_steps = world->values.max_change_steps, layer_steps = action_steps;
    while (!change_queue_is_empty(changes)) {
        const struct live_value *value = change_queue_take_value(changes);
        if (!value) {
            update_layer(world, change_queue_take_layer(changes), &layer_steps);
            continue;
        }
        queue_watchers(world, value);
        if (value->id < world->plan->provider_count)
            handle_provider_change(world, world_provider(world, value->id), &action_steps);
    }
    world->values.open_lists--;
    world_check_touch(world);
}

void world_begin_actions(struct world *world)
{
    if (!world->values.has_started)
        world_handle_changes(world);
    world->values.has_started = true;
    world->values.open_lists++;
}

void world_end_actions(struct world *world)
{
    world->values.open_lists--;
    world_handle_changes(world);
}
