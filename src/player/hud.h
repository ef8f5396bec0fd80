/* The lines of statistics at the top left of the screen. */
#pragma once

#include "base/draw_list.h"
#include "base/flicks.h"
#include "image/hud_font.h"
#include "scene/values.h"

struct hud {
    struct hud_font font;
    struct size screen;
    struct draw_list list;
    bool is_shown;
};

struct hud_stats {
    enum hud_mode mode;
    int64_t fps_tenths, sprites, lag;
    flicks step;       /* the clock time since the frame before */
    const char *typed; /* the digits of a count that is being typed */
};

/* These are false if memory ran out. Finish the HUD either way. */
bool hud_init(struct hud *hud, struct size screen);
bool hud_draw(struct hud *hud, const struct hud_stats *stats);
void hud_finish(struct hud *hud);

#define HUD_LINE_BYTES 128

/* The main line, which is empty for HUD_OFF. */
void hud_format(const struct hud_stats *stats, char line[HUD_LINE_BYTES]);
