/*
 * The requests for another scene, and the order in which they are loaded.
 *
 * Requests from outside are served in turn, so each has its own result. A request from the playing
 * scene itself waits behind them, and is dropped if that scene is replaced first.
 */
#pragma once

#include <stdint.h>

#include "base/array.h"

/* Who asks, from the weakest to the strongest. */
enum request_origin {
    ORIGIN_SCHEDULE, /* a schedule; the switcher queues its request as the scene's */
    ORIGIN_SCENE,    /* a timer, a hit or an end */
    ORIGIN_USER,     /* a key, a tap, a signal, --do or the library; the latest choice wins */
    ORIGIN_CLIENT,   /* a client of the control socket, which waits for the result */
};

/* All zeros is none. */
struct load_request {
    uint64_t id;
    enum request_origin origin;
    char *path; /* NULL reloads the scene that is playing when its turn comes */
};

/* All zeros is an empty queue. */
struct request_queue {
    struct load_request loading;
    ARRAY(struct load_request) waiting; /* oldest first */
    struct load_request from_scene;
    uint64_t last_id;
};

/*
 * Returns the id of the request, or 0 if memory ran out. A repeat of the latest request is merged
 * with it, and gets its id.
 */
uint64_t request_queue_push(struct request_queue *queue, const char *path,
                            enum request_origin origin);

/* The same for a request that is never merged with an earlier one, and never dropped. */
uint64_t request_queue_append(struct request_queue *queue, const char *path);

/* Withdraws the playing scene's request, unless it is loading. */
void request_queue_withdraw(struct request_queue *queue);

/* Whether request_queue_start() would return a request. */
bool request_queue_can_start(const struct request_queue *queue);

/* Makes the next request the one that is loading. NULL if there is none, or one is loading. */
const struct load_request *request_queue_start(struct request_queue *queue);

/* Removes the request that is loading. `replaced_scene` says whether it succeeded. */
void request_queue_end(struct request_queue *queue, bool replaced_scene);

/* Removes every request, and frees the memory. Ids are not used again. */
void request_queue_clear(struct request_queue *queue);
