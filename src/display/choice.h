/* Chooses the card, connector and mode to play on. */
#pragma once

#include "display/kms_probe.h"

/* Sets the probe's card, connector, mode, reason and obstacle from its list of cards. */
void choose_connector(struct kms_probe *probe, const struct kms_request *request);
