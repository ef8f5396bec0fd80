/* The data of a [tween] section, for the actions that name it. */
#pragma once

#include <stdbool.h>

struct tween_data {
    bool has_start_action; /* somewhere in the scene */
};
