#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/monotonic.h"
#include "bench.h"

#define MAX_ROUNDS 7
#define SAMPLE_NS (15 * NS_PER_MS)

/* A frame's count depends on how the pictures are aligned, which repeats after 8 frames or so. */
#define COUNTED_FRAMES 8

/* In a count this large, neither alignment nor a peer's work on first use shows. */
#define ENOUGH_NS (60 * NS_PER_MS)

const struct method timing = {MAX_ROUNDS, "Milliseconds", ""};
const struct method counting = {1, "Millions of instructions", ": a count, not a time"};

void print_title(const struct method *method, const char *title, const char *thing)
{
    printf("\n### %s\n\n%s a %s%s.\n\n", title, method->unit, thing, method->warning);
}

static void step(const struct timed_case *timed)
{
    if (timed->run)
        engine_run_frame(timed->run);
    else if (timed->peer)
        peer_draw(timed->peer);
    else
        timed->step(timed->context);
}

/* Doubles the number of frames until they take SAMPLE_NS. The shorter runs warm the caches. */
static double sample_ms(const struct timed_case *timed, clockid_t clock)
{
    for (int frames = 1;; frames *= 2) {
        int64_t start_ns = clock_ns(clock);
        for (int i = 0; i < frames; i++)
            step(timed);
        int64_t spent_ns = clock_ns(clock) - start_ns;
        if (spent_ns >= SAMPLE_NS)
            return (double)spent_ns / NS_PER_MS / frames;
    }
}

static int compare_doubles(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* The cases are interleaved, so that a slow period of the machine affects all of them equally. */
void time_cases(const struct method *method, struct timed_case *cases, int count, clockid_t clock)
{
    double samples_ms[MAX_TIMED_CASES][MAX_ROUNDS];
    for (int round = 0; round < method->rounds; round++)
        for (int index = 0; index < count; index++)
            samples_ms[index][round] = sample_ms(&cases[index], clock);
    for (int index = 0; index < count; index++) {
        qsort(samples_ms[index], method->rounds, sizeof(double), compare_doubles);
        cases[index].figure_ms = samples_ms[index][method->rounds / 2];
    }
}

void count_frames(struct timed_case cases[MAX_TIMED_CASES])
{
    int64_t spent_ns[MAX_TIMED_CASES] = {0};
    int frames[MAX_TIMED_CASES] = {0};
    for (int index = 0; index < PEER_COUNT; index++) {
        if (cases[index].peer->first_draw_ns >= ENOUGH_NS) {
            spent_ns[index] = cases[index].peer->first_draw_ns;
            frames[index] = 1;
        }
    }
    for (int frame = 0; frame < COUNTED_FRAMES || spent_ns[PEER_COUNT] < SAMPLE_NS; frame++) {
        for (int index = PEER_COUNT; index >= 0; index--) {
            if (spent_ns[index] >= ENOUGH_NS)
                continue;
            int64_t start_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
            step(&cases[index]);
            spent_ns[index] += clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns;
            frames[index]++;
        }
    }
    for (int index = 0; index < MAX_TIMED_CASES; index++)
        cases[index].figure_ms = (double)spent_ns[index] / NS_PER_MS / frames[index];
}

size_t heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}
