/* What a frame of each shipped example costs in a whole player. There are no peers. */
#include <stdio.h>
#include <stdlib.h>

#include "base/monotonic.h"
#include "bench.h"
#include "display/memory.h"
#include "player/player.h"

#define START_TIME (3 * FLICKS_PER_SECOND)
#define FRAMES 120

/* Clocks show the same time in every run: 1 June 2026, 10:30 UTC. */
#define WALL_START (INT64_C(1780309800) * FLICKS_PER_SECOND)

static const char *const paths[] = {
    "arcade.ini",     "departures/scene.ini", "exhibit.ini",     "lobby.ini",
    "menu/scene.ini", "photos/scene.ini",     "queue/scene.ini", "quiz/scene.ini",
};

static bool count_frame(void *context, const struct surface *frame, struct error *error)
{
    (void)frame;
    (void)error;
    ++*(int *)context;
    return true;
}

/* Returns the processor time of all threads, since some prepare texts and pictures. */
static int64_t play_frame(struct player *player, const int *frames)
{
    struct error error = {0};
    int64_t start_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID), wake_ns;
    for (int before = *frames; *frames == before;)
        if (player_step(player, &wake_ns, &error) != STEP_CONTINUE)
            exit_with_error(&error);
    return clock_ns(CLOCK_PROCESS_CPUTIME_ID) - start_ns;
}

static struct player *open_player(struct player_setup *setup, const char *path, int *frames)
{
    struct error error;
    *setup = player_setup_default();
    setup->request.path = path;
    setup->request.screen = SCREEN_SIZE;
    setup->wall_start = WALL_START;
    setup->output.start_time = START_TIME;
    setup->output.threads = 1;
    setup->output.time_source = &stepped_time_source;
    setup->output.display =
        require(memory_display_create(SCREEN_SIZE, (struct ratio){1, 60},
                                      (struct frame_sink){count_frame, frames}, &error),
                "a display");
    struct scene *scene = scene_open(&setup->request, &error);
    struct player *player = scene ? player_create(setup, scene, &error) : NULL;
    if (!player)
        exit_with_error(&error);
    return player;
}

static void print_row(const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "assets/scenes/%s", name);
    struct player_setup setup;
    int frames = 0;
    struct player *player = open_player(&setup, path, &frames);
    while (frames < MAX_SURFACES) /* the first frame in each buffer is drawn whole */
        play_frame(player, &frames);

    uint64_t bytes_before = player_stats(player).render.bytes_written;
    int64_t total_ns = 0, worst_ns = 0;
    for (int i = 0; i < FRAMES; i++) {
        int64_t spent_ns = play_frame(player, &frames);
        total_ns += spent_ns;
        worst_ns = max64(worst_ns, spent_ns);
    }
    printf("| %-20s | %9.4f | %9.4f | %10.1f |\n", name, (double)total_ns / NS_PER_MS / FRAMES,
           (double)worst_ns / NS_PER_MS,
           (player_stats(player).render.bytes_written - bytes_before) / 1000.0 / FRAMES);
    player_destroy(player);
    setup.output.display->ops->destroy(setup.output.display);
}

void print_shipped(const struct method *method)
{
    print_title(method, "Shipped scenes", "frame");
    printf("| %-20s | %9s | %9s | kB written |\n", "File", "Mean", "Worst");
    printf("|----------------------|----------:|----------:|-----------:|\n");
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        print_row(paths[i]);
}
