/* [map NAME] */
#include <stdio.h>

#include "engine/map_layer.h"
#include "image/map/map.h"
#include "scene/layer_options.h"
#include "scene/map_text.h"
#include "scene/section_type.h"
#include "scene/sections/image.h"

struct fields {
    const char *file, *tiles;
    struct size size;
    struct velocity velocity;
    bool background, text;
};

static const struct key keys[] = {
    {"file", parse_file_name, offsetof(struct fields, file)},
    {"tiles", parse_text, offsetof(struct fields, tiles)},
    {"size", parse_size_or_fill, offsetof(struct fields, size)},
    {"velocity", parse_velocity, offsetof(struct fields, velocity)},
    {"background", parse_switch, offsetof(struct fields, background)},
    {"text", parse_switch, offsetof(struct fields, text)},
    {0},
};

static bool is_tiled(const char *file)
{
    return path_has_extension(file, ".tmx") || path_has_extension(file, ".tmj") ||
           path_has_extension(file, ".json");
}

/* False if there is an error, in this section or in the [image]. */
static bool find_tiles(struct scene_parser *parser, const struct section *section,
                       const struct fields *fields, const struct frame_set **tiles)
{
    if (!fields->tiles)
        return !path_has_extension(fields->file, ".csv") ||
               require_key(parser, section, "tiles", "the name of an [image] with a frame-size");
    if (is_tiled(fields->file)) {
        parser_errorf(parser, section, "tiles",
                      "a Tiled map names its own tiles; remove this line");
        return false;
    }
    const struct image *image = image_find(parser, section, "tiles", fields->tiles);
    if (!image)
        return false;
    if (image->is_live) {
        parser_errorf(parser, section, "tiles",
                      "a map's tiles are cut once, so their image cannot have {…} or watch; give "
                      "them an [image] of their own");
        return false;
    }
    *tiles = &image->frames;
    return (*tiles)->pictures.count > 0;
}

static void read_map(struct scene_parser *parser, const struct section *section,
                     const struct name *self)
{
    struct scene *scene = parser->scene;
    struct fields fields = {0};
    read_keys(parser, section,
              (struct key_table[]){
                  {keys, &fields}, layer_options_init(parser, self, &map_layer_ops), {0}});
    layer_options_refuse_random(parser, section, self);

    char path[PATH_MAX];
    struct map_request request = {
        .path = path,
        .size = size_equal(fields.size, SIZE_FILL) ? layer_options_parent_size(parser, self)
                                                   : fields.size,
        .filter = layer_options_filter(parser, self),
        .background = fields.background,
    };
    if (!require_key(parser, section, "file", "town.tmx") || !fields.file ||
        !find_tiles(parser, section, &fields, &request.tiles))
        return;
    struct tile_map *map = parser_alloc(parser, 1, sizeof *map);
    if (!map)
        return;
    struct map_plan *plan = self->data;
    plan->tiles = map;

    struct map_text_context text_context = {parser, find_entry(section, "file")->line, false};
    if (fields.text)
        request.text = (struct map_text_renderer){map_text_render, &text_context};

    struct error error;
    if (path_resolve(parser_file_of(parser, section, "file"), fields.file, path, &error) &&
        map_load(map, &request, &scene->budget, &error))
        *plan = (struct map_plan){map, map->cells, map->size, fields.velocity};
    else
        parser_add_error(parser, section, "file", error);
    /* A `size` always counts as scaling, since the result of `fill` depends on the screen. */
    if (map->resampled || find_entry(section, "size"))
        layer_options_use_filter(parser, self);
}

/* Points out `thing` if the file has it and the key that draws it is not set, or the reverse. */
static void warn_switch(struct scene_parser *parser, const struct section *section, const char *key,
                        bool in_file, const char *thing)
{
    char message[200];
    if (!in_file) {
        snprintf(message, sizeof message, "the map has no %s", thing);
        warn_no_effect(parser, section, key, message, NULL);
    } else if (!find_entry(section, key)) {
        snprintf(message, sizeof message,
                 "the map is drawn without its %s; add %s = on, or %s = off to keep it so", thing,
                 key, key);
        diagnostics_note(parser->diagnostics, parser->file, find_entry(section, "file")->line,
                         message);
    }
}

static void warn_map(struct scene_parser *parser, const struct section *section,
                     const struct name *self)
{
    const struct map_plan *plan = self->data;
    const struct entry *size = find_entry(section, "size");
    layer_options_warn(parser, section, self, size && is_word(size->value, "fill"));
    warn_switch(parser, section, "background", plan->tiles->has_background, "background colour");
    warn_switch(parser, section, "text", plan->tiles->has_text, "text objects");
}

static void finish_map(void *data)
{
    struct map_plan *plan = data;
    if (plan->tiles)
        map_finish(plan->tiles);
}

const struct section_type map_section = {
    .name = "map",
    .space = NAMES_LAYER,
    .data_size = sizeof(struct map_plan),
    .read = read_map,
    .warn = warn_map,
    .finish = finish_map,
};
