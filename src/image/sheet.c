#include "image/sheet.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reading one frame or triangle takes about as long as processing this many pixels. */
#define ITEM_WORK 128

/* Reserves memory for one more item. A growing array may have twice the space that it uses. */
static bool reserve_item(struct sheet *sheet, size_t bytes)
{
    if (!budget_poll(sheet->budget, ITEM_WORK, sheet->error) ||
        !budget_reserve(sheet->budget, 2 * bytes, sheet->error))
        return false;
    sheet->reserved_bytes += 2 * bytes;
    return true;
}

void sheet_finish(struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->pages.count; i++)
        free(sheet->pages.items[i].picture_path);
    free(sheet->pages.items);
    free(sheet->regions.items);
    free(sheet->outlines.items);
    free(sheet->triangles.items);
    budget_release(sheet->budget, sheet->reserved_bytes);
}

static bool find_picture(const char *path, const char *name, char found[PATH_MAX],
                         struct error *error)
{
    if (!name || !*name) {
        bool has_extension = path_has_extension(path, ".json") || path_has_extension(path, ".xml");
        size_t stem = has_extension ? (size_t)(strrchr(path, '.') - path) : strlen(path);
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

bool sheet_add_page(struct sheet *sheet, const char *path, const char *name)
{
    char found[PATH_MAX];
    if (!find_picture(path, name, found, sheet->error) ||
        !reserve_item(sheet, sizeof(struct sheet_page) + strlen(found)))
        return false;
    struct sheet_page page = {.picture_path = strdup(found)};
    if (page.picture_path && array_push(&sheet->pages, page))
        return true;
    free(page.picture_path);
    return fail_memory(sheet->error);
}

bool sheet_add_frame(struct sheet *sheet, const char *name, struct frame_region region)
{
    /* Aseprite's inner padding makes a frame larger than its source. */
    struct size *size = &region.full_size;
    size->width = max64(size->width, region.offset.x + region.rect.width);
    size->height = max64(size->height, region.offset.y + region.rect.height);
    region.rotated = region.rotated && !rect_is_empty(region.rect);
    struct sheet_outline outline = {.first_triangle = sheet->triangles.count};
    if (!check_picture_size(size->width, size->height, sheet->error) ||
        !reserve_item(sheet, sizeof region + sizeof outline) ||
        !frame_names_add(&sheet->frame_set->names, name ? name : "", sheet->budget, sheet->error))
        return false;
    if (!array_push(&sheet->regions, region) || !array_push(&sheet->outlines, outline))
        return fail_memory(sheet->error);
    sheet->pages.items[sheet->pages.count - 1].frame_count++;
    sheet->largest.width = max64(sheet->largest.width, size->width);
    sheet->largest.height = max64(sheet->largest.height, size->height);
    return true;
}

bool sheet_add_triangle(struct sheet *sheet, const struct triangle *triangle)
{
    if (!reserve_item(sheet, sizeof *triangle))
        return false;
    sheet->outlines.items[sheet->outlines.count - 1].triangle_count++;
    return array_push(&sheet->triangles, *triangle) || fail_memory(sheet->error);
}
