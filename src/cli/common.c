#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "player/report.h"

static void write_remark(void *stream, const char *line)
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
    setup.log = (struct log){write_remark, stderr};
    setup.kiosk = options->display.patient;
    setup.touch = options->touch;
    setup.hud = options->hud;
    setup.rotation = options->rotation;
    setup.threads = options->threads;
    setup.start = options->start;
    setup.duration = options->duration;
    return setup;
}

bool open_memory_display(const struct options *options, const struct scene *scene,
                         struct frame_sink sink, struct player_setup *setup, struct error *error)
{
    int rotation = max64(options->rotation, 0);
    struct size size =
        options->size.width ? options->size : size_turned(scene->plan.size, rotation);
    struct ratio period_s = {options->refresh_hz.den, options->refresh_hz.num};
    setup->request.screen = size_turned(size, rotation);
    setup->display = memory_display_create(size, period_s, sink, error);
    return setup->display;
}

bool print_json(json_t *json, FILE *stream, struct error *error)
{
    if (!json)
        return fail_memory(error);
    bool done = json_dumpf(json, stream, JSON_STYLE | JSON_INDENT(2)) == 0 &&
                fputc('\n', stream) != EOF && fflush(stream) == 0;
    if (!done)
        error_set(error, FAULT_SYSTEM, "cannot write the JSON: %s", strerror(errno));
    json_decref(json);
    return done;
}

bool spare_the_scene(const char *path, const struct options *options, struct error *error)
{
    if (!options->scene.path || !paths_are_one_file(path, options->scene.path))
        return true;
    return fail_input(error, "\"%s\" is the file being played; write to another name", path);
}

bool report_file_open(struct report_file *file, const struct options *options, struct error *error)
{
    const char *path = options->report;
    *file = (struct report_file){path, NULL};
    if (!path)
        return true;
    if (!spare_the_scene(path, options, error))
        return false;
    file->stream = strcmp(path, "-") == 0 ? stdout : fopen(path, "we");
    return file->stream ||
           fail_system(error, "cannot write the report \"%s\": %s", path, strerror(errno));
}

bool report_file_close(struct report_file *file, const struct player *player, struct error *error)
{
    if (!file->stream)
        return true;
    bool done = !player || print_json(player_report(player), file->stream, error);
    if (!done)
        error_locate(error, "%s", file->path);
    if (file->stream != stdout)
        fclose(file->stream);
    return done;
}
