#include "cli/sync_check.h"

#include "cli/setup.h"
#include "cli/sync_trial.h"
#include "scene/loops.h"

/* Joining counts as quick up to these. */
#define QUICK_SECONDS 0.2
#define QUICK_LOADS 20

static double seconds_of(flicks time)
{
    return (double)time / FLICKS_PER_SECOND;
}

static void warn_of_loops(const struct scene *scene, flicks period, const struct log *log)
{
    for (size_t i = 0; i < scene->names.sorted.count; i++) {
        const struct name *name = &scene->names.sorted.items[i];
        double length = loop_that_is_cut(scene, name, period);
        if (length > 0)
            log_line(log,
                     "%s: warning: [%s %s] repeats every %.6g s, which does not divide the period "
                     "of %.10g s, so it is cut short when the period ends",
                     scene->path, name->kind, name->text, length / FLICKS_PER_SECOND,
                     seconds_of(period));
    }
}

static void warn_of_slow_joining(const char *path, const struct sync_trial *trial,
                                 const struct log *log)
{
    if (trial->event_seconds > QUICK_SECONDS)
        log_line(log,
                 "%s: warning: a player that starts late in the period first runs its collisions "
                 "and events, for about %.1f s on a desktop computer and longer on a small board; "
                 "shorten the period",
                 path, trial->event_seconds);
    if (trial->loads > QUICK_LOADS)
        log_line(log,
                 "%s: warning: a player that starts late in the period first loads about %.0f "
                 "scenes, one after another; shorten the period",
                 path, trial->loads);
}

bool sync_check(const struct options *options, const char *path, struct error *error)
{
    const struct log log = plain_log(stderr);
    const flicks period = options->sync_period;
    struct player_setup setup = setup_from_options(options);
    setup.request.path = path;
    setup.request.log = (struct log){0}; /* the check has printed these warnings already */
    struct sync_trial trial;
    struct scene *scene = NULL;
    if (!sync_trial_run(&trial, &setup, error) ||
        (trial.loads == 0 && !(scene = scene_open(&setup.request, error))))
        return false;
    /* A scene that another replaces has its loops cut whatever the period is. */
    if (scene)
        warn_of_loops(scene, period, &log);
    if (!loop_divides((double)trial.round, (double)period))
        log_line(&log,
                 "%s: warning: its linked scenes repeat every %.6g s, which does not divide the "
                 "period of %.10g s, so they are cut short when the period ends",
                 path, seconds_of(trial.round), seconds_of(period));
    if (trial.missed_time)
        log_line(&log,
                 "%s: warning: %s never shows, since its link comes at %.6g s and the period ends "
                 "at %.10g s; lengthen the period",
                 path, trial.missed_path, seconds_of(trial.missed_time), seconds_of(period));
    warn_of_slow_joining(path, &trial, &log);
    scene_destroy(scene);
    return true;
}
