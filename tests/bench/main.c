/* Measures kmsprite beside its peers, in Markdown. docs/performance.md gives the method. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

#define MAX_SPRITES 2000000

static void print_heading(const struct method *method, const char *title)
{
    print_title(method, title, "frame");
    printf("| %-8s | %7s |", "Scene", "Sprites");
    for (int index = 0; index < PEER_COUNT; index++)
        printf(" %9s |", libraries[index].name);
    printf(" %9s | %7s | %10s |\n|----------|--------:|", "kmsprite", "Ratio", "kB written");
    for (int index = 0; index <= PEER_COUNT; index++)
        printf("----------:|");
    printf("--------:|-----------:|\n");
}

static void print_row(const struct method *method, const struct scenario *scenario,
                      struct engine_run *run, struct peer *peers)
{
    struct timed_case cases[MAX_TIMED_CASES] = {[PEER_COUNT] = {.run = run}};
    for (int index = 0; index < PEER_COUNT; index++)
        cases[index].peer = &peers[index];
    if (method == &counting)
        count_frames(cases);
    else
        time_cases(method, cases, MAX_TIMED_CASES, CLOCK_THREAD_CPUTIME_ID);
    uint64_t bytes_before = engine_run_stats(run).bytes_written;
    engine_run_frame(run);

    double fastest_ms = INFINITY, ours_ms = cases[PEER_COUNT].figure_ms;
    printf("| %-8s | %7d |", scenario->name, scenario->count);
    for (int index = 0; index < PEER_COUNT; index++) {
        printf(" %9.4f |", cases[index].figure_ms);
        fastest_ms = fmin(fastest_ms, cases[index].figure_ms);
    }
    printf(" %9.4f | %7.2f | %10.1f |\n", ours_ms, fastest_ms / ours_ms,
           (engine_run_stats(run).bytes_written - bytes_before) / 1000.0);
}

static void compare_with_peers(const struct method *method, const struct scenario *scenario)
{
    struct engine_run *run = engine_run_create(scenario, 1);
    struct surface screens[] = {screen_create(scenario->format), screen_create(scenario->format)};
    const struct surface *ours = engine_run_warm_up(run);
    struct peer peers[PEER_COUNT];
    for (int index = 0; index < PEER_COUNT; index++)
        peer_init(&peers[index], &libraries[index], scenario, run, screens);
    if (!peers_agree(peers, PEER_COUNT, screens, ours))
        exit(FAULT_SYSTEM);
    print_row(method, scenario, run, peers);

    for (int index = 0; index < PEER_COUNT; index++)
        peer_finish(&peers[index]);
    engine_run_destroy(run);
    for (int i = 0; i < BUFFERS; i++)
        free(screens[i].pixels);
}

/* What the arguments ask for. */
struct selection {
    const struct method *method;
    char **words; /* ends with NULL; an empty list asks for every table that the method allows */
    int counts[16];
    size_t count_count;
};

static bool is_named(const struct selection *selection, const char *name)
{
    for (char **word = selection->words; *word; word++)
        if (strcmp(*word, name) == 0)
            return true;
    return false;
}

static bool wants_table(const struct selection *selection, const char *name)
{
    return !*selection->words || is_named(selection, name);
}

static void print_sprites(const struct selection *selection)
{
    static const struct selection usual = {.counts = {1, 100, 1000, 10000, 100000}, 5};
    const struct selection *counts = selection->count_count > 0 ? selection : &usual;
    bool names_kind = false;
    for (int kind = 0; kind < SPRITE_KINDS; kind++)
        names_kind |= is_named(selection, sprite_kinds[kind].name);
    if (!names_kind && selection->count_count == 0 && !wants_table(selection, "sprites"))
        return;

    print_heading(selection->method, "Sprites");
    for (int kind = 0; kind < SPRITE_KINDS; kind++) {
        if (names_kind && !is_named(selection, sprite_kinds[kind].name))
            continue;
        for (size_t i = 0; i < counts->count_count; i++) {
            struct scenario scenario = plain_scenario(kind, counts->counts[i]);
            compare_with_peers(selection->method, &scenario);
        }
    }
}

/* NULL after the last. */
static const struct scenario *scene_at(size_t index)
{
    if (index < scene_count)
        return &scenes[index];
    return index - scene_count < live_scene_count ? &live_scenes[index - scene_count] : NULL;
}

static void print_scenes(const struct selection *selection)
{
    int rows = 0;
    for (size_t i = 0; scene_at(i); i++) {
        if (!wants_table(selection, "scenes") && !is_named(selection, scene_at(i)->name))
            continue;
        if (rows++ == 0)
            print_heading(selection->method, "Scenes");
        compare_with_peers(selection->method, scene_at(i));
    }
}

/* These need a real clock or two cores, or measure memory. */
static const struct {
    const char *name;
    void (*print)(void);
} uncounted_tables[] = {
    {"text-memory", print_text_memory},
    {"scale", print_scale},
    {"sets", print_sets},
    {"data", print_data},
    {"video-player", print_video_player},
};

static bool is_cell(const struct method *method, const char *word)
{
    static const char *const tables[] = {"sprites", "scenes", "video", "shipped", "text"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        found |= strcmp(word, tables[i]) == 0;
    for (size_t i = 0; i < SPRITE_KINDS; i++)
        found |= strcmp(word, sprite_kinds[i].name) == 0;
    for (size_t i = 0; scene_at(i); i++)
        found |= strcmp(word, scene_at(i)->name) == 0;
    for (size_t i = 0; method == &timing && i < COUNT_OF(uncounted_tables); i++)
        found |= strcmp(word, uncounted_tables[i].name) == 0;
    return found;
}

static bool add_count(struct selection *selection, const char *word)
{
    char *end;
    long count = strtol(word, &end, 10);
    if (*end || count < 1 || count > MAX_SPRITES ||
        selection->count_count == COUNT_OF(selection->counts))
        return false;
    selection->counts[selection->count_count++] = count;
    return true;
}

static void print_header(void)
{
    struct scenario scenario = plain_scenario(KEYED, 1);
    struct engine_run *run = engine_run_create(&scenario, 1);
    printf("Frames are %dx%d, drawn on one thread with the `%s` kernels.\n"
           "The ratio is the best peer's figure over kmsprite's.\n",
           SCREEN_WIDTH, SCREEN_HEIGHT, engine_run_stats(run).cpu);
    engine_run_destroy(run);
}

static void print_tables(const struct selection *selection)
{
    print_header();
    print_sprites(selection);
    print_scenes(selection);
    if (wants_table(selection, "video"))
        print_video(selection->method);
    if (wants_table(selection, "shipped"))
        print_shipped(selection->method);
    if (wants_table(selection, "text"))
        print_text(selection->method);
    for (size_t i = 0; selection->method == &timing && i < COUNT_OF(uncounted_tables); i++)
        if (wants_table(selection, uncounted_tables[i].name))
            uncounted_tables[i].print();
}

/* scripts/bench passes --probes and --count in its emulator. */
int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (argc > 1 && strcmp(argv[1], "--probes") == 0) {
        print_probes();
        return 0;
    }
    bool counts = argc > 1 && strcmp(argv[1], "--count") == 0;
    struct selection selection = {counts ? &counting : &timing, .words = argv + 1 + counts};
    for (char **word = selection.words; *word; word++) {
        if (is_cell(selection.method, *word) || add_count(&selection, *word))
            continue;
        fprintf(
            stderr,
            "bench: cannot use \"%s\"; give sprites, keyed, ragged, edge, glow, up to %zu "
            "numbers from 1 to %d, scenes, a scene's name, video, shipped or text, and on the host "
            "also text-memory, scale, sets, data or video-player\n",
            *word, COUNT_OF(selection.counts), MAX_SPRITES);
        return FAULT_INPUT;
    }
    print_tables(&selection);
    return 0;
}
