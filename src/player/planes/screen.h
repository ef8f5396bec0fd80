/*
 * What the planes of one screen can do for one scene. Rectangles in this folder are in the pixels
 * of the upright screen, unless a comment says otherwise.
 */
#pragma once

#include "display/display.h"
#include "player/planes/mode.h"
#include "player/planes/obstacle.h"
#include "render/renderer.h"

struct plane_screen {
    struct renderer_config rendering;
    struct size size;  /* upright */
    struct rect place; /* of the scene; it may reach beyond the screen */
    struct rect shown; /* the part of the screen that shows the scene */
    bool is_scaled;    /* the place has another size than the scene */

    enum plane_obstacle obstacle; /* if there is one, `overlay_count` is 0 */
    int overlay_count;            /* how many a plan may use */
    struct size max_size;         /* of a plane's picture, upright */
    bool may_scale;
    bool has_alpha;                   /* on every overlay */
    bool can_turn_upside_down;        /* likewise */
    bool formats[PLANE_FORMAT_COUNT]; /* likewise */
    enum pixel_format format;         /* of the screen buffers; the owner sets it */
    int64_t max_read_bytes;           /* by all planes in one refresh */
};

struct plane_screen plane_screen_of(const struct display_info *info,
                                    const struct renderer_config *rendering, enum plane_mode mode);

/* For a renderer that draws this part of a scene into a plane's picture, pixel for pixel. */
struct renderer_config plane_screen_rendering(const struct plane_screen *screen, struct size scene,
                                              struct rect part);

/* Where a rectangle of the scene is on the screen. */
struct rect plane_screen_place(const struct plane_screen *screen, struct rect in_scene);

/* The part of that place which is in view. */
static inline struct rect plane_screen_clip(const struct plane_screen *screen, struct rect in_scene)
{
    return rect_intersect(plane_screen_place(screen, in_scene), screen->shown);
}

/*
 * The state of a plane that shows `source` of a picture at `destination`. The picture has this size
 * when upright, and is stored with the screen's rotation.
 */
struct plane_state plane_screen_state(const struct plane_screen *screen, struct size picture,
                                      struct rect source, struct rect destination);

/* How much a plane counts against `max_read_bytes`. */
int64_t plane_read_bytes(const struct plane_state *state, enum plane_format format);

/* The bytes that the pixels of a picture take. */
int64_t plane_picture_bytes(struct size size, enum plane_format format);

static inline int64_t size_area(struct size size)
{
    return (int64_t)size.width * size.height;
}

/*
 * Where `part` goes if `from` is stretched onto `to`, to the nearest pixel. Its new size does not
 * depend on its position, and is empty only if the old one is.
 */
struct rect rect_stretched(struct rect part, struct rect from, struct rect to);
