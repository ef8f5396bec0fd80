#include <stdlib.h>

#include "base/monotonic.h"
#include "bench.h"

#define ROUNDS 7
#define TURN_NS (15 * NS_PER_MS)

static int64_t time_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

/* Doubles the frames until they fill a turn, so that the shorter runs warm the caches. */
static double time_turn_ms(const struct runner *runner, clockid_t clock)
{
    for (int frames = 1;; frames *= 2) {
        int64_t start_ns = time_ns(clock);
        for (int i = 0; i < frames; i++) {
            if (runner->stage)
                stage_play_frame(runner->stage);
            else
                peer_draw(runner->peer);
        }
        int64_t spent_ns = time_ns(clock) - start_ns;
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
void time_runners(struct runner *runners, int count, clockid_t clock)
{
    double turn_ms[MOST_RUNNERS][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (int who = 0; who < count; who++)
            turn_ms[who][round] = time_turn_ms(&runners[who], clock);
    for (int who = 0; who < count; who++) {
        qsort(turn_ms[who], ROUNDS, sizeof(double), compare_doubles);
        runners[who].median_ms = turn_ms[who][ROUNDS / 2];
    }
}
