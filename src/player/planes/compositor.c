#include "player/planes/compositor.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "player/planes/painter.h"

/* A picture that no frame has shown for this long is released. */
#define UNUSED_PICTURE_FRAMES 1024

void compositor_start(struct compositor *compositor, struct display *display,
                      const struct renderer_config *rendering, enum plane_mode mode)
{
    compositor_finish(compositor);
    compositor->display = display;
    compositor->screen = plane_screen_of(&display->info, rendering, mode);
}

void compositor_finish(struct compositor *compositor)
{
    picture_cache_release_before(&compositor->cache, compositor->display, INT64_MAX);
    scaled_scene_finish(&compositor->scaled_scene, compositor->display);
    free(compositor->rest.items);
    memset(compositor, 0, sizeof *compositor);
}

static bool scales_scene(const struct compositor *compositor)
{
    return compositor->layout.planes[0].buffer != 0;
}

/* Hashes what decides whether a driver takes a plane, and leaves out what changes as it moves. */
static uint64_t hash_kind(uint64_t hash, const struct plane_state *state, enum plane_format format)
{
    bool scales = !size_equal(rect_size(state->source), rect_size(state->destination));
    /* Some drivers crop YUV only at even pixels. */
    const struct rect source = state->source;
    bool is_odd =
        plane_format_is_yuv(format) && (source.x | source.y | source.width | source.height) & 1;
    return hash_add(hash, format << 3 | is_odd << 2 | scales << 1 | (state->transparency != 0));
}

static bool passes_test(struct compositor *compositor, uint64_t kind)
{
    if (recent_hashes_has(&compositor->tested, RECENT_HASHES, kind))
        return true;
    if (!compositor->display->plane_ops->test(compositor->display, &compositor->layout))
        return false;
    recent_hashes_add(&compositor->tested, kind);
    return true;
}

/* Returns false, and leaves the layout plain, if the primary plane cannot scale the scene. */
static bool try_scaled_scene(struct compositor *compositor)
{
    const struct plane_screen *screen = &compositor->screen;
    const enum plane_format format = (enum plane_format)screen->format;
    struct plane_state *primary = &compositor->layout.planes[0];
    *primary = scaled_scene_state(screen);
    if (!rect_is_empty(primary->source) &&
        plane_read_bytes(primary, format) <= screen->max_read_bytes)
        primary->buffer =
            scaled_scene_acquire(&compositor->scaled_scene, compositor->display, screen);
    if (primary->buffer && passes_test(compositor, hash_kind(1, primary, format)))
        return true;
    *primary = (struct plane_state){0};
    return false;
}

/* The renderer's overlay is in the screen's pixels, so it needs a screen buffer. */
static void plan_primary(struct compositor *compositor, const struct draw_list *overlay)
{
    if (!compositor->screen.is_scaled || !compositor->screen.may_scale ||
        backoff_is_waiting(&compositor->scaling_backoff, compositor->frame))
        return;
    bool was_scaled = compositor->scaled_scene.renderer;
    if (overlay->batches.count > 0 ? was_scaled : !try_scaled_scene(compositor)) {
        scaled_scene_finish(&compositor->scaled_scene, compositor->display);
        backoff_fail(&compositor->scaling_backoff, compositor->frame);
    }
}

static bool paint(struct compositor *compositor, const struct piece *piece,
                  const struct draw_list *list, struct cached_picture *picture)
{
    struct display *display = compositor->display;
    const struct surface *surface = display->plane_ops->surface_of(display, picture->buffer);
    picture->is_painted = surface && paint_piece(&compositor->screen, piece, list, *surface);
    if (picture->is_painted)
        compositor->bytes_written += picture->bytes;
    return picture->is_painted;
}

static bool video_covers(const struct plane_plan *plan, struct rect rect)
{
    for (int i = 0; i < plan->count; i++) {
        const struct piece *piece = &plan->pieces[i];
        if (piece->kind == PIECE_VIDEO && piece->state.transparency == 0 &&
            size_equal(rect_size(rect_intersect(piece->state.destination, rect)), rect_size(rect)))
            return true;
    }
    return false;
}

/*
 * A scaled scene that a video hides is cropped, not scaled. At 1080p and 60 Hz, a Pi 3 has too few
 * cycles to scale both.
 */
static void crop_hidden_primary(struct plane_state *primary, const struct plane_plan *plan)
{
    struct rect *from = &primary->source, *to = &primary->destination;
    if (primary->buffer && video_covers(plan, *to)) {
        from->width = to->width = min64(from->width, to->width);
        from->height = to->height = min64(from->height, to->height);
    }
}

/* Puts the plan in the layout. False if there is no room for it, or the driver refuses it. */
static bool try_overlays(struct compositor *compositor, const struct plane_plan *plan,
                         const struct draw_list *list)
{
    struct cached_picture *pictures[MAX_OVERLAYS];
    struct plane_state *primary = &compositor->layout.planes[0];
    crop_hidden_primary(primary, plan);
    uint64_t kind = hash_kind(2 + scales_scene(compositor), primary,
                              (enum plane_format)compositor->screen.format);
    for (int i = 0; i < plan->count; i++) {
        const struct piece *piece = &plan->pieces[i];
        pictures[i] = picture_cache_get(&compositor->cache, compositor->display,
                                        &compositor->screen, piece, compositor->frame);
        if (!pictures[i])
            return false;
        compositor->layout.planes[1 + i] = piece->state;
        compositor->layout.planes[1 + i].buffer = pictures[i]->buffer;
        kind = hash_add(hash_kind(kind, &piece->state, piece->format),
                        list->batches.items[piece->first_batch].id);
    }
    if (!passes_test(compositor, kind))
        return false;
    for (int i = 0; i < plan->count; i++)
        if (!pictures[i]->is_painted && !paint(compositor, &plan->pieces[i], list, pictures[i]))
            return false;
    return true;
}

static int64_t primary_read_bytes(const struct compositor *compositor)
{
    const enum plane_format format = (enum plane_format)compositor->screen.format;
    return scales_scene(compositor) ? plane_read_bytes(&compositor->layout.planes[0], format)
                                    : plane_picture_bytes(compositor->screen.size, format);
}

static void plan_overlays(struct compositor *compositor, const struct draw_list *list,
                          const struct draw_list *overlay)
{
    struct planner *planner = &compositor->planner;
    const int64_t spare_bytes = compositor->screen.max_read_bytes - primary_read_bytes(compositor);
    const struct plane_state primary = compositor->layout.planes[0];
    /* A driver that does not scale the primary plane is unlikely to scale an overlay. */
    const enum plane_obstacle refusal = compositor->screen.is_scaled && !scales_scene(compositor)
                                            ? OBSTACLE_SCALED_SCENE
                                            : OBSTACLE_REFUSED;
    struct plane_plan plan;
    planner_begin(planner, &compositor->screen, list, overlay, compositor->frame);
    for (;;) {
        planner_choose(planner, spare_bytes, &plan);
        if (plan.count == 0 || try_overlays(compositor, &plan, list))
            break;
        compositor->layout = (struct plane_layout){.planes[0] = primary};
        planner_reject(planner, refusal);
    }
    planner_accept(planner);
    compositor->overlay_count = plan.count;
    plane_usage_set_planned(&compositor->usage, planner, &plan);
}

static void plan_planes(struct compositor *compositor, const struct draw_list *list,
                        const struct draw_list *overlay)
{
    enum plane_obstacle obstacle = compositor->screen.obstacle;
    if (backoff_is_waiting(&compositor->backoff, compositor->frame))
        obstacle = OBSTACLE_REFUSED;
    else
        plan_primary(compositor, overlay);
    if (obstacle)
        plane_usage_set_unplanned(&compositor->usage, list, obstacle);
    else
        plan_overlays(compositor, list, overlay);
}

/* Takes the batches that are on planes out of a list. It then borrows from the compositor. */
static bool remove_planned(struct compositor *compositor, struct draw_list *list)
{
    if (!array_reserve(&compositor->rest, list->batches.capacity))
        return false;
    size_t count = 0;
    for (size_t i = 0; i < list->batches.count; i++)
        if (!planner_has_batch(&compositor->planner, i))
            compositor->rest.items[count++] = list->batches.items[i];
    list->batches.items = compositor->rest.items;
    list->batches.count = count;
    return true;
}

bool compositor_draw(struct compositor *compositor, struct renderer *renderer,
                     const struct scene_frame *scenes, const struct draw_list *overlay,
                     const struct surface *surface, struct error *error)
{
    compositor->frame++;
    compositor->screen.format = surface->format;
    compositor->layout = (struct plane_layout){0};
    compositor->overlay_count = 0;
    compositor->bytes_written = 0;
    picture_cache_release_before(&compositor->cache, compositor->display,
                                 compositor->frame - UNUSED_PICTURE_FRAMES);
    plan_planes(compositor, scenes[0].list, overlay);

    struct draw_list rest = *scenes[0].list;
    const struct scene_frame rest_as_scene = {.list = &rest};
    if (compositor->overlay_count > 0) {
        if (!remove_planned(compositor, &rest))
            return fail_memory(error);
        scenes = &rest_as_scene;
    }
    if (scales_scene(compositor))
        renderer = compositor->scaled_scene.renderer;
    uint64_t bytes_before = renderer_stats(renderer).bytes_written;
    bool done =
        scales_scene(compositor)
            ? scaled_scene_draw(&compositor->scaled_scene, compositor->display, &rest, error)
            : renderer_draw_scenes(renderer, scenes, overlay, surface, &compositor->damage, error);
    compositor->bytes_written += renderer_stats(renderer).bytes_written - bytes_before;
    return done;
}

bool compositor_present(struct compositor *compositor, int64_t refresh, struct error *error)
{
    struct display *display = compositor->display;
    if (compositor->overlay_count == 0 && !scales_scene(compositor))
        return display->ops->present(display, &compositor->damage, refresh, error);
    return display->plane_ops->present(display, &compositor->layout,
                                       scales_scene(compositor) ? NULL : &compositor->damage,
                                       refresh, error);
}

void compositor_refused(struct compositor *compositor)
{
    scaled_scene_finish(&compositor->scaled_scene, compositor->display);
    compositor->tested = (struct recent_hashes){0};
    backoff_fail(&compositor->backoff, compositor->frame);
}
