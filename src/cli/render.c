/* kmsprite render */
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/frame_file.h"
#include "cli/signals.h"
#include "display/memory.h"

static bool check_outputs(const struct options *options, struct frame_file *frames,
                          struct error *error)
{
    if (!options->output)
        return fail_input(error, "render needs somewhere to write; add -o frame.png");
    if (options->report && strcmp(options->report, options->output) == 0)
        return fail_input(error, "-o and --report both name \"%s\"; give the report its own file",
                          options->output);
    return spare_the_scene(options->output, options, error) &&
           frame_file_init(frames, options->output, error);
}

static bool play(const struct options *options, struct player_setup *setup,
                 struct frame_file *frames, struct error *error)
{
    struct size size = options->size.width ? options->size : setup->scene->plan.size;
    struct ratio period_s = {options->refresh_hz.den, options->refresh_hz.num};
    setup->frame_limit = options->frames;
    setup->display =
        memory_display_create(size, period_s, (struct frame_sink){frame_file_take, frames}, error);
    if (!setup->display)
        return false;

    struct report_file report;
    struct player *player =
        report_file_open(&report, options, error) ? player_create(setup, error) : NULL;
    bool done = player && player_run(player, error) && frame_file_complete(frames, error);
    done &= report_file_close(&report, done ? player : NULL, error);
    player_destroy(player);
    setup->display->ops->destroy(setup->display);
    return done;
}

bool command_render(const struct options *options, struct error *error)
{
    struct frame_file frames;
    if (!check_outputs(options, &frames, error))
        return false;
    struct player_setup setup = setup_from_options(options, signals_catch_stops(error));
    if (setup.stop_fd < 0)
        return false;
    struct scene *scene = load_scene(&options->scene, error);
    setup.scene = scene;
    setup.answers = plain_log(strcmp(options->output, "-") == 0 ? stderr : stdout);
    bool done =
        scene &&
        script_init(&setup.script, scene, options->cues.items, options->cues.count, error) &&
        play(options, &setup, &frames, error);
    script_finish(&setup.script);
    scene_destroy(scene);
    close(setup.stop_fd);
    return done;
}
