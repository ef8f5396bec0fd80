/* kmsprite run: plays a scene on a KMS display. */
#include <malloc.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/first_scene.h"
#include "cli/json_file.h"
#include "cli/setup.h"
#include "cli/signals.h"

/* If both fail, the scene's error is the one reported, since it can be fixed on any machine. */
static struct scene *open_display_and_scene(const struct options *options,
                                            struct player_setup *setup, bool *is_broken,
                                            struct error *error)
{
    struct display_list displays;
    if (kms_displays_create(&displays, &options->display, &setup->log, error))
        output_config_set_displays(&setup->output, &displays);
    setup->output.time_source = &paced_time_source;
    if (!options->sync_period)
        setup->request.fallback_seed = scene_fresh_seed();
    setup->request.allows_broken_data = true;
    setup->request.screen = output_screen_size(&setup->output);
    return first_scene_open(options, setup->request, setup->stop_fd, is_broken, error);
}

static bool open_socket_console_and_input(const struct options *options, struct player_setup *setup,
                                          struct error *error)
{
    if (options->socket_path &&
        !(setup->control = control_socket_create(options->socket_path, error)))
        return false;
    setup->console = console_create(&setup->log, error);
    signals_guard_console(setup->console);
    setup->input = setup->console ? input_create(&setup->log, error) : NULL;
    return setup->input && (!options->cec || input_enable_cec(setup->input, true, error));
}

static void close_setup(struct player_setup *setup)
{
    const struct display_list displays = output_config_displays(&setup->output);
    for (int i = 0; i < displays.count; i++)
        displays.items[i]->ops->destroy(displays.items[i]);
    input_destroy(setup->input);
    signals_guard_console(NULL);
    console_destroy(setup->console);
    control_socket_destroy(setup->control);
    state_store_close(setup->variables.store);
    notifier_finish(setup->notifier);
    close(setup->stop_fd);
    close(setup->reload_fd);
}

/* Under --error-screen the scene plays with no state file, and `shown` gets the first error. */
static bool open_state(const struct options *options, struct player_setup *setup,
                       struct error *shown, struct error *error)
{
    setup->variables.warns_of_no_store = true;
    if (setup_open_state(options, setup, error))
        return true;
    if (!options->error_screen)
        return false;
    log_line(&setup->log, "%s", error->message);
    setup->variables.warns_of_no_store = false;
    if (!shown->fault)
        *shown = *error;
    return true;
}

/*
 * glibc raises its thresholds each time that a large block is freed, and from then on keeps freed
 * pictures in its heap. Setting one threshold turns that off.
 */
static void map_large_allocations(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 128 * 1024);
#endif
}

bool command_run(const struct options *options, struct error *error)
{
    map_large_allocations();
    struct notifier notifier;
    struct player_setup setup = setup_from_options(options);
    if ((setup.stop_fd = signals_catch_stops(error)) < 0 ||
        (setup.reload_fd = signals_catch_reloads(error)) < 0)
        return false;
    notifier_init(setup.notifier = &notifier);
    setup.request.plays_sound = options_want_sound(options);
    setup.sound.device = options->audio;

    bool is_broken = false;
    struct player *player = NULL;
    struct scene *scene = open_display_and_scene(options, &setup, &is_broken, error);
    struct error shown_error = {0};
    if (is_broken && setup.output.display && options->error_screen) {
        shown_error = *error;
        log_line(&setup.log, "%s", shown_error.message);
        scene = scene_open_empty(setup.request, error);
    }
    if (scene && setup.output.display && report_check_path(options, error) &&
        open_state(options, &setup, &shown_error, error) &&
        open_socket_console_and_input(options, &setup, error))
        player = player_create(&setup, scene, error);
    else
        scene_destroy(scene);
    if (player && shown_error.fault)
        player_show_error(player, &shown_error);
    bool done = player && player_run(player, error);

    struct error ignored_error;
    done &= player && player_save_state(player, done ? error : &ignored_error);
    done &= player && report_save(options, player, done ? error : &ignored_error);
    player_destroy(player);
    close_setup(&setup);
    return done;
}
