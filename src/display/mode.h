/* A mode's exact rate, and which of a screen's modes to take. */
#pragma once

#include "display/kms_probe.h"

struct kms_mode mode_from_timing(const drmModeModeInfo *timing);

/* The best of the modes that meet the request, or NULL. */
const struct kms_mode *mode_choose(const struct probed_connector *connector,
                                   const struct kms_request *request);
