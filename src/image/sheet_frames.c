#include "image/sheet_frames.h"

#include "image/decode.h"
#include "image/file_format.h"
#include "image/sheet_json.h"
#include "image/sheet_xml.h"

bool sheet_read(struct sheet *sheet, struct bytes file, const char *path,
                const struct frame_builder *builder)
{
    *sheet = (struct sheet){
        .frame_set = builder->frame_set, .budget = builder->budget, .error = builder->error};
    return file_format_of(file) == FILE_XML_SHEET
               ? sheet_read_xml(sheet, file, path)
               : sheet_read_json(sheet, file, path, builder->request->whole_pack);
}

/* The rectangles of frames that are packed as polygons overlap, so each is copied out first. */
static bool cut_polygon(const struct sheet *sheet, size_t frame, const struct bitmap *picture,
                        const struct frame_builder *builder)
{
    struct frame_region region = sheet->regions.items[frame];
    struct sheet_outline outline = sheet->outlines.items[frame];
    struct rect area = frame_region_bounds(&region);
    struct bitmap masked;
    bool done = bitmap_init(&masked, area.width, area.height, builder->budget, builder->error);
    for (size_t i = 0; done && i < outline.triangle_count; i++)
        done = triangle_copy(&sheet->triangles.items[outline.first_triangle + i], picture, area,
                             &masked, builder->budget, builder->error);
    region.rect.x = region.rect.y = 0;
    done = done && frame_builder_add(builder, &masked, &region);
    bitmap_finish(&masked, builder->budget);
    return done;
}

bool sheet_cut_frames(const struct sheet *sheet, size_t first, size_t count,
                      const struct bitmap *picture, const struct frame_builder *builder)
{
    for (size_t i = first; i < first + count; i++) {
        const struct frame_region *region = &sheet->regions.items[i];
        struct rect area = frame_region_bounds(region);
        if (area.x + area.width > picture->width || area.y + area.height > picture->height)
            return fail_input(builder->error,
                              "frame %zu lies outside the picture, which is %dx%d; export the "
                              "picture and its data together",
                              i - first, picture->width, picture->height);
        bool is_polygon = sheet->outlines.items[i].triangle_count > 0 && !rect_is_empty(area);
        if (is_polygon ? !cut_polygon(sheet, i, picture, builder)
                       : !frame_builder_add(builder, picture, region))
            return false;
    }
    return true;
}

/* How many pixels triangle_copy() will test. */
static uint64_t count_triangle_pixels(const struct sheet *sheet)
{
    uint64_t count = 0;
    const struct triangle *triangle = sheet->triangles.items;
    for (size_t frame = 0; frame < sheet->regions.count; frame++) {
        struct rect area = frame_region_bounds(&sheet->regions.items[frame]);
        for (size_t i = 0; i < sheet->outlines.items[frame].triangle_count; i++) {
            struct rect bounds = triangle_bounds(triangle++, area);
            count += (uint64_t)bounds.width * bounds.height;
        }
    }
    return count;
}

static bool load_page(const struct sheet *sheet, const struct sheet_page *page, size_t first,
                      const struct frame_builder *builder)
{
    struct bitmap picture;
    struct color_key key = builder->request->key;
    if (!bitmap_load(page->picture_path, &key, &picture, builder->budget, builder->error))
        return false;
    bool done = sheet_cut_frames(sheet, first, page->frame_count, &picture, builder);
    bitmap_finish(&picture, builder->budget);
    if (!done)
        error_locate(builder->error, "%s", page->picture_path);
    return done;
}

bool sheet_load_frames(const struct sheet *sheet, struct frame_builder *builder)
{
    frame_builder_set_scale(builder, sheet->largest);
    bool done = frame_builder_check_cost(builder, sheet->regions.items, sheet->regions.count, 1) &&
                check_pixel_count(count_triangle_pixels(sheet), builder->error);
    for (size_t i = 0, first = 0; done && i < sheet->pages.count; i++) {
        const struct sheet_page *page = &sheet->pages.items[i];
        done = page->frame_count == 0 || load_page(sheet, page, first, builder);
        first += page->frame_count;
    }
    return done;
}
