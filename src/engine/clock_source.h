/* The words of a [clock], as the source of a text layer. */
#pragma once

#include "base/clock_format.h"
#include "engine/live_text.h"

struct clock_source {
    struct text_source source;
    struct clock_format format;
};

/* The functions for `source`. */
extern const struct text_source clock_source_functions;
