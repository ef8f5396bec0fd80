/* Powers the displays down and up, and with --cec the television too. */
#pragma once

#include "input/input.h"
#include "player/output.h"

/* `input` may be NULL. */
void blanking_set(struct output *output, struct input *input, bool blank);
