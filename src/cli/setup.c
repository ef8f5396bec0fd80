#include "cli/setup.h"

static void write_prefixed_line(void *stream, const char *line)
{
    fprintf(stream, "kmsprite: %s\n", line);
}

static void write_line(void *stream, const char *line)
{
    fprintf(stream, "%s\n", line);
}

struct log plain_log(FILE *stream)
{
    return (struct log){write_line, stream};
}

struct player_setup setup_from_options(const struct options *options)
{
    struct player_setup setup = player_setup_default();
    setup.request = options->scene;
    setup.log = (struct log){write_prefixed_line, stderr};
    setup.request.log = setup.log;
    setup.kiosk = options->display.wait_for_display;
    setup.output.touch = options->touch;
    setup.hud = options->hud;
    setup.brightness = options->brightness;
    setup.output.rotation = options->rotation;
    setup.output.part = options->scene.viewport;
    setup.output.layout = options->layout;
    setup.output.planes = options->planes;
    setup.output.threads = options->threads;
    setup.output.start_time = options->start;
    setup.wall_start = options->wall_start;
    setup.sync_period = options->sync_period;
    setup.duration = options->duration;
    setup.variables.presets = options->presets.items;
    setup.variables.preset_count = options->presets.count;
    return setup;
}

bool setup_open_state(const struct options *options, struct player_setup *setup,
                      struct error *error)
{
    if (options->state_path && !setup->variables.store)
        setup->variables.store = state_store_open(options->state_path, setup->log, error);
    return !options->state_path || setup->variables.store;
}

bool setup_memory_display(const struct options *options, const struct scene *scene,
                          struct frame_sink sink, struct player_setup *setup, struct error *error)
{
    int rotation = max64(options->rotation, 0);
    const struct rect part = options->scene.viewport;
    const struct size shown = rect_is_empty(part) ? scene->plan.size : rect_size(part);
    struct size size = options->size.width ? options->size : size_rotated(shown, rotation);
    struct ratio period_s = {options->refresh_hz.den, options->refresh_hz.num};
    setup->request.screen = size_rotated(size, rotation);
    setup->output.time_source = &stepped_time_source;
    setup->output.display = memory_display_create(size, period_s, sink, error);
    return setup->output.display;
}
