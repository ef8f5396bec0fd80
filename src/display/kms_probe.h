/* Lists the cards, connectors, modes and planes of the machine, without changing anything. */
#pragma once

#include <xf86drmMode.h>

#include "base/array.h"
#include "display/card_planes.h"
#include "display/connector_list.h"

struct kms_mode {
    struct size size;
    struct ratio refresh_hz;
    bool interlaced, preferred;
    drmModeModeInfo timing;
};

struct probed_connector {
    uint32_t id;
    char name[32];
    bool in_use;        /* this process plays on it now */
    bool edid_missing;  /* connected, of a type that has an EDID, but none could be read */
    const char *status; /* "connected", "disconnected" or "unknown" */
    ARRAY(struct kms_mode) modes;
};

struct probed_card {
    char path[256], driver[32];
    bool atomic;
    int crtc_count;
    bool denied;           /* no permission to open it, so its connectors are unknown */
    bool has_other_master; /* another program is its DRM master */
    struct error obstacle; /* why it cannot be used, or FAULT_NONE */
    ARRAY(struct probed_connector) connectors;
    card_plane_list planes; /* empty unless the probe `lists_planes` */
};

/* One connector of a list. */
struct probed_output {
    char name[32];
    const struct kms_mode *mode; /* NULL if it has no screen */
};

struct kms_probe {
    ARRAY(struct probed_card) cards;
    bool lists_planes;
    /* What kms_displays_create() would choose, and why; NULL if there is nothing. */
    const struct probed_card *card;
    const struct probed_connector *connector;
    const struct kms_mode *mode;
    char reason[256];
    struct probed_output outputs[MAX_DISPLAYS]; /* only if the request has a list of connectors */
    int output_count;
    /* The error that kms_displays_create() would give, or FAULT_NONE. */
    struct error obstacle;
};

/* Fails only if memory ran out. Call kms_probe_finish() even then. */
bool kms_probe_init(struct kms_probe *probe, const struct kms_request *request,
                    struct error *error);

/* A card that the caller has open, and the connector that it plays on, or 0. */
struct open_card {
    int fd;
    const char *path;
    uint32_t connector;
};

/* Like kms_probe_init(), but chooses nothing, and lists no planes, which take hundreds of ioctls.
 * `device` and `own_card` may be NULL. In a later choice, the connector of `own_card` wins a tie.
 */
bool kms_probe_init_with(struct kms_probe *probe, const char *device,
                         const struct open_card *own_card, struct error *error);
void kms_probe_finish(struct kms_probe *probe);
