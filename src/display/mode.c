#include "display/mode.h"

#include <stdlib.h>

#define DEFAULT_MILLIHERTZ 60000
#define SMOOTH_MILLIHERTZ 49500 /* a nominal 50 Hz may be slightly less */
#define TOLERANCE_MILLIHERTZ 1000
#define DUMMY_CLOCK_KHZ 1 /* from the kernel's DRM_SIMPLE_MODE, which SPI panels use */

static struct ratio refresh_rate(const drmModeModeInfo *timing)
{
    int64_t pixels_per_second = timing->clock * INT64_C(1000);
    int64_t pixels = (int64_t)timing->htotal * timing->vtotal * max64(timing->vscan, 1);
    if (pixels_per_second == 0 || pixels == 0) /* a panel with no scan-out of its own */
        return ratio_of(timing->vrefresh ? timing->vrefresh : DEFAULT_MILLIHERTZ / 1000, 1);
    /* A made-up clock, or a rate under 1 Hz. The kernel computes `vrefresh` from the same clock. */
    if (timing->clock == DUMMY_CLOCK_KHZ || pixels_per_second < pixels)
        return ratio_of(DEFAULT_MILLIHERTZ / 1000, 1);
    if (timing->flags & DRM_MODE_FLAG_INTERLACE)
        pixels_per_second *= 2;
    if (timing->flags & DRM_MODE_FLAG_DBLSCAN)
        pixels *= 2;
    return ratio_of(pixels_per_second, pixels);
}

struct kms_mode mode_from_timing(const drmModeModeInfo *timing)
{
    return (struct kms_mode){
        .size = {timing->hdisplay, timing->vdisplay},
        .refresh_hz = refresh_rate(timing),
        .interlaced = timing->flags & DRM_MODE_FLAG_INTERLACE,
        .preferred = timing->type & DRM_MODE_TYPE_PREFERRED,
        .timing = *timing,
    };
}

/* Rounds to the nearest millihertz. */
static int64_t rate_millihertz(struct ratio hertz)
{
    return mul_div_round(hertz.num, 1000, hertz.den);
}

static int64_t distance_millihertz(const struct kms_mode *mode, const struct kms_request *request)
{
    int64_t wanted =
        request->refresh_hz.num ? rate_millihertz(request->refresh_hz) : DEFAULT_MILLIHERTZ;
    return llabs(rate_millihertz(mode->refresh_hz) - wanted);
}

static bool matches_request(const struct kms_mode *mode, const struct kms_request *request)
{
    return (!request->size.width || size_equal(mode->size, request->size)) &&
           (!request->refresh_hz.num || distance_millihertz(mode, request) <= TOLERANCE_MILLIHERTZ);
}

/* Ignores orientation, since many panels are portrait. */
static bool fits(struct size size, int long_side, int short_side)
{
    return max64(size.width, size.height) <= long_side &&
           min64(size.width, size.height) <= short_side;
}

static struct size native_size(const struct probed_connector *connector)
{
    for (size_t i = 0; i < connector->modes.count; i++) {
        if (connector->modes.items[i].preferred)
            return connector->modes.items[i].size;
    }
    return connector->modes.items[0].size;
}

/* Scores are compared entry by entry, and the higher one wins. */
struct score {
    int64_t entries[8];
};

static struct score score_of(const struct kms_mode *mode, struct size native,
                             const struct kms_request *request)
{
    bool smooth = !mode->interlaced && rate_millihertz(mode->refresh_hz) >= SMOOTH_MILLIHERTZ;
    bool is_native = size_equal(mode->size, native);
    int64_t area = (int64_t)mode->size.width * mode->size.height;
    return (struct score){{
        smooth && !request->refresh_hz.num,
        !mode->interlaced,
        is_native && fits(mode->size, 1920, 1200),
        fits(mode->size, 1920, 1080) ? area : 0,
        is_native,
        -area,
        -distance_millihertz(mode, request),
        mode->preferred,
    }};
}

static bool is_better(struct score a, struct score b)
{
    for (size_t i = 0; i < COUNT_OF(a.entries); i++) {
        if (a.entries[i] != b.entries[i])
            return a.entries[i] > b.entries[i];
    }
    return false;
}

const struct kms_mode *mode_choose(const struct probed_connector *connector,
                                   const struct kms_request *request)
{
    if (connector->modes.count == 0)
        return NULL;
    const struct size native = native_size(connector);
    const struct kms_mode *best = NULL;
    for (size_t i = 0; i < connector->modes.count; i++) {
        const struct kms_mode *mode = &connector->modes.items[i];
        if (matches_request(mode, request) &&
            (!best || is_better(score_of(mode, native, request), score_of(best, native, request))))
            best = mode;
    }
    return best;
}
