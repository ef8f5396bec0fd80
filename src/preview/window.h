/* An SDL window that shows frames. It reports keys as evdev codes, and the mouse as a touch. */
#pragma once

#include <SDL.h>

#include "base/surface.h"
#include "input/input.h"

/* All zeros is a closed window. */
struct window {
    SDL_Window *handle;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    struct size size;
    bool wants_to_close;
};

/* Opens the window, or resizes it. Call window_finish() also after a failure. */
bool window_prepare(struct window *window, struct size size, const char *title,
                    struct error *error);
void window_finish(struct window *window);

void window_show(struct window *window, const struct surface *frame);

/* Gets the next input event without blocking. False when there is none left. */
bool window_next(struct window *window, struct input_report *report);
