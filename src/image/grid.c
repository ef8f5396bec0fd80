#include "image/grid.h"

bool grid_is_given(const struct grid *grid)
{
    return grid->frame.width || grid->columns || grid->frame_count || grid->margin ||
           grid->spacing.width;
}

/* The length of each of `count` cells that fill `length`, or 0 if it does not divide evenly. */
static int cell_length(const struct grid *grid, int length, int spacing, int count)
{
    int64_t available = length - 2 * (int64_t)grid->margin - (int64_t)(count - 1) * spacing;
    return available > 0 && available % count == 0 ? available / count : 0;
}

/*
 * Counts the cells that fit. The margin after the last may be missing, and pixels may be left over.
 */
static int cells_along(const struct grid *grid, int length, int spacing, int side)
{
    return max64(0, length - grid->margin + spacing) / (side + spacing);
}

static bool derive_frame_size(struct grid *grid, struct size sheet, struct error *error)
{
    int columns = grid->columns ? grid->columns : grid->frame_count;
    if (columns == 0)
        return fail_input(error, "margin and spacing need a grid; add frame-size or columns");
    int rows = grid->frame_count ? (grid->frame_count - 1) / columns + 1 : 1;
    grid->frame = (struct size){cell_length(grid, sheet.width, grid->spacing.width, columns),
                                cell_length(grid, sheet.height, grid->spacing.height, rows)};
    if (grid->frame.width == 0 || grid->frame.height == 0)
        return fail_input(error,
                          "the %dx%d sheet does not divide evenly into %d by %d frames; check "
                          "columns, frame-count, margin and spacing, or give frame-size",
                          sheet.width, sheet.height, columns, rows);
    grid->columns = columns;
    grid->frame_count = grid->frame_count ? grid->frame_count : columns;
    return true;
}

bool grid_complete(struct grid *grid, struct size sheet, struct error *error)
{
    if (!grid_is_given(grid))
        grid->frame = sheet;
    if (grid->frame.width == 0)
        return derive_frame_size(grid, sheet, error);

    struct size frame = grid->frame;
    int columns = cells_along(grid, sheet.width, grid->spacing.width, frame.width);
    int rows = cells_along(grid, sheet.height, grid->spacing.height, frame.height);
    if (columns == 0 || rows == 0)
        return fail_input(error,
                          "a frame of %dx%d does not fit the %dx%d sheet; check frame-size and "
                          "margin",
                          frame.width, frame.height, sheet.width, sheet.height);
    if (grid->columns > columns)
        return fail_input(error,
                          "the %dx%d sheet holds %d columns of %dx%d, not %d; check columns and "
                          "frame-size",
                          sheet.width, sheet.height, columns, frame.width, frame.height,
                          grid->columns);
    grid->columns = grid->columns ? grid->columns : columns;
    int cell_count = grid->columns * rows;
    if (grid->frame_count > cell_count)
        return fail_input(error,
                          "the %dx%d sheet holds %d frames of %dx%d, not %d; check frame-count "
                          "and frame-size",
                          sheet.width, sheet.height, cell_count, frame.width, frame.height,
                          grid->frame_count);
    grid->frame_count = grid->frame_count ? grid->frame_count : cell_count;
    return true;
}

struct rect grid_cell(const struct grid *grid, int index)
{
    return (struct rect){
        grid->margin + index % grid->columns * (grid->frame.width + grid->spacing.width),
        grid->margin + index / grid->columns * (grid->frame.height + grid->spacing.height),
        grid->frame.width,
        grid->frame.height,
    };
}
