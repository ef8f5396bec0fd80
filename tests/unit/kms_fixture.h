/* One KMS display on the card of fake_drm.h, and what it logs. */
#pragma once

#include "display/kms.h"
#include "fake_drm.h"

extern struct kms_request display_request; /* for the test to set */
extern struct display *display;
extern struct error display_error;
extern const struct log display_log;
extern char log_text[1024]; /* as many lines as fit */
extern int log_lines;

/* Resets the card, the request, the log and the count of allocations. */
int kms_set_up(void **state);

/* Fails if the display leaves anything on the card, or has removed a buffer that was on screen. */
int kms_tear_down(void **state);

bool create_display(void);
void destroy_display(void);

/* Sleeps until the next event, asserts that it is of this kind, and returns its refresh. */
int64_t await_event(enum display_event_kind kind);
