#include "cli/sync_trial.h"

#include <stdio.h>

#include "base/monotonic.h"
#include "base/realtime.h"
#include "player/switcher.h"

/* In the units of engine/work.h, which are about nanoseconds. */
#define MAX_WORK (300 * NS_PER_MS)
#define WORK_PER_ADVANCE 100
#define WORK_PER_CONTENT 200000

#define MAX_LOADS 50

struct run {
    const struct player_setup *setup;
    struct variables variables;
    struct wall_setting wall;
    struct playback *playback;
    int64_t work, loads;
};

static bool start_scene(struct run *run, const char *path, struct error *error)
{
    struct playback_config config = {
        .request = run->setup->request, .period_s = SYNCED_FRAME_S, .content.blocking = true};
    config.request.path = path;
    struct scene *scene = scene_open(&config.request, error);
    struct playback *next = scene ? playback_create(scene, &config, error) : NULL;
    if (!next || !variables_start(&run->variables, next, run->playback, error)) {
        playback_destroy(next);
        return false;
    }
    playback_start(next, run->playback ? playback_end_time(run->playback) : 0);
    playback_set_wall_time(next, run->wall);
    playback_destroy(run->playback);
    run->playback = next;
    return true;
}

/* Empties the queue of effects. True if they ask for a scene, whose file is copied to `path`. */
static bool take_link(struct playback *playback, char path[PATH_MAX])
{
    bool has_link = false;
    for (struct effect effect; world_next_effect(playback_world(playback), &effect);) {
        const struct action *action = effect.action;
        bool is_reload = action && strcmp(action->type->name, "reload") == 0;
        if (!action || !(is_reload ? !has_link : action->type->flags & ACTION_CHANGES_SCENE))
            continue;
        const char *wanted = is_reload ? playback_path(playback) : action->path;
        /* A schedule does not start the playing file again. */
        if (effect.is_scheduled && paths_are_same_file(wanted, playback_path(playback)))
            continue;
        snprintf(path, PATH_MAX, "%s", wanted);
        has_link = true;
    }
    return has_link;
}

bool sync_trial_run(struct sync_trial *trial, const struct player_setup *setup, struct error *error)
{
    const flicks period = setup->sync_period;
    const flicks now = mul_div_floor(realtime_ns(), FLICKS_PER_SECOND, NS_PER_SECOND);
    struct run run = {.setup = setup,
                      .variables.config = setup->variables,
                      .wall.offset = now - floor_mod(now, period)};
    *trial = (struct sync_trial){0};
    bool done = start_scene(&run, setup->request.path, error);
    while (done && run.work < MAX_WORK && run.loads < MAX_LOADS &&
           !playback_advance(run.playback, period - 1)) {
        struct world *world = playback_world(run.playback);
        char path[PATH_MAX];
        run.work += WORK_PER_ADVANCE + world_stats(world).work +
                    WORK_PER_CONTENT * (int64_t)world_content_slots(world)->urgent_count;
        if (!take_link(run.playback, path))
            continue;
        run.loads++;
        done = start_scene(&run, path, error);
        if (!trial->round && paths_are_same_file(path, setup->request.path))
            trial->round = playback_start_time(run.playback);
    }
    if (done) {
        double scale = (double)period / (double)max64(playback_clock_time(run.playback), 1);
        trial->event_seconds = scale * (double)run.work / NS_PER_SECOND;
        trial->loads = scale * (double)run.loads;
    }
    playback_destroy(run.playback);
    return done;
}
