/* Animation, timers, fades and actions, against their formulas. */
#include "unit.h"

#include <string.h>

#include "world_fixture.h"

static const struct ratio hz60 = {60, 1};

static struct action add_one(void)
{
    return (struct action){.type = action_named("add"), .amount = 1};
}

static int64_t sprites_at(struct world_fixture *fixture, flicks clock_time)
{
    world_fixture_draw_at(fixture, clock_time);
    return world_stats(fixture->world).sprites;
}

TEST(an_animation_shows_floor_of_age_over_frame_time)
{
    static const struct ratio rates[] = {{50, 1}, {60, 1}, {60000, 1001}, {144, 1}, {165, 1}};
    static const struct ratio seconds[] = {{33, 100}, {1, 30}, {1, 165}, {1001, 60000}, {1, 13}};
    static const int64_t ages_s[] = {0, 3600, 900 * INT64_C(86400)};
    for (size_t n = 0; n < COUNT_OF(rates) * COUNT_OF(seconds); n++) {
        struct ratio hz = rates[n / COUNT_OF(seconds)], time = seconds[n % COUNT_OF(seconds)];
        struct world_fixture fixture;
        world_fixture_init(&fixture);
        world_fixture_add_group(&fixture);
        fixture.anims[0].animation.count = 5;
        fixture.anims[0].animation.frame_time = (struct ratio){time.num * SECOND, time.den};
        world_fixture_start(&fixture, hz);
        for (size_t age = 0; age < COUNT_OF(ages_s); age++) {
            int64_t first = ages_s[age] * hz.num / hz.den;
            for (int64_t k = first; k < first + 200; k++)
                assert_int_equal(
                    world_fixture_draw_at(&fixture, mul_div_floor(k, SECOND * hz.den, hz.num))
                        ->picture,
                    k * hz.den * time.den / (hz.num * time.num) % 5);
        }
        world_fixture_finish(&fixture);
    }
}

TEST(directions_and_loops_play_frames_for_their_own_times)
{
    /* The frames last 10, 20 and 30 ms; each character is 10 ms. */
    static const struct {
        enum direction direction;
        enum loop loop;
        const char *frames;
        int pass_count;
    } cases[] = {
        {DIRECTION_FORWARD, LOOP_ON, "0112220112220", 0},
        {DIRECTION_REVERSE, LOOP_ON, "2221102221102", 0},
        {DIRECTION_PINGPONG, LOOP_ON, "01122211011222110", 0},
        {DIRECTION_PINGPONG_REVERSE, LOOP_ON, "222110112221101", 0},
        {DIRECTION_FORWARD, LOOP_OFF, "0112222222222", 0},
        {DIRECTION_PINGPONG, LOOP_OFF, "0112221100000", 0},
        {DIRECTION_REVERSE, LOOP_ONCE, "222110-------", 0},
        {DIRECTION_PINGPONG, LOOP_ONCE, "011222110----", 0},
        {DIRECTION_FORWARD, LOOP_FILE, "0112220112220112220", 0},
        {DIRECTION_FORWARD, LOOP_FILE, "0112222222222", 1},
        {DIRECTION_FORWARD, LOOP_FILE, "0112220112222222222", 2},
        {DIRECTION_REVERSE, LOOP_FILE, "2221102221100000000", 2},
        {DIRECTION_PINGPONG, LOOP_FILE, "0112222222222", 1},
        {DIRECTION_PINGPONG, LOOP_FILE, "0112221100000", 2},
        {DIRECTION_PINGPONG, LOOP_FILE, "0112221101122222222", 3},
        {DIRECTION_PINGPONG_REVERSE, LOOP_FILE, "2221101122211000000", 3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct world_fixture fixture;
        world_fixture_init(&fixture);
        world_fixture_add_group(&fixture);
        struct animation *animation = &fixture.anims[0].animation;
        animation->count = 3;
        animation->frame_time.num = 0;
        animation->direction = cases[i].direction;
        animation->loop = cases[i].loop;
        animation->pass_count = cases[i].pass_count;
        world_fixture_start(&fixture, hz60);
        char seen[32] = "";
        for (size_t step = 0; step < strlen(cases[i].frames); step++)
            seen[step] = sprites_at(&fixture, step * 10 * MS)
                             ? '0' + fixture.list.items.items->picture
                             : '-';
        assert_string_equal(seen, cases[i].frames);
        world_fixture_finish(&fixture);
    }
}

TEST(a_timer_fires_at_exact_multiples_after_an_hour_and_after_900_days)
{
    static const struct {
        struct ratio interval;
        int64_t firings;
        flicks at;
    } cases[] = {{{SECOND, 11}, 39600, 3600 * SECOND}, {{DAY, 13}, 11700, 900 * DAY}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct world_fixture fixture;
        world_fixture_init(&fixture);
        group_of(world_fixture_add_group(&fixture))->max = MAX_SPRITES;
        world_fixture_add_timer(&fixture, TIMER_EVERY, cases[i].interval, add_one());
        world_fixture_start(&fixture, hz60);
        assert_int_equal(sprites_at(&fixture, cases[i].at - 1), cases[i].firings);
        assert_int_equal(sprites_at(&fixture, cases[i].at), cases[i].firings + 1);
        world_fixture_finish(&fixture);
    }
}

TEST(a_sprite_added_between_frames_is_as_old_as_its_action)
{
    struct world_fixture fixture;
    world_fixture_init(&fixture);
    group_of(world_fixture_add_group(&fixture))->velocity =
        (struct velocity){{1000, 0}, {1, false}};
    world_fixture_add_timer(&fixture, TIMER_AFTER, (struct ratio){7 * MS, 1}, add_one());
    world_fixture_start(&fixture, hz60);
    assert_int_equal(world_fixture_draw_at(&fixture, 50 * MS)[1].x, 43);
    assert_int_equal(sprites_at(&fixture, DAY), 2);
    world_fixture_finish(&fixture);
}

TEST(ties_go_in_file_order)
{
    struct world_fixture fixture;
    world_fixture_init(&fixture);
    world_fixture_add_group(&fixture);
    world_fixture_add_timer(&fixture, TIMER_AFTER, (struct ratio){SECOND, 1},
                            (struct action){.type = action_named("double")});
    world_fixture_add_timer(&fixture, TIMER_IDLE, (struct ratio){SECOND, 1}, add_one());
    world_fixture_add_timer(&fixture, TIMER_EVERY, (struct ratio){SECOND, 1},
                            (struct action){.type = action_named("double")});
    world_fixture_start(&fixture, hz60);
    assert_int_equal(sprites_at(&fixture, SECOND), (1 * 2 + 1) * 2);
    world_fixture_finish(&fixture);
}

TEST(a_pause_stops_scene_time_but_not_idle_timers)
{
    struct world_fixture fixture;
    world_fixture_init(&fixture);
    fixture.plan.time_scale = (struct ratio){1, 2};
    group_of(world_fixture_add_group(&fixture))->velocity = (struct velocity){{10, 0}, {1, false}};
    world_fixture_add_timer(&fixture, TIMER_IDLE, (struct ratio){5 * SECOND, 1},
                            (struct action){.type = action_named("resume")});
    world_fixture_start(&fixture, hz60);
    assert_int_equal(world_fixture_draw_at(&fixture, 2 * SECOND)->x, 10);
    world_note_input(fixture.world);
    world_fixture_run_action(&fixture, "pause", 0, 0);
    assert_int_equal(world_fixture_draw_at(&fixture, 6 * SECOND)->x, 10);
    assert_true(world_steady_until(fixture.world) == 7 * SECOND);
    assert_int_equal(world_fixture_draw_at(&fixture, 9 * SECOND)->x, 20);
    world_fixture_finish(&fixture);
}

TEST(a_timer_that_restarts_itself_at_once_lets_time_pass)
{
    struct world_fixture fixture;
    world_fixture_init(&fixture);
    world_fixture_add_timer(&fixture, TIMER_AFTER, (struct ratio){0, 1},
                            (struct action){.type = action_named("start")});
    world_fixture_start(&fixture, hz60);
    assert_true(world_advance(fixture.world, SECOND));
    assert_false(world_advance(fixture.world, 900 * DAY));
    world_fixture_finish(&fixture);
}

TEST(a_fade_goes_on_from_the_opacity_it_has_and_a_hidden_layer_rests)
{
    struct world_fixture fixture;
    world_fixture_init(&fixture);
    struct layer_plan *layer = world_fixture_add_group(&fixture);
    layer->fade_in = layer->fade_out = 4 * SECOND;
    group_of(layer)->velocity = (struct velocity){{10, 0}, {1, false}};
    world_fixture_start(&fixture, hz60);
    assert_int_equal(world_fixture_draw_at(&fixture, SECOND)->opacity, 64);
    assert_int_equal(world_fixture_draw_at(&fixture, 2 * SECOND)->opacity, 128);
    world_fixture_run_action(&fixture, "hide", 0, 0);
    assert_int_equal(world_fixture_draw_at(&fixture, 4 * SECOND)->opacity, 64);
    world_fixture_draw_at(&fixture, 100 * SECOND);
    assert_int_equal(fixture.list.items.count, 0);
    world_fixture_run_action(&fixture, "toggle", 0, 0);
    assert_int_equal(world_fixture_draw_at(&fixture, 101 * SECOND)->opacity, 64);
    assert_int_equal(fixture.list.items.items->x, 70);
    world_fixture_finish(&fixture);
}

TEST(actions_keep_to_min_and_max_and_remove_the_newest)
{
    struct world_fixture fixture;
    world_fixture_init(&fixture);
    struct layer_plan *layer = world_fixture_add_group(&fixture);
    layer->placement.random = true;
    group_of(layer)->min = 1;
    group_of(layer)->max = 10;
    world_fixture_start(&fixture, hz60);
    struct draw_item oldest = *world_fixture_draw_at(&fixture, 0);
    world_fixture_run_action(&fixture, "add", 0, 50);
    assert_int_equal(sprites_at(&fixture, 0), 10);
    world_fixture_run_action(&fixture, "halve", 0, 0);
    assert_int_equal(sprites_at(&fixture, 0), 5);
    world_fixture_run_action(&fixture, "count", 0, 0);
    assert_int_equal(sprites_at(&fixture, 0), 1);
    assert_memory_equal(fixture.list.items.items, &oldest, sizeof oldest);
    world_fixture_finish(&fixture);
}

TEST(a_world_of_another_size_inherits_counts_timers_and_anchors)
{
    struct world_fixture old, heir;
    struct world_fixture *both[] = {&old, &heir};
    for (int i = 0; i < 2; i++) {
        world_fixture_init(both[i]);
        both[i]->plan.size = (struct size){200 + 190 * i, 100 + 100 * i};
        struct layer_plan *layer = world_fixture_add_group(both[i]);
        layer->placement.anchor[1] = 2;
        group_of(layer)->velocity = (struct velocity){{10, 0}, {1, false}};
        world_fixture_add_timer(both[i], TIMER_EVERY, (struct ratio){4 * SECOND, 1}, add_one());
        world_fixture_start(both[i], hz60);
    }
    assert_int_equal(world_fixture_draw_at(&old, 5 * SECOND)->x, 50);
    world_copy_state(heir.world, old.world);
    world_fixture_finish(&old);

    const struct draw_item *items = world_fixture_draw_at(&heir, 6 * SECOND);
    assert_true(items[0].x == 110 && items[1].x == 30 && items[0].y == 190 && items[1].y == 190);
    assert_int_equal(sprites_at(&heir, 8 * SECOND - 1), 2);
    assert_int_equal(sprites_at(&heir, 8 * SECOND), 3);
    world_fixture_finish(&heir);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_animation_shows_floor_of_age_over_frame_time),
        cmocka_unit_test(directions_and_loops_play_frames_for_their_own_times),
        cmocka_unit_test(a_timer_fires_at_exact_multiples_after_an_hour_and_after_900_days),
        cmocka_unit_test(a_sprite_added_between_frames_is_as_old_as_its_action),
        cmocka_unit_test(ties_go_in_file_order),
        cmocka_unit_test(a_pause_stops_scene_time_but_not_idle_timers),
        cmocka_unit_test(a_timer_that_restarts_itself_at_once_lets_time_pass),
        cmocka_unit_test(a_fade_goes_on_from_the_opacity_it_has_and_a_hidden_layer_rests),
        cmocka_unit_test(actions_keep_to_min_and_max_and_remove_the_newest),
        cmocka_unit_test(a_world_of_another_size_inherits_counts_timers_and_anchors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
