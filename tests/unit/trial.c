#include "trial.h"

#include "unit.h"

#include "scene/actions.h"

static const uint32_t frames[TRIAL_FRAMES] = {0, 1, 2, 3, 4};
static const flicks starts[TRIAL_FRAMES + 1] = {0, 10 * MS, 30 * MS, 60 * MS, 100 * MS, 150 * MS};

const struct action_type *action_named(const char *name)
{
    struct error error;
    const struct action_type *type = action_type_find(NULL, name, &error);
    assert_non_null(type);
    return type;
}

void trial_init(struct trial *trial)
{
    *trial = (struct trial){0};
    trial->plan = (struct plan){
        .size = {200, 100}, .time_scale = {1, 1}, .layers = trial->layers, .timers = trial->timers};
}

void trial_finish(struct trial *trial)
{
    world_destroy(trial->world);
    draw_list_finish(&trial->list);
}

static uint32_t next_order(const struct trial *trial)
{
    return trial->plan.layer_count + trial->plan.timer_count;
}

struct layer_plan *trial_group(struct trial *trial)
{
    size_t index = trial->plan.layer_count;
    trial->anims[index] = (struct sprite_anim){
        .animation = {.frames = frames, .count = 1, .frame_time = {100 * MS, 1}, .starts = starts},
        .size = {10, 10},
    };
    trial->groups[index] = (struct group_plan){
        .anims = &trial->anims[index], .anim_count = 1, .count = 1, .max = 10000};
    trial->layers[index] = (struct layer_plan){
        .ops = &group_ops,
        .data = &trial->groups[index],
        .order = next_order(trial),
        .name_hash = index,
        .visible = true,
        .opacity = FIXED_ONE,
        .tint = COLOR_WHITE,
    };
    return &trial->layers[trial->plan.layer_count++];
}

struct group_plan *group_of(struct layer_plan *layer)
{
    return (struct group_plan *)group_plan_of(layer);
}

struct action_list trial_action(struct trial *trial, struct action action)
{
    trial->actions[trial->action_count] = action;
    return (struct action_list){&trial->actions[trial->action_count++], 1};
}

void trial_timer(struct trial *trial, enum timer_kind kind, struct ratio interval,
                 struct action action)
{
    struct timer_plan timer = {"",       kind, next_order(trial),
                               interval, true, trial_action(trial, action)};
    trial->timers[trial->plan.timer_count++] = timer;
}

static struct speed_unit random_unit(struct random *random)
{
    return (struct speed_unit){random_between(random, 1, 10), random_between(random, 0, 1)};
}

static void randomise_group(struct trial *trial, struct random *random)
{
    struct animation *animation = &trial->anims[trial->plan.layer_count].animation;
    struct layer_plan *layer = trial_group(trial);
    animation->count = random_between(random, 1, TRIAL_FRAMES);
    animation->frame_time = (struct ratio){random_between(random, 0, 2) * SECOND, 23};
    animation->direction = random_between(random, 0, DIRECTION_PINGPONG_REVERSE);
    animation->loop = random_between(random, 0, LOOP_ONCE);
    layer->placement.random = random_between(random, 0, 1);
    layer->fade_in = random_between(random, 0, 2) * 70 * MS;
    layer->fade_out = random_between(random, 0, 2) * 90 * MS;

    struct group_plan *group = group_of(layer);
    group->count = random_between(random, 0, 20);
    group->max = 60;
    group->edge = random_between(random, 0, EDGE_NONE);
    group->velocity.unit = random_unit(random);
    for (int axis = 0; axis < 2; axis++)
        group->velocity.along[axis] = random_between(random, -3, 3) * 37;
    group->speed = (struct speed_range){0, 300, random_unit(random)};
    if (random_between(random, 0, 1))
        group->on_end =
            trial_action(trial, (struct action){.type = action_named("add"), .amount = 1});
}

/* Any type whose target may be a group or a timer. */
static const struct action_type *random_action_type(struct random *random)
{
    static const char *const names[] = {"add",  "remove", "count", "double", "halve", "show",
                                        "hide", "toggle", "start", "stop",   "pause", "resume"};
    return action_named(names[random_between(random, 0, COUNT_OF(names) - 1)]);
}

void trial_randomise(struct trial *trial, uint64_t seed)
{
    struct random random = {seed};
    trial_init(trial);
    trial->plan.seed = seed;
    trial->plan.time_scale = ratio_of(random_between(&random, 1, 3), random_between(&random, 1, 3));
    for (int i = 0; i < TRIAL_MOST; i++) {
        randomise_group(trial, &random);
        struct action action = {
            .type = random_action_type(&random),
            .target = random_between(&random, 0, TRIAL_MOST - 1),
            .amount = random_between(&random, 0, 9),
        };
        trial_timer(trial, random_between(&random, 0, 5) ? TIMER_EVERY : TIMER_IDLE,
                    (struct ratio){SECOND, random_between(&random, 1, 13)}, action);
    }
}

void trial_start(struct trial *trial, struct ratio refresh_hz)
{
    struct ratio period_s = {refresh_hz.den, refresh_hz.num};
    trial->world = world_create(&trial->plan, period_s);
    assert_non_null(trial->world);
}

const struct draw_item *trial_at(struct trial *trial, flicks clock_time)
{
    while (!world_advance(trial->world, clock_time)) {
    }
    assert_true(world_draw(trial->world, &trial->list));
    return trial->list.items.items;
}

void trial_act(struct trial *trial, const char *name, uint32_t target, int64_t amount)
{
    struct action action = {.type = action_named(name), .target = target, .amount = amount};
    assert_true(world_run_action(trial->world, &action));
}

void assert_same_picture(const struct trial *a, const struct trial *b)
{
    assert_int_equal(a->list.batches.count, b->list.batches.count);
    assert_int_equal(a->list.items.count, b->list.items.count);
    if (a->list.items.count > 0)
        assert_memory_equal(a->list.items.items, b->list.items.items,
                            a->list.items.count * sizeof(struct draw_item));
}
