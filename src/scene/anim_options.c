#include "scene/anim_options.h"

#include <string.h>

#include "scene/scan.h"
#include "scene/sections/image.h"

static bool parse_direction(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {[DIRECTION_FORWARD] = "forward",
                                        [DIRECTION_REVERSE] = "reverse",
                                        [DIRECTION_PINGPONG] = "pingpong",
                                        NULL};
    return parse_choice(is_word(text, "ping-pong") ? "pingpong" : text, words, value, error);
}

static bool parse_loop(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {
        [LOOP_ON] = "on", [LOOP_OFF] = "off", [LOOP_ONCE] = "once", [LOOP_FILE] = "file", NULL};
    bool on;
    if (!parse_switch(text, &on, error))
        return parse_choice(text, words, value, error);
    *(int *)value = on ? LOOP_ON : LOOP_OFF;
    return true;
}

static const struct key keys[] = {
    {"image", parse_text, offsetof(struct anim_options, images)},
    {"frames", parse_text, offsetof(struct anim_options, choice.frames)},
    {"frame-time", parse_interval, offsetof(struct anim_options, choice.frame_time)},
    {"direction", parse_direction, offsetof(struct anim_options, choice.direction)},
    {"loop", parse_loop, offsetof(struct anim_options, choice.loop)},
    {0},
};

struct key_table anim_options_init(struct anim_options *options, const struct name *layer)
{
    *options = (struct anim_options){.layer = layer, .choice = {.direction = -1, .loop = LOOP_ON}};
    return (struct key_table){keys, options};
}

/* On failure it adds an error, and returns NULL. */
static const struct frame_set *frame_set_of(struct scene_parser *parser,
                                            const struct section *section, struct image *image,
                                            const struct anim_options *options)
{
    bool whole_pack = frames_need_whole_pack(&image->frames, options->choice.frames);
    if (!options->size.width)
        return image_in_parent(parser, section, image, options->fill_size, whole_pack);
    return image_at_size(parser, section, image, options->size, whole_pack);
}

/* What the plan has in place of the frames of a live image. */
static const struct frame_set *plan_live_anim(struct scene_parser *parser, struct image *image,
                                              const struct anim_options *options,
                                              struct sprite_anim *anim)
{
    static struct picture nothing, *pictures[] = {&nothing};
    static const struct frame_set empty = {.pictures = {.items = pictures, .count = 1}};
    static const uint32_t frames[] = {0};
    *anim = (struct sprite_anim){
        .animation = {frames, 1, {FLICKS_PER_SECOND, 1}, .loop = options->choice.loop},
        .size = {1, 1},
        .live = image_use_live(parser, image, options->layer, options->size, options->fill_size,
                               &options->choice),
    };
    return &empty;
}

/* Returns the frames that the animation indexes. On failure it adds an error, and returns NULL. */
static const struct frame_set *plan_anim(struct scene_parser *parser, const struct section *section,
                                         struct image *image, const char *name,
                                         const struct anim_options *options,
                                         struct sprite_anim *anim)
{
    if (image->maker)
        return plan_live_anim(parser, image, options, anim);
    const struct frame_set *frames =
        image->frames.pictures.count > 0 ? frame_set_of(parser, section, image, options) : NULL;
    if (!frames)
        return NULL;
    struct error error;
    if (!frames_animate(frames, name, &options->choice, &parser->scene->arena,
                        &parser->scene->budget, &anim->animation, &error)) {
        parser_add_error(parser, section, "frames", error);
        return NULL;
    }
    anim->size = frames->size;
    frames_note_order(parser, section, frames, options->choice.frames);
    return frames;
}

static size_t count_list_items(const char *list)
{
    size_t count = 0;
    for (char name[NAME_BYTES]; next_list_item(&list, name);)
        count++;
    return count;
}

/* Makes one array of the pictures of all the images. */
static void concatenate_pictures(struct scene_parser *parser, const struct section *section,
                                 const struct frame_set *const *images, struct anim_set *set)
{
    struct error error;
    if (set->picture_count > MAX_BATCH_PICTURES) {
        parser_errorf(parser, section, "image", "the images have too many frames; use fewer");
        return;
    }
    if (!budget_reserve(&parser->scene->budget, set->picture_count * sizeof(void *), &error)) {
        parser_add_error(parser, section, "image", error);
        return;
    }
    struct picture **pictures = parser_alloc(parser, set->picture_count, sizeof *pictures);
    for (size_t i = 0; pictures && i < set->anim_count; i++)
        memcpy(pictures + set->anims[i].first_picture, images[i]->pictures.items,
               images[i]->pictures.count * sizeof *pictures);
    set->pictures = pictures;
}

struct anim_set anim_options_load(struct scene_parser *parser, const struct section *section,
                                  const struct anim_options *options)
{
    struct anim_set set = {.fills_scene = true};
    if (!require_key(parser, section, "image", "NAME") || !options->images)
        return set;
    const char *list = options->images;
    size_t count = count_list_items(list);
    if (count == 0 || count > MAX_ANIMS) {
        parser_errorf(parser, section, "image", "image: name 1 to %d [image] sections", MAX_ANIMS);
        return set;
    }
    struct sprite_anim *anims = parser_alloc(parser, count, sizeof *anims);
    const struct frame_set **images = parser_alloc(parser, count, sizeof *images);
    bool complete = anims && images;
    for (size_t i = 0; anims && images && i < count; i++) {
        char name[NAME_BYTES];
        next_list_item(&list, name);
        struct image *image = image_find(parser, section, "image", name);
        images[i] = image ? plan_anim(parser, section, image, name, options, &anims[i]) : NULL;
        complete &= images[i] != NULL;
        if (!images[i])
            continue;
        set.fills_scene &= image->fills_scene;
        set.has_live_image |= image->is_live;
        anims[i].first_picture = set.picture_count;
        set.picture_count += images[i]->pictures.count;
    }
    if (!complete)
        return set;
    set.anims = anims;
    set.anim_count = count;
    set.pictures = images[0]->pictures.items;
    if (count > 1)
        concatenate_pictures(parser, section, images, &set);
    return set;
}

static void note_play_count(struct scene_parser *parser, const struct section *section,
                            const struct sprite_anim *anims, size_t count)
{
    if (find_entry(section, "loop") || parser->demo_picture.name)
        return;
    for (size_t i = 0; i < count; i++) {
        if (anims[i].animation.count > 1 && anims[i].animation.pass_count > 0) {
            diagnostics_note(parser->diagnostics, parser->file, find_entry(section, "image")->line,
                             "the animation loops for ever, though its file gives a play count; "
                             "add loop = file to follow the file, or loop = on");
            return;
        }
    }
}

void anim_options_warn(struct scene_parser *parser, const struct section *section,
                       const struct sprite_anim *anims, size_t count)
{
    note_play_count(parser, section, anims, count);
    for (size_t i = 0; i < count; i++)
        if (anims[i].animation.count > 1 || anims[i].live)
            return;
    /* With `loop = once`, the time of a single frame is the lifetime. */
    bool once = anims[0].animation.loop == LOOP_ONCE;
    warn_no_effect(parser, section, once ? "direction" : "direction, frame-time, loop",
                   "there is only one frame to show",
                   find_entry(section, "frames") ? "name more in frames"
                                                 : "cut the image into frames with frame-size");
}
