/* A scene that is drawn at its own size into plane buffers, which the primary plane scales. */
#pragma once

#include "player/planes/screen.h"

/* All zeros has no renderer and no buffers yet. */
struct scaled_scene {
    struct renderer *renderer;
    plane_buffer_id buffers[MAX_SURFACES];
    int current; /* the buffer of the newest frame */
};

/* The primary plane's state, without a buffer. */
struct plane_state scaled_scene_state(const struct plane_screen *screen);

/* Chooses the buffer for the next frame. Returns 0 if there is no room for it. */
plane_buffer_id scaled_scene_acquire(struct scaled_scene *scene, struct display *display,
                                     const struct plane_screen *screen);

/* Draws into that buffer. */
bool scaled_scene_draw(struct scaled_scene *scene, struct display *display,
                       const struct draw_list *list, struct error *error);

/* Frees everything, and leaves all zeros. */
void scaled_scene_finish(struct scaled_scene *scene, struct display *display);
