/* What the machine has for displays, found without changing anything. */
#pragma once

#include <xf86drmMode.h>

#include "base/array.h"
#include "display/kms.h"

struct survey_mode {
    struct size size;
    struct ratio refresh_hz;
    bool interlaced, preferred;
    drmModeModeInfo timing;
};

struct survey_connector {
    uint32_t id;
    char name[32];
    bool ours;          /* we play on it now */
    const char *status; /* "connected", "disconnected" or "unknown" */
    ARRAY(struct survey_mode) modes;
};

struct survey_card {
    char path[256], driver[32];
    bool atomic;
    bool denied;           /* we may not open it, so its connectors are not known */
    bool held;             /* by another program */
    struct error obstacle; /* FAULT_NONE if nothing keeps us from using it */
    ARRAY(struct survey_connector) connectors;
};

struct survey {
    ARRAY(struct survey_card) cards;
    /* What kms_display_create() would choose, and why; NULL if there is nothing. */
    const struct survey_card *card;
    const struct survey_connector *connector;
    const struct survey_mode *mode;
    char reason[256];
    /* The error that kms_display_create() would give, or FAULT_NONE. */
    struct error obstacle;
};

/* Fails only if memory ran out. Finish the survey either way. */
bool survey_init(struct survey *survey, const struct kms_request *request, struct error *error);

/* A card that the surveyor holds itself, and the connector that it plays on, or 0. */
struct survey_tenant {
    int fd;
    const char *path;
    uint32_t connector;
};

/* The same for a tenant, if not NULL, whose screen is chosen unless another is better. */
bool survey_init_as(struct survey *survey, const struct kms_request *request,
                    const struct survey_tenant *tenant, struct error *error);
void survey_finish(struct survey *survey);
