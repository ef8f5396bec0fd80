/* Splits a value such as `red -> blue` into its stops, for tweens and gradients. */
#pragma once

#include <stdint.h>

uint32_t count_arrows(const char *text);

/* Terminates and returns the first stop of *rest. */
const char *cut_stop(char **rest);
