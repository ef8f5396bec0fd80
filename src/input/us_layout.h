/* The characters that keys type on a US keyboard, which is what barcode scanners imitate. */
#pragma once

#include "input/input.h"

/* The ASCII character, or 0. The keypad types digits whatever NumLock says. */
char us_layout_character(struct key_press press);

/* Enter on a keyboard or a keypad, or OK on a remote control. */
bool key_is_enter(int code);
