/* [tween], `move`, `start` and `stop`: the values that they give, and their mistakes. */
#include "unit.h"

#include <string.h>

#include "allocations.h"
#include "scene_fixture.h"
#include "world_fixture.h"

/* The layers a, b and c have the indexes 0, 1 and 2. */
#define LAYERS                                                                                     \
    "[image ball]|file = ball.png|[sprite a]|image = ball|position = 10, 20|"                      \
    "[sprite b]|image = ball|[sprite c]|image = ball|"
#define TWEEN LAYERS "[tween t]|layer = a|"
#define SLIDE TWEEN "position = 0, 0 -> 100, 0|"

static struct layer_properties properties_at(struct scene_fixture *fixture, size_t index,
                                             flicks clock_time)
{
    scene_fixture_draw_at(fixture, clock_time);
    struct layer *layer = world_layer(fixture->world, index);
    layer_update_properties(layer);
    return layer->properties;
}

#define assert_x(fixture, index, time, pixels)                                                     \
    assert_int_equal(properties_at(fixture, index, time).position[0], (fixed)((pixels)*FIXED_ONE))

TEST(each_property_goes_through_its_stops_at_equal_times_and_keeps_the_last)
{
    struct scene_fixture it;
    scene_fixture_init(&it,
                       TWEEN "time = 4s|position = 0, 8 -> 100, -8 -> 50, 0|scale = 1 -> 3, 50%|"
                             "angle = -90 -> 270|opacity = 0 -> 100% -> 0 -> 1 -> 25%|"
                             "tint = #000 -> #c86428",
                       60);
    const struct layer_properties early = {
        {50 * FIXED_ONE, 0}, {FIXED_ONE * 3 / 2, FIXED_ONE * 7 / 8}, 0, FIXED_ONE, 0xff32190a};
    const struct layer_properties last = {{50 * FIXED_ONE, 0},
                                          {3 * FIXED_ONE, FIXED_ONE / 2},
                                          270 * FIXED_ONE,
                                          FIXED_ONE / 4,
                                          0xffc86428};
    struct layer_properties got = properties_at(&it, 0, SECOND);
    assert_memory_equal(&got, &early, sizeof got);
    assert_x(&it, 0, 3 * SECOND, 75);
    got = properties_at(&it, 0, 900 * DAY);
    assert_memory_equal(&got, &last, sizeof got);
    scene_fixture_finish(&it);
}

TEST(offsets_count_from_the_own_position_of_each_layer)
{
    struct scene_fixture it;
    scene_fixture_init(&it, LAYERS "[tween t]|layer = a, b|time = 4s|offset = -80,0 -> 40,0 -> 0,0",
                       60);
    static const int offsets[] = {-80, -20, 40, 20, 0, 0};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        assert_x(&it, 0, i * SECOND, 10 + offsets[i]);
        assert_x(&it, 1, i * SECOND, offsets[i]);
        assert_int_equal(properties_at(&it, 0, i * SECOND).position[1], 20 * FIXED_ONE);
    }
    scene_fixture_finish(&it);
}

TEST(the_curve_applies_to_each_leg_and_a_pingpong_plays_it_backwards)
{
    struct scene_fixture it;
    scene_fixture_init(
        &it, TWEEN "position = 0,0 -> 16,0 -> 48,0|time = 8s|ease = in-quad|loop = pingpong", 60);
    static const int xs[] = {0, 1, 4, 9, 16, 18, 24, 34, 48, 34, 24, 18, 16, 9, 4, 1, 0, 1};
    for (size_t i = 0; i < COUNT_OF(xs); i++)
        assert_x(&it, 0, i * SECOND, xs[i]);
    scene_fixture_finish(&it);
}

TEST(a_loop_has_no_events_and_is_exact_on_day_900)
{
    struct scene_fixture it;
    /* An eleventh of a second is not a whole number of flicks. */
    scene_fixture_init(&it, SLIDE "time = 1/11s|loop = on|on-end = hide a", 60);
    assert_true(world_next_event(it.world) == NEVER);
    assert_true(world_advance(it.world, 900 * DAY));
    assert_x(&it, 0, 900 * DAY, 0);
    assert_x(&it, 0, 900 * DAY + SECOND / 4, 75);
    assert_x(&it, 0, 36500 * DAY + SECOND / 2, 50);
    scene_fixture_finish(&it);
}

TEST(each_layer_holds_the_first_value_until_its_turn_and_the_end_follows_the_last_layer)
{
    struct scene_fixture it;
    scene_fixture_init(&it,
                       LAYERS "[tween t]|layer = c, a, b|position = 4,0 -> 104,0|delay = 2s|"
                              "stagger = 250ms|on-end = move c -1, 0",
                       60);
    assert_x(&it, 0, SECOND, 4);
    assert_x(&it, 2, 2500 * MS, 54);
    assert_x(&it, 0, 2500 * MS, 29);
    assert_x(&it, 1, 2500 * MS, 4);
    assert_x(&it, 2, 3500 * MS - 1, 104);
    assert_x(&it, 2, 3500 * MS, -1);
    assert_true(world_next_event(it.world) == NEVER);
    scene_fixture_finish(&it);
}

TEST(ends_and_timers_of_the_same_time_run_in_file_order)
{
    static const char *const scenes[] = {
        SLIDE "on-end = move b 1, 0|[timer later]|after = 1s|do = move b 2, 0",
        "[timer sooner]|after = 1s|do = move b 1, 0|" SLIDE "on-end = move b 2, 0",
        SLIDE "on-end = move b 1, 0|[tween u]|layer = c|angle = 0 -> 1|on-end = move b 2, 0",
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        struct scene_fixture it;
        scene_fixture_init(&it, scenes[i], 60);
        assert_x(&it, 1, SECOND, 2);
        scene_fixture_finish(&it);
    }
}

TEST(a_tween_that_waits_sets_nothing_and_a_leading_arrow_takes_the_value_at_the_start)
{
    struct scene_fixture it;
    scene_fixture_init(&it, TWEEN "position = -> 110, 20|opacity = 0 -> 1|running = off", 60);
    assert_int_equal(properties_at(&it, 0, SECOND).opacity, FIXED_ONE);
    scene_fixture_do(&it, "start t");
    assert_x(&it, 0, 1500 * MS, 60);
    scene_fixture_do(&it, "start t");
    assert_int_equal(properties_at(&it, 0, 1500 * MS).opacity, 0);
    assert_x(&it, 0, 2 * SECOND, 85);
    scene_fixture_finish(&it);
}

TEST(stop_holds_the_value_and_cancels_the_end)
{
    struct scene_fixture it;
    scene_fixture_init(&it, SLIDE "on-end = move a 7, 7", 60);
    assert_x(&it, 0, 250 * MS, 25);
    scene_fixture_do(&it, "stop t");
    assert_x(&it, 0, DAY, 25);
    assert_true(world_steady_until(it.world) == NEVER);
    scene_fixture_do(&it, "start t");
    assert_x(&it, 0, DAY, 0);
    assert_x(&it, 0, DAY + SECOND, 7);
    scene_fixture_finish(&it);
}

TEST(the_later_tween_takes_one_property_of_one_layer_and_never_gives_it_back)
{
    struct scene_fixture it;
    scene_fixture_init(&it,
                       LAYERS "[tween slow]|layer = a, b|position = 0,0 -> 100,0|angle = 0 -> 100|"
                              "time = 100s|on-end = move c 9, 9|"
                              "[tween quick]|layer = a|position = 200,0 -> 300,0",
                       60);
    assert_x(&it, 0, 500 * MS, 250);
    assert_x(&it, 0, 10 * SECOND, 300);
    assert_x(&it, 1, 10 * SECOND, 10);
    assert_int_equal(properties_at(&it, 0, 10 * SECOND).angle, 10 * FIXED_ONE);

    scene_fixture_do(&it, "start slow");
    scene_fixture_do(&it, "stop quick");
    assert_x(&it, 0, 15 * SECOND, 5);
    scene_fixture_do(&it, "start quick");
    assert_x(&it, 0, 15500 * MS, 250);
    scene_fixture_do(&it, "stop quick");
    assert_x(&it, 0, 110 * SECOND, 250);
    assert_x(&it, 2, 110 * SECOND, 9);
    scene_fixture_finish(&it);
}

TEST(move_jumps_or_glides_from_where_the_layer_is_and_wins_over_a_tween)
{
    struct scene_fixture it;
    scene_fixture_init(&it, SLIDE "loop = on", 60);
    assert_x(&it, 0, 500 * MS, 50);
    scene_fixture_do(&it, "move a 150, 0 2s");
    scene_fixture_do(&it, "stop t");
    assert_x(&it, 0, SECOND, 75);
    scene_fixture_do(&it, "move a 175px , 0 px 1000 ms in-quad");
    assert_x(&it, 0, 1500 * MS, 100);
    scene_fixture_do(&it, "move a -2.5,7");
    assert_x(&it, 0, 1500 * MS, -2.5);
    assert_int_equal(properties_at(&it, 0, DAY).position[1], 7 * FIXED_ONE);
    scene_fixture_finish(&it);
}

TEST(a_tween_follows_scene_time_and_runs_on_while_its_layer_is_hidden)
{
    struct scene_fixture it;
    scene_fixture_init(&it, "[scene]|time-scale = 0.25|" SLIDE, 60);
    assert_x(&it, 0, SECOND, 25);
    scene_fixture_do(&it, "pause");
    assert_x(&it, 0, 9 * SECOND, 25);
    assert_true(world_steady_until(it.world) == NEVER);
    scene_fixture_do(&it, "resume");
    scene_fixture_do(&it, "hide a");
    scene_fixture_draw_at(&it, 11 * SECOND);
    assert_true(world_steady_until(it.world) == NEVER);
    scene_fixture_do(&it, "show a");
    assert_x(&it, 0, 11 * SECOND, 75);
    scene_fixture_finish(&it);
}

TEST(the_picture_is_steady_in_a_delay_between_equal_stops_and_after_the_end)
{
    struct scene_fixture it;
    scene_fixture_init(&it, TWEEN "opacity = 0 -> 1 -> 1 -> 0|time = 3s|delay = 5s", 60);
    static const flicks steps[][2] = {{0, 5 * SECOND},
                                      {5 * SECOND, 5 * SECOND + 1},
                                      {6200 * MS, 7 * SECOND},
                                      {7 * SECOND, 7 * SECOND + 1},
                                      {8 * SECOND, NEVER}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        scene_fixture_draw_at(&it, steps[i][0]);
        assert_int_equal(world_steady_until(it.world), steps[i][1]);
    }
    scene_fixture_finish(&it);
}

TEST(an_overshoot_stops_at_the_limits_of_opacity_scale_and_tint)
{
    struct scene_fixture it;
    scene_fixture_init(&it,
                       TWEEN "ease = in-out-back|opacity = 0 -> 1|scale = 0 -> 1000|"
                             "tint = blue -> yellow|position = -16384,0 -> 16384,0",
                       60);
    struct layer_properties under = properties_at(&it, 0, 200 * MS);
    struct layer_properties over = properties_at(&it, 0, 800 * MS);
    assert_true(under.opacity == 0 && under.scale[0] == 0 && under.tint == 0xff0000ff);
    assert_true(over.opacity == FIXED_ONE && over.scale[1] == 1000 * FIXED_ONE);
    assert_int_equal(over.tint, 0xffffff00);
    assert_true(under.position[0] < -19000 * FIXED_ONE && over.position[0] > 19000 * FIXED_ONE);
    scene_fixture_finish(&it);
}

TEST(a_tint_from_transparent_has_no_grey_on_the_way)
{
    struct scene_fixture it;
    scene_fixture_init(&it, TWEEN "tint = transparent -> #ff8040", 60);
    assert_int_equal(properties_at(&it, 0, 200 * MS).tint, 0x33ff8040);
    scene_fixture_finish(&it);
}

TEST(a_slow_zoom_grows_in_every_frame)
{
    struct scene_fixture it;
    scene_fixture_init(&it, TWEEN "scale = 1 -> 1.1|time = 60s", 60);
    for (int frame = 0; frame < 3600; frame++) {
        fixed before = properties_at(&it, 0, frame * SECOND / 60).scale[0];
        assert_in_range(properties_at(&it, 0, (frame + 1) * SECOND / 60).scale[0] - before, 1, 2);
    }
    scene_fixture_finish(&it);
}

TEST(tweens_of_no_time_that_start_each_other_let_time_pass)
{
    struct scene_fixture it;
    scene_fixture_init(&it,
                       SLIDE "time = 0|on-end = start t|on-end = start u|"
                             "[tween u]|layer = b|angle = 0 -> 1|time = 0|on-end = start t",
                       60);
    assert_true(world_advance(it.world, SECOND));
    assert_false(world_advance(it.world, 900 * DAY));
    assert_x(&it, 0, SECOND, 100);
    scene_fixture_finish(&it);
}

TEST(starting_and_playing_allocate_nothing)
{
    struct scene_fixture it;
    scene_fixture_init(&it, SLIDE "on-end = start t|on-end = move b 5, 5 1s", 60);
    scene_fixture_draw_at(&it, 1500 * MS);
    allocations_fail_nth(1);
    assert_x(&it, 0, 9500 * MS, 50);
    assert_false(allocations_failed());
    allocations_reset();
    scene_fixture_finish(&it);
}

TEST(arrows_may_be_typed_in_several_ways)
{
    static const char *const scenes[] = {
        TWEEN "angle = 0->-40->-80",
        TWEEN "angle = 0\u2192-80",
        TWEEN "angle = \u2192 \u221280",
        TWEEN "angle=->-80 ; a comment -> 5",
        TWEEN "ANGLE = \"0\u00a0->\t-80\u00b0\"",
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        struct scene_fixture it;
        scene_fixture_init(&it, scenes[i], 60);
        assert_int_equal(properties_at(&it, 0, 750 * MS).angle, -60 * FIXED_ONE);
        scene_fixture_finish(&it);
    }
}

TEST(a_mistake_is_reported_with_its_line_cause_and_cure)
{
    static const char *const cases[][2] = {
        {TWEEN, ":10: [tween t] changes nothing; add position"},
        {TWEEN "opacity = 50%", ":12: opacity: \"50%\" has no arrow; write two or more values"},
        {TWEEN "scale = 1 => 2", ":12: scale: \"1 => 2\" has no arrow"},
        {TWEEN "angle =", ":12: angle: \"\" has no arrow"},
        {TWEEN "angle = 0 ->", ":12: angle: an arrow has no value after it; add one, as in -> 360"},
        {TWEEN "angle = 0 -> -> 1", ":12: angle: an arrow has no value after it"},
        {TWEEN "opacity = 0 -> 100", ":12: opacity: \"100\" is not an opacity from 0% to 100%"},
        {TWEEN "position = 0,0 -> random", "\"random\" is not a position such as 10, 20"},
        {TWEEN "tint = white -> gren", "did you mean \"green\"?"},
        {SLIDE "ease = out-bonce", ":13: ease: \"out-bonce\" is not linear or a curve"},
        {SLIDE "loop = on|time = 0", ":14: time: too short for a loop; give at least 1ms"},
        {SLIDE "duration = 1s", ":13: unknown key \"duration\" in [tween t]"},
        {SLIDE "[timer T]|every = 1s|do = none", ":13: [timer T] repeats the name from line 10"},
        {SLIDE "on-end = start slide", ":13: there is no timer or tween \"slide\""},
        {SLIDE "on-end = move a", "no position; write move LAYER X, Y [TIME [EASE]]"},
        {SLIDE "on-end = move a 10 20", "\"10 20\" is not a position such as 10, 20"},
        {SLIDE "on-end = move a 10, 20 1 linear", "the time 1 has no unit"},
        {SLIDE "on-end = move a 10, 20 out-quad", "\"out-quad\" is not a time"},
        {SLIDE "on-end = move a 10, 20 1s linear 2", "too many words"},
        {LAYERS "[tween t]|angle = 0 -> 1", ":10: [tween t] has no \"layer\"; add a line"},
        {LAYERS "[tween t]|angle = 0 -> 1|layer =", ":12: layer: name one or more layers"},
        {LAYERS "[tween t]|angle = 0 -> 1|layer = a, b, A", ":12: \"A\" is named twice"},
        {LAYERS "[tween t]|angle = 0 -> 1|layer = a, ball", ":12: there is no layer \"ball\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct error error;
        assert_null(scene_of_text(cases[i][0], DEFAULT_SCREEN, &error));
        if (!strstr(error.message, cases[i][1]))
            fail_msg("%s", error.message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_property_goes_through_its_stops_at_equal_times_and_keeps_the_last),
        cmocka_unit_test(offsets_count_from_the_own_position_of_each_layer),
        cmocka_unit_test(the_curve_applies_to_each_leg_and_a_pingpong_plays_it_backwards),
        cmocka_unit_test(a_loop_has_no_events_and_is_exact_on_day_900),
        cmocka_unit_test(
            each_layer_holds_the_first_value_until_its_turn_and_the_end_follows_the_last_layer),
        cmocka_unit_test(ends_and_timers_of_the_same_time_run_in_file_order),
        cmocka_unit_test(
            a_tween_that_waits_sets_nothing_and_a_leading_arrow_takes_the_value_at_the_start),
        cmocka_unit_test(stop_holds_the_value_and_cancels_the_end),
        cmocka_unit_test(the_later_tween_takes_one_property_of_one_layer_and_never_gives_it_back),
        cmocka_unit_test(move_jumps_or_glides_from_where_the_layer_is_and_wins_over_a_tween),
        cmocka_unit_test(a_tween_follows_scene_time_and_runs_on_while_its_layer_is_hidden),
        cmocka_unit_test(the_picture_is_steady_in_a_delay_between_equal_stops_and_after_the_end),
        cmocka_unit_test(an_overshoot_stops_at_the_limits_of_opacity_scale_and_tint),
        cmocka_unit_test(a_tint_from_transparent_has_no_grey_on_the_way),
        cmocka_unit_test(a_slow_zoom_grows_in_every_frame),
        cmocka_unit_test(tweens_of_no_time_that_start_each_other_let_time_pass),
        cmocka_unit_test(starting_and_playing_allocate_nothing),
        cmocka_unit_test(arrows_may_be_typed_in_several_ways),
        cmocka_unit_test(a_mistake_is_reported_with_its_line_cause_and_cure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
