/* The part of fake_drm.c that holds buffers and planes, checks them, and composes the screen. */
#pragma once

#include "fake_drm.h"

/* A property's id. */
enum fake_property {
    PROPERTY_TYPE = 1,
    PROPERTY_ORIENTATION,
    PROPERTY_TOP_MARGIN,
    PROPERTY_LINK,
    PROPERTY_CRTC,
    PROPERTY_MODE,
    PROPERTY_ACTIVE,
    PROPERTY_FRAMEBUFFER,
    PROPERTY_SOURCE_X,                  /* and then y, width and height */
    PROPERTY_X = PROPERTY_SOURCE_X + 4, /* likewise */
    PROPERTY_EDID = PROPERTY_X + 4,
    PROPERTY_DAMAGE,
    PROPERTY_ALPHA,
    PROPERTY_BLEND,
    PROPERTY_ZPOS,
    PROPERTY_ROTATION,
    PROPERTY_ENCODING,
    PROPERTY_RANGE,
    PROPERTY_END,
};

enum {
    CRTC_COUNT = FAKE_CRTC_COUNT,
    CURSOR_PLANE = FAKE_FIRST_PRIMARY - 1, /* the lowest id of a plane */
    PLANE_COUNT = 1 + CRTC_COUNT + FAKE_MAX_OVERLAYS,
    BLEND_COVERAGE = 0, /* as a plane starts, so that a program has to choose the other */
    BLEND_PREMULTIPLIED = 1,
    /* Not the kernel's numbers, so that a program has to look them up. A plane starts with 0. */
    ENCODING_BT709 = 0,
    ENCODING_BT601 = 5,
    RANGE_LIMITED = 0,
    RANGE_FULL = 7,
};

/* What a commit sets: each mode's size, and the properties of each plane from CURSOR_PLANE on. */
struct fake_state {
    struct size screens[CRTC_COUNT];
    uint64_t planes[PLANE_COUNT][PROPERTY_END];
};

void fake_planes_reset(void);

/* The state after the last commit, which may not be on screen yet. */
struct fake_state *fake_planes_committed(void);

bool fake_planes_has_property(enum fake_property property);
uint64_t fake_planes_value(uint32_t plane, enum fake_property property);

/* Sets a CRTC's primary plane as the legacy calls do, and leaves the other planes. */
void fake_planes_set_primary(struct fake_state *state, uint32_t crtc, uint32_t framebuffer);

/* Returns 0, or the errno with which the driver refuses the state. */
int fake_planes_check(const struct fake_state *state);

/* Whether the state has an overlay on, or a primary plane that scales. */
bool fake_planes_are_used(const struct fake_state *state);

/* The committed state of `fake.crtc` reaches its screen. */
void fake_planes_show(void);

void *fake_planes_map(uint64_t offset, size_t bytes);
