/* [image NAME] */
#include "scene/sections/image.h"

#include <stdio.h>
#include <unistd.h>

#include "base/pattern.h"
#include "scene/live_options.h"
#include "scene/section_type.h"

static bool parse_color_key(const char *text, void *value, struct error *error)
{
    struct color_key *key = value;
    key->kind = is_word(text, "corner") ? KEY_IS_CORNER : KEY_IS_COLOR;
    return key->kind == KEY_IS_CORNER || parse_color(text, &key->color, error);
}

static bool parse_image_fit(const char *text, void *value, struct error *error)
{
    struct frame_set_request *request = value;
    request->crop = is_word(text, "crop");
    return parse_fit(request->crop ? "cover" : text, &request->fit, error) ||
           fail_value(error, text, "contain, cover, crop, stretch, integer or center");
}

static bool parse_pixels(const char *text, void *value, struct error *error)
{
    return parse_int(text, 0, MAX_SIDE, value, error);
}

static bool parse_spacing(const char *text, void *value, struct error *error)
{
    struct size *spacing = value;
    bool done = parse_pixels(text, &spacing->width, error);
    spacing->height = spacing->width;
    return done;
}

static bool parse_frame_count(const char *text, void *value, struct error *error)
{
    return parse_int(text, 1, MAX_BATCH_PICTURES, value, error);
}

static const struct key keys[] = {
    {"file", parse_file_name, offsetof(struct frame_set_request, name)},
    {"picture", parse_text, offsetof(struct frame_set_request, picture)},
    {"key", parse_color_key, offsetof(struct frame_set_request, key)},
    {"frame-size", parse_size, offsetof(struct frame_set_request, grid.frame)},
    {"columns", parse_frame_count, offsetof(struct frame_set_request, grid.columns)},
    {"margin", parse_pixels, offsetof(struct frame_set_request, grid.margin)},
    {"spacing", parse_spacing, offsetof(struct frame_set_request, grid.spacing)},
    {"frame-count", parse_frame_count, offsetof(struct frame_set_request, grid.frame_count)},
    {"size", parse_size_or_fill, offsetof(struct frame_set_request, size)},
    {"fit", parse_image_fit, 0},
    {"filter", parse_filter, offsetof(struct frame_set_request, filter)},
    {0},
};

static const struct key watch_keys[] = {
    {"watch", parse_switch, 0},
    {0},
};

/* Warns of a mistake in the part of the name that no value can change. */
static void check_folder(struct scene_parser *parser, const struct section *section,
                         const struct text_template *file, const char *relative_to)
{
    const char *start = file->first.text, *slash = strrchr(start, '/');
    char name[PATH_MAX], path[PATH_MAX], message[400];
    snprintf(name, sizeof name, "%.*s", slash ? (int)(slash - start) : 0, start);
    if (!*name || !path_resolve(relative_to, name, path, &(struct error){0}) ||
        access(path, F_OK) == 0)
        return;
    snprintf(message, sizeof message,
             "there is no folder \"%.200s\" yet; make it, or correct its name", path);
    diagnostics_note(parser->diagnostics, parser->file, find_entry(section, "file")->line, message);
}

/*
 * Gives the image a maker if its file is read while the scene plays. Only a player that takes
 * broken data watches files: for others a watched file is read now, and a fault in it is an error.
 * False if it added an error.
 */
static bool read_live_file(struct scene_parser *parser, const struct section *section,
                           const struct name *self, bool is_watched)
{
    struct image *image = self->data;
    struct frame_set_request *request = &image->request;
    const struct text_template *file = read_template(parser, section, "file");
    if (!file)
        return false;
    bool has_values = file->first.reference;
    image->is_live = is_watched || has_values;
    struct pattern pattern;
    if (image->is_live && pattern_parse(&pattern, request->name) && pattern.number_count > 0) {
        parser_errorf(parser, section, "file",
                      "numbered files cannot have {…} or watch; put the frames in one file");
        return false;
    }
    if (!has_values && !(is_watched && parser->request->allows_broken_data)) {
        request->name = file->first.text;
        return true;
    }
    check_folder(parser, section, file, request->relative_to);
    image->maker = image_maker_create(parser, self->text, request, file, is_watched);
    return image->maker;
}

static void read_image(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    struct image *image = self->data;
    struct frame_set_request *request = &image->request;
    *request = (struct frame_set_request){.relative_to = parser_file_of(parser, section, "file"),
                                          .filter = parser->filter};
    bool is_watched = false;
    read_keys(parser, section,
              (struct key_table[]){{keys, request}, {watch_keys, &is_watched}, {0}});
    if (!require_key(parser, section, "file", "logo.png") || !request->name)
        return;
    request->use_fit = find_entry(section, "fit");
    if (request->use_fit && !find_entry(section, "size"))
        parser_errorf(parser, section, "fit", "fit needs a size to fit into, such as size = fill");
    image->has_fill_size = size_equal(request->size, SIZE_FILL);
    if (image->has_fill_size) {
        request->size = parser->scene->plan.size;
        image->fills_scene = !request->use_fit || request->fit == FIT_STRETCH || request->crop;
    }
    image->has_filter = find_entry(section, "filter");
    parser->filter_is_used |= request->size.width && !image->has_filter;

    bool in_demo = parser->demo_picture.name;
    if (in_demo) {
        *request = parser->demo_picture;
        request->shrink_to_fit = parser->scene->plan.size;
    } else if (!read_live_file(parser, section, self, is_watched) || image->maker) {
        return;
    }
    struct frame_set *frame_set = &image->frames;
    struct error error;
    if (frame_set_load(frame_set, request, &parser->scene->budget, &error)) {
        parser->scene->stats.pictures += frame_set->pictures.count;
        return;
    }
    frame_set_finish(frame_set);
    *frame_set = (struct frame_set){0};
    if (in_demo)
        diagnostics_add(parser->diagnostics, NULL, 0, error);
    else
        parser_add_error(parser, section, "file", error);
}

static void warn_image(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    const struct image *image = self->data;
    const struct frame_set_request *request = &image->request;
    if (!request->size.width && image->resized_uses == 0)
        warn_no_effect(parser, section, "filter", "the image is not scaled", "add a size");
    if (image->uses > 0 && image->uses == image->resized_uses && !request->use_fit)
        warn_no_effect(parser, section, "size",
                       "only sprites on a map use the image, and they take the size of its cells",
                       NULL);
    if (!image->frames.from_picture_list && !image->maker)
        warn_no_effect(parser, section, "picture", "the file is not a DelphiX picture list", NULL);
    if (request->grid.frame_count == 1 && request->grid.columns <= 1)
        warn_no_effect(parser, section, "spacing", "there is only one frame", "raise frame-count");
    if (image->frames.lacks_lcms)
        diagnostics_note(parser->diagnostics, parser->file, section->line,
                         "the picture's colour profile is not applied, because this kmsprite was "
                         "built without Little CMS; save it as sRGB, or build with LCMS=yes");
}

static void finish_image(void *data)
{
    struct image *image = data;
    frame_set_finish(&image->frames);
}

const struct section_type image_section = {
    .name = "image",
    .space = NAMES_PER_KIND,
    .data_size = sizeof(struct image),
    .read = read_image,
    .warn = warn_image,
    .finish = finish_image,
};

struct image *image_find(struct scene_parser *parser, const struct section *section,
                         const char *key, const char *name)
{
    struct error error;
    const struct name *found =
        names_need(&parser->scene->names, NAMES_PER_KIND, "image", name, &error);
    if (!found) {
        parser_add_error(parser, section, key, error);
        return NULL;
    }
    struct image *image = found->data;
    image->uses++;
    return image;
}

const struct image_use *image_use_live(struct scene_parser *parser, struct image *image,
                                       const struct name *layer, struct size size,
                                       struct size parent_size, const struct anim_choice *choice)
{
    if (size.width) {
        image->resized_uses++;
        parser->filter_is_used |= !image->has_filter;
    } else {
        size = image->has_fill_size ? parent_size : image->request.size;
    }
    layer_watch_values(parser, layer, image->maker->plan.file->reads);
    return image_maker_add_use(parser, image->maker, size, choice);
}

/* The file is loaded again, so that its pixels are scaled only once. */
static const struct frame_set *load_again(struct scene_parser *parser,
                                          const struct section *section, const struct image *image,
                                          struct size size, bool whole_pack)
{
    struct frame_set_request request = image->request;
    request.size = size;
    request.whole_pack = whole_pack;
    struct frame_set *frame_set = parser_add_frame_set(parser);
    struct error error;
    if (!frame_set || frame_set_load(frame_set, &request, &parser->scene->budget, &error))
        return frame_set;
    parser_add_error(parser, section, "image", error);
    return NULL;
}

const struct frame_set *image_at_size(struct scene_parser *parser, const struct section *section,
                                      struct image *image, struct size size, bool whole_pack)
{
    image->resized_uses++;
    parser->filter_is_used |= !image->has_filter;
    return !whole_pack && size_equal(size, image->frames.size)
               ? &image->frames
               : load_again(parser, section, image, size, whole_pack);
}

const struct frame_set *image_in_parent(struct scene_parser *parser, const struct section *section,
                                        struct image *image, struct size parent_size,
                                        bool whole_pack)
{
    struct size size = image->has_fill_size ? parent_size : image->request.size;
    if (!whole_pack && size_equal(size, image->request.size))
        return &image->frames;
    if (!image->variants[whole_pack] || !size_equal(size, image->variant_sizes[whole_pack])) {
        image->variants[whole_pack] = load_again(parser, section, image, size, whole_pack);
        image->variant_sizes[whole_pack] = size;
    }
    return image->variants[whole_pack];
}
