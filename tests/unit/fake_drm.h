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
#define FAKE_FIRST_PRIMARY 401 /* a plane for each of the three CRTCs */
#define FAKE_FIRST_OVERLAY 404
#define FAKE_MAX_OVERLAYS 20
#define FAKE_CRTC_COUNT 3

struct fake_connector {
    uint32_t type, number;
    drmModeConnection connection;
    const drmModeModeInfo *modes;
    int mode_count;
    bool shows_console; /* through the CRTC with the connector's own index */
    uint64_t orientation, top_margin;
};

struct fake_card {
    int open_errno;
    bool render_only, held;
    bool gone;                           /* its file is missing */
    struct fake_connector connectors[3]; /* up to the first without a number */
};

/* What concerns one CRTC alone. */
struct fake_head {
    /* For the test to set. */
    int64_t period_ns; /* or 0 for the card's */
    bool is_stuck;     /* every flip event is lost until the CRTC has been off */
    int lost_events;

    /* For the test to read. */
    int modesets, flips;
};

struct fake_drm {
    /* For the test to set. */
    struct fake_card cards[3];
    int card_count, crtc_count;
    struct fake_head heads[FAKE_CRTC_COUNT];
    bool clones_console;   /* the first CRTC shows it on every connector that `shows_console` */
    bool shares_primaries; /* any CRTC can use any primary plane */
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

    /* For the test to set: the planes. Any CRTC can use any overlay. */
    int overlay_count;
    bool has_zpos; /* without it, planes stack in the order of their ids */
    uint8_t primary_zpos, overlay_zpos[FAKE_MAX_OVERLAYS]; /* up to FAKE_MAX_OVERLAYS */
    bool no_scaling, no_rotation;
    bool no_yuv420, no_nv12;
    bool no_color_properties;     /* neither "COLOR_ENCODING" nor "COLOR_RANGE" */
    bool no_odd_yuv;              /* a YUV plane's source must have even coordinates */
    bool stays_on_under_overlays; /* the legacy call cannot switch such a CRTC off */
    bool no_alpha;                /* planes have neither "alpha" nor "pixel blend mode" */
    bool checks_load;    /* against the limits of a Raspberry Pi 3, and refuses with ENOSPC */
    int max_planes;      /* on at once, or 0 for any number */
    int refused_commits; /* the next so many that use an overlay or scale fail, but pass a test */
    int max_side;        /* of a framebuffer */
    size_t memory_limit_bytes; /* for all buffers, or 0 */
    void (*on_shown)(void);    /* called whenever a frame of the program's reaches the screen */

    /* For the test to read. */
    int modesets, atomic_flips, legacy_flips, dirty_calls, test_commits;
    int darkenings; /* the modesets that switched `crtc` off */
    int planes_on;  /* on `crtc`, the primary among them */
    int yuv_planes_on;
    int properties_set;               /* by the last atomic commit */
    int buffers, framebuffers, blobs; /* how many exist now */
    int opens, buffers_created;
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

/* Adds HDMI-A-2, which shows the console through the second CRTC, at 80x60 and exactly 40 Hz. */
void fake_drm_add_head(void);

enum fake_board {
    FAKE_PI_3, /* checks the load, and takes buffers up to 2048 pixels long */
    FAKE_PI_4, /* does not check it, and takes 7680 */
};

/* Gives the card vc4's 16 overlays, and 64 MiB for buffers. Call it after fake_drm_reset(). */
void fake_drm_use_vc4(enum fake_board board);

/* Switches an overlay on, as another program might have left it. */
void fake_drm_leave_overlay_on(int overlay, int crtc_index);

/* Whether every overlay is off, and no plane scales, fades, turns or has other YUV colours. */
bool fake_drm_planes_are_reset(void);

/* Writes what is on screen, as opaque ARGB in rows of the mode's width. Scaling takes the nearest
 * pixel, where a real vc4 would smooth. */
void fake_drm_compose(uint32_t *pixels);

/* Likewise for the CRTC with this index, whether or not it is `crtc`. */
void fake_drm_compose_head(int crtc_index, uint32_t *pixels);

/* The framebuffer on the first card's CRTC with this index, or 0 if it is off. */
uint32_t fake_drm_framebuffer_on(int crtc_index);

/* Sleeps as poll() on all displays would. False if nothing would ever wake it. */
bool fake_drm_sleep(void);
