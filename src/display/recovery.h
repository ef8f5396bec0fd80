/*
 * Gets a screen, notices when it is lost, and gets one again.
 *
 *                        a look finds a screen
 *         +---------+ --------------------------> +----+
 *         | WAITING |                             | ON | --+ a look finds
 *         +---------+ <-------------------------- +----+ <-+ the same screen
 *           ^    |      a look finds none or        |  ^
 *           |    |      another; a call fails       |  |
 *           |    |                                  |  |
 *           |    +---------> +-------+ <------------+  |
 *           |      asked to  | BLANK |  asked to       |
 *           |                | AWAY  |                 |
 *           +--------------- +-------+ ----------------+
 *                     no longer asked to: by a look
 *
 *     state     card                          CRTC and buffers
 *     ON        held                          ours; the first frame sets the mode
 *     WAITING   held if it is still there     off, freed
 *     BLANK     held                          off, freed
 *     AWAY      closed, and not looked at     given back
 *
 * Holding the card is what keeps the text console off the screen.
 *
 * No event is believed. Each only brings on a look, which surveys the cards and compares the best
 * choice with what we have, so every fault takes the same path. Without an event we look only
 * while another program holds a card, as nothing tells when it lets go, and after a failed call,
 * with a pause that doubles while failures go on.
 *
 * One screen never follows another without a state in between, so the caller can close its books
 * by the old refresh clock.
 */
#pragma once

#include "display/hotplug.h"
#include "display/kms_output.h"

struct recovery {
    struct display *display; /* gets the state, obstacle and info with each DISPLAY_CHANGED */
    struct kms_request request;
    struct log log;
    struct alarm *alarm;
    struct hotplug hotplug;
    struct kms_output output;

    enum display_state state;
    struct error obstacle;
    bool changed;          /* and the caller has yet to be told */
    bool blank, away;      /* what the caller wants */
    int64_t next_probe_ns; /* or ALARM_NEVER */

    bool had_picture, lost;
    struct error logged;          /* the last cause that the log got, until the picture is back */
    struct error failure;         /* the last failed call, */
    int64_t retry_ns, backoff_ns; /* and the end and length of the pause after it */
};

/* Takes the first look. The card and hotplug events ring the alarm. Finish it either way. */
bool recovery_init(struct recovery *recovery, struct display *display,
                   const struct kms_request *request, const struct log *log, struct alarm *alarm,
                   struct error *error);
void recovery_finish(struct recovery *recovery);

/* Does what is due: DISPLAY_QUIET, DISPLAY_CHANGED or DISPLAY_FAILED. */
enum display_event_kind recovery_dispatch(struct recovery *recovery, struct error *error);

/* When the next step is due, if no event comes first. */
int64_t recovery_due_ns(const struct recovery *recovery);

/* Whether the output may be drawn into and flipped. */
bool recovery_is_on(const struct recovery *recovery);

/* A call on the output has failed. False if that ends the run, and is the error to give. */
bool recovery_handle_failure(struct recovery *recovery, const struct error *cause);

/* The first frame of this output is on screen. */
void recovery_note_first_frame(struct recovery *recovery);

void recovery_request_state(struct recovery *recovery, bool blank, bool away);
