#include "preview/window.h"

#include <linux/input-event-codes.h>

#include "base/fit.h"

/* SDL's scancodes are USB usages. From A to the keypad's point they run without a gap. */
static const uint8_t evdev_codes_from_a[] = {
    KEY_A,          KEY_B,          KEY_C,          KEY_D,          KEY_E,         KEY_F,
    KEY_G,          KEY_H,          KEY_I,          KEY_J,          KEY_K,         KEY_L,
    KEY_M,          KEY_N,          KEY_O,          KEY_P,          KEY_Q,         KEY_R,
    KEY_S,          KEY_T,          KEY_U,          KEY_V,          KEY_W,         KEY_X,
    KEY_Y,          KEY_Z,          KEY_1,          KEY_2,          KEY_3,         KEY_4,
    KEY_5,          KEY_6,          KEY_7,          KEY_8,          KEY_9,         KEY_0,
    KEY_ENTER,      KEY_ESC,        KEY_BACKSPACE,  KEY_TAB,        KEY_SPACE,     KEY_MINUS,
    KEY_EQUAL,      KEY_LEFTBRACE,  KEY_RIGHTBRACE, KEY_BACKSLASH,  KEY_BACKSLASH, KEY_SEMICOLON,
    KEY_APOSTROPHE, KEY_GRAVE,      KEY_COMMA,      KEY_DOT,        KEY_SLASH,     KEY_CAPSLOCK,
    KEY_F1,         KEY_F2,         KEY_F3,         KEY_F4,         KEY_F5,        KEY_F6,
    KEY_F7,         KEY_F8,         KEY_F9,         KEY_F10,        KEY_F11,       KEY_F12,
    KEY_SYSRQ,      KEY_SCROLLLOCK, KEY_PAUSE,      KEY_INSERT,     KEY_HOME,      KEY_PAGEUP,
    KEY_DELETE,     KEY_END,        KEY_PAGEDOWN,   KEY_RIGHT,      KEY_LEFT,      KEY_DOWN,
    KEY_UP,         KEY_NUMLOCK,    KEY_KPSLASH,    KEY_KPASTERISK, KEY_KPMINUS,   KEY_KPPLUS,
    KEY_KPENTER,    KEY_KP1,        KEY_KP2,        KEY_KP3,        KEY_KP4,       KEY_KP5,
    KEY_KP6,        KEY_KP7,        KEY_KP8,        KEY_KP9,        KEY_KP0,       KEY_KPDOT,
};
_Static_assert(COUNT_OF(evdev_codes_from_a) == SDL_SCANCODE_KP_PERIOD - SDL_SCANCODE_A + 1,
               "one code for each scancode");

static const uint8_t evdev_codes_from_left_ctrl[] = {
    KEY_LEFTCTRL,  KEY_LEFTSHIFT,  KEY_LEFTALT,  KEY_LEFTMETA,
    KEY_RIGHTCTRL, KEY_RIGHTSHIFT, KEY_RIGHTALT, KEY_RIGHTMETA,
};

static bool fail_window(struct error *error)
{
    return fail_system(error, "cannot open a window: %s; with no desktop, use `kmsprite render`",
                       SDL_GetError());
}

/* The frame's size, or if the desktop is smaller, the size that fits in 90% of the desktop. */
static struct size window_size_for(struct size size)
{
    SDL_Rect desktop;
    if (SDL_GetDisplayUsableBounds(0, &desktop) != 0 ||
        (size.width <= desktop.w && size.height <= desktop.h))
        return size;
    struct rect place =
        fit_place(FIT_CONTAIN, size, (struct size){desktop.w * 9 / 10, desktop.h * 9 / 10});
    return (struct size){place.width, place.height};
}

bool window_prepare(struct window *window, struct size size, const char *title, struct error *error)
{
    if (size_equal(size, window->size))
        return true;
    /* Without this hint, SDL falls back to an offscreen driver when there is no desktop. */
    SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,wayland");
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    if (!window->handle && SDL_Init(SDL_INIT_VIDEO) != 0)
        return fail_window(error);
    struct size window_size = window_size_for(size);
    if (!window->handle) {
        window->handle =
            SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                             window_size.width, window_size.height, SDL_WINDOW_RESIZABLE);
        window->renderer = window->handle ? SDL_CreateRenderer(window->handle, -1, 0) : NULL;
    }
    if (!window->renderer)
        return fail_window(error);
    SDL_SetWindowSize(window->handle, window_size.width, window_size.height);
    SDL_RenderSetLogicalSize(window->renderer, size.width, size.height);
    if (window->texture)
        SDL_DestroyTexture(window->texture);
    window->texture = SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_RGB888,
                                        SDL_TEXTUREACCESS_STREAMING, size.width, size.height);
    window->size = size;
    return window->texture || fail_window(error);
}

void window_finish(struct window *window)
{
    if (window->renderer)
        SDL_DestroyRenderer(window->renderer);
    if (window->handle)
        SDL_DestroyWindow(window->handle);
    SDL_Quit();
}

void window_show(struct window *window, const struct surface *frame)
{
    SDL_UpdateTexture(window->texture, NULL, frame->pixels, frame->pitch_bytes);
    SDL_RenderClear(window->renderer);
    SDL_RenderCopy(window->renderer, window->texture, NULL, NULL);
    SDL_RenderPresent(window->renderer);
}

static bool report_key(const SDL_KeyboardEvent *key, struct input_report *report)
{
    size_t index = key->keysym.scancode - SDL_SCANCODE_A,
           modifier = key->keysym.scancode - SDL_SCANCODE_LCTRL;
    if (index >= COUNT_OF(evdev_codes_from_a) && modifier >= COUNT_OF(evdev_codes_from_left_ctrl))
        return false;
    *report = (struct input_report){
        .is_key = true,
        .press = {.code = index < COUNT_OF(evdev_codes_from_a)
                              ? evdev_codes_from_a[index]
                              : evdev_codes_from_left_ctrl[modifier],
                  .repeat = key->repeat,
                  .ctrl = key->keysym.mod & KMOD_CTRL,
                  .alt = key->keysym.mod & KMOD_ALT,
                  .shift = key->keysym.mod & KMOD_SHIFT,
                  .caps_lock = key->keysym.mod & KMOD_CAPS},
    };
    return true;
}

static int to_sensor_units(int place, int length)
{
    return (2 * clamp64(place, 0, length - 1) + 1) * SENSOR_SPAN / (2 * length);
}

static bool report_touch(const struct window *window, enum pointing_phase phase, int x, int y,
                         struct input_report *report)
{
    /* A pointer in the margin around the frame cancels the touch. */
    if (!rect_contains(rect_of_size(window->size), (struct point){x, y}))
        phase = POINTING_CANCEL;
    struct point at = {to_sensor_units(x, window->size.width),
                       to_sensor_units(y, window->size.height)};
    *report = (struct input_report){.pointing = {.phase = phase, .kind = POINTER_TOUCH, .at = at}};
    return true;
}

bool window_next(struct window *window, struct input_report *report)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        bool clicks = event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP;
        window->wants_to_close |= event.type == SDL_QUIT;
        if (event.type == SDL_KEYDOWN && report_key(&event.key, report))
            return true;
        if (clicks && event.button.button == SDL_BUTTON_LEFT)
            return report_touch(window, event.button.state ? POINTING_DOWN : POINTING_UP,
                                event.button.x, event.button.y, report);
        if (event.type == SDL_MOUSEMOTION && event.motion.state & SDL_BUTTON_LMASK)
            return report_touch(window, POINTING_DRAG, event.motion.x, event.motion.y, report);
    }
    return false;
}
