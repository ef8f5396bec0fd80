#include "player/report.h"

#include <stdlib.h>
#include <string.h>

#include "base/monotonic.h"
#include "base/text.h"

json_t *json_quotient(int64_t num, int64_t den)
{
    int64_t thousandths = mul_div_round(num, 1000, den);
    if (thousandths % 1000 == 0)
        return json_integer(thousandths / 1000);
    return json_real((double)thousandths / 1000);
}

json_t *json_clean_text(const char *text)
{
    char *copy = strdup(text);
    if (!copy)
        return NULL;
    text_clean(copy);
    json_t *string = json_string(copy);
    free(copy);
    return string;
}

static json_t *text_or_null(const char *text)
{
    return *text ? json_clean_text(text) : json_null();
}

static json_t *milliseconds(int64_t ns)
{
    return json_real((double)ns / NS_PER_MS);
}

json_t *report_create(const struct display_info *display, struct render_facts render,
                      struct world_facts world, const struct meter *meter)
{
    static const char *const pacings[] = {
        [PACING_NONE] = "none", [PACING_VBLANK] = "vblank", [PACING_TIMER] = "timer"};
    const struct {
        const char *name;
        json_t *value;
    } fields[] = {
        {"device", text_or_null(display->device)},
        {"driver", text_or_null(display->driver)},
        {"connector", text_or_null(display->connector)},
        {"width", json_integer(display->size.width)},
        {"height", json_integer(display->size.height)},
        {"refresh_hz", json_quotient(display->period_s.den, display->period_s.num)},
        {"pacing", json_string(pacings[display->pacing])},
        {"cpu", json_string(render.cpu)},
        {"threads", json_integer(render.threads)},
        {"frames", json_integer(meter->frames)},
        {"missed", json_integer(meter->missed)},
        {"worst_lag", json_integer(meter->worst_lag)},
        {"sprites", json_integer(world.sprites)},
        {"scene_ms", json_quotient(world.time, FLICKS_PER_MS)},
        {"recoveries", json_integer(0)},
        {"render_ms", json_pack("{so so so}", "p50", milliseconds(meter_draw_ns(meter, 50)), "p99",
                                milliseconds(meter_draw_ns(meter, 99)), "max",
                                milliseconds(meter->longest_draw_ns))},
    };
    json_t *report = json_object();
    bool whole = true;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        whole &= json_object_set_new(report, fields[i].name, fields[i].value) == 0;
    if (whole)
        return report;
    json_decref(report);
    return NULL;
}
