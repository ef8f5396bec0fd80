/* A layer that shows the pictures and videos of a folder in turn. */
#pragma once

#include "base/slide_list.h"
#include "engine/layer.h"
#include "engine/transition.h"
#include "engine/video.h"

struct slide_request {
    uint64_t version; /* as in the list */
    flicks duration;  /* likewise */
    char name[256];
};

/* A decoded file. */
struct slide {
    struct content content;
    struct sound *sound; /* of a video, or NULL */
    struct video *video; /* NULL for a picture, which alone has the members below */
    struct picture *const *pictures;
    struct animation animation;
    struct size size;  /* of each picture */
    struct size box;   /* of the slideshow for which it was made */
    struct rect place; /* in that box, which it may exceed, before any zoom */
};

struct slide_list_content {
    struct content content;
    struct slide_list list;
};

struct slideshow_plan {
    const char *name;
    const struct slide_list *first_list;     /* made when the scene loaded; may have no files */
    const struct content_maker *list_maker;  /* any request gives a struct slide_list_content */
    const struct content_maker *slide_maker; /* a struct slide_request gives a struct slide */
    struct size size;
    int fit;                      /* an enum fit */
    struct ratio time;            /* in flicks; at least SHORTEST_INTERVAL */
    struct transition transition; /* no longer than `time` */
    fixed zoom;                   /* at least FIXED_ONE */
    fixed volume;
    bool is_random;
    struct action_list on_end;
};

extern const struct layer_ops slideshow_ops;
