/*
 * The screens of a player, with the pacer, the statistics and the player's clock. The clock follows
 * the refreshes of one screen, the "clock screen", and the system's clock while all are off.
 *
 * Frames are paced for the clock screen. Each other screen shows a frame at its own nearest
 * refresh, or skips it if it has no room. If it has skipped the last, the frame is drawn again.
 */
#pragma once

#include "player/dimmer.h"
#include "player/frame_stats.h"
#include "player/screen_set.h"

struct output;

struct output *output_create(const struct output_config *config, const struct scene *scene,
                             struct error *error);
void output_destroy(struct output *output);

/* Prepares to draw another scene. On failure nothing has changed. */
bool output_set_scene(struct output *output, const struct scene *scene, enum scene_change change,
                      struct error *error);

/* Stops drawing all scenes but the newest `count`. */
void output_keep_scenes(struct output *output, int count);

/*
 * Handles the displays' next event, and returns its kind. Call it until that is DISPLAY_QUIET.
 * DISPLAY_SHOWN is only for the clock screen, and DISPLAY_CHANGED also means a new clock screen.
 */
enum display_event_kind output_dispatch(struct output *output, struct error *error);

const struct screen_set *output_screens(const struct output *output);

/* The display of the clock screen, and that of the main screen. */
const struct display *output_display(const struct output *output);
const struct display *output_main_display(const struct output *output);

/* Threads that help to write a frame's lists, or NULL. They are valid until the output changes. */
struct task_runner *output_task_runner(const struct output *output);

/* Whether frames can be drawn. */
bool output_is_enabled(const struct output *output);

/* Whether the scene can be seen: the output is enabled, and not blank. */
bool output_is_visible(const struct output *output);

/* The time that the clock has reached. It never goes back. */
flicks output_clock_time(struct output *output);

/* How far the clock is ahead of the monotonic clock, at the moment when a frame is shown. */
flicks output_clock_lead(const struct output *output);

/* As pacer_steer(). After a shift back, output_clock_time() stands still for that long. */
void output_steer_clock(struct output *output, flicks shift, flicks wall_offset);

/* Asks for a frame soon, even if the scene was still. */
void output_request_frame(struct output *output);

/* The monotonic time at which a frame or a new clock screen is next due: 0 for now, or NEVER. */
int64_t output_next_frame_ns(const struct output *output);

/* The earliest clock time that the next frame can have. NEVER while the output is not enabled. */
flicks output_earliest_frame_time(const struct output *output);

/* Frames that are presented but not yet on screen. */
int output_frames_in_flight(const struct output *output);

/* What the player puts in a frame. */
struct frame_content {
    struct scene_frame scenes[MAX_SCENES]; /* one for each of the output's scenes, oldest first */
    flicks steady_until;                   /* the clock time until which they stay the same */
    int64_t sprites;                       /* for the HUD, as is `typed` */
    const char *typed;
};

/*
 * A frame is begun, drawn and presented, or else begun and cancelled. Beginning is false if no
 * frame is due or no buffer is free. If the display changes in between, the later steps do nothing.
 */
bool output_begin_frame(struct output *output, struct frame_target *target);
bool output_draw_frame(struct output *output, const struct frame_content *content,
                       struct error *error);
bool output_present_frame(struct output *output, struct error *error);
void output_cancel_frame(struct output *output);

/* The last monotonic time at which drawing can start, if the open frame is to make its refresh. */
int64_t output_latest_draw_start_ns(const struct output *output);

/* Draws the content with the overlays into a new screenshot. */
bool output_capture(struct output *output, const struct frame_content *content,
                    struct screenshot *screenshot, struct error *error);

bool output_is_blank(const struct output *output);
void output_set_blank(struct output *output, bool blank);
void output_set_away(struct output *output, bool away);

struct dimming output_dimming(const struct output *output);
void output_set_dimming(struct output *output, struct dimming dimming);

enum hud_mode output_hud_mode(const struct output *output);
void output_set_hud_mode(struct output *output, enum hud_mode mode);

/* Shows an error over the scene. NULL removes it. */
void output_show_error(struct output *output, const struct error *error);
bool output_shows_error(const struct output *output);

/* Moves the pointer, and returns its position in the scene. The output must be visible. */
struct point output_move_pointer(struct output *output, const struct pointing *pointing);

/* The hardware planes that the newest frame uses, with the primary one. 0 if it is not enabled. */
int output_plane_count(const struct output *output);

/* The layers of that frame. It is empty if the output is not enabled, and during a transition. */
const struct plane_usage *output_plane_usage(const struct output *output);

/* To display memory, by all frames so far. */
uint64_t output_bytes_written(const struct output *output);

void output_add_video_dropped(struct output *output, int64_t frames);
const struct frame_stats *output_frame_stats(const struct output *output);
struct render_stats output_render_stats(const struct output *output);
