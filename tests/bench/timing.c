#include <malloc.h>
#include <stdlib.h>

#include "base/monotonic.h"
#include "bench.h"

#define ROUNDS 7
#define SAMPLE_NS (15 * NS_PER_MS)

static int64_t time_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

/* Doubles the number of frames until they take SAMPLE_NS. The shorter runs warm the caches. */
static double sample_ms(const struct timed_case *timed, clockid_t clock)
{
    for (int frames = 1;; frames *= 2) {
        int64_t start_ns = time_ns(clock);
        for (int i = 0; i < frames; i++) {
            if (timed->run)
                engine_run_frame(timed->run);
            else if (timed->peer)
                peer_draw(timed->peer);
            else
                timed->step(timed->context);
        }
        int64_t spent_ns = time_ns(clock) - start_ns;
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
void time_cases(struct timed_case *cases, int count, clockid_t clock)
{
    double samples_ms[MAX_TIMED_CASES][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (int index = 0; index < count; index++)
            samples_ms[index][round] = sample_ms(&cases[index], clock);
    for (int index = 0; index < count; index++) {
        qsort(samples_ms[index], ROUNDS, sizeof(double), compare_doubles);
        cases[index].median_ms = samples_ms[index][ROUNDS / 2];
    }
}

size_t heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}
