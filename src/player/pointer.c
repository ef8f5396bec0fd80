#include "player/pointer.h"

#include <stdlib.h>

#include "player/overlay.h"
#include "render/placement.h"

#define CURSOR_TIMEOUT (3 * FLICKS_PER_SECOND)

/* The cursor is an arrowhead on a grid of this many units a side, with its tip at the top left. */
#define CURSOR_UNITS 96
#define CURSOR_OUTLINE_UNITS 7
#define SAMPLES 4 /* along each side of a pixel */

void pointer_finish(struct pointer *pointer)
{
    picture_destroy(pointer->cursor);
}

static int mirrored(int along)
{
    return SENSOR_SPAN - 1 - along;
}

static struct point on_screen(struct point at, struct touch_mounting mounting, int rotation,
                              struct size screen)
{
    if (mounting.swap_xy)
        at = (struct point){at.y, at.x};
    if (mounting.invert_x)
        at.x = mirrored(at.x);
    if (mounting.invert_y)
        at.y = mirrored(at.y);
    for (int undone = 0; undone < rotation; undone += 90)
        at = (struct point){at.y, mirrored(at.x)};
    return (struct point){(int64_t)at.x * screen.width / SENSOR_SPAN,
                          (int64_t)at.y * screen.height / SENSOR_SPAN};
}

void pointer_update(struct pointer *pointer, const struct pointing *pointing,
                    struct touch_mounting mounting, const struct renderer_config *rendering,
                    flicks clock_time)
{
    struct size screen = size_rotated(rendering->output, rendering->rotation);
    struct point at = pointer->at;
    if (pointing->kind != POINTER_MOUSE)
        at = on_screen(pointing->at, mounting, rendering->rotation, screen);
    else if (!pointer->is_placed)
        at = (struct point){screen.width / 2, screen.height / 2};
    pointer->at = (struct point){clamp64(at.x + pointing->motion.x, 0, screen.width - 1),
                                 clamp64(at.y + pointing->motion.y, 0, screen.height - 1)};
    pointer->is_placed = true;
    pointer->hides_at = pointing->kind == POINTER_TOUCH ? 0 : clock_time + CURSOR_TIMEOUT;
}

/* Maps the centre of a screen pixel, as the scaler does. */
static int screen_to_scene(int at, int from, int length, int scene_length)
{
    return floor_div((2 * ((int64_t)at - from) + 1) * scene_length, 2 * (int64_t)length);
}

struct point pointer_in_scene(const struct pointer *pointer,
                              const struct renderer_config *rendering)
{
    const struct size scene = rendering->scene;
    const struct placement placement = placement_of(rendering);
    const struct rect place = placement.scene, window = placement.window;
    /* The margin around a part must not reach what the scene has beyond that part. */
    const int x = max64(min64(pointer->at.x, window.x + window.width - 1), window.x);
    const int y = max64(min64(pointer->at.y, window.y + window.height - 1), window.y);
    return (struct point){screen_to_scene(x, place.x, place.width, scene.width),
                          screen_to_scene(y, place.y, place.height, scene.height)};
}

/* Whether a point lies inside the arrowhead by at least `inset`. Its edges have slopes of 5 in 12.
 */
static bool is_in_cursor(int x, int y, int inset)
{
    int far = max64(x, y), near = min64(x, y);
    return 12 * near - 5 * far >= 13 * inset &&
           12 * near + 12 * far + 17 * inset <= 12 * CURSOR_UNITS + 7 * (far - near);
}

/* White with a black outline, so that it shows on anything. */
static color cursor_pixel(int x, int y, int side)
{
    uint32_t covered = 0, white = 0;
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        int u = (x * SAMPLES + i % SAMPLES) * CURSOR_UNITS / (side * SAMPLES);
        int v = (y * SAMPLES + i / SAMPLES) * CURSOR_UNITS / (side * SAMPLES);
        covered += is_in_cursor(u, v, 0);
        white += is_in_cursor(u, v, CURSOR_OUTLINE_UNITS);
    }
    if (covered == 0)
        return 0;
    return 255 * covered / (SAMPLES * SAMPLES) << 24 | 255 * white / covered * 0x010101;
}

static bool prepare_cursor(struct pointer *pointer, int side)
{
    if (pointer->cursor && pointer->cursor_size == side)
        return true;
    const struct bitmap bitmap = {side, side, calloc((size_t)side * side, sizeof(color))};
    if (!bitmap.pixels)
        return false;
    for (int i = 0; i < side * side; i++)
        bitmap.pixels[i] = cursor_pixel(i % side, i / side, side);
    picture_destroy(pointer->cursor);
    pointer->cursor =
        picture_create(&bitmap, (struct rect){0, 0, side, side}, (struct point){0, 0});
    pointer->cursor_size = side;
    free(bitmap.pixels);
    return pointer->cursor;
}

bool pointer_draw(struct pointer *pointer, struct size screen, flicks clock_time,
                  struct draw_list *overlay)
{
    if (clock_time >= pointer->hides_at)
        return true;
    if (!prepare_cursor(pointer, max64(min64(screen.width, screen.height) / 32, 20)))
        return false;
    const struct draw_batch batch = {
        .id = draw_batch_id(OVERLAY_CURSOR, 0),
        .pictures = &pointer->cursor,
        .picture_count = 1,
        .clip = rect_of_size(screen),
        .tint = 0xffffff,
    };
    struct draw_item *item = draw_list_begin_batch(overlay, batch, 1);
    if (!item)
        return false;
    *item = (struct draw_item){.x = pointer->at.x, .y = pointer->at.y, .opacity = 255};
    draw_list_end_batch(overlay, 1);
    return true;
}

flicks pointer_steady_until(const struct pointer *pointer, flicks clock_time)
{
    return clock_time < pointer->hides_at ? pointer->hides_at : NEVER;
}
