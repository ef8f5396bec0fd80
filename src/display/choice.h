/* Which card, connector and mode to play on, or why there is none. */
#pragma once

#include "display/kms_probe.h"

/* Fills in the survey's choice, reason and obstacle from its cards. */
void choose_connector(struct kms_probe *probe, const struct kms_request *request);
