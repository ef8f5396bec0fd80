/* From the names of images, and the keys of animation, to what a group's members wear. */
#pragma once

#include "scene/loader.h"

struct wardrobe {
    const char *images, *frames; /* as written, or NULL */
    struct ratio frame_time;     /* 0 if not given */
    int direction;               /* -1 if not given */
    int loop;
    struct size size; /* unless empty, what the images are scaled to */
};

/* Gives a wardrobe its defaults, and returns its keys. */
struct key_table start_wardrobe(struct wardrobe *wardrobe);

/* Sets the group's pictures and looks, or adds mistakes. */
void dress_group(struct loader *loader, const struct section *section,
                 const struct wardrobe *wardrobe, struct group_plan *group);
