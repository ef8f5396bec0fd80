/* The file of the font that is compiled in. */
#pragma once

#include "base/file.h"

/* It lasts as long as the program. Its data is NULL if memory ran out. */
struct bytes builtin_font(void);
