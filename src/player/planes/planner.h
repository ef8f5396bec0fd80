/*
 * Chooses the batches of a frame that go on overlay planes.
 *
 * Overlays lie above all that the renderer draws. So a moving batch can go on one only together
 * with every batch in front of it that it may touch, and with those that they may touch in turn.
 * Moving batches are tried from the front to the back. Each is taken if there are enough overlays
 * and enough bandwidth for all that it brings along.
 *
 *   front   clock    still, elsewhere          renderer
 *           label    still, over the ticker    overlay 2
 *           ticker   moves                     overlay 1
 *   back    photo    still                     renderer
 *
 * A moving batch may touch whatever lies in its reach (history.h), so a sprite that passes behind a
 * logo now and then changes the plan only once.
 */
#pragma once

#include "player/planes/history.h"

/* Batches that lie behind this many are left to the renderer. */
#define MAX_PLANNED_BATCHES 256

#define MAX_OVERLAYS (MAX_PLANES - 1)

struct plane_plan {
    struct piece pieces[MAX_OVERLAYS]; /* from back to front */
    int count;
};

/* One batch of the frame that is being planned. */
struct planned_batch {
    struct rect reach;
    struct batch_history *history; /* NULL for a still batch */
    bool can_be_piece;
    int piece_count;              /* of a moving batch that can be a piece */
    enum plane_obstacle obstacle; /* for a moving batch that is not on the planes */
    bool is_chosen;               /* for its own sake */
    bool is_on_planes;
};

/* All zeros is ready for a scene's first frame. */
struct planner {
    struct histories histories;

    /* The frame that is being planned. */
    const struct plane_screen *screen;
    const struct draw_list *list;
    int64_t frame;
    struct rect overlay_reach[MAX_HISTORIES]; /* of the HUD, the error banner and the pointer */
    int overlay_reach_count;
    struct planned_batch batches[MAX_PLANNED_BATCHES]; /* from the front */
    size_t batch_count;
};

/*
 * Starts on a frame, for a screen that has overlay planes. `overlay` is the renderer's list of that
 * name. Frames count from 1.
 */
void planner_begin(struct planner *planner, const struct plane_screen *screen,
                   const struct draw_list *list, const struct draw_list *overlay, int64_t frame);

/* Makes a plan whose planes read at most `max_read_bytes`. It may be empty. */
void planner_choose(struct planner *planner, int64_t max_read_bytes, struct plane_plan *plan);

/* The last plan, which was not empty, cannot be used. The next one leaves out its hindmost batch.
 */
void planner_reject(struct planner *planner, enum plane_obstacle cause);

/* The last plan is used. A batch that it takes off the planes stays off them for a while. */
void planner_accept(struct planner *planner);

/* Whether the last plan has the batch with this index in the list. */
bool planner_has_batch(const struct planner *planner, size_t batch);

/* Why it does not have this moving batch. */
enum plane_obstacle planner_obstacle(const struct planner *planner, size_t batch);
