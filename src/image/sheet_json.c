#include "image/sheet_json.h"

#include <stdlib.h>
#include <string.h>

#include "image/file_format.h"
#include "image/json.h"

#define DEFAULT_TIME_MS 100
#define LONGEST_TIME_MS 86400000

#define MAX_PACK_FILES 256

/* One JSON file of a multi-pack, or the only one. */
struct document {
    char *path;
    json_t *root;
    size_t first_frame, frame_count;
};

struct reader {
    struct sheet *sheet;
    struct frame_set *frame_set;
    struct budget *budget;
    struct error *error;
    ARRAY(struct document) documents; /* the first is the one that the scene names */
    uint64_t reserved_bytes;          /* for the documents */
    json_t *numbers;                  /* maps a frame's name to its index */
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
        return fail_input(
            error, "\"%s\" must be a whole number from %d to %d, with no quotes; export it again",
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

static bool read_duration(const json_t *frame, flicks *duration, struct error *error)
{
    int time_ms = 0;
    bool done = read_int(frame, "duration", 1, LONGEST_TIME_MS, &time_ms, error);
    *duration = time_ms * FLICKS_PER_MS;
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
    region->rotated = json_is_true(rotated);
    return (!member(frame, "spriteSourceSize") ||
            read_box(frame, "spriteSourceSize", &region->offset, NULL, error)) &&
           (!member(frame, "sourceSize") ||
            read_box(frame, "sourceSize", NULL, &region->full_size, error)) &&
           (!member(frame, "duration") || read_duration(frame, &region->duration, error));
}

static bool read_coordinate(const json_t *point, size_t index, double *value)
{
    const json_t *number = json_array_get(point, index);
    *value = json_number_value(number);
    return json_is_number(number) && *value >= -MAX_SIDE && *value <= 2 * MAX_SIDE;
}

/* "verticesUV" are in the sheet's picture. "vertices" are in the untrimmed, upright frame. */
static bool read_vertex(const json_t *frame, const struct frame_region *region, const json_t *index,
                        struct vertex *vertex)
{
    const json_t *in_picture = member(frame, "verticesUV");
    const json_t *list = in_picture ? in_picture : member(frame, "vertices");
    double number = json_is_number(index) ? json_number_value(index) : -1;
    const json_t *point =
        number >= 0 && number < json_array_size(list) ? json_array_get(list, number) : NULL;
    if (!read_coordinate(point, 0, &vertex->x) || !read_coordinate(point, 1, &vertex->y))
        return false;
    if (!in_picture) {
        struct rect rect = region->rect;
        double x = vertex->x - region->offset.x, y = vertex->y - region->offset.y;
        *vertex = region->rotated ? (struct vertex){rect.x + rect.height - y, rect.y + x}
                                  : (struct vertex){rect.x + x, rect.y + y};
    }
    return true;
}

static bool read_triangles(struct reader *reader, const json_t *frame,
                           const struct frame_region *region)
{
    const json_t *triangles = member(frame, "triangles"), *indices;
    for (size_t i = 0; (indices = json_array_get(triangles, i)); i++) {
        struct triangle triangle;
        for (size_t j = 0; j < COUNT_OF(triangle.corners); j++)
            if (!read_vertex(frame, region, json_array_get(indices, j), &triangle.corners[j]))
                return fail_input(reader->error,
                                  "triangle %zu needs three of the frame's vertices, each as [x, "
                                  "y]; export it again",
                                  i);
        if (!sheet_add_triangle(reader->sheet, &triangle))
            return false;
    }
    return true;
}

static bool add_frame(struct reader *reader, struct document *document, const char *name,
                      const json_t *frame)
{
    struct frame_region region;
    if (!read_region(frame, &region, reader->error) ||
        !sheet_add_frame(reader->sheet, name, region) || !read_triangles(reader, frame, &region)) {
        error_locate(reader->error, "frame %zu", document->frame_count);
        return false;
    }
    reader->timed |= region.duration > 0;
    size_t number = document->first_frame + document->frame_count++;
    return !name || json_object_set_new(reader->numbers, name, json_integer(number)) == 0 ||
           fail_memory(reader->error);
}

static bool read_page(struct reader *reader, struct document *document, const json_t *image,
                      json_t *frames)
{
    if (!sheet_add_page(reader->sheet, document->path, json_string_value(image)))
        return false;
    const char *name;
    json_t *frame;
    json_object_foreach(frames, name, frame)
    {
        if (!add_frame(reader, document, name, frame))
            return false;
    }
    for (size_t i = 0; (frame = json_array_get(frames, i)); i++)
        if (!add_frame(reader, document, json_string_value(member(frame, "filename")), frame))
            return false;
    return true;
}

/* Phaser 3's JSON has a list of "textures", each with a picture and frames of its own. */
static bool read_frames(struct reader *reader, struct document *document)
{
    const json_t *root = document->root, *texture;
    json_t *frames = member(root, "frames");
    document->first_frame = reader->sheet->regions.count;
    if (frames && !read_page(reader, document, member(member(root, "meta"), "image"), frames))
        return false;
    for (size_t i = 0; !frames && (texture = json_array_get(member(root, "textures"), i)); i++)
        if (!read_page(reader, document, member(texture, "image"), member(texture, "frames")))
            return false;
    return document->frame_count > 0 ||
           fail_input(reader->error, "this JSON lists no \"frames\"; export the sheet from "
                                     "Aseprite or TexturePacker as JSON Hash or JSON Array");
}

/* If any frame has a duration, all need one. */
static void fill_in_times(const struct reader *reader)
{
    struct sheet *sheet = reader->sheet;
    for (size_t i = 0; reader->timed && i < sheet->regions.count; i++)
        if (sheet->regions.items[i].duration == 0)
            sheet->regions.items[i].duration = DEFAULT_TIME_MS * FLICKS_PER_MS;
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
        reader->sheet->regions.items[frame].duration, reader->budget, reader->error);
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

static bool read_tag(struct reader *reader, const struct document *document, const char *name,
                     const json_t *tag)
{
    const struct direction *direction = find_direction(member(tag, "direction"));
    if (!direction)
        return fail_input(reader->error,
                          "\"direction\" must be forward, reverse, pingpong or pingpong_reverse");
    int last = document->frame_count - 1, from, to;
    if (!read_int(tag, "from", 0, last, &from, reader->error) ||
        !read_int(tag, "to", from, last, &to, reader->error) ||
        !start_sequence(reader, name, direction))
        return false;
    reader->frame_set->sequences.items[reader->frame_set->sequences.count - 1].play_count =
        read_play_count(tag);
    for (int frame = from; frame <= to; frame++)
        if (!extend_sequence(reader, document->first_frame + frame))
            return false;
    return true;
}

/* Returns the name of the first of these frames that has not been read, or NULL. */
static const char *find_missing_frame(const struct reader *reader, const json_t *frames)
{
    for (size_t i = 0; i < json_array_size(frames); i++) {
        const char *name = json_string_value(json_array_get(frames, i));
        if (!name || !member(reader->numbers, name))
            return name ? name : "";
    }
    return NULL;
}

static bool read_animation(struct reader *reader, const char *name, const json_t *frames)
{
    const char *missing = find_missing_frame(reader, frames);
    if (missing)
        return reader->frame_set->has_more_sheets ||
               fail_input(reader->error,
                          "there is no frame \"%s\" on this sheet, or on one in its "
                          "\"related_multi_packs\"; export all the sheets again",
                          missing);
    if (json_array_size(frames) > 0 && !start_sequence(reader, name, &directions[0]))
        return false;
    for (size_t i = 0; i < json_array_size(frames); i++) {
        const char *frame = json_string_value(json_array_get(frames, i));
        if (!extend_sequence(reader, json_integer_value(member(reader->numbers, frame))))
            return false;
    }
    return true;
}

static bool read_sequences(struct reader *reader, const struct document *document)
{
    const json_t *tags = member(member(document->root, "meta"), "frameTags");
    json_t *animations = member(document->root, "animations"), *sequence;
    const char *name;
    for (size_t i = 0; (sequence = json_array_get(tags, i)); i++) {
        name = json_string_value(member(sequence, "name"));
        if (!name)
            return fail_input(reader->error, "tag %zu needs a \"name\" in quotes", i);
        if (!read_tag(reader, document, name, sequence)) {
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

/* An upper bound on the memory of jansson's tree, estimated from the punctuation. */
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

/* Parses a file, and adds its frames. */
static bool add_document(struct reader *reader, struct bytes file, const char *path)
{
    uint64_t bytes = tree_bytes(file);
    if (!budget_reserve(reader->budget, bytes, reader->error))
        return false;
    reader->reserved_bytes += bytes;
    if (!array_push(&reader->documents, (struct document){0}))
        return fail_memory(reader->error);
    struct document *document = &reader->documents.items[reader->documents.count - 1];
    document->path = strdup(path);
    json_error_t json_error;
    return (document->path || fail_memory(reader->error)) &&
           json_parse(without_byte_order_mark(file), JSON_REJECT_DUPLICATES, &document->root,
                      &json_error, reader->budget, reader->error) &&
           (document->root || fail_to_parse(&json_error, reader->error)) &&
           read_frames(reader, document);
}

static const json_t *related_names(const struct reader *reader, size_t document)
{
    return member(member(reader->documents.items[document].root, "meta"), "related_multi_packs");
}

/* Adds a sheet that another one names, unless it has been read. */
static bool add_related(struct reader *reader, const char *relative_to, const char *name)
{
    char path[PATH_MAX];
    if (!name)
        return fail_input(reader->error, "each file name must be in quotes");
    if (!path_resolve(relative_to, name, path, reader->error) ||
        !cancel_check(reader->budget->cancel, reader->error))
        return false;
    for (size_t i = 0; i < reader->documents.count; i++)
        if (paths_are_same_file(path, reader->documents.items[i].path))
            return true;
    if (reader->documents.count == MAX_PACK_FILES)
        return fail_input(reader->error, "there are over %d sheets; use fewer", MAX_PACK_FILES);
    struct bytes file;
    if (!budget_read_file(reader->budget, path, &file, reader->error))
        return false;
    bool done = add_document(reader, file, path);
    budget_release_file(reader->budget, &file);
    if (!done)
        error_locate(reader->error, "%s", path);
    return done;
}

/* The list of documents grows during the loop, so sheets that only a later one names are read. */
static bool read_pack(struct reader *reader)
{
    for (size_t i = 0; i < reader->documents.count; i++) {
        const json_t *name;
        for (size_t j = 0; (name = json_array_get(related_names(reader, i), j)); j++) {
            if (!add_related(reader, reader->documents.items[i].path, json_string_value(name))) {
                error_locate(reader->error, "\"related_multi_packs\"");
                return false;
            }
        }
    }
    return true;
}

static bool read_all(struct reader *reader, struct bytes file, const char *path, bool whole_pack)
{
    if (!add_document(reader, file, path) || (whole_pack && !read_pack(reader)))
        return false;
    reader->frame_set->has_more_sheets = !whole_pack && json_array_size(related_names(reader, 0));
    fill_in_times(reader);
    for (size_t i = 0; i < reader->documents.count; i++) {
        if (read_sequences(reader, &reader->documents.items[i]))
            continue;
        if (i > 0)
            error_locate(reader->error, "%s", reader->documents.items[i].path);
        return false;
    }
    return true;
}

bool sheet_read_json(struct sheet *sheet, struct bytes file, const char *path, bool whole_pack)
{
    struct reader reader = {.sheet = sheet,
                            .frame_set = sheet->frame_set,
                            .budget = sheet->budget,
                            .error = sheet->error,
                            .numbers = json_object()};
    bool done =
        (reader.numbers || fail_memory(reader.error)) && read_all(&reader, file, path, whole_pack);
    for (size_t i = 0; i < reader.documents.count; i++) {
        json_decref(reader.documents.items[i].root);
        free(reader.documents.items[i].path);
    }
    free(reader.documents.items);
    json_decref(reader.numbers);
    budget_release(reader.budget, reader.reserved_bytes);
    return done;
}
