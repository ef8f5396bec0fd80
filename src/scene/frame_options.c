#include "scene/frame_options.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "scene/scan.h"

#define DEFAULT_FRAME_TIME ((struct ratio){100 * FLICKS_PER_MS, 1})

/* An error lists at most this many tags, and as many names of numbered frames. */
#define MAX_LISTED 40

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

struct animation frames_as_in_file(const struct frame_set *frame_set)
{
    struct animation animation = animation_of(&frame_set->all, 0, frame_set->all.frames.count);
    animation.loop = LOOP_FILE;
    return animation;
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

struct range {
    int64_t first, last;
};

/* Returns false if the value is the name of a tag or of numbered frames. */
static bool read_range(const struct frame_set *frame_set, const char *text, struct range *range)
{
    *range = (struct range){0, (int64_t)frame_set->all.frames.count - 1};
    const char *at = text;
    if (!text || !scan_integer(&at, &range->first))
        return !text || (is_word(text, "all") && !find_sequence(frame_set, text));
    range->last = range->first;
    return (!scan_word(&at, "..") || scan_integer(&at, &range->last)) && scan_end(&at);
}

bool frames_need_whole_pack(const struct frame_set *frame_set, const char *text)
{
    struct range range;
    if (!frame_set->has_more_sheets)
        return false;
    return read_range(frame_set, text, &range) ? range.last >= (int64_t)frame_set->all.frames.count
                                               : !find_sequence(frame_set, text);
}

static bool choose_range(const struct frame_set *frame_set, const char *image, const char *text,
                         struct range range, struct animation *animation, struct error *error)
{
    int64_t count = frame_set->all.frames.count;
    if (range.first > range.last)
        return fail_input(error,
                          "the range %.60s runs backwards; turn it round, and add "
                          "direction = reverse",
                          text);
    if (range.first < 0 || range.last >= count)
        return fail_input(error, "%.60s is beyond image \"%s\", whose frames are 0..%d", text,
                          image, (int)count - 1);
    *animation = animation_of(&frame_set->all, range.first, range.last - range.first + 1);
    return true;
}

/* Plays the `count` frames that are called `stem` and a number, each for its own time. */
static bool choose_numbered(struct arena *arena, struct budget *budget,
                            const struct frame_set *frame_set, const char *stem, size_t count,
                            struct animation *animation, struct error *error)
{
    if (!budget_reserve(budget, (count + 1) * SEQUENCE_FRAME_BYTES, error))
        return false;
    uint32_t *frames = arena_alloc(arena, count, sizeof *frames);
    flicks *starts = arena_alloc(arena, count + 1, sizeof *starts);
    if (!frames || !starts)
        return fail_memory(error);
    frame_names_select(&frame_set->names, stem, frames);
    *animation = animation_of(&frame_set->all, 0, count);
    const flicks *file_starts = animation->starts;
    for (size_t i = 0; file_starts && i < count; i++)
        starts[i + 1] = starts[i] + file_starts[frames[i] + 1] - file_starts[frames[i]];
    animation->frames = frames;
    animation->starts = file_starts ? starts : NULL;
    return true;
}

/* Lists the names that `frames` takes for numbered frames, each once. */
static void list_stems(const struct frame_names *names, char *list, size_t size)
{
    char stems[MAX_LISTED][NAME_BYTES];
    size_t count = 0;
    for (size_t i = 0; i < names->list.count && count < MAX_LISTED; i++) {
        struct numbered_name split;
        if (!frame_name_split(names->list.items[i], &split))
            continue;
        snprintf(stems[count], NAME_BYTES, "%.*s", (int)split.stem_length, names->list.items[i]);
        size_t same = 0;
        while (strcmp(stems[same], stems[count]) != 0)
            same++;
        if (same == count)
            text_list_add(list, size, stems[count++]);
    }
}

static bool fail_no_name(const struct frame_set *frame_set, const char *image, const char *text,
                         struct error *error)
{
    char tags[400] = "", stems[400] = "";
    for (size_t i = 0; i < frame_set->sequences.count && i < MAX_LISTED; i++)
        text_list_add(tags, sizeof tags, frame_set->sequences.items[i].name);
    list_stems(&frame_set->names, stems, sizeof stems);
    if (!*tags && !*stems)
        return fail_value(error, text,
                          "a frame or a range such as 0..7, and the image has no tags");
    return fail_input(error, "image \"%s\" has no tag \"%.60s\"; it has %s%s%s%s", image, text,
                      tags, *tags && *stems ? ", and " : "",
                      *stems ? "numbered frames called " : "", stems);
}

static bool choose(struct arena *arena, struct budget *budget, const struct frame_set *frame_set,
                   const char *image, const char *text, struct animation *animation,
                   struct error *error)
{
    struct range range;
    if (read_range(frame_set, text, &range))
        return choose_range(frame_set, image, text, range, animation, error);
    const struct frame_sequence *sequence = find_sequence(frame_set, text);
    if (sequence) {
        *animation = animation_of(sequence, 0, sequence->frames.count);
        return true;
    }
    size_t count = frame_names_select(&frame_set->names, text, NULL);
    return count > 0 ? choose_numbered(arena, budget, frame_set, text, count, animation, error)
                     : fail_no_name(frame_set, image, text, error);
}

/* Where the key makes a ping-pong of a file that plays one way, each play goes there and back. */
static void set_direction(struct animation *animation, enum direction direction)
{
    if (direction & DIRECTION_PINGPONG && !(animation->direction & DIRECTION_PINGPONG))
        animation->pass_count *= 2;
    animation->direction = direction;
}

bool frames_animate(const struct frame_set *frame_set, const char *image,
                    const struct anim_choice *choice, struct arena *arena, struct budget *budget,
                    struct animation *animation, struct error *error)
{
    if (!choose(arena, budget, frame_set, image, choice->frames, animation, error)) {
        error_locate(error, "frames");
        return false;
    }
    animation->loop = choice->loop;
    if (choice->frame_time.num)
        animation->frame_time = choice->frame_time;
    if (choice->direction >= 0)
        set_direction(animation, choice->direction);
    return true;
}

/* Frames of other animations may lie between the two. The distance is bounded to keep it linear. */
static bool find_descending_pair(const struct frame_names *names, struct range range,
                                 int64_t pair[2])
{
    const int max_distance = 32;
    for (pair[0] = range.first; pair[0] < range.last; pair[0]++)
        for (pair[1] = pair[0] + 1; pair[1] <= min64(range.last, pair[0] + max_distance); pair[1]++)
            if (frame_names_descend(names, pair[0], pair[1]))
                return true;
    return false;
}

void frames_note_order(struct scene_parser *parser, const struct section *section,
                       const struct frame_set *frame_set, const char *text)
{
    struct range range;
    if (!read_range(frame_set, text, &range) || parser->demo_picture.name)
        return;
    int64_t pair[2];
    if (!find_descending_pair(&frame_set->names, range, pair))
        return;
    const char *names[] = {frame_set->names.list.items[pair[0]],
                           frame_set->names.list.items[pair[1]]};
    struct numbered_name split;
    frame_name_split(names[0], &split);
    char message[400];
    snprintf(message, sizeof message,
             "\"%.80s\" plays before \"%.80s\", as the sheet lists them; for numeric order, write "
             "frames = %.*s",
             names[0], names[1], (int)split.stem_length, names[0]);
    diagnostics_note(parser->diagnostics, parser->file,
                     find_entry(section, text ? "frames" : "image")->line, message);
}
