#include "bench.h"

const struct scenario scenes[] = {
    {"photo", &sprite_kinds[EDGE], 100, .background = {{SCREEN_WIDTH, SCREEN_HEIGHT}, 1, false}},
    {"map", &sprite_kinds[KEYED], 100, .background = {{32, 32}, MAX_TILES, true}},
    {"panorama", &sprite_kinds[KEYED], 100, .background = {{SCREEN_WIDTH, SCREEN_HEIGHT}, 1, true}},
    {"tinted", &sprite_kinds[EDGE], 1000, .tint = 0xffffa060, .tolerance = 4},
    {"fitted", &sprite_kinds[KEYED], 100, .fitted = {600, 400}, .tolerance = 12},
    {"turned", &sprite_kinds[KEYED], 1000, .rotated = true},
    {"rgb565", &sprite_kinds[KEYED], 1000, .format = FORMAT_RGB565},
    {"map565", &sprite_kinds[KEYED], 100, .background = {{32, 32}, MAX_TILES, true},
     .format = FORMAT_RGB565},
    {"spin", &sprite_kinds[EDGE], 1000, .motion = MOTION_SPIN, .tolerance = 12},
    {"additive", &sprite_kinds[GLOW], 10000, .blend = BLEND_ADD},
    {"zoom", .motion = MOTION_ZOOM, .tolerance = 4},
    {"fade", .motion = MOTION_FADE, .tolerance = 3},
};

const size_t scene_count = COUNT_OF(scenes);

struct scenario plain_scenario(int kind, int count)
{
    return (struct scenario){sprite_kinds[kind].name, &sprite_kinds[kind], .count = count};
}
