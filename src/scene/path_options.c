#include "scene/path_options.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "engine/map_layer.h"
#include "scene/scan.h"

static const struct key keys[] = {
    {"map", parse_text, offsetof(struct path_options, map)},
    {"path", parse_text, offsetof(struct path_options, path)},
    {"step", parse_interval, offsetof(struct path_options, step)},
    {0},
};

struct key_table path_options_init(struct path_options *options)
{
    *options = (struct path_options){.step = {500 * FLICKS_PER_MS, 1}};
    return (struct key_table){keys, options};
}

static void add_corner(struct corner *corners, size_t *count, struct point cell)
{
    struct corner last = *count ? corners[*count - 1] : (struct corner){cell, 0};
    int64_t steps = abs(cell.x - last.cell.x) + abs(cell.y - last.cell.y);
    corners[(*count)++] = (struct corner){cell, last.steps + steps};
}

static bool parse_path(const char *text, struct size cells, struct corner *corners, size_t *count,
                       struct error *error)
{
    const char *at = text;
    do {
        int64_t column, row;
        if (!scan_integer(&at, &column) || !scan_word(&at, ",") || !scan_integer(&at, &row))
            return fail_input(error, "\"%.60s\" is not a row of cells such as 1,1 8,1 8,5", text);
        if (column < 0 || row < 0 || column >= cells.width || row >= cells.height)
            return fail_input(
                error, "%" PRId64 ",%" PRId64 " is off the map, whose cells are 0,0 to %d,%d",
                column, row, cells.width - 1, cells.height - 1);
        add_corner(corners, count, (struct point){column, row});
    } while (!scan_end(&at));
    add_corner(corners, count, corners[0].cell);
    return true;
}

static bool check_keys(struct scene_parser *parser, const struct section *section)
{
    static const char *const conflicting[] = {"velocity", "speed", "edge", "area"};
    for (size_t i = 0; i < COUNT_OF(conflicting); i++)
        if (find_entry(section, conflicting[i]))
            parser_errorf(parser, section, conflicting[i],
                          "sprites on a map follow their path; remove \"%s\"", conflicting[i]);
    bool has_map = require_key(parser, section, "map", "NAME");
    return require_key(parser, section, "path", "1,1 8,1 8,5") && has_map;
}

struct size path_options_apply(struct scene_parser *parser, const struct section *section,
                               const struct name *self, const struct path_options *options,
                               struct group_plan *group)
{
    const struct size none = {0};
    if ((!options->map && !options->path && !find_entry(section, "step")) ||
        !check_keys(parser, section) || !options->map || !options->path)
        return none;

    struct error error;
    const struct name *name =
        names_need(&parser->scene->names, NAMES_LAYER, "map", options->map, &error);
    if (!name) {
        parser_add_error(parser, section, "map", error);
        return none;
    }
    if (parser->layers[name->index].parent != parser->layers[self->index].parent)
        parser_errorf(
            parser, section, "map",
            "the sprites and their map \"%.60s\" are not in the same container; give both "
            "the same parent",
            name->text);
    const struct map_plan *map = name->data;
    struct corner *corners = parser_alloc(parser, strlen(options->path) / 3 + 1, sizeof *corners);
    if (map->cells.width == 0 || !corners) /* the error is already reported */
        return none;
    group->path = (struct tile_path){.corners = corners, .step = options->step, .map = name->index};
    if (!parse_path(options->path, map->cells, corners, &group->path.corner_count, &error)) {
        error_locate(&error, "path");
        parser_add_error(parser, section, "path", error);
    }
    return (struct size){max64(map->size.width / map->cells.width, 1),
                         max64(map->size.height / map->cells.height, 1)};
}
