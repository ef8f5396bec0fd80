/* Which card, connector and mode to play on, or why there is none. */
#pragma once

#include "display/survey.h"

/* Fills in the survey's choice, reason and obstacle from its cards. */
void choose_output(struct survey *survey, const struct kms_request *request);
