/* What the JSON or XML of a sprite sheet says: its pictures, and where the frames lie in them. */
#pragma once

#include "image/frame_builder.h"
#include "image/polygon.h"

/* One picture of a sheet. Its frames follow those of the page before it. */
struct sheet_page {
    char *picture_path;
    size_t frame_count;
};

/* The triangles that hold a frame's pixels. With none, its whole rectangle does. */
struct sheet_outline {
    size_t first_triangle, triangle_count;
};

/* Set the first three fields, and zero the rest. */
struct sheet {
    struct frame_set *frame_set; /* gets the frames' names, and the tags and animations */
    struct budget *budget;
    struct error *error;
    ARRAY(struct sheet_page) pages;
    ARRAY(struct frame_region) regions;   /* in the file's order */
    ARRAY(struct sheet_outline) outlines; /* one for each region */
    ARRAY(struct triangle) triangles;
    struct size largest;
    uint64_t reserved_bytes; /* for the arrays */
};

void sheet_finish(struct sheet *sheet);

/*
 * Starts a page whose picture is called `name` in the file at `path`. Editors may write a path from
 * the artist's machine, or none. In those cases the picture is looked for next to that file.
 */
bool sheet_add_page(struct sheet *sheet, const char *path, const char *name);

/* Adds a frame to the last page. `name` may be NULL. The full size grows to hold the rectangle. */
bool sheet_add_frame(struct sheet *sheet, const char *name, struct frame_region region);

/* Adds a triangle to the outline of the last frame. */
bool sheet_add_triangle(struct sheet *sheet, const struct triangle *triangle);
