/* A real player, paced at 60 Hz, whose text follows a variable that is set 1,000 times a second. */
#include <stdio.h>
#include <stdlib.h>

#include "base/monotonic.h"
#include "bench.h"
#include "paced_player.h"

#define SETS_PER_SECOND 1000
#define SECONDS_PER_ROW 5
#define ROWS 4

static const char scene_text[] = "[var n]\n"
                                 "[text count]\n"
                                 "text = Visitor {n}\n"
                                 "font-size = 120\n"
                                 "anchor = center\n"
                                 "[text ticker]\n"
                                 "text = Welcome, visitor {n}\n"
                                 "font-size = 60\n"
                                 "anchor = bottom\n"
                                 "velocity = -600, 0\n";

/* Gives the actions from `first` up to `end`, each at its time after `start_ns`. */
static void play(struct paced_player *paced, int64_t start_ns, int first, int end)
{
    const int64_t interval_ns = NS_PER_SECOND / SETS_PER_SECOND;
    for (int set = first; set < end;) {
        struct error error;
        for (; set < end && start_ns + set * interval_ns <= monotonic_ns(); set++) {
            char action[32];
            snprintf(action, sizeof action, "set n %d", set);
            require(player_do(paced->player, action, &error) ? paced : NULL, "an action");
        }
        paced_player_step(paced);
        paced_player_sleep(paced, start_ns + set * interval_ns);
    }
}

static void print_row(const struct player *player, int sets, size_t heap_before)
{
    double heap_kb = ((double)heap_bytes() - (double)heap_before) / 1000;
    json_t *report = require(player_report(player), "a report");
    printf("| %13d | %6.0f | %6.0f | %10.0f |\n", sets,
           json_number_value(require(json_object_get(report, "frames"), "the frames")),
           json_number_value(require(json_object_get(report, "missed"), "the missed frames")),
           heap_kb);
    json_decref(report);
}

void print_sets(void)
{
    struct paced_player paced;
    paced_player_init(&paced, scene_text);

    printf("\n| `set` actions | Frames | Missed | kB of heap |\n"
           "|--------------:|-------:|-------:|-----------:|\n");
    const int sets_per_row = SECONDS_PER_ROW * SETS_PER_SECOND;
    size_t heap_before = heap_bytes();
    int64_t start_ns = monotonic_ns();
    for (int row = 0; row < ROWS; row++) {
        play(&paced, start_ns, row * sets_per_row, (row + 1) * sets_per_row);
        print_row(paced.player, (row + 1) * sets_per_row, heap_before);
    }
    paced_player_finish(&paced);
}
