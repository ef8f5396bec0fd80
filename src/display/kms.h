/* Displays on a DRM/KMS card. */
#pragma once

#include "base/log.h"
#include "display/display.h"

#define MAX_DISPLAYS 4

/* Fields that are zero are chosen automatically. The strings must outlive the display. */
struct kms_request {
    const char *device;
    const char *connector;   /* as the kernel names it: HDMI-A-1; see also kms_displays_create() */
    struct size size;        /* of the mode */
    struct ratio refresh_hz; /* of the mode; the nearest rate within 1 Hz is taken */
    int format;            /* an enum pixel_format plus one, or 0 for the best that the card has */
    bool wait_for_display; /* if none is there at the start */
};

/* On failure the error names the cause (no display, no permission, or another DRM master) and the
 * command that fixes it. Destroying the display restores what the screens showed before. */
struct display *kms_display_create(const struct kms_request *request, const struct log *log,
                                   struct error *error);

struct display_list {
    struct display *items[MAX_DISPLAYS];
    int count;
};

/*
 * Like kms_display_create(), but the request's connector may also be a list, "HDMI-A-1,HDMI-A-2",
 * or "all". Creates one display for each connector, in the order named or else in the kernel's.
 * It is enough that one has a screen: the others are DISPLAY_WAITING until they have.
 *
 * In such a list, `info.connector` is set while a display waits, too. Only if "all" must wait for
 * a card are the names not known: there are then MAX_DISPLAYS displays with empty names, and those
 * for which the card has no connector keep waiting.
 *
 * The displays share the card. Use them from one thread, and poll the `fd` of each. Give set_blank
 * and set_away to each. Destroy each, in any order; the last restores the screens. Only one has
 * planes: the first that comes on while no other has them.
 */
bool kms_displays_create(struct display_list *displays, const struct kms_request *request,
                         const struct log *log, struct error *error);
