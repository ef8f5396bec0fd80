/*
 * libkmsprite: tear-free sprites and scenes on a Linux display, for programs with logic of their
 * own. Link with `pkg-config --cflags --libs kmsprite`.
 *
 * The library never prints, exits or takes signals. A function that fails returns -1 or NULL, and
 * kmsprite_error() says why. Every function takes the NULL of a call that failed: it then fails
 * too, or does nothing, and that error is kept. A pointer for a result may be NULL. Use each player
 * from one thread at a time. Callbacks may call anything but open, load, step and run.
 */
#ifndef KMSPRITE_H
#define KMSPRITE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct kmsprite;
struct kmsprite_picture;
struct kmsprite_sprite;

/*
 * NULL if memory ran out. Destroying it frees its pictures and sprites too. In a callback, that
 * happens when the step or run ends, which then returns 0.
 */
struct kmsprite *kmsprite_create(void);
void kmsprite_destroy(struct kmsprite *player);

/* One line about the last failure: the place, the cause and the cure. */
const char *kmsprite_error(const struct kmsprite *player);

/*
 * One of these comes first. A display also takes the keypads; `device` is NULL for the best card.
 * Memory has no waiting: each step draws the next frame of sixty a second.
 */
int kmsprite_open_display(struct kmsprite *player, const char *device);
int kmsprite_open_memory(struct kmsprite *player, int width, int height);

/*
 * Call this before kmsprite_open_display(), to play a scene's sound on this ALSA device, or nowhere
 * for "off". NULL is the default: the HDMI port in use, or else ALSA's. Memory plays no sound.
 */
int kmsprite_set_audio(struct kmsprite *player, const char *device);

/* A memory target's last frame, as 0xXXRRGGBB in rows `*stride` pixels apart, until the next. */
const uint32_t *kmsprite_pixels(struct kmsprite *player, int *stride);

/* Plays a scene file, or a scene's text, in place of the empty scene that a player starts with. */
int kmsprite_load(struct kmsprite *player, const char *path);
int kmsprite_load_memory(struct kmsprite *player, const char *text, size_t size);

/* The scene's size, in which sprites are placed: its own, or else the screen's. */
void kmsprite_size(const struct kmsprite *player, int *width, int *height);

/* Applies an action, such as "add 5", "text score 10", "scene next.ini" or "quit". */
int kmsprite_do(struct kmsprite *player, const char *action);

/*
 * Sets a [var] of the scene, as the action "set" does. The value is any UTF-8 text, and is taken as
 * it is. The text that you get is valid until the next call on this player.
 */
int kmsprite_set_variable(struct kmsprite *player, const char *name, const char *value);
const char *kmsprite_get_variable(struct kmsprite *player, const char *name);

/*
 * Keeps the variables with `keep = on` in this file. Call it once, after opening a display or
 * memory and before loading a scene. Changes are written in the background, and when the player is
 * destroyed. kmsprite_save_state() writes them at once, waits for the disk, and reports a failure.
 */
int kmsprite_open_state(struct kmsprite *player, const char *path);
int kmsprite_save_state(struct kmsprite *player);

/*
 * A PNG, JPEG, GIF, WebP or BMP, or a sprite sheet's JSON or XML file, with all its frames. It
 * lasts as long as the player.
 */
struct kmsprite_picture *kmsprite_picture_load(struct kmsprite *player, const char *path);
struct kmsprite_picture *kmsprite_picture_load_memory(struct kmsprite *player, const void *data,
                                                      size_t size);

/* The same for a still picture, which is cut into frames of this size, row by row. */
struct kmsprite_picture *kmsprite_picture_load_grid(struct kmsprite *player, const char *path,
                                                    int frame_width, int frame_height);
struct kmsprite_picture *kmsprite_picture_load_grid_memory(struct kmsprite *player,
                                                           const void *data, size_t size,
                                                           int frame_width, int frame_height);

/* The size of its largest frame, and the number of frames. All are 0 for NULL. */
void kmsprite_picture_size(const struct kmsprite_picture *picture, int *width, int *height);
int kmsprite_picture_frame_count(const struct kmsprite_picture *picture);

/* Sprites of your own lie over the scene, by their top left corners, the newest on top. */
struct kmsprite_sprite *kmsprite_sprite_add(struct kmsprite *player,
                                            const struct kmsprite_picture *picture, int x, int y);
void kmsprite_sprite_move(struct kmsprite_sprite *sprite, int x, int y);
void kmsprite_sprite_remove(struct kmsprite_sprite *sprite);

/*
 * The setters return 0. For a value out of range they return -1, and the sprite stays as it was.
 * A sprite starts with frame 0, opacity 1 and the tint 0xffffff.
 */
int kmsprite_sprite_set_frame(struct kmsprite_sprite *sprite, int frame);
int kmsprite_sprite_set_opacity(struct kmsprite_sprite *sprite, double opacity); /* 0 to 1 */
int kmsprite_sprite_set_tint(struct kmsprite_sprite *sprite,
                             uint32_t rgb); /* multiplies, as 0xRRGGBB */

enum {
    KMSPRITE_FLIP_NONE = 0,
    KMSPRITE_FLIP_X = 1, /* swaps left and right */
    KMSPRITE_FLIP_Y = 2,
    KMSPRITE_FLIP_BOTH = 3
};

/*
 * A sprite is flipped, then scaled, then turned clockwise, all about its centre. Its position stays
 * the corner of the untransformed picture. A scale is from 0 to 1000.
 */
int kmsprite_sprite_set_flip(struct kmsprite_sprite *sprite, int flip);
int kmsprite_sprite_set_scale(struct kmsprite_sprite *sprite, double x, double y);
int kmsprite_sprite_set_angle(struct kmsprite_sprite *sprite, double degrees);

/* Before each frame. `lag` refreshes were missed, so move things on by lag + 1 steps. */
typedef void kmsprite_frame_fn(struct kmsprite *player, int lag, void *data);

/* A key, by its code in <linux/input-event-codes.h>, was pressed or repeats. Return 0 to leave it
 * to the scene's keys, and anything else to keep it. */
typedef int kmsprite_key_fn(struct kmsprite *player, int code, void *data);

/* A [timer] of the scene has fired. */
typedef void kmsprite_timer_fn(struct kmsprite *player, const char *name, void *data);

/* Later releases may add kinds. */
enum {
    KMSPRITE_EVENT_EMIT = 0,     /* `text` is the words of an "emit" */
    KMSPRITE_EVENT_VARIABLE = 1, /* the variable `name` has changed to `text` */
    KMSPRITE_EVENT_SCENE = 2     /* a "scene" or "reload" action has started the file `text` */
};

/* `name` is "" where it has no meaning. Both texts are valid until the callback returns. */
typedef void kmsprite_event_fn(struct kmsprite *player, int kind, const char *name,
                               const char *text, void *data);

enum {
    KMSPRITE_TOUCH_DOWN = 0,
    KMSPRITE_TOUCH_MOVE = 1,
    KMSPRITE_TOUCH_UP = 2,
    KMSPRITE_TOUCH_CANCEL = 3 /* it ends with no place, as when its device is unplugged */
};

/*
 * A finger, or a mouse with its button held, at a point of the scene. Return 0 to leave it to the
 * scene's layers, and anything else to keep it; they then see no more of that touch.
 */
typedef int kmsprite_touch_fn(struct kmsprite *player, int phase, int x, int y, void *data);

/* NULL takes a callback away. */
void kmsprite_on_frame(struct kmsprite *player, kmsprite_frame_fn *callback, void *data);
void kmsprite_on_key(struct kmsprite *player, kmsprite_key_fn *callback, void *data);
void kmsprite_on_timer(struct kmsprite *player, kmsprite_timer_fn *callback, void *data);
void kmsprite_on_event(struct kmsprite *player, kmsprite_event_fn *callback, void *data);
void kmsprite_on_touch(struct kmsprite *player, kmsprite_touch_fn *callback, void *data);

/*
 * Plays until the action "quit", and returns 0. Like a step, it fails if a "scene" action leads to
 * a broken file; the old scene stays, and you may go on.
 */
int kmsprite_run(struct kmsprite *player);

/*
 * For a loop of your own: whenever the descriptor is readable, take a step. A step never waits for
 * an event, and returns 1 to go on, or 0 after "quit".
 */
int kmsprite_fd(const struct kmsprite *player);
int kmsprite_step(struct kmsprite *player);

#ifdef __cplusplus
}
#endif

#endif
