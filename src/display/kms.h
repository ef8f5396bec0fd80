/* A display on a DRM/KMS card. */
#pragma once

#include "base/log.h"
#include "display/display.h"

/* Fields that are zero are chosen automatically. The strings must outlive the display. */
struct kms_request {
    const char *device;
    const char *connector;   /* as the kernel names it: HDMI-A-1 */
    struct size size;        /* of the mode */
    struct ratio refresh_hz; /* of the mode; the nearest rate within 1 Hz is taken */
    int format;            /* an enum pixel_format plus one, or 0 for the best that the card has */
    bool wait_for_display; /* if none is there at the start */
};

/* On failure the error names the cause (no display, no permission, or another DRM master) and the
 * command that fixes it. Destroying the display restores what the screens showed before. */
struct display *kms_display_create(const struct kms_request *request, const struct log *log,
                                   struct error *error);
