/* The keys that say what a text reads and how it looks. */
#pragma once

#include "scene/loader.h"

struct wording {
    const char *text, *font;
    struct lettering lettering;
};

/* Gives a wording its defaults, and returns its keys. */
struct key_table start_wording(struct wording *wording);

/* Opens the font, and draws words that the scene keeps. NULL, with a mistake, on failure. */
struct words *draw_wording(struct loader *loader, const struct section *section,
                           struct wording *wording);
