/* Computes a mode's exact refresh rate, and chooses among a connector's modes. */
#pragma once

#include "display/kms_probe.h"

struct kms_mode mode_from_timing(const drmModeModeInfo *timing);

/* Returns the best mode that matches the request, or NULL. */
const struct kms_mode *mode_choose(const struct probed_connector *connector,
                                   const struct kms_request *request);
