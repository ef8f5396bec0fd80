/* kmsprite render: plays a scene into picture files. */
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/event_file.h"
#include "cli/first_scene.h"
#include "cli/frame_file.h"
#include "cli/json_file.h"
#include "cli/mix_file.h"
#include "cli/setup.h"
#include "cli/signals.h"

static bool prepare_frame_file(const struct options *options, struct frame_file *frames,
                               struct error *error)
{
    if (!options->frame_path)
        return fail_input(error, "render needs somewhere to write; add -o frame.png");
    return frame_file_init(frames, options->frame_path, options->frames, error);
}

static bool save_screenshot(const char *path, const struct surface *frame, struct error *error)
{
    return frame_check_name(path, error) && frame_write(path, frame, error);
}

static bool is_stdout_taken(const struct options *options)
{
    return strcmp(options->frame_path, "-") == 0 ||
           (options->events_path && strcmp(options->events_path, "-") == 0);
}

static void warn_of_late_actions(const struct player_setup *setup, const struct player *player)
{
    const struct script *script = &setup->script;
    for (size_t i = player_stats(player).script_entries_taken; i < script->entries.count; i++)
        log_line(&setup->log,
                 "warning: --do '%.80s' comes after the last frame, and did not run; raise --start "
                 "or --frames",
                 script->entries.items[i].line);
}

bool command_render(const struct options *options, struct error *error)
{
    struct frame_file frames;
    struct player_setup setup = setup_from_options(options);
    if (!prepare_frame_file(options, &frames, error) || !mix_file_check(options, error) ||
        (setup.stop_fd = signals_catch_stops(error)) < 0)
        return false;
    setup.frame_limit = options->frames;
    setup.reply_sink =
        (struct reply_sink){save_screenshot, plain_log(is_stdout_taken(options) ? stderr : stdout)};
    setup.request.plays_sound = options->mix_path;
    struct event_file events = {0};
    struct mix_file mix = {0};

    struct player *player = NULL;
    struct scene *scene = first_scene_open(options, setup.request, setup.stop_fd, NULL, error);
    if (scene &&
        script_init(&setup.script, scene, options->timed_actions.items,
                    options->timed_actions.count, error) &&
        setup_memory_display(options, scene, (struct frame_sink){frame_file_add, &frames}, &setup,
                             error) &&
        report_check_path(options, error) && setup_open_state(options, &setup, error) &&
        event_file_open(&events, options->events_path, &setup.event_lines, error) &&
        mix_file_open(&mix, options, &setup.sound.sink, error))
        player = player_create(&setup, scene, error);
    else
        scene_destroy(scene);
    bool done = player && player_run(player, error) && frame_file_complete(&frames, error);

    progress_finish(&frames.progress);
    struct error ignored_error;
    done &= event_file_close(&events, done ? error : &ignored_error);
    done = done && player_save_state(player, error) && report_save(options, player, error);
    /* The last frame lasts for a refresh too, and what happens in it is heard but not reported. */
    if (done && mix.stream)
        done = player_complete_sound(player, mix_file_end_time(options, frames.count),
                                     frames.count == options->frames, error);
    if (done)
        warn_of_late_actions(&setup, player);
    done &= mix_file_close(&mix, done ? error : &ignored_error);
    player_destroy(player);
    state_store_close(setup.variables.store);
    if (setup.output.display)
        setup.output.display->ops->destroy(setup.output.display);
    script_finish(&setup.script);
    close(setup.stop_fd);
    return done;
}
