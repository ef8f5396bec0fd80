/* The benchmark's scenarios, and the engine and peer libraries that draw them. */
#pragma once

#include <time.h>

#include "base/draw_list.h"
#include "base/monotonic.h"
#include "render/renderer.h"

#define SCREEN_WIDTH 1920
#define SCREEN_HEIGHT 1080
#define SCREEN_SIZE ((struct size){SCREEN_WIDTH, SCREEN_HEIGHT})
#define MAX_TILES 16
#define BUFFERS 2

/* A square picture of noisy colour. */
struct sprite_kind {
    const char *name;
    int side;
    bool keyed;
    int (*alpha)(double radius, double x, double y); /* of the pixel at (x, y) from the centre */
};

enum {
    KEYED,
    RAGGED,
    EDGE,
    GLOW,
    SPRITE_KINDS
};

extern const struct sprite_kind sprite_kinds[SPRITE_KINDS], small_keyed;

/* Opaque tiles that cover the scene. */
struct background_tiles {
    struct size tile;
    int tile_count; /* the number of different tiles; 0 for a plain colour */
    bool scrolls;
};

enum motion {
    MOTION_NONE,
    MOTION_SPIN, /* each sprite turns and changes its scale */
    MOTION_ZOOM, /* of one photo, with no sprites */
    MOTION_FADE, /* from one photo to another, as a change of scene */
};

/* Rendered texts, and a way to show them. All batches that `draw` adds have the same pictures. */
struct lettering;
struct live_content {
    struct lettering *(*create)(void);
    void (*draw)(const struct lettering *lettering, struct draw_list *list, int64_t frame);
    void (*destroy)(struct lettering *lettering);
};

extern const struct live_content ticker_content;

struct scenario {
    const char *name;
    const struct sprite_kind *kind; /* NULL if it shows photos or texts instead */
    int count;
    const struct live_content *live; /* or NULL */
    struct background_tiles background;
    color tint;         /* 0 for none; tinted sprites also fade, each by itself */
    struct size fitted; /* a scene that is scaled to fit, smoothly; 0 by 0 for none */
    bool rotated;       /* by 90 degrees */
    bool collides;
    enum motion motion;
    enum blend blend;
    enum pixel_format format;
    int tolerance; /* how many levels a peer's tinting or scaling may differ from ours */
};

extern const struct scenario scenes[], live_scenes[];
extern const size_t scene_count, live_scene_count;

/* Sprites of one kind on a plain colour. */
struct scenario plain_scenario(int kind, int count);

static inline int scenario_rotation(const struct scenario *scenario)
{
    return scenario->rotated ? 90 : 0;
}

static inline struct size scenario_size(const struct scenario *scenario)
{
    return scenario->fitted.width ? scenario->fitted
                                  : size_rotated(SCREEN_SIZE, scenario_rotation(scenario));
}

/* free(bitmap.pixels) releases these. */
struct bitmap sprite_bitmap(const struct sprite_kind *kind);
struct bitmap tile_bitmap(const struct background_tiles *background, int index);
struct bitmap photo_bitmap(int index); /* as large as the screen */

/* Returns `pointer`, or exits with a message about `what` if it is NULL. */
void *require(void *pointer, const char *what);
_Noreturn void exit_with_error(const struct error *error);

/* A black screen, aligned as a display's is. free(screen.pixels) releases it. */
struct surface screen_create(enum pixel_format format);

/* These change the last batch of a frame's draw list. */
void fade_sprites(struct draw_list *list, int64_t frame);
void spin_sprites(struct draw_list *list, int side, int64_t frame);
void zoom_photo(struct draw_list *list, int64_t frame);

/* How far a cross-fade has come. It never reaches either end. */
fixed fade_progress_at(int64_t frame);

/* A scenario running in kmsprite's engine and renderer, drawn into two buffers in turn. */
struct engine_run;

struct engine_run *engine_run_create(const struct scenario *scenario, int threads);
void engine_run_destroy(struct engine_run *run);

/* Runs the first few frames. Returns the last, which was drawn from damage. */
const struct surface *engine_run_warm_up(struct engine_run *run);
/* Runs one frame: motion, the draw list and rendering. Returns the buffer that was drawn. */
const struct surface *engine_run_frame(struct engine_run *run);
/* The current draw list. The background's tiles come first, and then the sprites or texts. */
const struct draw_list *engine_run_list(const struct engine_run *run);
uint8_t engine_run_fade_opacity(const struct engine_run *run); /* of the second photo */
struct render_stats engine_run_stats(const struct engine_run *run);

/* How an image will be drawn. */
enum usage {
    USAGE_OPAQUE,
    USAGE_KEYED,
    USAGE_BLENDED,
    USAGE_ADDED,
};

/* The drawing functions of a peer library. An image is of that library's own type. */
struct library {
    const char *name;
    int tolerance;      /* how many levels its blending may differ from ours */
    bool has_subpixels; /* otherwise it rounds a transformed image's place and size to pixels */
    void *(*wrap)(const struct surface *surface, enum blend blend);
    /* Returns the wrapped screen with another buffer of the same size and format. */
    void *(*flip)(void *screen, const struct surface *surface, enum blend blend);
    /* Converts a bitmap to the image type that is fastest to draw onto this format. */
    void *(*load)(const struct bitmap *bitmap, enum pixel_format format, enum usage usage);
    void (*release)(void *image);
    void (*fill)(void *target, color background);
    void (*blit)(void *target, void *image, struct rect dest, uint8_t opacity);
    void (*add)(void *target, void *image, struct rect dest);
    void (*window)(void *target, void *image, struct rect dest);
    /* Both are bilinear. A zoom does not turn, and its opaque image covers the target. */
    void (*spin)(void *target, void *image, const struct transform *transform);
    void (*zoom)(void *target, void *image, const struct transform *transform);
};

enum {
    SDL_PLAIN,
    SDL_RLE,
    PIXMAN,
    PEER_COUNT
};

extern const struct library libraries[PEER_COUNT];

/* A library that draws an engine run's current list into two plain buffers in turn. */
struct peer {
    const struct library *library;
    const struct scenario *scenario;
    const struct engine_run *run;
    struct surface scene; /* if it is fitted */
    const struct surface *buffers;
    int next_buffer;
    int64_t first_draw_ns; /* of the thread's time, in peers_agree() */
    void *screen, *scene_image, *sprite, *photos[2], *tiles[MAX_TILES];
    ARRAY(void *) texts; /* an image for each picture of the live content */
};

/* The run must have drawn a frame. The screens are borrowed. */
void peer_init(struct peer *peer, const struct library *library, const struct scenario *scenario,
               const struct engine_run *run, const struct surface screens[BUFFERS]);
void peer_finish(struct peer *peer);
void peer_draw(struct peer *peer);

/* Whether each of the first `count` peers draws what we drew. Prints any mismatch. */
bool peers_agree(struct peer *peers, int count, const struct surface screens[BUFFERS],
                 const struct surface *ours);

/* How costs are measured. */
struct method {
    int rounds;
    const char *unit, *warning; /* for the line above a table */
};

/* The second is for an emulator whose clock advances by 1 ns for each instruction. */
extern const struct method timing, counting;

/* Starts a table whose figures are for each `thing`. */
void print_title(const struct method *method, const char *title, const char *thing);

static inline int64_t clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

/* Something to time. Exactly one of `run`, `peer` and `step` is set. */
struct timed_case {
    struct engine_run *run;
    struct peer *peer;
    void (*step)(void *context);
    void *context;
    double figure_ms;
};

#define MAX_TIMED_CASES (PEER_COUNT + 1)

/* Sets each case's median time for a frame. */
void time_cases(const struct method *method, struct timed_case *cases, int count, clockid_t clock);

/* Sets the mean count of each peer, and then of their run, over the same frames. */
void count_frames(struct timed_case cases[MAX_TIMED_CASES]);

/* What the allocator has handed out. */
size_t heap_bytes(void);

/* The tables for changes of text: their time, and the memory after many of them. */
void print_text(const struct method *method);
void print_text_memory(void);

/* The table for video frames. */
void print_video(const struct method *method);

/* The table of the shipped scenes, which are read from assets/scenes. */
void print_shipped(const struct method *method);

/* The table for two threads, a million sprites and collisions. */
void print_scale(void);

/* A line for each probe, with its nanoseconds for each pixel. */
void print_probes(void);

/* The table for a variable that changes 1,000 times a second. */
void print_sets(void);

/* The table for the time from a change of a data file to the screen. */
void print_data(void);

/* The table for a video under a ticker. */
void print_video_player(void);
