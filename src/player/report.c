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

/* To two decimals, which a fixed-point fraction holds exactly enough. */
static json_t *percentage(fixed fraction)
{
    return json_quotient(mul_div_round(fraction, 10000, FIXED_ONE), 100);
}

bool json_write_line(const json_t *json, const struct log *log, struct error *error)
{
    if (json_is_string(json)) {
        log->write(log->context, json_string_value(json));
        return true;
    }
    char *line = json_dumps(json, JSON_STYLE);
    if (!line)
        return fail_memory(error);
    log->write(log->context, line);
    free(line);
    return true;
}

static json_t *state_of(const struct display *display)
{
    static const char *const states[] = {[DISPLAY_ON] = "on",
                                         [DISPLAY_WAITING] = "waiting",
                                         [DISPLAY_BLANK] = "blank",
                                         [DISPLAY_AWAY] = "away"};
    return json_string(states[display->state]);
}

static json_t *refresh_hz_of(const struct display_info *info)
{
    return json_quotient(info->size.width ? info->period_s.den : 0, info->period_s.num);
}

static json_t *describe_screen(const struct screen *screen)
{
    const struct display_info *info = &screen->display->info;
    return json_pack("{so si si so so sI}", "connector", text_or_null(info->connector), "width",
                     info->size.width, "height", info->size.height, "refresh_hz",
                     refresh_hz_of(info), "display", state_of(screen->display), "frames",
                     (json_int_t)screen->frames_shown);
}

/* With "all", there may be displays after the first for which the card has no connector. */
static json_t *describe_screens(const struct screen_set *screens)
{
    json_t *list = json_array();
    for (int i = 0; i < screens->count; i++) {
        const struct screen *screen = &screens->items[i];
        if ((i == 0 || *screen->display->info.connector) &&
            json_array_append_new(list, describe_screen(screen)) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

/* NULL for the library's sprites, which belong to no layer. */
static const char *layer_name(const struct playback *playback, uint32_t owner)
{
    return names_of_layer(&playback_scene(playback)->names,
                          world_layer_of_owner(playback_world(playback), owner));
}

static json_t *describe_plane_layers(const struct plane_usage *usage,
                                     const struct playback *playback)
{
    json_t *list = json_array();
    for (int i = usage->on_planes_count; i-- > 0;) {
        const char *name = layer_name(playback, usage->on_planes[i]);
        if (name && json_array_append_new(list, json_clean_text(name)) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *describe_software_layer(const char *name, enum plane_obstacle obstacle)
{
    return json_pack("{so ss}", "name", json_clean_text(name), "obstacle",
                     plane_obstacle_text(obstacle));
}

static json_t *describe_software_layers(const struct plane_usage *usage,
                                        const struct playback *playback)
{
    json_t *list = json_array();
    for (int i = usage->in_software_count; i-- > 0;) {
        const struct software_layer *layer = &usage->in_software[i];
        const char *name = layer_name(playback, layer->owner);
        if (name &&
            json_array_append_new(list, describe_software_layer(name, layer->obstacle)) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

json_t *report_create(const struct output *output, const struct playback *playback,
                      const struct sync *sync)
{
    const struct display *display = output_display(output);
    const struct dimming dimming = output_dimming(output);
    const struct render_stats render = output_render_stats(output);
    const struct frame_stats *stats = output_frame_stats(output);
    const struct world_stats world = world_stats(playback_world(playback));
    const struct display_info *info = &display->info;
    static const char *const pacings[] = {
        [PACING_NONE] = "none", [PACING_VBLANK] = "vblank", [PACING_TIMER] = "timer"};
    const struct {
        const char *name;
        json_t *value;
    } fields[] = {
        {"device", text_or_null(info->device)},
        {"driver", text_or_null(info->driver)},
        {"connector", text_or_null(info->connector)},
        {"width", json_integer(info->size.width)},
        {"height", json_integer(info->size.height)},
        {"refresh_hz", refresh_hz_of(info)},
        {"pacing", json_string(pacings[info->pacing])},
        {"display", state_of(display)},
        {"obstacle",
         text_or_null(display->state == DISPLAY_WAITING ? display->obstacle.message : "")},
        {"brightness",
         dimming.brightness == BRIGHTNESS_UNSET ? json_null() : percentage(dimming.brightness)},
        {"backlight", text_or_null(dimming.backlight ? dimming.backlight : "")},
        {"cpu", text_or_null(render.cpu ? render.cpu : "")},
        {"threads", json_integer(render.threads)},
        {"planes", json_integer(output_plane_count(output))},
        {"plane_layers", describe_plane_layers(output_plane_usage(output), playback)},
        {"software_layers", describe_software_layers(output_plane_usage(output), playback)},
        {"bytes_written", json_integer(output_bytes_written(output))},
        {"frames", json_integer(stats->frames)},
        {"missed", json_integer(stats->missed)},
        {"worst_lag", json_integer(stats->worst_lag)},
        {"video_dropped", json_integer(stats->video_dropped)},
        {"sprites", json_integer(world.sprites)},
        {"scene_ms", json_quotient(world.time, FLICKS_PER_MS)},
        {"scene", text_or_null(playback_path(playback))},
        {"paused", json_boolean(world.paused)},
        {"sync_offset_ms",
         sync_is_on(sync) ? json_quotient(sync_offset(sync), FLICKS_PER_MS) : json_null()},
        {"recoveries", json_integer(display->recoveries)},
        {"render_ms", json_pack("{so so so}", "p50", milliseconds(frame_stats_draw_ns(stats, 50)),
                                "p99", milliseconds(frame_stats_draw_ns(stats, 99)), "max",
                                milliseconds(stats->longest_draw_ns))},
        {"outputs", describe_screens(output_screens(output))},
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
