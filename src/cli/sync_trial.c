#include "cli/sync_trial.h"

#include <stdio.h>

#include "base/calendar.h"
#include "base/monotonic.h"
#include "base/realtime.h"
#include "cli/scene_queue.h"
#include "player/switcher.h"

/* In the units of engine/work.h, which are about nanoseconds. */
#define MAX_WORK (300 * NS_PER_MS)
#define WORK_PER_ADVANCE 100
#define WORK_PER_CONTENT 200000

#define MAX_LOADS 50

/* How far beyond the period's end links are looked for. */
#define LOOK_AHEAD (SECONDS_PER_DAY * FLICKS_PER_SECOND)

struct link {
    char path[PATH_MAX];
    bool is_scheduled;
};

struct run {
    const struct player_setup *setup;
    struct variables variables;
    struct wall_setting wall;
    struct playback *playback;
    struct scene_queue started; /* each file once */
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

/* Empties the queue of effects. True if they ask for a scene. */
static bool take_link(struct playback *playback, struct link *link)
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
        snprintf(link->path, sizeof link->path, "%s", wanted);
        link->is_scheduled = effect.is_scheduled;
        has_link = true;
    }
    return has_link;
}

/* False if no link comes before `end`, or the trial has grown too long. */
static bool run_to_link(struct run *run, flicks end, struct link *link)
{
    while (run->work < MAX_WORK && run->loads < MAX_LOADS &&
           !playback_advance(run->playback, end - 1)) {
        struct world *world = playback_world(run->playback);
        run->work += WORK_PER_ADVANCE + world_stats(world).work +
                     WORK_PER_CONTENT * (int64_t)world_content_slots(world)->urgent_count;
        if (take_link(run->playback, link))
            return true;
    }
    return false;
}

static bool follow_link(struct run *run, const struct link *link, struct sync_trial *trial,
                        struct error *error)
{
    const size_t files = run->started.paths.count;
    run->loads++;
    if (!start_scene(run, link->path, error) ||
        !scene_queue_add_link(&run->started, link->path, error))
        return false;
    const flicks time = playback_start_time(run->playback);
    const bool is_late = time >= run->setup->sync_period;
    /* A lone scene that would start itself again after the period's end loses nothing. */
    if (!trial->round && paths_are_same_file(link->path, run->setup->request.path) &&
        !(is_late && files == 1))
        trial->round = time;
    if (is_late && !trial->missed_time && run->started.paths.count > files) {
        trial->missed_time = time;
        snprintf(trial->missed_path, sizeof trial->missed_path, "%s", link->path);
    }
    return true;
}

/*
 * Goes on as if the period did not end. No player gets there, so a failure is no error, and a
 * schedule's link is not missed: it comes in a later period.
 */
static void look_ahead(struct run *run, struct sync_trial *trial)
{
    struct link link;
    struct error ignored;
    while (!trial->round && run_to_link(run, run->setup->sync_period + LOOK_AHEAD, &link))
        if (link.is_scheduled || !follow_link(run, &link, trial, &ignored))
            return;
}

bool sync_trial_run(struct sync_trial *trial, const struct player_setup *setup, struct error *error)
{
    const flicks period = setup->sync_period;
    const flicks now = mul_div_floor(realtime_ns(), FLICKS_PER_SECOND, NS_PER_SECOND);
    struct run run = {.setup = setup,
                      .variables.config = setup->variables,
                      .wall.offset = now - floor_mod(now, period)};
    *trial = (struct sync_trial){0};
    bool done = scene_queue_add(&run.started, setup->request.path, error) &&
                start_scene(&run, setup->request.path, error);
    for (struct link link; done && run_to_link(&run, period, &link);)
        done = follow_link(&run, &link, trial, error);
    if (done) {
        double scale = (double)period / (double)max64(playback_clock_time(run.playback), 1);
        trial->event_seconds = scale * (double)run.work / NS_PER_SECOND;
        trial->loads = scale * (double)run.loads;
        look_ahead(&run, trial);
    }
    scene_queue_finish(&run.started);
    playback_destroy(run.playback);
    return done;
}
