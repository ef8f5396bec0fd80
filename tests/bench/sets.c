/* A real player, paced at 60 Hz, whose text follows a variable that is set 1,000 times a second. */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/monotonic.h"
#include "bench.h"
#include "display/memory.h"
#include "player/player.h"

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

/* A display in memory that shows each frame at the first free refresh after it is presented. */
struct paced_display {
    struct display base;
    struct display *memory;
    int64_t due[MAX_SURFACES]; /* the refresh of each queued frame, oldest first */
    int queued;
};

static const struct surface *acquire(struct display *display)
{
    struct display *memory = ((struct paced_display *)display)->memory;
    return memory->ops->acquire(memory);
}

static bool present(struct display *display, const struct damage *damage, int64_t refresh,
                    struct error *error)
{
    struct paced_display *paced = (struct paced_display *)display;
    refresh = max64(refresh, display_refresh_at(display, monotonic_ns()) + 1);
    if (paced->queued > 0)
        refresh = max64(refresh, paced->due[paced->queued - 1] + 1);
    paced->due[paced->queued++] = refresh;
    return paced->memory->ops->present(paced->memory, damage, refresh, error);
}

static int64_t next_flip_ns(const struct paced_display *paced)
{
    return paced->queued > 0 ? display_time_of(&paced->base, paced->due[0]) : NEVER;
}

static struct display_event next_event(struct display *display, struct error *error)
{
    struct paced_display *paced = (struct paced_display *)display;
    if (monotonic_ns() < next_flip_ns(paced))
        return (struct display_event){.kind = DISPLAY_QUIET};
    memmove(paced->due, paced->due + 1, --paced->queued * sizeof *paced->due);
    return paced->memory->ops->next_event(paced->memory, error);
}

static void paced_display_init(struct paced_display *paced)
{
    static const struct display_ops ops = {
        .acquire = acquire, .present = present, .next_event = next_event};
    struct display *memory =
        require(memory_display_create(SCREEN_SIZE, (struct ratio){1, 60}, (struct frame_sink){0},
                                      &(struct error){0}),
                "a display");
    *paced = (struct paced_display){.base = *memory, .memory = memory};
    paced->base.ops = &ops;
    paced->base.grid = (struct refresh_grid){0, monotonic_ns()};
}

static void sleep_until(const struct player *player, int64_t time_ns)
{
    int64_t wait_ns = max64(time_ns - monotonic_ns(), 0);
    ppoll(&(struct pollfd){.fd = player_fd(player), .events = POLLIN}, 1,
          &(struct timespec){wait_ns / NS_PER_SECOND, wait_ns % NS_PER_SECOND}, NULL);
}

/* Gives the actions from `first` up to `end`, each at its time after `start_ns`. */
static void play(struct player *player, const struct paced_display *display, int64_t start_ns,
                 int first, int end)
{
    const int64_t interval_ns = NS_PER_SECOND / SETS_PER_SECOND;
    for (int set = first; set < end;) {
        struct error error;
        for (; set < end && start_ns + set * interval_ns <= monotonic_ns(); set++) {
            char action[32];
            snprintf(action, sizeof action, "set n %d", set);
            require(player_do(player, action, &error) ? player : NULL, "an action");
        }
        int64_t wake_ns;
        require(player_step(player, &wake_ns, &error) == STEP_CONTINUE ? player : NULL, "a frame");
        sleep_until(player,
                    min64(min64(wake_ns, next_flip_ns(display)), start_ns + set * interval_ns));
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
    struct error error;
    struct paced_display display;
    paced_display_init(&display);
    struct player_setup setup = player_setup_default();
    setup.output.display = &display.base;
    setup.output.time_source = &paced_time_source;
    setup.output.threads = 1;
    setup.request.text = bytes_of_text(scene_text);
    setup.request.screen = SCREEN_SIZE;
    struct scene *scene = require(scene_open(&setup.request, &error), "a scene");
    struct player *player = require(player_create(&setup, scene, &error), "a player");

    printf("\n| `set` actions | Frames | Missed | kB of heap |\n"
           "|--------------:|-------:|-------:|-----------:|\n");
    const int sets_per_row = SECONDS_PER_ROW * SETS_PER_SECOND;
    size_t heap_before = heap_bytes();
    int64_t start_ns = monotonic_ns();
    for (int row = 0; row < ROWS; row++) {
        play(player, &display, start_ns, row * sets_per_row, (row + 1) * sets_per_row);
        print_row(player, (row + 1) * sets_per_row, heap_before);
    }
    player_destroy(player);
    display.memory->ops->destroy(display.memory);
}
