/* How the cost grows with threads, with a million sprites and with collisions. */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"

#define MILLION 1000000

static struct engine_run *create_checked_run(const struct scenario *scenario, int threads)
{
    struct engine_run *run = engine_run_create(scenario, threads);
    struct surface screens[] = {screen_create(scenario->format), screen_create(scenario->format)};
    const struct surface *ours = engine_run_warm_up(run);
    struct peer peer;
    peer_init(&peer, &libraries[PIXMAN], scenario, run, screens);
    if (!peers_agree(&peer, 1, screens, ours))
        exit(FAULT_SYSTEM);
    peer_finish(&peer);
    for (int i = 0; i < BUFFERS; i++)
        free(screens[i].pixels);
    return run;
}

/* The heap memory that the engine and the renderer hold while they run. */
static double bytes_held(struct scenario scenario)
{
    struct engine_run *run = engine_run_create(&scenario, 2);
    engine_run_warm_up(run);
    size_t during = heap_bytes();
    engine_run_destroy(run);
    return (double)during - (double)heap_bytes();
}

static void print_figure(const char *what, double figure)
{
    printf("| %-52s | %7.2f |\n", what, figure);
}

static double collision_growth(void)
{
    const struct scenario few = {"collide", &small_keyed, 1000, .collides = true},
                          many = {"collide", &small_keyed, 10000, .collides = true};
    struct timed_case cases[] = {{.run = create_checked_run(&few, 1)},
                                 {.run = create_checked_run(&many, 1)}};
    time_cases(&timing, cases, COUNT_OF(cases), CLOCK_THREAD_CPUTIME_ID);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        engine_run_destroy(cases[i].run);
    return cases[1].figure_ms / cases[0].figure_ms;
}

void print_scale(void)
{
    enum {
        GLOW_ALONE,
        GLOW_PAIR,
        TENTH_ALONE,
        MILLION_ALONE,
        MILLION_PAIR,
        CASE_COUNT
    };
    struct scenario glow = plain_scenario(GLOW, 10000), tenth = plain_scenario(KEYED, MILLION / 10),
                    million = plain_scenario(KEYED, MILLION);
    struct timed_case cases[CASE_COUNT] = {
        [GLOW_ALONE] = {.run = create_checked_run(&glow, 1)},
        [GLOW_PAIR] = {.run = create_checked_run(&glow, 2)},
        [TENTH_ALONE] = {.run = create_checked_run(&tenth, 1)},
        [MILLION_ALONE] = {.run = create_checked_run(&million, 1)},
        [MILLION_PAIR] = {.run = create_checked_run(&million, 2)},
    };
    time_cases(&timing, cases, TENTH_ALONE, CLOCK_MONOTONIC);
    time_cases(&timing, cases + TENTH_ALONE, CASE_COUNT - TENTH_ALONE, CLOCK_MONOTONIC);
    for (int i = 0; i < CASE_COUNT; i++)
        engine_run_destroy(cases[i].run);

    printf("\n### Threads and scale\n\n| %-52s | %7s |\n", "Measure", "Figure");
    printf("|------------------------------------------------------|--------:|\n");
    print_figure("10,000 glow: speed on two threads over that on one",
                 cases[GLOW_ALONE].figure_ms / cases[GLOW_PAIR].figure_ms);
    print_figure("1,000,000 keyed: bytes for each sprite",
                 (bytes_held(million) - bytes_held(plain_scenario(KEYED, 1))) / (MILLION - 1));
    print_figure("1,000,000 keyed: frame time over that of 100,000",
                 cases[MILLION_ALONE].figure_ms / cases[TENTH_ALONE].figure_ms);
    print_figure("1,000,000 keyed: frames a second on one thread",
                 1000 / cases[MILLION_ALONE].figure_ms);
    print_figure("1,000,000 keyed: frames a second on two threads",
                 1000 / cases[MILLION_PAIR].figure_ms);
    print_figure("10,000 colliding 8x8: frame time over that of 1,000", collision_growth());
}
