/* Chooses the card, and a mode for each connector, when several connectors are asked for. */
#pragma once

#include "display/kms_probe.h"

/* Sets the names for which "all" stands, which are none if there is no card. */
void name_all_connectors(struct connector_list *list, const struct kms_probe *probe);

/* Sets the probe's outputs and obstacle. Its card, connector, mode and reason become those of the
 * first output that has a screen. */
void choose_connector_list(struct kms_probe *probe, const struct kms_request *request);
