/* What the player can ask for. A stream runs until the player hangs up. */
#pragma once

#include "decoder/channel.h"

void run_probe(void);
noreturn void run_video(struct channel *channel);
noreturn void run_sound(struct channel *channel);
