/* A desktop window that shows frames, and reports keys and the mouse as a kiosk's devices would. */
#pragma once

#include <SDL.h>

#include "base/surface.h"
#include "input/input.h"

/* All zeros is closed. */
struct window {
    SDL_Window *frame;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    struct size size;
    bool wants_to_close;
};

/* Opens it, or fits it to frames of another size. Finish it either way. */
bool window_prepare(struct window *window, struct size size, const char *title,
                    struct error *error);
void window_finish(struct window *window);

void window_show(struct window *window, const struct surface *frame);

/* The next report, without blocking. Call it until it is false. */
bool window_next(struct window *window, struct input_report *report);
