#include "image/frame_set.h"

#include <stdlib.h>

#include "base/pattern.h"
#include "image/cutter.h"
#include "image/decode.h"
#include "image/format.h"
#include "image/gif.h"
#include "image/grid.h"
#include "image/jpeg.h"
#include "image/sheet.h"

/* A file's contents, which are let go as soon as they are decoded. */
struct source {
    const char *path;
    struct bytes file;
    bool borrowed; /* the caller's, not ours to release */
    bool numbered; /* one of several, so it is a still */
};

static void release(struct source *source, struct budget *budget)
{
    if (!source->borrowed)
        budget_release_file(budget, &source->file);
}

bool looks_like_picture(struct bytes start)
{
    return format_of(start) != FORMAT_UNKNOWN;
}

/* Settles which colour the corner means, for this bitmap and later ones. A clear one is no key. */
static void apply_key(struct color_key *key, struct bitmap *bitmap)
{
    if (key->kind == KEY_IS_CORNER) {
        key->color = bitmap->pixels[0];
        key->kind = key->color >> 24 ? KEY_IS_COLOR : KEY_IS_NONE;
    }
    if (key->kind == KEY_IS_COLOR)
        bitmap_apply_key(bitmap, key->color);
}

/* Whether a JPEG may lose detail as it is decoded: nothing depends on its exact pixels. */
static bool may_reduce(const struct frame_set_request *request)
{
    return request->key.kind == KEY_IS_NONE && request->filter == FILTER_SMOOTH &&
           !grid_is_given(&request->grid);
}

static bool load_photo(struct cutter *cutter, struct source *source)
{
    struct size size;
    struct bitmap bitmap;
    if (!jpeg_measure(source->file, &size, cutter->error))
        return false;
    cutter_aim(cutter, size);
    struct cut cut = cut_of_rect(rect_of_size(size));
    if (!cutter_foresee(cutter, &cut, 1, 1) ||
        !jpeg_decode(source->file, cutter->to, &bitmap, cutter->budget, cutter->error))
        return false;
    release(source, cutter->budget);
    cutter->from = (struct size){bitmap.width, bitmap.height};
    cut = cut_of_rect(rect_of_size(cutter->from));
    return cutter_add_last(cutter, &bitmap, &cut);
}

static bool cut_grid(struct cutter *cutter, struct bitmap *bitmap)
{
    struct grid grid = cutter->request->grid;
    if (!grid_complete(&grid, (struct size){bitmap->width, bitmap->height}, cutter->error))
        return false;
    cutter_aim(cutter, grid.frame);
    struct cut cut = cut_of_rect(grid_cell(&grid, 0));
    if (!cutter_foresee(cutter, &cut, 1, grid.frame_count))
        return false;
    struct color_key key = cutter->request->key;
    apply_key(&key, bitmap);
    for (int next = 1; next < grid.frame_count; next++) {
        if (!cutter_add(cutter, bitmap, &cut))
            return false;
        cut.part = grid_cell(&grid, next);
    }
    return cutter_add_last(cutter, bitmap, &cut);
}

static bool load_still(struct cutter *cutter, struct source *source)
{
    struct bitmap bitmap;
    if (!bitmap_decode(source->file, &bitmap, cutter->budget, cutter->error))
        return false;
    release(source, cutter->budget);
    bool done = cut_grid(cutter, &bitmap);
    bitmap_finish(&bitmap, cutter->budget);
    return done;
}

static bool load_animation(struct cutter *cutter, const struct source *source)
{
    struct gif *gif = gif_create(source->file, cutter->budget, cutter->error);
    if (!gif)
        return false;
    struct bitmap *canvas = gif_canvas(gif);
    struct color_key key = cutter->request->key;
    struct cut cut = cut_of_rect((struct rect){0, 0, canvas->width, canvas->height});
    cutter_aim(cutter, cut.whole);
    bool done = cutter_foresee(cutter, &cut, 1, gif_frame_count(gif));
    for (size_t i = 0; done && i < gif_frame_count(gif); i++) {
        done = gif_next_frame(gif, &cut.time_ms, cutter->error);
        apply_key(&key, canvas);
        done = done && cutter_add(cutter, canvas, &cut);
    }
    gif_destroy(gif);
    return done;
}

static bool cut_sheet(struct cutter *cutter, const struct sheet *sheet)
{
    struct bitmap bitmap;
    cutter_aim(cutter, sheet->largest);
    if (!cutter_foresee(cutter, sheet->cuts.items, sheet->cuts.count, 1) ||
        !bitmap_load(sheet->picture_path, &bitmap, cutter->budget, cutter->error))
        return false;
    struct color_key key = cutter->request->key;
    apply_key(&key, &bitmap);
    bool done = sheet_check_fit(sheet, &bitmap, cutter->error);
    for (size_t i = 0; done && i < sheet->cuts.count; i++)
        done = cutter_add(cutter, &bitmap, &sheet->cuts.items[i]);
    bitmap_finish(&bitmap, cutter->budget);
    return done;
}

static bool load_sheet(struct cutter *cutter, struct source *source)
{
    if (grid_is_given(&cutter->request->grid))
        return fail_input(cutter->error, "the JSON says where the frames are; remove frame-size, "
                                         "columns, frame-count, margin and spacing");
    struct sheet sheet;
    bool done = sheet_read(&sheet, source->file, source->path, cutter->frame_set, cutter->budget,
                           cutter->error);
    release(source, cutter->budget);
    done = done && cut_sheet(cutter, &sheet);
    sheet_finish(&sheet);
    return done;
}

static bool load_by_format(struct cutter *cutter, struct source *source)
{
    enum format format = format_of(source->file);
    if (format == FORMAT_JSON && !source->numbered)
        return load_sheet(cutter, source);
    if (format == FORMAT_GIF && !source->numbered && !grid_is_given(&cutter->request->grid))
        return load_animation(cutter, source);
    if (format == FORMAT_JPEG && may_reduce(cutter->request))
        return load_photo(cutter, source);
    return load_still(cutter, source);
}

static bool load_source(struct cutter *cutter, struct source source)
{
    if (!source.borrowed &&
        !budget_read_file(cutter->budget, source.path, &source.file, cutter->error))
        return false;
    bool done = load_by_format(cutter, &source);
    release(&source, cutter->budget);
    if (!done)
        error_locate(cutter->error, "%s", source.path);
    return done;
}

static bool numbered_path(const struct cutter *cutter, int number, char path[PATH_MAX])
{
    char name[PATH_MAX];
    if (!pattern_expand(cutter->request->name, number, name, sizeof name))
        return fail_input(cutter->error, "the path \"%.40s...\" is too long",
                          cutter->request->name);
    return path_resolve(cutter->request->relative_to, name, path, cutter->error);
}

/* A file in the wrong letter case is no gap: loading it fails, and says why. */
static bool load_numbered(struct cutter *cutter)
{
    if (pattern_count(cutter->request->name) > 1)
        return fail_input(cutter->error, "\"%s\" has more than one place for a number; keep one",
                          cutter->request->name);
    char path[PATH_MAX], real[PATH_MAX];
    for (int number = 0;; number++) {
        if (!numbered_path(cutter, number, path))
            return false;
        if (path_find_any_case(path, real)) {
            if (!load_source(cutter, (struct source){.path = path, .numbered = true}))
                return false;
            continue;
        }
        budget_notify_file(cutter->budget, path);
        if (number > 0) {
            return cutter->frame_set->pictures.count > 0 ||
                   fail_input(cutter->error,
                              "there is no file \"%s\", nor one numbered 0; number the files from "
                              "0 or 1, and write %%03d for numbers such as 001",
                              path);
        }
    }
}

static bool load(struct cutter *cutter)
{
    const struct frame_set_request *request = cutter->request;
    if (request->contents.data)
        return load_source(
            cutter,
            (struct source){.path = request->name, .file = request->contents, .borrowed = true});
    if (!request->relative_to)
        return load_source(cutter, (struct source){.path = request->name});
    if (pattern_count(request->name) > 0)
        return load_numbered(cutter);
    char path[PATH_MAX];
    return path_resolve(request->relative_to, request->name, path, cutter->error) &&
           load_source(cutter, (struct source){.path = path});
}

bool frame_set_load(struct frame_set *frame_set, const struct frame_set_request *request,
                    struct budget *budget, struct error *error)
{
    *frame_set = (struct frame_set){0};
    const struct budget before = *budget;
    if (load(&(struct cutter){
            .frame_set = frame_set, .request = request, .budget = budget, .error = error}))
        return true;
    *budget = before;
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
}
