/* kmsprite run */
#include <time.h>
#include <unistd.h>

#include "base/monotonic.h"
#include "base/random.h"
#include "cli/commands.h"
#include "cli/signals.h"

/* A wrong scene is told before a missing display: it is the one that can be mended anywhere. */
static struct scene *open_display_and_scene(const struct options *options,
                                            struct player_setup *setup, struct error *error)
{
    setup->display = kms_display_create(&options->display, &setup->log, error);
    struct scene_request request = options->scene;
    request.fallback_seed = scramble(monotonic_ns()) ^ time(NULL);
    if (setup->display)
        request.screen = setup->display->info.size;
    return load_scene(&request, error);
}

static bool take_console(struct player_setup *setup, struct error *error)
{
    setup->console = console_take(&setup->log, error);
    signals_guard_console(setup->console);
    setup->input = setup->console ? input_create(&setup->log, error) : NULL;
    return setup->input;
}

bool command_run(const struct options *options, struct error *error)
{
    struct player_setup setup = setup_from_options(options, signals_catch_stops(error));
    if (setup.stop_fd < 0)
        return false;
    struct scene *scene = open_display_and_scene(options, &setup, error);
    setup.scene = scene;

    struct report_file report = {0};
    struct player *player = NULL;
    if (scene && setup.display && report_file_open(&report, options, error) &&
        take_console(&setup, error))
        player = player_create(&setup, error);
    bool done = player && player_run(player, error);

    struct error later_error;
    done &= report_file_close(&report, player, done ? error : &later_error);
    player_destroy(player);
    if (setup.display)
        setup.display->ops->destroy(setup.display);
    input_destroy(setup.input);
    signals_guard_console(NULL);
    console_destroy(setup.console);
    scene_destroy(scene);
    close(setup.stop_fd);
    return done;
}
