/* A mode's exact rate, and which of a screen's modes to take. */
#pragma once

#include "display/survey.h"

struct survey_mode mode_from_timing(const drmModeModeInfo *timing);

/* The best of the modes that meet the request, or NULL. */
const struct survey_mode *mode_choose(const struct survey_connector *connector,
                                      const struct kms_request *request);
