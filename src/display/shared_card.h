/*
 * The card that one or more displays play on. A card has one master, so they share one descriptor.
 *
 * Each display is a user. A user joins when it has found a screen, and leaves when it must let go
 * of the card. The first to join opens the card, and the last to leave restores and closes it.
 * No user changes another's state: it leaves a fact here, and sets the other's alarm.
 */
#pragma once

#include "display/alarm.h"
#include "display/connector_list.h"
#include "display/refresh_clock.h"
#include "display/saved_crtcs.h"

struct card_user {
    struct alarm *alarm;         /* NULL if there is no such user */
    const struct kms_pipe *pipe; /* NULL unless it has joined; its `crtc` is 0 while it has none */
    bool has_flipped;            /* at `flip`, and it has not taken note of that yet */
    struct vblank flip;
};

struct shared_card {
    int references;
    int fd; /* -1 while no user has joined */
    char path[256];
    struct saved_crtcs saved;
    struct card_user users[MAX_DISPLAYS];
    struct connector_list connectors; /* one for each user; all zeros for a single display */
    bool had_picture;                 /* on any screen */
    bool is_locked;                   /* by a restart; see kms_output_begin_restart() */
    bool is_lost;                     /* every user must leave before it is opened again */
};

/* Returns a card that is not open yet, with one reference. Releasing the last frees it. */
struct shared_card *shared_card_create(const struct connector_list *connectors,
                                       struct error *error);
void shared_card_release(struct shared_card *card);

/* Opens the card and becomes its master, unless it is open already. Changes no screen. */
bool shared_card_join(struct shared_card *card, struct card_user *user, const struct kms_pipe *pipe,
                      const char *path, struct error *error);
void shared_card_leave(struct shared_card *card, struct card_user *user);

/* Whether another user has joined. */
bool shared_card_has_others(const struct shared_card *card, const struct card_user *user);

/* The pipes that have a CRTC. */
struct pipe_list shared_card_pipes(const struct shared_card *card);

/* Switches off the screens that no user plays on. Call it before changing a screen. */
void shared_card_take_over(struct shared_card *card);

/* Sets `is_lost` if the open card has gone, or the descriptor is no longer its master. */
void shared_card_check(struct shared_card *card);

void shared_card_unlock(struct shared_card *card);

/* Reads the card's events without blocking, and gives each flip to the user of its CRTC. The
 * flips must have the card as their user data. */
void shared_card_read_flips(struct shared_card *card);
