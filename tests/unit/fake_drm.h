/*
 * Stands in for libdrm, the cards' device files, the clock and the display's timer, to do what no
 * virtual driver does. A test that uses it is listed under FAKE_DRM_UNITS in rules.mk.
 */
#pragma once

#include <xf86drmMode.h>

#include "base/surface.h"

#define FAKE_CONSOLE_FRAMEBUFFER 7
#define FAKE_FIRST_FRAMEBUFFER 50 /* the others count up from it */
#define FAKE_FIRST_CRTC 300

struct fake_connector {
    uint32_t type, number;
    drmModeConnection connection;
    const drmModeModeInfo *modes;
    int mode_count;
    bool shows_console; /* through the CRTC with the connector's own index */
    uint64_t orientation;
};

struct fake_card {
    int open_errno;
    bool render_only, held;
    bool gone;                           /* its file is missing */
    struct fake_connector connectors[3]; /* up to the first without a number */
};

struct fake_drm {
    /* For the test to set. */
    struct fake_card cards[3];
    int card_count;
    bool no_atomic, no_damage_clips, no_page_flip, no_vblank;
    bool stuck_counter;         /* it reports vblank support, but flips at once with sequence 0 */
    bool refuse_atomic_modeset; /* with EINVAL */
    bool no_xrgb8888, no_rgb565;
    bool no_edid;              /* on any connector */
    bool stuck_crtc;           /* every flip event is lost until the CRTC has been off */
    int64_t modeset_blocks_ns; /* how long each modeset takes, besides its wait for a vblank */
    bool uevent;               /* one is waiting to be read */
    bool link_bad;             /* until a modeset clears it */
    int buffer_limit, busy_flips, lost_events, flip_errno, modeset_errno;
    uint32_t first_sequence; /* of the vblank at time 0 */
    int64_t period_ns;       /* the screen's real refresh period */
    _Atomic int64_t now_ns;  /* worker threads read it too */

    /* For the test to read. */
    int64_t alarm_ns;
    int modesets, atomic_flips, legacy_flips, dirty_calls;
    int buffers, framebuffers, blobs; /* how many exist now */
    int opens;
    uint32_t fourcc;
    uint32_t crtc, on_screen; /* the CRTC that the program last drew on, and its framebuffer */
    bool removed_while_on_screen;
    int64_t shown_ns;
    struct drm_mode_rect clips[MAX_DAMAGE_RECTS];
    int clip_count;
};

extern struct fake_drm fake;

/* One card whose HDMI-A-1 shows the console, at 64x48 and exactly 50 Hz. The time is 100 s. */
void fake_drm_reset(void);

/* The framebuffer on the first card's CRTC with this index, or 0 if it is off. */
uint32_t fake_drm_framebuffer_on(int crtc_index);

/* Sleeps as poll() on the display would. False if nothing would ever wake it. */
bool fake_drm_sleep(void);
