/* Times kmsprite beside its peers, and prints Markdown. docs/performance.md gives the method. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

#define WARM_UP_FRAMES 5
#define MAX_SPRITES 2000000
#define MILLION 1000000

/* Returns a frame that was drawn from damage. */
static const struct surface *warm_up(struct engine_run *run)
{
    for (int i = 1; i < WARM_UP_FRAMES; i++)
        engine_run_frame(run);
    return engine_run_frame(run);
}

static void print_heading(const char *title)
{
    printf("\n### %s\n\n| %-8s | %7s |", title, "Scene", "Sprites");
    for (int index = 0; index < PEER_COUNT; index++)
        printf(" %9s |", libraries[index].name);
    printf(" %9s | %7s | %10s |\n|----------|--------:|", "kmsprite", "Ratio", "kB written");
    for (int index = 0; index <= PEER_COUNT; index++)
        printf("----------:|");
    printf("--------:|-----------:|\n");
}

static void print_row(const struct scenario *scenario, struct engine_run *run, struct peer *peers)
{
    struct timed_case cases[MAX_TIMED_CASES] = {[PEER_COUNT] = {.run = run}};
    for (int index = 0; index < PEER_COUNT; index++)
        cases[index].peer = &peers[index];
    time_cases(cases, MAX_TIMED_CASES, CLOCK_THREAD_CPUTIME_ID);
    uint64_t bytes_before = engine_run_stats(run).bytes_written;
    engine_run_frame(run);

    double fastest_ms = INFINITY, ours_ms = cases[PEER_COUNT].median_ms;
    printf("| %-8s | %7d |", scenario->name, scenario->count);
    for (int index = 0; index < PEER_COUNT; index++) {
        printf(" %9.4f |", cases[index].median_ms);
        fastest_ms = fmin(fastest_ms, cases[index].median_ms);
    }
    printf(" %9.4f | %7.2f | %10.1f |\n", ours_ms, fastest_ms / ours_ms,
           (engine_run_stats(run).bytes_written - bytes_before) / 1000.0);
}

static void compare_with_peers(const struct scenario *scenario)
{
    struct engine_run *run = engine_run_create(scenario, 1);
    struct surface screens[] = {screen_create(scenario->format), screen_create(scenario->format)};
    struct peer peers[PEER_COUNT];
    for (int index = 0; index < PEER_COUNT; index++)
        peer_init(&peers[index], &libraries[index], scenario, run, screens);
    if (!peers_agree(peers, PEER_COUNT, screens, warm_up(run)))
        exit(FAULT_SYSTEM);
    print_row(scenario, run, peers);

    for (int index = 0; index < PEER_COUNT; index++)
        peer_finish(&peers[index]);
    engine_run_destroy(run);
    for (int i = 0; i < BUFFERS; i++)
        free(screens[i].pixels);
}

static struct engine_run *create_checked_run(const struct scenario *scenario, int threads)
{
    struct engine_run *run = engine_run_create(scenario, threads);
    struct surface screens[] = {screen_create(scenario->format), screen_create(scenario->format)};
    struct peer peer;
    peer_init(&peer, &libraries[PIXMAN], scenario, run, screens);
    if (!peers_agree(&peer, 1, screens, warm_up(run)))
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
    warm_up(run);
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
    time_cases(cases, COUNT_OF(cases), CLOCK_THREAD_CPUTIME_ID);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        engine_run_destroy(cases[i].run);
    return cases[1].median_ms / cases[0].median_ms;
}

static void print_scale(void)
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
    time_cases(cases, TENTH_ALONE, CLOCK_MONOTONIC);
    time_cases(cases + TENTH_ALONE, CASE_COUNT - TENTH_ALONE, CLOCK_MONOTONIC);
    for (int i = 0; i < CASE_COUNT; i++)
        engine_run_destroy(cases[i].run);

    printf("\n### Threads and scale\n\n| %-52s | %7s |\n", "Measure", "Figure");
    printf("|------------------------------------------------------|--------:|\n");
    print_figure("10,000 glow: speed on two threads over that on one",
                 cases[GLOW_ALONE].median_ms / cases[GLOW_PAIR].median_ms);
    print_figure("1,000,000 keyed: bytes for each sprite",
                 (bytes_held(million) - bytes_held(plain_scenario(KEYED, 1))) / (MILLION - 1));
    print_figure("1,000,000 keyed: frame time over that of 100,000",
                 cases[MILLION_ALONE].median_ms / cases[TENTH_ALONE].median_ms);
    print_figure("1,000,000 keyed: frames a second on one thread",
                 1000 / cases[MILLION_ALONE].median_ms);
    print_figure("1,000,000 keyed: frames a second on two threads",
                 1000 / cases[MILLION_PAIR].median_ms);
    print_figure("10,000 colliding 8x8: frame time over that of 1,000", collision_growth());
}

struct selection {
    unsigned kinds, scenes; /* a bit for each */
    bool scale, text, text_memory, sets, data;
    int counts[16];
    size_t count_count;
};

static bool select_word(struct selection *selection, const char *word)
{
    unsigned kinds = 0, named_scenes = strcmp(word, "scenes") == 0 ? ~0u : 0;
    bool scale = strcmp(word, "scale") == 0, text = strcmp(word, "text") == 0;
    bool text_memory = strcmp(word, "text-memory") == 0, sets = strcmp(word, "sets") == 0;
    bool data = strcmp(word, "data") == 0;
    for (size_t i = 0; i < SPRITE_KINDS; i++)
        kinds |= (unsigned)(strcmp(word, sprite_kinds[i].name) == 0) << i;
    for (size_t i = 0; i < scene_count; i++)
        named_scenes |= (unsigned)(strcmp(word, scenes[i].name) == 0) << i;
    selection->kinds |= kinds;
    selection->scenes |= named_scenes;
    selection->scale |= scale;
    selection->text |= text;
    selection->text_memory |= text_memory;
    selection->sets |= sets;
    selection->data |= data;
    if (kinds || named_scenes || scale || text || text_memory || sets || data)
        return true;

    char *end;
    long count = strtol(word, &end, 10);
    if (*end || count < 1 || count > MAX_SPRITES ||
        selection->count_count == COUNT_OF(selection->counts))
        return false;
    selection->counts[selection->count_count++] = count;
    return true;
}

static void print_sprites(struct selection selection)
{
    if (selection.count_count == 0)
        selection = (struct selection){selection.kinds, .counts = {1, 100, 1000, 10000, 100000}, 5};
    print_heading("Sprites");
    for (int kind = 0; kind < SPRITE_KINDS; kind++) {
        if (selection.kinds != 0 && !(selection.kinds >> kind & 1))
            continue;
        for (size_t i = 0; i < selection.count_count; i++) {
            struct scenario scenario = plain_scenario(kind, selection.counts[i]);
            compare_with_peers(&scenario);
        }
    }
}

static void print_scenes(unsigned chosen)
{
    print_heading("Scenes");
    for (size_t i = 0; i < scene_count; i++)
        if (chosen >> i & 1)
            compare_with_peers(&scenes[i]);
}

static void print_header(void)
{
    struct scenario scenario = plain_scenario(KEYED, 1);
    struct engine_run *run = engine_run_create(&scenario, 1);
    printf("Times are in ms a frame, at %dx%d on one thread, with the `%s` kernels.\n"
           "The ratio is the fastest peer's time over kmsprite's.\n",
           SCREEN_WIDTH, SCREEN_HEIGHT, engine_run_stats(run).cpu);
    engine_run_destroy(run);
}

int main(int argc, char **argv)
{
    struct selection selection = {0};
    if (argc == 1)
        selection = (struct selection){.kinds = ~0u,
                                       .scenes = ~0u,
                                       .scale = true,
                                       .text = true,
                                       .text_memory = true,
                                       .sets = true,
                                       .data = true};
    for (int i = 1; i < argc; i++) {
        if (!select_word(&selection, argv[i])) {
            fprintf(stderr,
                    "bench: cannot use \"%s\"; give keyed, ragged, edge or glow, up to %zu counts "
                    "from 1 "
                    "to %d, a scene's name, scenes, scale, text, text-memory, sets or data\n",
                    argv[i], COUNT_OF(selection.counts), MAX_SPRITES);
            return FAULT_INPUT;
        }
    }

    setvbuf(stdout, NULL, _IOLBF, 0);
    print_header();
    if (selection.kinds || selection.count_count > 0)
        print_sprites(selection);
    if (selection.scenes)
        print_scenes(selection.scenes);
    if (selection.scale)
        print_scale();
    if (selection.text)
        print_text();
    if (selection.text_memory)
        print_text_memory();
    if (selection.sets)
        print_sets();
    if (selection.data)
        print_data();
    return 0;
}
