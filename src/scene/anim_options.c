#include "scene/anim_options.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "scene/scan.h"
#include "scene/sections/image.h"

#define DEFAULT_FRAME_TIME ((struct ratio){100 * FLICKS_PER_MS, 1})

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
    {"frames", parse_text, offsetof(struct anim_options, frames)},
    {"frame-time", parse_interval, offsetof(struct anim_options, frame_time)},
    {"direction", parse_direction, offsetof(struct anim_options, direction)},
    {"loop", parse_loop, offsetof(struct anim_options, loop)},
    {0},
};

struct key_table anim_options_init(struct anim_options *options)
{
    *options = (struct anim_options){.direction = -1, .loop = LOOP_ON};
    return (struct key_table){keys, options};
}

static struct animation animation_of(const struct frame_sequence *sequence, size_t first,
                                     size_t count)
{
    bool timed = sequence->starts.count > 0;
    return (struct animation){
        .frames = sequence->frames.items + first,
        .count = count,
        .frame_time = timed ? (struct ratio){0, 1} : DEFAULT_FRAME_TIME,
        .starts = timed ? sequence->starts.items + first : NULL,
        .direction = (sequence->reverse ? DIRECTION_REVERSE : 0) |
                     (sequence->pingpong ? DIRECTION_PINGPONG : 0),
        .pass_count = sequence->play_count,
    };
}

/* Finds a tag ignoring letter case, but prefers an exact match. */
static const struct frame_sequence *find_sequence(const struct frame_set *frame_set,
                                                  const char *name)
{
    const struct frame_sequence *found = NULL;
    for (size_t i = frame_set->sequences.count; i-- > 0;) {
        const struct frame_sequence *sequence = &frame_set->sequences.items[i];
        if (strcasecmp(sequence->name, name) == 0 &&
            (!found || strcmp(found->name, name) != 0 || strcmp(sequence->name, name) == 0))
            found = sequence;
    }
    return found;
}

static bool fail_no_sequence(const struct frame_set *frame_set, const char *image, const char *text,
                             struct error *error)
{
    char known[400] = "";
    for (size_t i = 0; i < frame_set->sequences.count && i < 40; i++)
        text_list_add(known, sizeof known, frame_set->sequences.items[i].name);
    if (frame_set->sequences.count == 0)
        return fail_value(error, text,
                          "a frame or a range such as 0..7, and the image has no tags");
    return fail_input(error, "image \"%s\" has no tag \"%.60s\"; it has %s", image, text, known);
}

static bool choose_frames(const struct frame_set *frame_set, const char *image, const char *text,
                          struct animation *animation, struct error *error)
{
    int64_t count = frame_set->all.frames.count, first = 0, last = count - 1;
    const char *at = text;
    if (text && scan_integer(&at, &first)) {
        last = first;
        if (scan_word(&at, "..") && !scan_integer(&at, &last))
            at = text;
    }
    if (text && (at == text || !scan_end(&at))) {
        const struct frame_sequence *sequence = find_sequence(frame_set, text);
        if (!sequence && !is_word(text, "all"))
            return fail_no_sequence(frame_set, image, text, error);
        sequence = sequence ? sequence : &frame_set->all;
        *animation = animation_of(sequence, 0, sequence->frames.count);
        return true;
    }
    if (first > last)
        return fail_input(error,
                          "the range %.60s runs backwards; turn it round, and add "
                          "direction = reverse",
                          text);
    if (first < 0 || last >= count)
        return fail_input(error, "%.60s is beyond image \"%s\", whose frames are 0..%d", text,
                          image, (int)count - 1);
    *animation = animation_of(&frame_set->all, first, last - first + 1);
    return true;
}

/* Where the key makes a ping-pong of a file that plays one way, each play goes there and back. */
static void set_direction(struct animation *animation, enum direction direction)
{
    if (direction & DIRECTION_PINGPONG && !(animation->direction & DIRECTION_PINGPONG))
        animation->pass_count *= 2;
    animation->direction = direction;
}

static bool make_anim(const struct frame_set *frame_set, const char *image,
                      const struct anim_options *options, struct sprite_anim *anim,
                      struct error *error)
{
    if (!choose_frames(frame_set, image, options->frames, &anim->animation, error)) {
        error_locate(error, "frames");
        return false;
    }
    anim->size = frame_set->size;
    anim->animation.loop = options->loop;
    if (options->frame_time.num)
        anim->animation.frame_time = options->frame_time;
    if (options->direction >= 0)
        set_direction(&anim->animation, options->direction);
    return true;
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
        if (image && image->frames.pictures.count > 0) {
            images[i] = options->size.width ? image_at_size(parser, section, image, options->size)
                                            : &image->frames;
            set.fills_scene &= image->fills_scene;
        }
        struct error error;
        if (!images[i]) {
            complete = false;
        } else if (make_anim(images[i], name, options, &anims[i], &error)) {
            anims[i].first_picture = set.picture_count;
            set.picture_count += images[i]->pictures.count;
        } else {
            parser_add_error(parser, section, "frames", error);
            complete = false;
        }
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
        if (anims[i].animation.count > 1)
            return;
    /* With `loop = once`, the time of a single frame is the lifetime. */
    bool once = anims[0].animation.loop == LOOP_ONCE;
    warn_no_effect(parser, section, once ? "direction" : "direction, frame-time, loop",
                   "there is only one frame to show",
                   find_entry(section, "frames") ? "name more in frames"
                                                 : "cut the image into frames with frame-size");
}
