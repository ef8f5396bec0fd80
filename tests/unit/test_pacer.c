#include "unit.h"

#include "base/monotonic.h"
#include "base/random.h"
#include "player/frame_stats.h"

#define TICK (FLICKS_PER_SECOND / 60)
#define PERIOD_NS (NS_PER_SECOND / 60)

static struct pacer pacer_at_60_hz(int fps, flicks max_lag)
{
    struct pacer pacer;
    pacer_init(&pacer, (struct ratio){1, 60}, 0);
    pacer_set_limits(&pacer, (struct ratio){fps, 1}, max_lag);
    return pacer;
}

/* A frame that is drawn quickly in refresh `now`, and shown `late` refreshes after its aim. */
static flicks play(struct pacer *pacer, int64_t now, int64_t late, int64_t expected_lag)
{
    struct frame_target target = pacer_begin_frame(pacer, now);
    pacer_end_frame(pacer, 1000, 0);
    assert_int_equal(pacer_frame_shown(pacer, target.refresh + late).lag, expected_lag);
    return target.clock_time;
}

TEST(the_frame_after_a_late_one_advances_by_its_lag_plus_one)
{
    struct pacer pacer = pacer_at_60_hz(0, NEVER);
    assert_int_equal(play(&pacer, 100, 30, 0), 0); /* setting the mode is not lag */
    assert_int_equal(play(&pacer, 131, 2, 2), TICK);
    assert_int_equal(play(&pacer, 134, 0, 0), 4 * TICK);
}

TEST(the_frame_that_replaces_dropped_ones_never_goes_back_in_time_and_counts_their_lag)
{
    struct pacer pacer = pacer_at_60_hz(0, NEVER);
    play(&pacer, 0, 0, 0);
    for (int frame = 1; frame <= 2; frame++) {
        assert_int_equal(pacer_begin_frame(&pacer, 1).clock_time, frame * TICK);
        pacer_end_frame(&pacer, 1000, frame == 2 ? NEVER : 0);
    }
    pacer_drop_frames(&pacer);
    assert_true(pacer_draw_from(&pacer) <= 1);
    assert_int_equal(play(&pacer, 1, 0, 1), 2 * TICK);
    assert_int_equal(play(&pacer, 3, 0, 0), 3 * TICK);
}

TEST(a_stall_counts_for_at_most_max_lag)
{
    struct pacer pacer = pacer_at_60_hz(0, 100 * FLICKS_PER_MS);
    play(&pacer, 0, 0, 0);
    assert_int_equal(play(&pacer, 5, 0, 4), 5 * TICK);
    assert_int_equal(play(&pacer, 606, 0, 600), (5 + 1 + 6) * TICK);
    assert_int_equal(play(&pacer, 607, 0, 0), 13 * TICK);
}

TEST(a_cap_is_met_on_average_with_whole_refreshes_and_is_not_lag)
{
    struct pacer pacer = pacer_at_60_hz(25, 0);
    flicks clock_time = play(&pacer, 0, 0, 0);
    for (int frame = 1; frame <= 250; frame++) {
        flicks next = play(&pacer, pacer.last_shown, 0, 0);
        assert_true(next - clock_time == 2 * TICK || next - clock_time == 3 * TICK);
        clock_time = next;
    }
    assert_true(clock_time == 10 * FLICKS_PER_SECOND);
}

TEST(a_cap_of_30_on_a_television_takes_every_second_refresh)
{
    struct pacer pacer;
    pacer_init(&pacer, (struct ratio){1001, 60000}, 0);
    pacer_set_limits(&pacer, (struct ratio){30, 1}, 0);
    for (int frame = 0; frame < 3000; frame++) {
        play(&pacer, pacer.last_shown, 0, 0);
        assert_int_equal(pacer.last_shown, 1 + 2 * frame);
    }
}

TEST(planned_sleep_is_neither_lag_nor_clamped)
{
    struct pacer pacer = pacer_at_60_hz(0, 0);
    struct frame_target target = pacer_begin_frame(&pacer, 0);
    pacer_end_frame(&pacer, 1000, 3600 * FLICKS_PER_SECOND);
    pacer_frame_shown(&pacer, target.refresh);
    assert_in_range(pacer_draw_from(&pacer), 215990, 216000);
    assert_true(pacer_clock_time(&pacer, 601) == 10 * FLICKS_PER_SECOND);
    pacer_request_frame(&pacer, 601);
    assert_true(play(&pacer, 601, 0, 0) == 602 * TICK);
}

/* Plays against a display that shows a frame at the first refresh after it is ready. */
static struct frame_stats simulate(uint64_t seed, int64_t least_ns, int64_t most_ns,
                                   int64_t refreshes)
{
    struct random random = {seed};
    struct pacer pacer = pacer_at_60_hz(0, NEVER);
    struct frame_stats stats = {0};
    int64_t now_ns = 0, shows_at[MAX_SURFACES] = {0}, latest = 0;
    while (pacer.last_shown < refreshes) {
        int64_t oldest = shows_at[pacer.frames_shown % MAX_SURFACES];
        if (pacer_in_flight(&pacer) && oldest <= now_ns / PERIOD_NS) {
            frame_stats_add_shown(&stats, pacer_frame_shown(&pacer, oldest), (struct ratio){1, 60});
        } else if (pacer_draw_from(&pacer) <= now_ns / PERIOD_NS) {
            struct frame_target target = pacer_begin_frame(&pacer, now_ns / PERIOD_NS);
            int64_t took_ns = random_between(&random, least_ns, most_ns);
            now_ns += took_ns;
            pacer_end_frame(&pacer, took_ns, 0);
            latest = max64(target.refresh, max64(latest, now_ns / PERIOD_NS) + 1);
            shows_at[(pacer.frames_begun - 1) % MAX_SURFACES] = latest;
        } else {
            now_ns = (now_ns / PERIOD_NS + 1) * PERIOD_NS;
        }
    }
    assert_int_equal(stats.frames + stats.missed, pacer.last_shown - pacer.origin + 1);
    return stats;
}

TEST(shown_and_missed_frames_add_up_to_the_refreshes)
{
    for (uint64_t seed = 0; seed < 50; seed++)
        assert_true(simulate(seed, 1000, (20 + seed) * NS_PER_MS, 600).missed > 0 || seed < 15);
    assert_int_equal(simulate(0, 1000, 15 * NS_PER_MS, 600).missed, 0);
}

TEST(frames_that_run_slightly_long_do_not_halve_the_rate)
{
    struct frame_stats stats = simulate(0, 18 * NS_PER_MS, 18 * NS_PER_MS, 600);
    assert_in_range(stats.frames, 530, 556);
    assert_in_range(frame_stats_fps_tenths(&stats, (struct ratio){1, 60}), 520, 580);
    assert_int_equal(frame_stats_recent_lag(&stats), 1);
}

TEST(percentiles_are_within_two_in_a_hundred)
{
    struct frame_stats stats = {0};
    for (int64_t us = 1; us <= 10000; us++)
        frame_stats_add_drawn(&stats, us * 1000);
    assert_in_range(frame_stats_draw_ns(&stats, 50), 4900000, 5100000);
    assert_in_range(frame_stats_draw_ns(&stats, 99), 9702000, 10000000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_frame_after_a_late_one_advances_by_its_lag_plus_one),
        cmocka_unit_test(
            the_frame_that_replaces_dropped_ones_never_goes_back_in_time_and_counts_their_lag),
        cmocka_unit_test(a_stall_counts_for_at_most_max_lag),
        cmocka_unit_test(a_cap_is_met_on_average_with_whole_refreshes_and_is_not_lag),
        cmocka_unit_test(a_cap_of_30_on_a_television_takes_every_second_refresh),
        cmocka_unit_test(planned_sleep_is_neither_lag_nor_clamped),
        cmocka_unit_test(shown_and_missed_frames_add_up_to_the_refreshes),
        cmocka_unit_test(frames_that_run_slightly_long_do_not_halve_the_rate),
        cmocka_unit_test(percentiles_are_within_two_in_a_hundred),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
