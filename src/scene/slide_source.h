/* Answers a slideshow's requests from its folder: lists of files, and decoded slides. */
#pragma once

#include "engine/slideshow.h"
#include "image/slides/slide_folder.h"

struct slide_maker {
    struct content_maker base;
    struct slide_source *source;
};

/* Once the scene has loaded, only the makers use it, and they share one thread. */
struct slide_source {
    struct slide_maker list_maker, slide_maker;
    struct slide_folder folder;
    struct slide_layout layout;
    bool plays_sound;
    bool has_reported_no_slides; /* since the folder last had one */
};

/* Sets up the makers. The source must then stay at its address. */
void slide_source_init(struct slide_source *source);
