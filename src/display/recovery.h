/*
 * Opens a screen, detects when it is lost, and opens one again.
 *
 *                        a probe finds a screen
 *         +---------+ --------------------------> +----+
 *         | WAITING |                             | ON | --+ a probe finds
 *         +---------+ <-------------------------- +----+ <-+ the same screen
 *           ^    |      a probe finds none or       |  ^
 *           |    |      another; a call fails       |  |
 *           |    |                                  |  |
 *           |    +---------> +-------+ <------------+  |
 *           |     on request | BLANK | on request      |
 *           |                | AWAY  |                 |
 *           +--------------- +-------+ ----------------+
 *                     request withdrawn, then a probe
 *
 *     state     card                          CRTC and buffers
 *     ON        open                          in use; the first frame sets the mode
 *     WAITING   open if it still exists       off, freed
 *     BLANK     open                          off, freed
 *     AWAY      closed, and not probed        restored
 *
 * Keeping the card open keeps the text console off the screen.
 *
 * The contents of a hotplug event are ignored. An event only schedules a probe, which lists the
 * cards and compares the best choice with the current output, so every fault takes the same path.
 * A probe also runs without an event:
 *
 * - while another program is master of a card, because no event says when it exits;
 * - after a failed call, with a delay that doubles while the failures continue;
 * - for five minutes while a screen's EDID is missing, because no event says when it is readable.
 *
 * Displays that share a card each go through these states by themselves. While one has the card
 * open, all look for their screens on that card alone.
 *
 * The caller always sees another state between two screens, so it can finish its statistics with
 * the old refresh clock.
 */
#pragma once

#include "display/hotplug.h"
#include "display/kms_output.h"

struct recovery {
    struct display *display; /* receives state, obstacle and info at each DISPLAY_CHANGED */
    struct kms_request request;
    struct log log;
    int index; /* among the users of the card */
    struct hotplug hotplug;
    struct kms_output output;

    enum display_state state;
    struct error obstacle;
    bool changed;                  /* DISPLAY_CHANGED has not been returned yet */
    bool blank, away;              /* as requested by the caller */
    int64_t next_probe_ns;         /* or ALARM_NEVER */
    int64_t edid_missing_since_ns; /* or 0; a hotplug event resets it */

    bool had_picture, lost;
    struct error logged;          /* the last cause logged; cleared when the picture is back */
    struct error failure;         /* the last failed call */
    int64_t retry_ns, backoff_ns; /* the end and the length of the delay after `failure` */
};

/* Runs the first probe, and adds the card and hotplug events to the alarm of the card's user with
 * this index. Call recovery_finish() even if this fails. */
bool recovery_init(struct recovery *recovery, struct display *display,
                   const struct kms_request *request, const struct log *log,
                   struct shared_card *card, int index, struct error *error);
void recovery_finish(struct recovery *recovery);

/* Does the work that is due. Returns DISPLAY_QUIET, DISPLAY_CHANGED or DISPLAY_FAILED. */
enum display_event_kind recovery_dispatch(struct recovery *recovery, struct error *error);

/* The time at which to call recovery_dispatch(), unless an event comes first. */
int64_t recovery_due_ns(const struct recovery *recovery);

/* Whether the output may be drawn into and flipped. */
bool recovery_is_on(const struct recovery *recovery);

/* Handles a failed call on the output. Returns false if the run must end with `cause`. */
bool recovery_handle_failure(struct recovery *recovery, const struct error *cause);

/* Call this when the first frame of a new output is on screen. */
void recovery_note_first_frame(struct recovery *recovery);

void recovery_request_state(struct recovery *recovery, bool blank, bool away);
