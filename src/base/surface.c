#include "base/surface.h"

const char *const pixel_format_names[PIXEL_FORMAT_COUNT + 1] = {
    [FORMAT_XRGB8888] = "xrgb8888",
    [FORMAT_RGB565] = "rgb565",
};
