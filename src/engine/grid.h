/* A uniform grid that lists, for each cell, the bodies that can reach it within one tick. */
#pragma once

#include "engine/body.h"

/* A body in one cell. Within a cell, walls come first; each half is in the order of the bodies. */
struct grid_entry {
    struct rect reach; /* from grid_reach() */
    uint32_t body;
    uint8_t group;
    bool is_wall;
    bool starts_column, starts_row; /* the cell is in the first column, or row, of the reach */
};

enum grid_phase {
    GRID_MEASURING,
    GRID_CLEARING,
    GRID_COUNTING,
    GRID_SUMMING,
    GRID_ADDING_WALLS,
    GRID_ADDING_MOVERS,
    GRID_READY,
    GRID_OVERFULL, /* the bodies cover too many cells each; never so for a crowd */
    GRID_NO_MEMORY,
};

/* All zeros is an empty grid. Its memory is kept from tick to tick. */
struct grid {
    ARRAY(struct grid_entry) entries; /* cell after cell */
    ARRAY(uint32_t) cell_ends;        /* for each cell, the index after its last entry */

    struct grid_build {
        const body_array *bodies;
        bool for_crowd;
        struct size scene;
        enum grid_phase phase;
        size_t next; /* the body or the cell at which the phase goes on */

        struct point low, high; /* the bounds of the bodies' positions */
        int64_t side_sum;       /* of their widths and heights */
        int max_travel;
        bool has_walls;
        int shift; /* a cell is 1 << shift pixels on a side */
        struct size cells;
        uint64_t entry_count;
    } build;
};

/*
 * Starts to build the grid for at least one body. A grid `for_crowd` leaves out the walls, spans no
 * more than the scene, and enlarges its cells until it is not overfull.
 */
void grid_begin(struct grid *grid, const body_array *bodies, bool for_crowd, struct size scene);

/* The result is GRID_READY or later once the build has ended. */
enum grid_phase grid_resume(struct grid *grid, int64_t *work);

/* The box within which a body can touch another in this tick. The grid must be ready. */
struct rect grid_reach(const struct grid *grid, const struct body *body);

void grid_finish(struct grid *grid);
