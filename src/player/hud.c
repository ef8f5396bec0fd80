#include "player/hud.h"

#include <inttypes.h>
#include <stdio.h>

#include "player/overlay.h"

bool hud_init(struct hud *hud, struct size screen)
{
    *hud = (struct hud){.screen = screen};
    /* The longest line fits in 320 dots. 480 lines get dots of 2 pixels, 1080 of 3, 2160 of 6. */
    int dot = max64(min64(screen.width / 320, (screen.height + 240) / 360), 1);
    return hud_font_init(&hud->font, dot) && array_reserve(&hud->list.batches, 2) &&
           array_reserve(&hud->list.items, 2 * HUD_LINE_BYTES + 8);
}

void hud_finish(struct hud *hud)
{
    hud_font_finish(&hud->font);
    draw_list_finish(&hud->list);
    *hud = (struct hud){0};
}

void hud_format(const struct hud_stats *stats, char line[HUD_LINE_BYTES])
{
    int64_t fps = stats->fps_tenths, step_us = mul_div_round(stats->step, 1000, FLICKS_PER_MS);
    line[0] = '\0';
    if (stats->mode == HUD_LAG)
        snprintf(line, HUD_LINE_BYTES, "FPS: %" PRId64 ".%d | Sprites: %" PRId64 " | Lag: %" PRId64,
                 fps / 10, (int)(fps % 10), stats->sprites, stats->lag);
    if (stats->mode == HUD_TIME)
        snprintf(line, HUD_LINE_BYTES,
                 "FPS: %" PRId64 ".%d | DT: %" PRId64 ".%03dms | Sprites: %" PRId64, fps / 10,
                 (int)(fps % 10), step_us / 1000, (int)(step_us % 1000), stats->sprites);
}

static bool draw_line(struct hud *hud, const char *text)
{
    if (*text == '\0')
        return true;
    char line[HUD_LINE_BYTES + 2];
    int length = snprintf(line, sizeof line, " %s ", text);
    struct size cell = hud->font.cell;
    struct point corner = {cell.width / 2, cell.width / 2 + hud->list.batches.count * cell.height};
    struct draw_batch batch = {
        .id = draw_batch_id(OVERLAY_HUD, hud->list.batches.count),
        .pictures = hud->font.glyphs,
        .picture_count = HUD_GLYPH_COUNT,
        .clip = rect_of_size(hud->screen),
        .tint = 0xffffff,
    };
    struct draw_item *items = draw_list_begin_batch(&hud->list, batch, length);
    if (!items)
        return false;
    for (int i = 0; i < length; i++)
        items[i] =
            (struct draw_item){corner.x + i * cell.width, corner.y, hud_font_glyph(line[i]), 255};
    draw_list_end_batch(&hud->list, length);
    return true;
}

bool hud_draw(struct hud *hud, const struct hud_stats *stats)
{
    char line[HUD_LINE_BYTES], prompt[HUD_LINE_BYTES] = "";
    hud_format(stats, line);
    if (*stats->typed)
        snprintf(prompt, sizeof prompt, "Count: %s_", stats->typed);
    hud->is_shown = *line || *prompt;
    draw_list_clear(&hud->list);
    return draw_line(hud, line) && draw_line(hud, prompt);
}
