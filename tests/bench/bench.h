/* One cell of the benchmark's table, and the programs that draw it. */
#pragma once

#include "base/draw_list.h"
#include "render/renderer.h"

#define SCREEN_WIDTH 1920
#define SCREEN_HEIGHT 1080
#define SCREEN_PITCH_BYTES (SCREEN_WIDTH * sizeof(uint32_t))

/* A disc of noisy colour. */
struct sprite_kind {
    const char *name;
    int side;
    int (*alpha)(double radius, double distance); /* by a pixel's distance from the centre */
    bool keyed;
};

extern const struct sprite_kind sprite_kinds[3];

struct bitmap sprite_bitmap(const struct sprite_kind *kind);

/* Ends the benchmark if something that it needs is NULL. */
void *need(void *pointer, const char *what);

/* Pixels for one screen, aligned as a display's are. free() releases them. */
uint32_t *screen_create(void);

/* Sprites bouncing in kmsprite's engine, drawn into buffers that rotate. */
struct stage;

struct stage *stage_create(const struct bitmap *sprite, int count);
void stage_destroy(struct stage *stage);

/* A whole frame: motion, the draw list and the pixels, which it returns. */
const uint32_t *stage_play_frame(struct stage *stage);
const struct draw_list *stage_list(const struct stage *stage);
struct render_facts stage_facts(const struct stage *stage);

/* Another library, which fills one plain buffer and blits the sprite at each item of a list. */
struct peer {
    const char *name;
    void *(*create)(const struct bitmap *sprite, bool keyed, uint32_t *screen);
    void (*draw)(void *state, const struct draw_list *list);
    void (*destroy)(void *state);
    int tolerance; /* how many levels its blending may stray from ours */
};

#define PEER_COUNT 3
extern const struct peer peers[PEER_COUNT];
