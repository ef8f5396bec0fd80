/* The definitions behind kmsprite.h. A struct kmsprite is a player with hooks. */
#pragma once

#pragma GCC visibility push(default)
#include "kmsprite.h"
#pragma GCC visibility pop

#include "display/alarm.h"
#include "player/player.h"
#include "scene/document.h"

struct kmsprite_picture {
    struct kmsprite *owner;
    uint32_t first_frame; /* an index into the owner's pictures */
    int frame_count;
    struct size size;
};

/* What only some sprites have. It is kept apart, so that plain sprites stay small. */
struct sprite_style {
    uint32_t tint;
    int flip;
    fixed scale[2];
    uint32_t angle;             /* in 1/2^32 of a turn */
    struct transform transform; /* made from those three, for a sprite at (0, 0) */
    /* It stays set, so that a spinning sprite does not split its batch as it passes angle 0. */
    bool was_transformed;
    /* It once needed a new batch. It keeps one, so that a blinking sprite repaints only itself. */
    bool starts_batch;
};

struct kmsprite_sprite {
    const struct kmsprite_picture *picture;
    struct kmsprite_sprite *older, *newer;
    struct draw_item item;
    struct sprite_style *style; /* or NULL */
};

struct kmsprite {
    struct player_setup setup;
    struct player *player;           /* NULL until it is open */
    struct state_store *state_store; /* or NULL */
    struct alarm alarm;
    bool alarm_is_due; /* the descriptor is readable now */
    bool is_audio_off;
    bool stepping, load_failed, destroy_after_step;
    const struct surface *last_frame;
    struct error error;

    struct budget budget;
    struct arena handles; /* of pictures, and the names of devices */
    ARRAY(struct picture *) pictures;
    struct kmsprite_sprite *oldest, *newest;
    size_t sprite_count;

    kmsprite_frame_fn *on_frame;
    kmsprite_key_fn *on_key;
    kmsprite_timer_fn *on_timer;
    kmsprite_event_fn *on_event;
    kmsprite_touch_fn *on_touch;
    void *frame_data, *key_data, *timer_data, *event_data, *touch_data;
};

/* Makes the descriptor readable, and has the next step draw a frame. Takes NULL. */
void library_request_frame(struct kmsprite *library);

/* Either pointer may be NULL. */
void library_store_size(struct size size, int *width, int *height);

/* Refuses a NULL or empty string, such as that of an unset variable, and a NULL library. */
bool library_need_text(struct kmsprite *library, const char *text, const char *what);

/* Refuses a library with no display or memory target, and NULL. */
bool library_need_open(struct kmsprite *library);

bool sprites_draw(void *library, struct size scene, enum filter filter, struct draw_list *list);
void sprites_finish(struct kmsprite *library);
void pictures_finish(struct kmsprite *library);
