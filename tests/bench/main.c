/* Times kmsprite beside its peers, and prints Markdown. docs/performance.md gives the method. */
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

#define WARM_UP_FRAMES 5
#define MOST_SPRITES 2000000
#define MILLION 1000000

static const struct scenario scenes[] = {
    {"photo", &sprite_kinds[EDGE], 100, .ground = {{SCREEN_WIDTH, SCREEN_HEIGHT}, 1, false}},
    {"map", &sprite_kinds[KEYED], 100, .ground = {{32, 32}, MOST_TILES, true}},
    {"panorama", &sprite_kinds[KEYED], 100, .ground = {{SCREEN_WIDTH, SCREEN_HEIGHT}, 1, true}},
    {"tinted", &sprite_kinds[EDGE], 1000, .tint = 0xffffa060, .tolerance = 4},
    {"fitted", &sprite_kinds[KEYED], 100, .fitted = {600, 400}, .tolerance = 12},
    {"turned", &sprite_kinds[KEYED], 1000, .turned = true},
    {"rgb565", &sprite_kinds[KEYED], 1000, .format = FORMAT_RGB565},
    {"map565", &sprite_kinds[KEYED], 100, .ground = {{32, 32}, MOST_TILES, true},
     .format = FORMAT_RGB565},
};

/* Returns a frame that was drawn from damage. */
static const struct surface *warm_up(struct stage *stage)
{
    for (int i = 1; i < WARM_UP_FRAMES; i++)
        stage_play_frame(stage);
    return stage_play_frame(stage);
}

static void print_heading(const char *title)
{
    printf("\n### %s\n\n| %-8s | %7s |", title, "Scene", "Sprites");
    for (int who = 0; who < PEER_COUNT; who++)
        printf(" %9s |", libraries[who].name);
    printf(" %9s | %7s | %10s |\n|----------|--------:|", "kmsprite", "Ratio", "kB written");
    for (int who = 0; who <= PEER_COUNT; who++)
        printf("----------:|");
    printf("--------:|-----------:|\n");
}

static void print_row(const struct scenario *scenario, struct stage *stage,
                      const struct peer *peers)
{
    struct runner runners[MOST_RUNNERS] = {[PEER_COUNT] = {.stage = stage}};
    for (int who = 0; who < PEER_COUNT; who++)
        runners[who].peer = &peers[who];
    time_runners(runners, MOST_RUNNERS, CLOCK_THREAD_CPUTIME_ID);
    uint64_t bytes_before = stage_stats(stage).bytes_written;
    stage_play_frame(stage);

    double fastest_ms = INFINITY, ours_ms = runners[PEER_COUNT].median_ms;
    printf("| %-8s | %7d |", scenario->name, scenario->count);
    for (int who = 0; who < PEER_COUNT; who++) {
        printf(" %9.4f |", runners[who].median_ms);
        fastest_ms = fmin(fastest_ms, runners[who].median_ms);
    }
    printf(" %9.4f | %7.2f | %10.1f |\n", ours_ms, fastest_ms / ours_ms,
           (stage_stats(stage).bytes_written - bytes_before) / 1000.0);
}

static void compare_with_peers(const struct scenario *scenario)
{
    struct stage *stage = stage_create(scenario, 1);
    struct surface screen = screen_create(scenario->format);
    struct peer peers[PEER_COUNT];
    for (int who = 0; who < PEER_COUNT; who++)
        peer_init(&peers[who], &libraries[who], scenario, stage, &screen);
    if (!peers_agree(peers, PEER_COUNT, &screen, warm_up(stage)))
        exit(FAULT_SYSTEM);
    print_row(scenario, stage, peers);

    for (int who = 0; who < PEER_COUNT; who++)
        peer_finish(&peers[who]);
    stage_destroy(stage);
    free(screen.pixels);
}

static struct scenario plain_scenario(int kind, int count)
{
    return (struct scenario){sprite_kinds[kind].name, &sprite_kinds[kind], .count = count};
}

static struct stage *create_checked_stage(const struct scenario *scenario, int threads)
{
    struct stage *stage = stage_create(scenario, threads);
    struct surface screen = screen_create(scenario->format);
    struct peer peer;
    peer_init(&peer, &libraries[PIXMAN], scenario, stage, &screen);
    if (!peers_agree(&peer, 1, &screen, warm_up(stage)))
        exit(FAULT_SYSTEM);
    peer_finish(&peer);
    free(screen.pixels);
    return stage;
}

/* All that the engine and the renderer hold from the allocator while they play. */
static double bytes_held(struct scenario scenario)
{
    struct stage *stage = stage_create(&scenario, 2);
    warm_up(stage);
    struct mallinfo2 during = mallinfo2();
    stage_destroy(stage);
    struct mallinfo2 after = mallinfo2();
    return (double)(during.uordblks + during.hblkhd) - (double)(after.uordblks + after.hblkhd);
}

static void print_figure(const char *what, double figure)
{
    printf("| %-52s | %7.2f |\n", what, figure);
}

static double collision_growth(void)
{
    const struct scenario few = {"collide", &small_keyed, 1000, .collides = true},
                          many = {"collide", &small_keyed, 10000, .collides = true};
    struct runner runners[] = {{.stage = create_checked_stage(&few, 1)},
                               {.stage = create_checked_stage(&many, 1)}};
    time_runners(runners, COUNT_OF(runners), CLOCK_THREAD_CPUTIME_ID);
    for (size_t i = 0; i < COUNT_OF(runners); i++)
        stage_destroy(runners[i].stage);
    return runners[1].median_ms / runners[0].median_ms;
}

static void print_scale(void)
{
    enum {
        GLOW_ALONE,
        GLOW_PAIR,
        TENTH_ALONE,
        MILLION_ALONE,
        MILLION_PAIR,
        RUNNERS
    };
    struct scenario glow = plain_scenario(GLOW, 10000), tenth = plain_scenario(KEYED, MILLION / 10),
                    million = plain_scenario(KEYED, MILLION);
    struct runner runners[RUNNERS] = {
        [GLOW_ALONE] = {.stage = create_checked_stage(&glow, 1)},
        [GLOW_PAIR] = {.stage = create_checked_stage(&glow, 2)},
        [TENTH_ALONE] = {.stage = create_checked_stage(&tenth, 1)},
        [MILLION_ALONE] = {.stage = create_checked_stage(&million, 1)},
        [MILLION_PAIR] = {.stage = create_checked_stage(&million, 2)},
    };
    time_runners(runners, TENTH_ALONE, CLOCK_MONOTONIC);
    time_runners(runners + TENTH_ALONE, RUNNERS - TENTH_ALONE, CLOCK_MONOTONIC);
    for (int i = 0; i < RUNNERS; i++)
        stage_destroy(runners[i].stage);

    printf("\n### Threads and scale\n\n| %-52s | %7s |\n", "Measure", "Figure");
    printf("|------------------------------------------------------|--------:|\n");
    print_figure("10,000 glow: speed on two threads over that on one",
                 runners[GLOW_ALONE].median_ms / runners[GLOW_PAIR].median_ms);
    print_figure("1,000,000 keyed: bytes for each sprite",
                 (bytes_held(million) - bytes_held(plain_scenario(KEYED, 1))) / (MILLION - 1));
    print_figure("1,000,000 keyed: frame time over that of 100,000",
                 runners[MILLION_ALONE].median_ms / runners[TENTH_ALONE].median_ms);
    print_figure("1,000,000 keyed: frames a second on one thread",
                 1000 / runners[MILLION_ALONE].median_ms);
    print_figure("1,000,000 keyed: frames a second on two threads",
                 1000 / runners[MILLION_PAIR].median_ms);
    print_figure("10,000 colliding 8x8: frame time over that of 1,000", collision_growth());
}

struct choice {
    unsigned kinds, scenes; /* a bit for each */
    bool scale;
    int counts[16];
    size_t count_count;
};

static bool choose(struct choice *choice, const char *word)
{
    unsigned kinds = 0, named_scenes = strcmp(word, "scenes") == 0 ? ~0u : 0;
    bool scale = strcmp(word, "scale") == 0;
    for (size_t i = 0; i < SPRITE_KINDS; i++)
        kinds |= (unsigned)(strcmp(word, sprite_kinds[i].name) == 0) << i;
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        named_scenes |= (unsigned)(strcmp(word, scenes[i].name) == 0) << i;
    choice->kinds |= kinds;
    choice->scenes |= named_scenes;
    choice->scale |= scale;
    if (kinds || named_scenes || scale)
        return true;

    char *end;
    long count = strtol(word, &end, 10);
    if (*end || count < 1 || count > MOST_SPRITES ||
        choice->count_count == COUNT_OF(choice->counts))
        return false;
    choice->counts[choice->count_count++] = count;
    return true;
}

static void print_sprites(struct choice choice)
{
    if (choice.count_count == 0)
        choice = (struct choice){choice.kinds, .counts = {1, 100, 1000, 10000, 100000}, 5};
    print_heading("Sprites");
    for (int kind = 0; kind < SPRITE_KINDS; kind++) {
        if (choice.kinds != 0 && !(choice.kinds >> kind & 1))
            continue;
        for (size_t i = 0; i < choice.count_count; i++) {
            struct scenario scenario = plain_scenario(kind, choice.counts[i]);
            compare_with_peers(&scenario);
        }
    }
}

static void print_scenes(unsigned chosen)
{
    print_heading("Scenes");
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        if (chosen >> i & 1)
            compare_with_peers(&scenes[i]);
}

static void print_preface(void)
{
    struct scenario scenario = plain_scenario(KEYED, 1);
    struct stage *stage = stage_create(&scenario, 1);
    printf("Times are in ms a frame, at %dx%d on one thread, with the `%s` kernels.\n"
           "The ratio is the fastest peer's time over kmsprite's.\n",
           SCREEN_WIDTH, SCREEN_HEIGHT, stage_stats(stage).cpu);
    stage_destroy(stage);
}

int main(int argc, char **argv)
{
    struct choice choice = {0};
    if (argc == 1)
        choice = (struct choice){.kinds = ~0u, .scenes = ~0u, .scale = true};
    for (int i = 1; i < argc; i++) {
        if (!choose(&choice, argv[i])) {
            fprintf(stderr,
                    "bench: cannot use \"%s\"; give keyed, edge or glow, up to %zu counts from 1 "
                    "to %d, a scene's name, scenes or scale\n",
                    argv[i], COUNT_OF(choice.counts), MOST_SPRITES);
            return FAULT_INPUT;
        }
    }

    setvbuf(stdout, NULL, _IOLBF, 0);
    print_preface();
    if (choice.kinds || choice.count_count > 0)
        print_sprites(choice);
    if (choice.scenes)
        print_scenes(choice.scenes);
    if (choice.scale)
        print_scale();
    return 0;
}
