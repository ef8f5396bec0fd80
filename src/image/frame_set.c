#include "image/frame_set.h"

#include <stdlib.h>
#include <string.h>

#include "base/pattern.h"
#include "image/decode.h"
#include "image/dxg.h"
#include "image/file_format.h"
#include "image/frame_builder.h"
#include "image/grid.h"
#include "image/sheet_frames.h"

/* A file's contents. They are released as soon as they are decoded. */
struct input_file {
    const char *path;
    struct bytes file;
    bool borrowed; /* the caller owns the contents */
    bool numbered; /* one of a numbered series, so only its first frame is used */
};

static void release_input(struct input_file *input, struct budget *budget)
{
    if (!input->borrowed)
        budget_release_file(budget, &input->file);
}

bool looks_like_picture(struct bytes start)
{
    return file_format_of(start) != FILE_UNKNOWN;
}

/* Whether a picture may be decoded at a fraction of its size, as nothing needs its exact pixels. */
static bool may_reduce(const struct frame_set_request *request)
{
    return request->key.kind == KEY_IS_NONE && request->filter == FILTER_SMOOTH &&
           !grid_is_given(&request->grid);
}

static bool add_grid_frames(struct frame_builder *builder, const struct grid *grid,
                            struct bitmap *bitmap)
{
    struct frame_region region = frame_region_of_rect(grid_cell(grid, 0));
    for (int next = 1; next < grid->frame_count; next++) {
        if (!frame_builder_add(builder, bitmap, &region))
            return false;
        region.rect = grid_cell(grid, next);
    }
    return frame_builder_add_last(builder, bitmap, &region);
}

/* The grid, the scale and the memory are checked from the header, before any pixel is decoded. */
static bool load_still(struct frame_builder *builder, struct decoder *decoder,
                       struct input_file *input)
{
    struct size size = decoder->size;
    struct grid grid = builder->request->grid;
    if (!grid_complete(&grid, size, builder->error))
        return false;
    frame_builder_set_scale(builder, grid.frame);
    int reduction =
        may_reduce(builder->request) ? decoder_reduction(decoder, builder->target_size) : 1;
    if (reduction > 1)
        size = grid.frame = builder->source_size = decoder_reduced_size(decoder, reduction);
    struct color_key key = builder->request->key;
    struct bitmap bitmap;
    if (!frame_builder_check_grid_cost(builder, size, grid.frame_count,
                                       input->borrowed ? 0 : input->file.size) ||
        !decoder_read(decoder, reduction, &key, &bitmap, builder->error))
        return false;
    release_input(input, builder->budget);
    builder->transform = decoder->transform;
    bool done = add_grid_frames(builder, &grid, &bitmap);
    bitmap_finish(&bitmap, builder->budget);
    return done;
}

static bool add_canvas(const struct frame_builder *builder, struct bitmap *canvas,
                       struct orientation orientation, struct color_key *key,
                       const struct frame_region *region)
{
    if (orientation_is_upright(orientation))
        return color_key_apply(key, canvas, builder->budget, builder->error) &&
               frame_builder_add(builder, canvas, region);
    struct bitmap upright;
    bool done = orientation_apply(orientation, canvas, &upright, builder->budget, builder->error) &&
                color_key_apply(key, &upright, builder->budget, builder->error) &&
                frame_builder_add_last(builder, &upright, region);
    bitmap_finish(&upright, builder->budget);
    return done;
}

static bool load_animation(struct frame_builder *builder, const struct decoder *decoder)
{
    struct frame_decoder *frames =
        decoder->codec->open_frames(decoder->file, builder->budget, builder->error);
    if (!frames)
        return false;
    builder->frame_set->all.play_count = frames->play_count;
    builder->transform = decoder->transform;
    struct color_key key = builder->request->key;
    struct frame_region region = frame_region_of_rect(rect_of_size(decoder->size));
    frame_builder_set_scale(builder, decoder->size);
    bool done = frame_builder_check_cost(builder, &region, 1, frames->frame_count);
    for (size_t i = 0; done && i < frames->frame_count; i++) {
        done = frame_decoder_next(frames, &region.duration, builder->error) &&
               add_canvas(builder, &frames->canvas, decoder->header.orientation, &key, &region);
    }
    frame_decoder_destroy(frames);
    return done;
}

/* An animation that is cut by a grid, or is one of a numbered series, gives its still picture. */
static bool load_picture(struct frame_builder *builder, struct input_file *input)
{
    struct decoder decoder;
    bool done = decoder_init(&decoder, input->file, builder->budget, builder->error);
    bool plays =
        decoder.header.is_animated && !input->numbered && !grid_is_given(&builder->request->grid);
    done =
        done && (plays ? load_animation(builder, &decoder) : load_still(builder, &decoder, input));
    builder->frame_set->lacks_lcms |= decoder.lacks_lcms;
    builder->transform = NULL;
    decoder_finish(&decoder);
    return done;
}

static bool load_sheet(struct frame_builder *builder, struct input_file *input)
{
    if (grid_is_given(&builder->request->grid))
        return fail_input(builder->error, "the file says where the frames are; remove frame-size, "
                                          "columns, frame-count, margin and spacing");
    struct sheet sheet;
    bool done = sheet_read(&sheet, input->file, input->path, builder);
    release_input(input, builder->budget);
    done = done && sheet_load_frames(&sheet, builder);
    sheet_finish(&sheet);
    return done;
}

static bool load_from_picture_list(const struct frame_builder *builder, struct input_file *list)
{
    struct frame_set_request request = *builder->request;
    struct input_file input = {.path = list->path};
    if (!dxg_extract(list->file, &request, &input.file, builder->budget, builder->error))
        return false;
    release_input(list, builder->budget);
    builder->frame_set->from_picture_list = true;
    struct frame_builder for_picture = *builder;
    for_picture.request = &request;
    bool done = load_picture(&for_picture, &input);
    release_input(&input, builder->budget);
    return done;
}

static bool load_by_format(struct frame_builder *builder, struct input_file *input)
{
    enum file_format format = file_format_of(input->file);
    if (format == FILE_DXG)
        return load_from_picture_list(builder, input);
    if ((format == FILE_JSON || format == FILE_XML_SHEET) && !input->numbered)
        return load_sheet(builder, input);
    return load_picture(builder, input);
}

static bool load_file(struct frame_builder *builder, struct input_file input)
{
    if (!input.borrowed &&
        !budget_read_file(builder->budget, input.path, &input.file, builder->error))
        return false;
    bool done = load_by_format(builder, &input);
    release_input(&input, builder->budget);
    if (!done)
        error_locate(builder->error, "%s", input.path);
    return done;
}

static bool fail_too_long(const struct frame_builder *builder)
{
    return fail_input(builder->error, "the path \"%.40s...\" is too long", builder->request->name);
}

/*
 * A file whose name differs only in letter case does not end the series. Loading it fails, with a
 * message that explains the case.
 */
static bool load_numbered(struct frame_builder *builder, const struct pattern *pattern)
{
    if (pattern->number_count > 1)
        return fail_input(builder->error, "\"%s\" has more than one place for a number; keep one",
                          builder->request->name);
    char path[PATH_MAX], real[PATH_MAX];
    for (int number = 0;; number++) {
        if (!pattern_expand(pattern, number, path))
            return fail_too_long(builder);
        path_match_accents(path);
        if (path_find_any_case(path, real)) {
            if (!load_file(builder, (struct input_file){.path = path, .numbered = true}))
                return false;
            continue;
        }
        budget_notify_file(builder->budget, path);
        if (number > 0) {
            return builder->frame_set->pictures.count > 0 ||
                   fail_input(builder->error,
                              "there is no file \"%s\", nor one numbered 0; number the files from "
                              "0 or 1, and write %%03d for numbers such as 001",
                              path);
        }
    }
}

static bool load(struct frame_builder *builder)
{
    const struct frame_set_request *request = builder->request;
    if (request->contents.data)
        return load_file(builder, (struct input_file){.path = request->name,
                                                      .file = request->contents,
                                                      .borrowed = true});
    if (!request->relative_to)
        return load_file(builder, (struct input_file){.path = request->name});
    char path[PATH_MAX];
    struct pattern pattern;
    if (!path_resolve(request->relative_to, request->name, path, builder->error))
        return false;
    if (!pattern_parse_existing(&pattern, path,
                                path_folder_length(request->relative_to, request->name)))
        return fail_too_long(builder);
    return pattern.number_count > 0 ? load_numbered(builder, &pattern)
                                    : load_file(builder, (struct input_file){.path = pattern.text});
}

bool frame_set_load(struct frame_set *frame_set, const struct frame_set_request *request,
                    struct budget *budget, struct error *error)
{
    *frame_set = (struct frame_set){0};
    uint64_t used_before = budget->used_bytes;
    if (load(&(struct frame_builder){
            .frame_set = frame_set, .request = request, .budget = budget, .error = error}))
        return true;
    budget->used_bytes = used_before;
    return false;
}

void frame_set_finish(struct frame_set *frame_set)
{
    for (size_t i = 0; i < frame_set->pictures.count; i++)
        picture_destroy(frame_set->pictures.items[i]);
    free(frame_set->pictures.items);
    for (size_t i = 0; i < frame_set->sequences.count; i++)
        frame_sequence_finish(&frame_set->sequences.items[i]);
    free(frame_set->sequences.items);
    frame_sequence_finish(&frame_set->all);
    frame_names_finish(&frame_set->names);
}
