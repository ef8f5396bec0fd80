/*
 * A second placed scene for a lone, unscaled scene on a rotated output. It works in the surface's
 * own coordinates, from turned draw lists, so that no pixel is rotated when it is stored.
 *
 * The copies take memory, and each change between the two repaints the output. So
 * this one is used only for a scene that is busy from its start, or has been busy for
 * TURNED_WAIT_FRAMES in a row. It then stays in use until a frame cannot be turned, and the wait
 * starts again.
 */
#pragma once

#include "render/placed_scene.h"
#include "render/turned_list.h"

#define TURNED_WAIT_FRAMES 120

/* All zeros holds no memory. Memory is allocated when the first frame is turned. */
struct turned_view {
    const struct placed_scene *upright; /* borrowed; NULL if the scene is scaled or not rotated */
    struct rotation rotation;           /* of `upright` */
    int frames_to_wait;
    bool is_in_use;

    struct turned_cache *cache;
    struct draw_list scene, overlay;
    struct placed_scene *placed;
    struct block_map stale[MAX_SURFACES]; /* for the owner, in the surface's coordinates */
};

void turned_view_init(struct turned_view *view, const struct placed_scene *upright,
                      const struct rotation *rotation);
void turned_view_finish(struct turned_view *view);

/* Counts a frame that was drawn upright, with its changes. They are NULL during a transition. */
void turned_view_count_frame(struct turned_view *view, const struct block_map *changed);

/*
 * Loads the next frame into `placed`. Returns false if the frame must be drawn upright, which
 * is also the case if memory ran out.
 */
bool turned_view_update(struct turned_view *view, const struct draw_list *scene,
                        const struct draw_list *overlay);
