#include "engine/event_source.h"

static flicks layer_source_due(const struct event_source *source)
{
    return layer_next_event(source->layer);
}

static struct action_list layer_source_fire(struct event_source *source, flicks now)
{
    (void)now;
    return layer_fire(source->layer);
}

static void layer_source_copy_state(struct event_source *source, struct event_source *old)
{
    layer_copy_state(source->layer, old->layer);
}

struct event_source layer_event_source(struct layer *layer)
{
    static const struct event_source_ops ops = {
        .due = layer_source_due,
        .fire = layer_source_fire,
        .copy_state = layer_source_copy_state,
    };
    return (struct event_source){.ops = &ops, .layer = layer};
}

struct layer *event_source_layer(const struct event_source *source)
{
    return source->ops->due == layer_source_due ? source->layer : NULL;
}

static flicks provider_source_due(const struct event_source *source)
{
    const struct provider *provider = source->provider;
    return provider->ops->next_event ? provider->ops->next_event(provider) : NEVER;
}

static struct action_list provider_source_fire(struct event_source *source, flicks now)
{
    (void)now;
    return source->provider->ops->fire(source->provider);
}

static void provider_source_copy_state(struct event_source *source, struct event_source *old)
{
    if (source->provider->ops->copy_state)
        source->provider->ops->copy_state(source->provider, old->provider);
    provider_take_change(source->provider);
}

struct event_source provider_event_source(struct provider *provider)
{
    static const struct event_source_ops ops = {
        .due = provider_source_due,
        .fire = provider_source_fire,
        .copy_state = provider_source_copy_state,
    };
    return (struct event_source){
        .ops = &ops, .in_clock_time = provider->ops->in_clock_time, .provider = provider};
}

struct provider *event_source_provider(const struct event_source *source)
{
    return source->ops->due == provider_source_due ? source->provider : NULL;
}

static flicks timer_source_due(const struct event_source *source)
{
    return timer_due(&source->timer);
}

static struct action_list timer_source_fire(struct event_source *source, flicks now)
{
    timer_fired(&source->timer, now);
    return source->timer.plan->actions;
}

static int64_t timer_source_set_running(struct event_source *source, bool running, flicks now)
{
    timer_start(&source->timer, now);
    source->timer.running = running;
    return 0;
}

static void timer_source_copy_state(struct event_source *source, struct event_source *old)
{
    const struct timer_plan *plan = source->timer.plan;
    source->timer = old->timer;
    source->timer.plan = plan;
}

struct event_source timer_event_source(const struct timer_plan *plan)
{
    static const struct event_source_ops ops = {
        .due = timer_source_due,
        .fire = timer_source_fire,
        .set_running = timer_source_set_running,
        .copy_state = timer_source_copy_state,
    };
    return (struct event_source){
        .ops = &ops,
        .in_clock_time = plan->kind == TIMER_IDLE,
        .reported_name = plan->name,
        .timer = {.plan = plan},
    };
}

static flicks tween_source_due(const struct event_source *source)
{
    return source->tween.end;
}

static struct action_list tween_source_fire(struct event_source *source, flicks now)
{
    (void)now;
    return tween_fire(&source->tween);
}

static int64_t tween_source_set_running(struct event_source *source, bool running, flicks now)
{
    (void)now;
    (running ? tween_start : tween_stop)(&source->tween);
    return tween_work(&source->tween);
}

/* Its tracks are copied with its layers. */
static void tween_source_copy_state(struct event_source *source, struct event_source *old)
{
    source->tween.end = old->tween.end;
    source->tween.not_before = old->tween.not_before;
}

struct event_source tween_event_source(struct layer_context *context, uint32_t index)
{
    static const struct event_source_ops ops = {
        .due = tween_source_due,
        .fire = tween_source_fire,
        .set_running = tween_source_set_running,
        .copy_state = tween_source_copy_state,
    };
    return (struct event_source){.ops = &ops, .tween = {context, index, .end = NEVER}};
}
