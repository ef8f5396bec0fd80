/* Times kmsprite beside its peers. docs/performance.md gives the method. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/monotonic.h"
#include "bench.h"

#define ROUNDS 7
#define TURN_NS (15 * NS_PER_MS)
#define WARM_UP_FRAMES 5
#define MOST_SPRITES 2000000

/* The peers are numbered from 0, and kmsprite comes after them. */
#define KMSPRITE PEER_COUNT

struct cell {
    struct stage *stage;
    uint32_t *screen; /* the peers' */
    void *states[PEER_COUNT];
};

static int64_t cpu_time_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static void draw_frame(struct cell *cell, int who)
{
    if (who == KMSPRITE)
        stage_play_frame(cell->stage);
    else
        peers[who].draw(cell->states[who], stage_list(cell->stage));
}

static int largest_difference(const uint32_t *a, const uint32_t *b)
{
    int largest = 0;
    for (int i = 0; i < SCREEN_WIDTH * SCREEN_HEIGHT; i++)
        for (int shift = 0; shift < 24; shift += 8)
            largest = max64(largest, abs((uint8_t)(a[i] >> shift) - (uint8_t)(b[i] >> shift)));
    return largest;
}

/* On a frame that kmsprite drew from damage. */
static bool pictures_agree(struct cell *cell, bool keyed)
{
    const uint32_t *ours = NULL;
    for (int i = 0; i < WARM_UP_FRAMES; i++)
        ours = stage_play_frame(cell->stage);
    for (int who = 0; who < PEER_COUNT; who++) {
        memset(cell->screen, 0, SCREEN_PITCH_BYTES * SCREEN_HEIGHT);
        draw_frame(cell, who);
        int difference = largest_difference(ours, cell->screen);
        if (difference > (keyed ? 0 : peers[who].tolerance)) {
            fprintf(stderr, "bench: %s's picture differs from kmsprite's by %d levels\n",
                    peers[who].name, difference);
            return false;
        }
    }
    return true;
}

/* Doubles the frames until they fill a turn, so that the shorter runs warm the caches. */
static double time_turn_ms(struct cell *cell, int who)
{
    for (int frames = 1;; frames *= 2) {
        int64_t start_ns = cpu_time_ns();
        for (int i = 0; i < frames; i++)
            draw_frame(cell, who);
        int64_t spent_ns = cpu_time_ns() - start_ns;
        if (spent_ns >= TURN_NS)
            return (double)spent_ns / NS_PER_MS / frames;
    }
}

static int compare_doubles(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* All take turns, so that a slow spell of the machine falls on each alike. */
static void time_cell(struct cell *cell, double median_ms[PEER_COUNT + 1])
{
    double turn_ms[PEER_COUNT + 1][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (int who = 0; who <= KMSPRITE; who++)
            turn_ms[who][round] = time_turn_ms(cell, who);
    for (int who = 0; who <= KMSPRITE; who++) {
        qsort(turn_ms[who], ROUNDS, sizeof(double), compare_doubles);
        median_ms[who] = turn_ms[who][ROUNDS / 2];
    }
}

static void print_heading(void)
{
    printf("%dx%d, one thread, ms a frame; the ratio is the fastest peer's time over ours\n\n",
           SCREEN_WIDTH, SCREEN_HEIGHT);
    printf("%-6s %8s", "kind", "sprites");
    for (int who = 0; who < PEER_COUNT; who++)
        printf(" %10s", peers[who].name);
    printf(" %10s %8s %11s  %s\n", "kmsprite", "ratio", "kB written", "tier");
}

static void print_row(struct cell *cell, const char *kind, int count)
{
    double median_ms[PEER_COUNT + 1];
    time_cell(cell, median_ms);
    uint64_t bytes_before = stage_facts(cell->stage).bytes_written;
    stage_play_frame(cell->stage);
    struct render_facts facts = stage_facts(cell->stage);

    printf("%-6s %8d", kind, count);
    for (int who = 0; who <= KMSPRITE; who++)
        printf(" %10.4f", median_ms[who]);
    qsort(median_ms, PEER_COUNT, sizeof(double), compare_doubles);
    printf(" %8.2f %11.1f  %s\n", median_ms[0] / median_ms[KMSPRITE],
           (facts.bytes_written - bytes_before) / 1000.0, facts.cpu);
    fflush(stdout);
}

static bool run_cell(const struct sprite_kind *kind, int count)
{
    struct bitmap sprite = sprite_bitmap(kind);
    struct cell cell = {.stage = stage_create(&sprite, count), .screen = screen_create()};
    for (int who = 0; who < PEER_COUNT; who++)
        cell.states[who] = peers[who].create(&sprite, kind->keyed, cell.screen);

    bool agree = pictures_agree(&cell, kind->keyed);
    if (agree)
        print_row(&cell, kind->name, count);

    for (int who = 0; who < PEER_COUNT; who++)
        peers[who].destroy(cell.states[who]);
    stage_destroy(cell.stage);
    free(cell.screen);
    free(sprite.pixels);
    return agree;
}

struct choice {
    unsigned kinds; /* a bit for each */
    int counts[16];
    size_t count_count;
};

static bool choose(struct choice *choice, const char *word)
{
    for (size_t i = 0; i < COUNT_OF(sprite_kinds); i++) {
        if (strcmp(word, sprite_kinds[i].name) == 0) {
            choice->kinds |= 1u << i;
            return true;
        }
    }
    char *end;
    long count = strtol(word, &end, 10);
    if (*end || count < 1 || count > MOST_SPRITES ||
        choice->count_count == COUNT_OF(choice->counts))
        return false;
    choice->counts[choice->count_count++] = count;
    return true;
}

int main(int argc, char **argv)
{
    struct choice choice = {0};
    for (int i = 1; i < argc; i++) {
        if (!choose(&choice, argv[i])) {
            fprintf(stderr,
                    "bench: cannot use \"%s\"; give keyed, edge or glow, and up to %zu "
                    "counts from 1 to %d\n",
                    argv[i], COUNT_OF(choice.counts), MOST_SPRITES);
            return FAULT_INPUT;
        }
    }
    if (choice.count_count == 0)
        choice = (struct choice){choice.kinds, {1, 100, 1000, 10000, 100000}, 5};

    print_heading();
    for (size_t kind = 0; kind < COUNT_OF(sprite_kinds); kind++) {
        if (choice.kinds != 0 && !(choice.kinds >> kind & 1))
            continue;
        for (size_t i = 0; i < choice.count_count; i++)
            if (!run_cell(&sprite_kinds[kind], choice.counts[i]))
                return FAULT_SYSTEM;
    }
    return 0;
}
