#include "cli/json_file.h"

#include <string.h>

#include "cli/save.h"
#include "player/report.h"

static bool write_json(const void *json, FILE *stream)
{
    return json_dumpf(json, stream, JSON_STYLE | JSON_INDENT(2)) == 0 && fputc('\n', stream) != EOF;
}

/* The path "-" is standard output. */
static bool save_json(const char *path, json_t *json, struct error *error)
{
    if (!json)
        return fail_memory(error);
    const struct file_contents contents = {write_json, json};
    bool done =
        strcmp(path, "-") == 0 ? save_to_stdout(contents, error) : save_file(path, contents, error);
    json_decref(json);
    return done;
}

json_t *json_append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

bool print_json(json_t *json, struct error *error)
{
    return save_json("-", json, error);
}

bool report_check_path(const struct options *options, struct error *error)
{
    const char *path = options->report_path;
    return !path || strcmp(path, "-") == 0 || save_check_path(path, error);
}

bool report_save(const struct options *options, const struct player *player, struct error *error)
{
    return !options->report_path || save_json(options->report_path, player_report(player), error);
}
