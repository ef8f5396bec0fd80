#include "world_fixture.h"

#include "unit.h"

#include "scene/actions.h"

static const uint32_t frames[FIXTURE_FRAMES] = {0, 1, 2, 3, 4};
static const flicks starts[FIXTURE_FRAMES + 1] = {0, 10 * MS, 30 * MS, 60 * MS, 100 * MS, 150 * MS};

const struct action_type *action_named(const char *name)
{
    struct error error;
    const struct action_type *type = action_type_find(NULL, name, &error);
    assert_non_null(type);
    return type;
}

void world_fixture_init(struct world_fixture *fixture)
{
    *fixture = (struct world_fixture){0};
    fixture->plan = (struct plan){.size = {200, 100},
                                  .time_scale = {1, 1},
                                  .layers = fixture->layers,
                                  .timers = fixture->timers};
}

void world_fixture_finish(struct world_fixture *fixture)
{
    world_destroy(fixture->world);
    draw_list_finish(&fixture->list);
}

static uint32_t next_order(const struct world_fixture *fixture)
{
    return fixture->plan.layer_count + fixture->plan.timer_count;
}

struct layer_plan *world_fixture_add_group(struct world_fixture *fixture)
{
    size_t index = fixture->plan.layer_count;
    fixture->anims[index] = (struct sprite_anim){
        .animation = {.frames = frames, .count = 1, .frame_time = {100 * MS, 1}, .starts = starts},
        .size = {10, 10},
    };
    fixture->groups[index] = (struct group_plan){
        .anims = &fixture->anims[index], .anim_count = 1, .count = 1, .max = 10000};
    fixture->layers[index] = (struct layer_plan){
        .ops = &group_ops,
        .data = &fixture->groups[index],
        .order = next_order(fixture),
        .name_hash = index,
        .visible = true,
        .opacity = FIXED_ONE,
        .scale = {FIXED_ONE, FIXED_ONE},
        .tint = COLOR_WHITE,
    };
    return &fixture->layers[fixture->plan.layer_count++];
}

struct group_plan *group_of(struct layer_plan *layer)
{
    return (struct group_plan *)group_plan_of(layer);
}

struct action_list world_fixture_add_action(struct world_fixture *fixture, struct action action)
{
    fixture->actions[fixture->action_count] = action;
    return (struct action_list){&fixture->actions[fixture->action_count++], 1};
}

void world_fixture_add_timer(struct world_fixture *fixture, enum timer_kind kind,
                             struct ratio interval, struct action action)
{
    struct timer_plan timer = {"",       kind, next_order(fixture),
                               interval, true, world_fixture_add_action(fixture, action),
                               {0}};
    fixture->timers[fixture->plan.timer_count++] = timer;
}

static struct speed_unit random_unit(struct random *random)
{
    return (struct speed_unit){random_between(random, 1, 10), random_between(random, 0, 1)};
}

static void randomise_group(struct world_fixture *fixture, struct random *random)
{
    struct animation *animation = &fixture->anims[fixture->plan.layer_count].animation;
    struct layer_plan *layer = world_fixture_add_group(fixture);
    animation->count = random_between(random, 1, FIXTURE_FRAMES);
    animation->frame_time = (struct ratio){random_between(random, 0, 2) * SECOND, 23};
    animation->direction = random_between(random, 0, DIRECTION_PINGPONG_REVERSE);
    animation->loop = random_between(random, 0, LOOP_FILE);
    animation->pass_count = random_between(random, 0, 3);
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
        group->on_end = world_fixture_add_action(
            fixture, (struct action){.type = action_named("add"), .amount = 1});
}

/* Any type whose target may be a group or a timer. */
static const struct action_type *random_action_type(struct random *random)
{
    static const char *const names[] = {"add",  "remove", "count", "double", "halve", "show",
                                        "hide", "toggle", "start", "stop",   "pause", "resume"};
    return action_named(names[random_between(random, 0, COUNT_OF(names) - 1)]);
}

void world_fixture_randomise(struct world_fixture *fixture, uint64_t seed)
{
    struct random random = {seed};
    world_fixture_init(fixture);
    fixture->plan.seed = seed;
    fixture->plan.time_scale =
        ratio_of(random_between(&random, 1, 3), random_between(&random, 1, 3));
    for (int i = 0; i < FIXTURE_MAX_LAYERS; i++) {
        randomise_group(fixture, &random);
        struct action action = {
            .type = random_action_type(&random),
            .target = random_between(&random, 0, FIXTURE_MAX_LAYERS - 1),
            .amount = random_between(&random, 0, 9),
            .sound = -1,
            .video = -1,
        };
        if (action.type == action_named("start") || action.type == action_named("stop"))
            action.target = 2 * action.target + 1; /* the order of that timer */
        if (action.type == action_named("stop"))
            action.amount = true; /* it names a timer */
        world_fixture_add_timer(fixture, random_between(&random, 0, 5) ? TIMER_EVERY : TIMER_IDLE,
                                (struct ratio){SECOND, random_between(&random, 1, 13)}, action);
    }
}

void world_fixture_start(struct world_fixture *fixture, struct ratio refresh_hz)
{
    struct ratio period_s = {refresh_hz.den, refresh_hz.num};
    fixture->world = world_create(&fixture->plan, period_s);
    assert_non_null(fixture->world);
}

const struct draw_item *world_fixture_draw_at(struct world_fixture *fixture, flicks clock_time)
{
    while (!world_advance(fixture->world, clock_time)) {
    }
    assert_true(world_draw(fixture->world, &fixture->list));
    return fixture->list.items.items;
}

void world_fixture_run_action(struct world_fixture *fixture, const char *name, uint32_t target,
                              int64_t amount)
{
    struct action action = {.type = action_named(name), .target = target, .amount = amount};
    assert_true(world_run_action(fixture->world, &action));
}

void assert_same_picture(const struct world_fixture *a, const struct world_fixture *b)
{
    assert_int_equal(a->list.batches.count, b->list.batches.count);
    assert_int_equal(a->list.items.count, b->list.items.count);
    if (a->list.items.count > 0)
        assert_memory_equal(a->list.items.items, b->list.items.items,
                            a->list.items.count * sizeof(struct draw_item));
}
