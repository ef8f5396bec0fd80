/*
 * Content is what takes too long to make between two frames: a drawn text, a QR code, a decoded
 * photo. A layer puts a request, as plain bytes, in a slot. The slot's maker answers it outside the
 * engine, and the old content stays until then. Only the latest request of a slot is made, and only
 * just before a frame. The text requests of one frame are answered together.
 */
#pragma once

#include <string.h>

#include "base/array.h"
#include "base/file.h"

struct content_job; /* in scene/content_job.h */
struct layer;

/* The first member of what a maker returns. The maker sets `destroy`, and zeros the rest. */
struct content {
    void (*destroy)(struct content *content);
    uint64_t bytes; /* content_destroy() subtracts these from *account */
    _Atomic uint64_t *account;
    struct content *next; /* in a list of retired content */
};

/* Destroys it and those after it in its list. Takes NULL. */
void content_destroy(struct content *content);

/* Each queue has a thread, so that a photo never delays a clock. */
enum content_queue {
    QUEUE_TEXT, /* the only queue whose makers may use fonts */
    QUEUE_FILE,
    QUEUE_COUNT,
};

/* The first member of a struct in a section's data. It does not change once the scene has loaded.
 */
struct content_maker {
    enum content_queue queue;
    /*
     * Runs on any thread. A NUL follows the bytes of the request. On failure it returns NULL, and
     * the error, if it has set one, is logged unless the slot's last answer was the same error.
     */
    struct content *(*make)(const struct content_maker *maker, struct bytes request,
                            struct content_job *job, struct error *error);
};

/* A slot must stay at one address for the life of its layer. */
struct content_slot {
    struct content *content; /* the last good answer, or NULL */
    bool is_pending;         /* the latest request has no answer yet */
    bool has_failed;         /* the last answer was a failure */

    /* Layers do not use the rest. */
    const struct content_maker *maker;
    struct layer *layer; /* NULL if it is shared */
    struct content_slots *list;
    struct content_slot *next;
    ARRAY(uint8_t) request;  /* with its NUL; empty if there is none */
    uint64_t serial;         /* of the latest request */
    uint64_t cleared_serial; /* answers to requests up to this one are dropped */
    uint64_t error_hash;     /* of the last answer's error, or 0 */
    bool is_urgent;
};

/* All the slots of a world. */
struct content_slots {
    struct content_slot *first;
    size_t pending_count, urgent_count;
    bool has_new_urgent; /* world_advance() stops for it */
    bool can_be_late;    /* events may wait for content; false if their times are exact */
    bool lacks_slide;    /* the last world_draw() left out a slide, and nothing has arrived since */
    struct content *retired;   /* replaced content of QUEUE_FILE, which that queue's thread frees */
    _Atomic uint64_t *account; /* the plan's */
};

void content_slot_init(struct content_slot *slot, struct layer *layer,
                       const struct content_maker *maker);

/* For a live image. Every layer's `image_changed` is told of its answers. */
void content_slot_init_shared(struct content_slot *slot, struct content_slots *list,
                              const struct content_maker *maker);

/* For the layer's `finish`. The slot may be all zeros. */
void content_slot_finish(struct content_slot *slot);

/*
 * Does nothing, and allocates nothing, if the bytes equal those of the latest request. False if
 * memory ran out.
 */
bool content_slot_request(struct content_slot *slot, struct bytes request);

/*
 * The same, for content on which the layer's next event depends. It does not wait for a frame, and
 * when frames are exact it is made before time goes on.
 */
bool content_slot_request_now(struct content_slot *slot, struct bytes request);

/* Whether these bytes are the latest request. */
bool content_slot_has_request(const struct content_slot *slot, struct bytes request);

/* Has the latest request, if there is one, made again, as for a file that has changed. */
void content_slot_refresh(struct content_slot *slot);

/* Gives up the answer to the latest request, and keeps the content. */
void content_slot_abandon(struct content_slot *slot);

/* Frees the content and forgets the request. An answer that is being made is dropped. */
void content_slot_clear(struct content_slot *slot);

/*
 * For `copy_state`: replaces the content and the request with those of the old world's slot. Only
 * for QUEUE_FILE, and for content that does not point into its scene.
 */
void content_slot_move(struct content_slot *slot, struct content_slot *old);

/*
 * Takes the answer to the request with this serial, which is NULL for a failure. False if it was
 * dropped.
 */
bool content_slot_answer(struct content_slot *slot, uint64_t serial, struct content *content);

static inline struct bytes bytes_of_text(const char *text)
{
    return (struct bytes){(const uint8_t *)text, strlen(text)};
}
