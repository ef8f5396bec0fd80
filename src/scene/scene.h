/* A scene file, read and checked, with its pictures loaded. */
#pragma once

#include "base/arena.h"
#include "base/log.h"
#include "engine/transition.h"
#include "image/frame_set.h"
#include "scene/data_source.h"
#include "scene/diagnostics.h"
#include "scene/names.h"
#include "scene/text_cache.h"
#include "scene/values.h"

#define SCENE_FORMAT_VERSION 1
#define DEFAULT_SCREEN ((struct size){1920, 1080})

/* Which scene to load, and the options that affect the load. */
struct scene_request {
    const char *path;            /* a scene file or a picture; NULL for the demo */
    struct bytes text;           /* if it has data, the scene's text; no file is then opened */
    struct bytes included_texts; /* if it has data, that of a scene with the same text */
    struct size screen;          /* for a scene with no size of its own */
    struct rect viewport;        /* if not empty, the scene needs a size that holds it */
    struct seed seed;            /* overrides the scene's */
    uint64_t fallback_seed;
    int32_t sprites;         /* --sprites, or -1 */
    uint64_t max_memory;     /* for pictures, in bytes; 0 for the default */
    bool allows_broken_data; /* a missing data file or folder of slides is empty, and no error */
    bool plays_sound;        /* if not, no decoder is started for sound */
    const char *zone;        /* for sections with none of their own; NULL for the system's */
    bool (*find_key)(const char *name, int *code, struct error *error); /* for [keys] */
    const struct action_type *const *effects; /* the player's actions, ending with NULL; or NULL */
    struct log log; /* for warnings while the scene plays; any thread may write to it */
    struct file_observer observer;
    struct cancel cancel; /* stops the load early */
    /* Called with the path of each `scene` action. A failure is an error at that action's line. */
    bool (*follow_link)(void *context, const char *path, struct error *error); /* or NULL */
    void *link_context;
};

/* The keys of [scene] that the player uses, not the engine. */
struct scene_settings {
    struct size size; /* empty if it is the screen's */
    int fit, filter;  /* an enum fit and an enum filter, for scaling to the screen */
    struct ratio fps; /* 0 for every refresh */
    flicks max_lag;   /* or NEVER */
    int hud;          /* an enum hud_mode */
    bool default_keys;
    struct transition transition; /* by which it comes in */
};

/* One key of [keys]. With no actions, it disables the default action of that key. */
struct binding {
    int code; /* evdev's */
    struct action_list actions;
};

/* What the sections hold in all, for `check` and `bench`. */
struct scene_stats {
    int64_t sprites, first_group_sprites; /* at the start, by the `count` keys */
    int64_t particles;                    /* that the `rate` keys keep alive */
    int64_t burst_particles;              /* the most that bursts can keep alive */
    int64_t pictures;                     /* the frames of the [image] sections */
};

struct scene {
    const char *path;        /* of its file, or NULL */
    const char *action_file; /* while it loads, the file of the action being read, or NULL */
    int action_line;         /* in that file */
    bool has_links;          /* it has a `scene` action */
    const char *only_link;   /* the file of those actions, if they all name the same; or NULL */
    const struct action_type *const *effects; /* from the request */
    struct log log;                           /* from the request */
    const struct confinement *confinement;    /* set by the player, or NULL */
    struct plan plan;
    const struct value_watcher **watchers; /* those of the plan, writable */
    struct scene_settings settings;
    struct bytes text;             /* of its file; none for the demo or a picture */
    ARRAY(uint8_t) included_texts; /* for each `include` as it was read, the text and a NUL */
    struct names names;
    int64_t first_group; /* an index into the plan's layers, or -1 */
    const struct binding *bindings;
    size_t binding_count;
    struct data_source *data_sources; /* a linked list */

    struct budget budget;
    struct scene_stats stats;
    ARRAY(struct frame_set *) derived_frame_sets; /* resized images and button backgrounds */
    struct text_cache text_cache;
    struct arena arena;
};

/* `diagnostics` must be empty. On failure returns NULL, and it holds at least one error. */
struct scene *scene_load(const struct scene_request *request, struct diagnostics *diagnostics);
/* Like scene_load(), but reports only the first error. */
struct scene *scene_open(const struct scene_request *request, struct error *error);

/* A seed that differs from run to run. */
uint64_t scene_fresh_seed(void);

/* Opens an empty scene with the request's path and options. */
struct scene *scene_open_empty(struct scene_request request, struct error *error);

void scene_destroy(struct scene *scene);
