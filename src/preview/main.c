/* kmsprite-preview: plays a scene in a desktop window, and reloads it when a file changes. */
#include <string.h>

#include "base/monotonic.h"
#include "cli/first_scene.h"
#include "cli/json_file.h"
#include "cli/setup.h"
#include "preview/watch.h"
#include "preview/window.h"

#define WINDOW_SIZE ((struct size){1280, 720})
#define PERIOD_NS (NS_PER_SECOND / 60)
#define MAX_CATCH_UP_FRAMES 6
#define WATCH_INTERVAL_NS (100 * NS_PER_MS)

struct preview {
    const struct options *options;
    struct player_setup setup;
    struct player *player;
    char path[PATH_MAX]; /* of a linked scene that is being edited; empty for the first scene */
    struct watch watch;
    struct window window;
    const struct surface *frame;
};

static void destroy_player(struct preview *preview)
{
    player_destroy(preview->player);
    if (preview->setup.output.display)
        preview->setup.output.display->ops->destroy(preview->setup.output.display);
    preview->player = NULL;
    preview->setup.output.display = NULL;
    preview->frame = NULL;
}

static void show_error(struct preview *preview, const struct error *scene_error)
{
    fprintf(stderr, "%s\n", scene_error->message);
    player_show_error(preview->player, scene_error);
}

/* If the scene is broken, its error is shown over the last good scene, or over an empty one. */
static bool load_scene(struct preview *preview, struct error *error)
{
    struct options options = *preview->options;
    struct scene_request request = options.scene;
    request.screen = options.size.width ? request.screen : WINDOW_SIZE;
    if (*preview->path) {
        /* A linked scene keeps the first scene's screen size, as it would on the device. */
        options.size = preview->setup.output.display->info.size;
        request.screen = preview->setup.request.screen;
        request.path = preview->path;
        request.sprites = -1;
    }
    request.observer = (struct file_observer){watch_note, &preview->watch};
    request.log = preview->setup.log;
    request.allows_broken_data = true;
    request.plays_sound = options_want_sound(&options);
    watch_finish(&preview->watch);

    struct error scene_error = {0};
    bool broken = false;
    struct scene *scene = first_scene_open(&options, request, -1, &broken, &scene_error);
    if (!scene && !broken) {
        *error = scene_error;
        return false;
    }
    preview->watch.scene_is_broken = broken;
    if (scene || !preview->player) {
        destroy_player(preview);
        preview->setup.request = request;
        scene = scene ? scene : scene_open_empty(request, error);
        if (!scene || !setup_open_state(&options, &preview->setup, error) ||
            !setup_memory_display(&options, scene, frame_sink_keeping(&preview->frame),
                                  &preview->setup, error)) {
            scene_destroy(scene);
            return false;
        }
        if (!(preview->player = player_create(&preview->setup, scene, error)))
            return false;
    }
    if (broken)
        show_error(preview, &scene_error);
    return window_prepare(&preview->window, preview->setup.output.display->info.size,
                          "kmsprite-preview", error);
}

/* Reloads the scene that is on screen, which may be one that the first scene links to. */
static bool reload_if_changed(struct preview *preview, struct error *error)
{
    if (!watch_has_changed(&preview->watch))
        return true;
    const char *first = preview->options->scene.path, *shown = player_stats(preview->player).path;
    bool is_first = preview->options->sync_period || (first && paths_are_same_file(first, shown));
    snprintf(preview->path, sizeof preview->path, "%s", is_first ? "" : shown);
    return load_scene(preview, error);
}

/* False once the scene has quit. */
static bool play_frames(struct preview *preview, int64_t count)
{
    for (int64_t wake_ns; count > 0; count--) {
        struct error scene_error;
        enum step_result result = player_step(preview->player, &wake_ns, &scene_error);
        if (result == STEP_ENDED)
            return false;
        if (result == STEP_FAILED)
            show_error(preview, &scene_error);
    }
    if (preview->frame)
        window_show(&preview->window, preview->frame);
    return true;
}

static bool play(struct preview *preview, struct error *error)
{
    int64_t played_ns = monotonic_ns(), watch_at_ns = 0;
    while (!preview->window.wants_to_close) {
        for (struct input_report report; window_next(&preview->window, &report);)
            player_dispatch_input(preview->player, &report);
        int64_t now_ns = monotonic_ns(), due = (now_ns - played_ns) / PERIOD_NS;
        if (now_ns >= watch_at_ns) {
            watch_at_ns = now_ns + WATCH_INTERVAL_NS;
            if (!reload_if_changed(preview, error))
                return false;
        }
        played_ns += due * PERIOD_NS;
        if (due > 0 && !play_frames(preview, min64(due, MAX_CATCH_UP_FRAMES)))
            break;
        SDL_Delay(max64(played_ns + PERIOD_NS - monotonic_ns(), 0) / NS_PER_MS + 1);
    }
    return true;
}

static bool run_preview(const struct options *options, struct error *error)
{
    if (options->help) {
        puts("Usage: kmsprite-preview [SCENE]\n\nPlays a scene in a window, and restarts it "
             "whenever "
             "one of its files is saved.\n\nOptions:");
        options_print_help(FOR_PREVIEW);
        return true;
    }
    if (options->version)
        return puts("kmsprite-preview " KMSPRITE_VERSION) >= 0;
    if (options->operands.count > 1)
        return fail_input(error, "give one scene; usage: kmsprite-preview [SCENE]");

    struct preview preview = {.options = options, .setup = setup_from_options(options)};
    preview.setup.is_preview = true;
    preview.setup.sound.device = options->audio;
    if (options->socket_path &&
        !(preview.setup.control = control_socket_create(options->socket_path, error)))
        return false;
    bool done = report_check_path(options, error) && load_scene(&preview, error) &&
                play(&preview, error) && player_save_state(preview.player, error) &&
                report_save(options, preview.player, error);
    destroy_player(&preview);
    control_socket_destroy(preview.setup.control);
    state_store_close(preview.setup.variables.store);
    window_finish(&preview.window);
    watch_finish(&preview.watch);
    return done;
}

int main(int count, char **arguments)
{
    struct options options = {0};
    struct error error = {0};
    bool done = options_parse(&options, arguments + (count > 0), "preview", FOR_PREVIEW, &error) &&
                run_preview(&options, &error);
    options_finish(&options);
    if (!done)
        fprintf(stderr, "%s\n", error.message);
    return done ? 0 : (int)error.fault;
}
