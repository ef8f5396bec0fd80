#include "image/sheet.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "image/file_format.h"
#include "image/json.h"

#define DEFAULT_TIME_MS 100
#define LONGEST_TIME_MS 86400000

/* Reading one frame takes about as long as processing this many pixels. */
#define FRAME_WORK 128

struct reader {
    struct sheet *sheet;
    struct frame_set *frame_set;
    struct budget *budget;
    struct error *error;
    json_t *numbers; /* maps a frame's name to its index */
    bool timed;
};

static const struct direction {
    const char *name;
    bool reverse, pingpong;
} directions[] = {
    {"forward", false, false},
    {"reverse", true, false},
    {"pingpong", false, true},
    {"pingpong_reverse", true, true},
};

/* NULL for a member that is missing or null, or if there is no object. */
static json_t *member(const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

static bool read_int(const json_t *object, const char *key, int min, int max, int *value,
                     struct error *error)
{
    const json_t *json = member(object, key);
    double number = json_number_value(json);
    if (!json_is_number(json) || number < min || number > max || number != (int)number)
        return fail_input(error, "\"%s\" must be a whole number from %d to %d; export it again",
                          key, min, max);
    *value = (int)number;
    return true;
}

/* Reads "x" and "y", "w" and "h", or both, from the member of this name. */
static bool read_box(const json_t *frame, const char *key, struct point *point, struct size *size,
                     struct error *error)
{
    const json_t *box = member(frame, key);
    bool done = (!point || (read_int(box, "x", 0, MAX_SIDE, &point->x, error) &&
                            read_int(box, "y", 0, MAX_SIDE, &point->y, error))) &&
                (!size || (read_int(box, "w", 0, MAX_SIDE, &size->width, error) &&
                           read_int(box, "h", 0, MAX_SIDE, &size->height, error)));
    if (!done)
        error_locate(error, "\"%s\"", key);
    return done;
}

static bool read_region(const json_t *frame, struct frame_region *region, struct error *error)
{
    struct point at;
    struct size size;
    if (!read_box(frame, "frame", &at, &size, error))
        return false;
    *region = frame_region_of_rect((struct rect){at.x, at.y, size.width, size.height});
    const json_t *rotated = member(frame, "rotated");
    if (rotated && !json_is_boolean(rotated))
        return fail_input(error, "\"rotated\" must be true or false, with no quotes");
    region->rotated = json_is_true(rotated) && !rect_is_empty(region->rect);
    if ((member(frame, "spriteSourceSize") &&
         !read_box(frame, "spriteSourceSize", &region->offset, NULL, error)) ||
        (member(frame, "sourceSize") &&
         !read_box(frame, "sourceSize", NULL, &region->full_size, error)) ||
        (member(frame, "duration") &&
         !read_int(frame, "duration", 1, LONGEST_TIME_MS, &region->time_ms, error)))
        return false;
    /* Aseprite's inner padding makes a frame larger than its source. */
    region->full_size.width = max64(region->full_size.width, region->offset.x + size.width);
    region->full_size.height = max64(region->full_size.height, region->offset.y + size.height);
    return check_picture_size(region->full_size.width, region->full_size.height, error);
}

static bool add_frame(struct reader *reader, const char *name, const json_t *frame)
{
    struct sheet *sheet = reader->sheet;
    size_t number = sheet->regions.count;
    struct frame_region region;
    if (!budget_poll(reader->budget, FRAME_WORK, reader->error))
        return false;
    if (!read_region(frame, &region, reader->error)) {
        error_locate(reader->error, "frame %zu", number);
        return false;
    }
    reader->timed |= region.time_ms > 0;
    sheet->largest.width = max64(sheet->largest.width, region.full_size.width);
    sheet->largest.height = max64(sheet->largest.height, region.full_size.height);
    if (!array_push(&sheet->regions, region) ||
        (name && json_object_set_new(reader->numbers, name, json_integer(number)) != 0))
        return fail_memory(reader->error);
    return true;
}

static bool read_frames(struct reader *reader, json_t *frames)
{
    const char *name;
    json_t *frame;
    json_object_foreach(frames, name, frame)
    {
        if (!add_frame(reader, name, frame))
            return false;
    }
    for (size_t i = 0; (frame = json_array_get(frames, i)); i++)
        if (!add_frame(reader, json_string_value(member(frame, "filename")), frame))
            return false;
    struct sheet *sheet = reader->sheet;
    for (size_t i = 0; reader->timed && i < sheet->regions.count; i++)
        if (sheet->regions.items[i].time_ms == 0)
            sheet->regions.items[i].time_ms = DEFAULT_TIME_MS;
    return sheet->regions.count > 0 ||
           fail_input(reader->error, "this JSON lists no \"frames\"; export the sheet from "
                                     "Aseprite or TexturePacker as JSON Hash or JSON Array");
}

static bool start_sequence(struct reader *reader, const char *name,
                           const struct direction *direction)
{
    if (!budget_reserve(reader->budget, 4 * sizeof(struct frame_sequence) + strlen(name),
                        reader->error))
        return false;
    struct frame_sequence sequence = {
        .name = strdup(name), .reverse = direction->reverse, .pingpong = direction->pingpong};
    if (sequence.name && array_push(&reader->frame_set->sequences, sequence))
        return true;
    frame_sequence_finish(&sequence);
    return fail_memory(reader->error);
}

static bool extend_sequence(struct reader *reader, uint32_t frame)
{
    return frame_sequence_append(
        &reader->frame_set->sequences.items[reader->frame_set->sequences.count - 1], frame,
        reader->sheet->regions.items[frame].time_ms, reader->budget, reader->error);
}

static const struct direction *find_direction(const json_t *json)
{
    for (size_t i = 0; json_is_string(json) && i < COUNT_OF(directions); i++)
        if (strcasecmp(json_string_value(json), directions[i].name) == 0)
            return &directions[i];
    return json ? NULL : &directions[0];
}

/* Aseprite writes "repeat" as a number in quotes, and leaves it out if the tag loops for ever. */
static uint32_t read_play_count(const json_t *tag)
{
    const json_t *repeat = member(tag, "repeat");
    return clamp64(json_is_string(repeat) ? strtoll(json_string_value(repeat), NULL, 10)
                                          : json_integer_value(repeat),
                   0, UINT32_MAX);
}

static bool read_tag(struct reader *reader, const char *name, const json_t *tag)
{
    const struct direction *direction = find_direction(member(tag, "direction"));
    if (!direction)
        return fail_input(reader->error,
                          "\"direction\" must be forward, reverse, pingpong or pingpong_reverse");
    int last = reader->sheet->regions.count - 1, from, to;
    if (!read_int(tag, "from", 0, last, &from, reader->error) ||
        !read_int(tag, "to", from, last, &to, reader->error) ||
        !start_sequence(reader, name, direction))
        return false;
    reader->frame_set->sequences.items[reader->frame_set->sequences.count - 1].play_count =
        read_play_count(tag);
    for (int frame = from; frame <= to; frame++)
        if (!extend_sequence(reader, frame))
            return false;
    return true;
}

static bool read_animation(struct reader *reader, const char *name, const json_t *frames)
{
    if (json_array_size(frames) > 0 && !start_sequence(reader, name, &directions[0]))
        return false;
    for (size_t i = 0; i < json_array_size(frames); i++) {
        const char *frame = json_string_value(json_array_get(frames, i));
        const json_t *number = frame ? member(reader->numbers, frame) : NULL;
        if (!number)
            return fail_input(reader->error,
                              "this sheet has no frame \"%s\"; pack all of an animation's frames "
                              "on one sheet",
                              frame ? frame : "");
        if (!extend_sequence(reader, json_integer_value(number)))
            return false;
    }
    return true;
}

static bool read_sequences(struct reader *reader, const json_t *tags, json_t *animations)
{
    const char *name;
    json_t *sequence;
    for (size_t i = 0; (sequence = json_array_get(tags, i)); i++) {
        name = json_string_value(member(sequence, "name"));
        if (!name)
            return fail_input(reader->error, "tag %zu needs a \"name\" in quotes", i);
        if (!read_tag(reader, name, sequence)) {
            error_locate(reader->error, "tag \"%s\"", name);
            return false;
        }
    }
    json_object_foreach(animations, name, sequence)
    {
        if (!read_animation(reader, name, sequence)) {
            error_locate(reader->error, "animation \"%s\"", name);
            return false;
        }
    }
    return true;
}

/*
 * Finds the sheet's picture. Editors may write a path from the artist's machine, or none. In those
 * cases the picture is looked for next to the JSON file.
 */
static bool find_picture(const char *path, const char *name, char found[PATH_MAX],
                         struct error *error)
{
    if (!name || !*name) {
        size_t stem = strlen(path) - (path_has_extension(path, ".json") ? strlen(".json") : 0);
        return snprintf(found, PATH_MAX, "%.*s.png", (int)stem, path) < PATH_MAX ||
               fail_input(error, "the path is too long");
    }
    char real[PATH_MAX];
    if (path_resolve(path, name, found, error) && path_find_any_case(found, real))
        return true;
    const char *base = name + strlen(name);
    while (base > name && base[-1] != '/' && base[-1] != '\\')
        base--;
    return path_resolve(path, base, found, error);
}

/* An upper bound on the memory of jansson's tree and our lists, estimated from the punctuation. */
static uint64_t tree_bytes(struct bytes text)
{
    static const uint16_t bytes_of[256] = {['{'] = 320, ['['] = 192, [','] = 80, [':'] = 96};
    uint64_t bytes = 3 * (uint64_t)text.size;
    for (size_t i = 0; i < text.size; i++)
        bytes += bytes_of[text.data[i]];
    return bytes;
}

static bool fail_to_parse(const json_error_t *json_error, struct error *error)
{
    enum json_error_code code = json_error_code(json_error);
    const char *advice = "export it again";
    if (code == json_error_duplicate_key)
        advice = "give each frame its own name, or export as JSON Array";
    else if (code == json_error_invalid_utf8)
        advice = "save it as UTF-8";
    return fail_input(error, "line %d: the JSON is %s (%s); %s", json_error->line,
                      code == json_error_premature_end_of_input ? "cut off" : "not valid",
                      json_error->text, advice);
}

static bool read_text(struct reader *reader, struct bytes text, const char *path)
{
    json_error_t json_error;
    json_t *root;
    if (!json_parse(text, JSON_REJECT_DUPLICATES, &root, &json_error, reader->budget,
                    reader->error))
        return false;
    if (!root)
        return fail_to_parse(&json_error, reader->error);
    const json_t *meta = member(root, "meta");
    reader->numbers = json_object();
    bool done = (reader->numbers || fail_memory(reader->error)) &&
                read_frames(reader, member(root, "frames")) &&
                read_sequences(reader, member(meta, "frameTags"), member(root, "animations")) &&
                find_picture(path, json_string_value(member(meta, "image")),
                             reader->sheet->picture_path, reader->error);
    json_decref(reader->numbers);
    json_decref(root);
    return done;
}

bool sheet_read(struct sheet *sheet, struct bytes file, const char *path,
                struct frame_set *frame_set, struct budget *budget, struct error *error)
{
    *sheet = (struct sheet){0};
    struct reader reader = {
        .sheet = sheet, .frame_set = frame_set, .budget = budget, .error = error};
    uint64_t reserved_bytes = tree_bytes(file);
    if (!budget_reserve(budget, reserved_bytes, error))
        return false;
    bool done = read_text(&reader, without_byte_order_mark(file), path);
    budget_release(budget, reserved_bytes);
    return done;
}

void sheet_finish(struct sheet *sheet)
{
    free(sheet->regions.items);
}

bool sheet_check_fit(const struct sheet *sheet, const struct bitmap *picture, struct error *error)
{
    for (size_t i = 0; i < sheet->regions.count; i++) {
        struct rect bounds = frame_region_bounds(&sheet->regions.items[i]);
        if (bounds.x + bounds.width > picture->width || bounds.y + bounds.height > picture->height)
            return fail_input(error,
                              "frame %zu lies outside \"%s\", which is %dx%d; export the picture "
                              "and the JSON together",
                              i, sheet->picture_path, picture->width, picture->height);
    }
    return true;
}
