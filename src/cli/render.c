/* kmsprite render: plays a scene into picture files. */
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/first_scene.h"
#include "cli/frame_file.h"
#include "cli/json_file.h"
#include "cli/setup.h"
#include "cli/signals.h"

static bool prepare_frame_file(const struct options *options, struct frame_file *frames,
                               struct error *error)
{
    if (!options->frame_path)
        return fail_input(error, "render needs somewhere to write; add -o frame.png");
    if (options->report_path && strcmp(options->report_path, options->frame_path) == 0)
        return fail_input(error, "-o and --report both name \"%s\"; give the report its own file",
                          options->frame_path);
    return frame_file_init(frames, options->frame_path, options->frames, error);
}

static bool save_screenshot(const char *path, const struct surface *frame, struct error *error)
{
    return frame_check_name(path, error) && frame_write(path, frame, error);
}

bool command_render(const struct options *options, struct error *error)
{
    struct frame_file frames;
    struct player_setup setup = setup_from_options(options);
    if (!prepare_frame_file(options, &frames, error) ||
        (setup.stop_fd = signals_catch_stops(error)) < 0)
        return false;
    setup.frame_limit = options->frames;
    setup.reply_sink = (struct reply_sink){
        save_screenshot, plain_log(strcmp(options->frame_path, "-") == 0 ? stderr : stdout)};

    struct player *player = NULL;
    struct scene *scene = first_scene_open(options, setup.request, setup.stop_fd, NULL, error);
    if (scene &&
        script_init(&setup.script, scene, options->timed_actions.items,
                    options->timed_actions.count, error) &&
        setup_memory_display(options, scene, (struct frame_sink){frame_file_add, &frames}, &setup,
                             error) &&
        report_check_path(options, error))
        player = player_create(&setup, scene, error);
    else
        scene_destroy(scene);
    bool done = player && player_run(player, error) && frame_file_complete(&frames, error);

    progress_finish(&frames.progress);
    done = done && report_save(options, player, error);
    player_destroy(player);
    if (setup.output.display)
        setup.output.display->ops->destroy(setup.output.display);
    script_finish(&setup.script);
    close(setup.stop_fd);
    return done;
}
