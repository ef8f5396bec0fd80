/* kmsprite bench: times the frames of a scene, and finds how many sprites hold 60 Hz. */
#include <inttypes.h>
#include <unistd.h>

#include "base/monotonic.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/first_scene.h"
#include "cli/json_file.h"
#include "cli/progress.h"
#include "cli/setup.h"
#include "cli/signals.h"
#include "display/memory.h"
#include "player/report.h"

#define REFRESH_HZ 60
/* The first frame in each buffer paints every pixel, so those frames are timed separately. */
#define WARM_UP_FRAMES MAX_SURFACES
#define MEASURING_TIME (3 * FLICKS_PER_SECOND / 2)
#define SEARCHING_TIME (400 * FLICKS_PER_MS)

struct bench {
    const struct options *options;
    struct player_setup setup;
    struct progress progress;
    bool interrupted;
};

struct trial {
    struct bench *bench;
    int32_t sprites; /* -1 to use the scene's count */
    struct frame_stats warm_up, measured;
    int64_t last_frame_ns;

    bool has_group;
    char group_name[NAME_BYTES]; /* of the first */
    int64_t other_sprites;       /* in all groups except the first */
    struct size size;
    struct render_stats render;
    int64_t sprites_at_end;
};

/* A frame's time is the wall time since the previous frame. */
static bool time_frame(void *context, const struct surface *frame, struct error *error)
{
    (void)frame;
    (void)error;
    struct trial *trial = context;
    frame_stats_add_drawn(trial->warm_up.draws < WARM_UP_FRAMES ? &trial->warm_up
                                                                : &trial->measured,
                          monotonic_ns() - trial->last_frame_ns);
    if (trial->sprites < 0)
        progress_show(&trial->bench->progress, "Timing frames: %" PRId64, trial->measured.draws);
    else
        progress_show(&trial->bench->progress, "Trying %" PRId32 " sprites", trial->sprites);
    trial->last_frame_ns = monotonic_ns();
    return true;
}

static const struct frame_stats *measured_frames(const struct trial *trial)
{
    return trial->measured.draws > 0 ? &trial->measured : &trial->warm_up;
}

static void count_groups(struct trial *trial, const struct scene *scene)
{
    trial->has_group = scene->first_group >= 0;
    if (trial->has_group)
        snprintf(trial->group_name, sizeof trial->group_name, "%s",
                 names_of_layer(&scene->names, scene->first_group));
    text_clean(trial->group_name);
    trial->other_sprites = scene->stats.sprites - scene->stats.first_group_sprites;
}

static bool run_trial(struct bench *bench, int32_t sprites, flicks duration, struct trial *trial,
                      struct error *error)
{
    *trial = (struct trial){.bench = bench, .sprites = sprites};
    struct player_setup setup = bench->setup;
    setup.request.sprites = sprites < 0 ? setup.request.sprites : sprites;
    setup.duration = duration;
    struct scene *scene =
        first_scene_open(bench->options, setup.request, setup.stop_fd, NULL, error);
    if (!scene || !setup_memory_display(bench->options, scene,
                                        (struct frame_sink){time_frame, trial}, &setup, error)) {
        scene_destroy(scene);
        return false;
    }
    count_groups(trial, scene);
    struct player *player = player_create(&setup, scene, error);
    trial->last_frame_ns = monotonic_ns();
    bool done = player && player_run(player, error);
    if (done) {
        struct player_stats stats = player_stats(player);
        trial->size = setup.output.display->info.size;
        trial->render = stats.render;
        trial->sprites_at_end = stats.world.sprites;
        bench->interrupted |= stats.interrupted;
    }
    player_destroy(player);
    setup.output.display->ops->destroy(setup.output.display);
    return done;
}

/* Uses the 90th percentile, because other processes delay a few frames. */
static bool meets_refresh_rate(const struct trial *trial)
{
    return trial->measured.draws > 0 &&
           frame_stats_draw_ns(&trial->measured, 90) <= NS_PER_SECOND / REFRESH_HZ;
}

/* Quadruples the count until frames are too slow, then bisects to within 5%. */
static bool find_max_sprites(struct bench *bench, int64_t limit, int64_t *max_sprites,
                             struct error *error)
{
    int64_t too_many = limit + 1;
    for (*max_sprites = 0;
         too_many - *max_sprites > max64(*max_sprites / 20, 1) && !bench->interrupted;) {
        int64_t count = too_many > limit    ? clamp64(4 * *max_sprites, 1000, max64(limit, 1000))
                        : *max_sprites == 0 ? max64(too_many / 8, 1)
                                            : (*max_sprites + too_many) / 2;
        count = min64(count, limit);
        if (!bench->progress.wanted)
            log_line(&bench->setup.log, "trying %" PRId64 " sprites", count);
        struct trial trial;
        if (!run_trial(bench, count, SEARCHING_TIME, &trial, error)) {
            bench->interrupted = error->fault == FAULT_NONE; /* the load was cancelled */
            return bench->interrupted;
        }
        if (meets_refresh_rate(&trial))
            *max_sprites = count;
        else if (!bench->interrupted)
            too_many = count;
        if (*max_sprites == limit)
            break;
    }
    return true;
}

static double milliseconds(const struct trial *trial, int percent)
{
    return (double)frame_stats_draw_ns(measured_frames(trial), percent) / NS_PER_MS;
}

static int64_t bytes_per_frame(const struct trial *trial)
{
    return (int64_t)trial->render.bytes_written /
           max64(trial->warm_up.draws + trial->measured.draws, 1);
}

static void print_text(const struct trial *trial, int64_t max_sprites)
{
    printf("Screen       %dx%d\n", trial->size.width, trial->size.height);
    printf("Kernels      %s, on up to %d thread%s\n", trial->render.cpu, trial->render.threads,
           trial->render.threads == 1 ? "" : "s");
    printf("Sprites      %" PRId64 "\n", trial->sprites_at_end);
    printf("Frame time   median %.3f ms, p99 %.3f ms, over %" PRId64 " frames\n",
           milliseconds(trial, 50), milliseconds(trial, 99), measured_frames(trial)->draws);
    printf("Written      %.1f kB a frame\n", (double)bytes_per_frame(trial) / 1000);
    if (trial->measured.draws > 0)
        printf("This scene   %s %d Hz, drawn in software with no planes\n",
               meets_refresh_rate(trial) ? "holds" : "does not hold", REFRESH_HZ);
    if (max_sprites >= 0)
        printf("Holds %d Hz  with up to %" PRId64 " sprites in the first group, [sprite %s]\n",
               REFRESH_HZ, max_sprites, trial->group_name);
}

static json_t *json_bench(const struct trial *trial, int64_t max_sprites)
{
    return json_pack(
        "{si si si ss si sI sI s{sf sf sf} sI so so so}", "width", trial->size.width, "height",
        trial->size.height, "refresh_hz", REFRESH_HZ, "cpu", trial->render.cpu, "threads",
        trial->render.threads, "sprites", (json_int_t)trial->sprites_at_end, "frames",
        (json_int_t)measured_frames(trial)->draws, "render_ms", "p50", milliseconds(trial, 50),
        "p99", milliseconds(trial, 99), "max",
        (double)measured_frames(trial)->longest_draw_ns / NS_PER_MS, "bytes_per_frame",
        (json_int_t)bytes_per_frame(trial), "max_sprites",
        max_sprites < 0 ? json_null() : json_integer(max_sprites), "first_group",
        trial->has_group ? json_clean_text(trial->group_name) : json_null(), "holds_refresh",
        trial->measured.draws > 0 ? json_boolean(meets_refresh_rate(trial)) : json_null());
}

bool command_bench(const struct options *options, struct error *error)
{
    struct bench bench = {.options = options, .setup = setup_from_options(options)};
    if ((bench.setup.stop_fd = signals_catch_stops(error)) < 0)
        return false;
    progress_init(&bench.progress);
    struct trial trial;
    int64_t max_sprites = -1;
    bool done = run_trial(&bench, -1, MEASURING_TIME, &trial, error) &&
                (!trial.has_group ||
                 find_max_sprites(&bench, MAX_SPRITES - trial.other_sprites, &max_sprites, error));
    progress_finish(&bench.progress);
    close(bench.setup.stop_fd);
    max_sprites = bench.interrupted ? -1 : max_sprites;
    if (done && options->json)
        return print_json(json_bench(&trial, max_sprites), error);
    if (done)
        print_text(&trial, max_sprites);
    return done;
}
