#include "cli/option_table.h"

#include <stdlib.h>
#include <string.h>

#include "base/zone_file.h"
#include "player/control_socket.h"
#include "scene/scan.h"

/* Up to 1024 is accepted, so that `--threads $(nproc)` works. The renderer uses 16 at most. */
static bool parse_threads(const char *text, void *value, struct error *error)
{
    return parse_int(text, 1, 1024, value, error) ||
           fail_value(error, text, "a number of threads from 1 to 16 (17 to 1024 count as 16)");
}

static bool parse_frames(const char *text, void *value, struct error *error)
{
    return parse_integer(text, 1, INT64_C(1000000000000), value, error);
}

static bool parse_rotation(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {"0", "90", "180", "270", NULL};
    for (int i = 0; words[i]; i++) {
        if (is_word(text, words[i])) {
            *(int *)value = 90 * i;
            return true;
        }
    }
    return fail_value(error, text, "0, 90, 180 or 270");
}

static bool parse_format(const char *text, void *value, struct error *error)
{
    int format;
    if (!parse_choice(text, pixel_format_names, &format, error))
        return false;
    *(int *)value = format + 1;
    return true;
}

static bool parse_layout(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {
        [LAYOUT_MIRROR] = "mirror", [LAYOUT_ROW] = "row", [LAYOUT_COLUMN] = "column", NULL};
    int index;
    if (!parse_choice(text, words, &index, error))
        return false;
    *(enum layout *)value = index;
    return true;
}

static bool parse_planes(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {"off", "auto", "all", NULL};
    static const enum plane_mode modes[] = {PLANES_OFF, PLANES_AUTO, PLANES_ALL};
    int index;
    if (!parse_choice(text, words, &index, error))
        return false;
    *(enum plane_mode *)value = modes[index];
    return true;
}

static bool parse_touch(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {"swap-xy", "invert-x", "invert-y", NULL};
    struct touch_mounting *mounting = value;
    bool *const switches[] = {&mounting->swap_xy, &mounting->invert_x, &mounting->invert_y};
    for (const char *end;; text = end + 1) {
        char word[64];
        int index;
        end = strchrnul(text, ',');
        snprintf(word, sizeof word, "%.*s", (int)(end - text), text);
        if (!parse_choice(word, words, &index, error))
            return false;
        *switches[index] = true;
        if (!*end)
            return true;
    }
}

static bool parse_timed_action(const char *text, void *value, struct error *error)
{
    return array_push((string_array *)value, text) || fail_memory(error);
}

static bool parse_preset(const char *text, void *value, struct error *error)
{
    size_t length = strcspn(text, "= \t");
    const char *equals = text + length + strspn(text + length, " \t");
    if (length == 0 || *equals != '=')
        return fail_value(error, text, "a variable and its value, such as counter=3");
    if (!check_value_text(equals + 1, error))
        return false;
    char *name = strndup(text, length);
    if (name && array_push((preset_array *)value, (struct preset){name, equals + 1}))
        return true;
    free(name);
    return fail_memory(error);
}

static bool parse_mode(const char *text, void *value, struct error *error)
{
    struct kms_request *request = value;
    const char *at = strchrnul(text, '@');
    char size[32];
    request->refresh_hz = (struct ratio){0};
    if (snprintf(size, sizeof size, "%.*s", (int)(at - text), text) < (int)sizeof size &&
        parse_size(size, &request->size, error) &&
        (!*at || parse_rate(at + 1, &request->refresh_hz, error)))
        return true;
    return fail_value(error, text, "a mode such as 1280x720 or 1920x1080@59.94");
}

static bool parse_viewport(const char *text, void *value, struct error *error)
{
    const char *at = text;
    int64_t x, y;
    struct size size;
    if (!scan_integer(&at, &x) || !scan_word(&at, ",") || !scan_integer(&at, &y) ||
        !scan_word(&at, ",") || !parse_size(at, &size, error) || x < 0 || y < 0)
        return fail_value(error, text, "a corner and a size, such as 1920,0,1920x1080");
    if (x > MAX_SIDE - size.width || y > MAX_SIDE - size.height)
        return fail_input(error, "%.40s reaches beyond the largest scene, which is %dx%d", text,
                          MAX_SIDE, MAX_SIDE);
    *(struct rect *)value = (struct rect){x, y, size.width, size.height};
    return true;
}

static bool parse_memory(const char *text, void *value, struct error *error)
{
    static const char *const prefixes[] = {"K", "M", "G", "T"};
    const char *at = text;
    struct ratio number;
    bool valid = scan_number(&at, &number);
    int64_t unit = 1;
    for (size_t i = 0; unit == 1 && i < COUNT_OF(prefixes); i++)
        if (scan_word(&at, prefixes[i]))
            unit = INT64_C(1024) << 10 * i;
    if (!scan_word(&at, "iB"))
        scan_word(&at, "B");
    if (!valid || !scan_end(&at) || mul_div_floor(number.num, unit, number.den) < 1)
        return fail_value(error, text, "an amount of memory such as 200M or 1.5G");
    *(uint64_t *)value = mul_div_floor(number.num, unit, number.den);
    return true;
}

static bool parse_zone(const char *text, void *value, struct error *error)
{
    struct zone zone;
    if (!zone_load(&zone, text, error))
        return false;
    zone_finish(&zone);
    return parse_text(text, value, error);
}

static bool parse_period(const char *text, void *value, struct error *error)
{
    flicks *period = value;
    return (parse_time(text, period, error) && *period >= FLICKS_PER_SECOND &&
            *period <= 366 * 86400 * FLICKS_PER_SECOND) ||
           fail_value(error, text, "a period from one second to a year, such as 90s or 10min");
}

#define FIELD(name) offsetof(struct options, name)
#define FOR_PLAY (FOR_RUN | FOR_RENDER | FOR_BENCH | FOR_PREVIEW)

const struct option_row option_table[] = {
    {.name = "--sprites",
     .operand = "N",
     .commands = FOR_PLAY,
     .parse = parse_count,
     .offset = FIELD(scene.sprites),
     .summary = "how many sprites the first group starts with",
     .details = "Those beyond the scene's `count` are as if added by a key."},
    {.name = "--seed",
     .operand = "N",
     .commands = FOR_PLAY,
     .parse = parse_seed,
     .offset = FIELD(scene.seed),
     .summary = "the random seed; the same seed gives the same frames"},
    {.name = "--zone",
     .operand = "NAME",
     .commands = FOR_PLAY | FOR_CHECK,
     .parse = parse_zone,
     .offset = FIELD(scene.zone),
     .summary = "the time zone, such as `Europe/Berlin`",
     .default_value = "the system's",
     .details = "It serves `--now`, and the clocks and schedules that have no `zone`."},
    {.name = "--now",
     .operand = "DATE",
     .commands = FOR_PLAY,
     .parse = parse_date_time,
     .offset = FIELD(now),
     .summary = "the date and time at which the player starts",
     .default_value = "the present",
     .details = "An example is `'2026-03-29 00:59:50'`. It may end with `Z` or an offset such as "
                "`+02:00`. `--start` adds to it."},
    {.name = "--sync",
     .operand = "PERIOD",
     .commands = FOR_RUN | FOR_RENDER | FOR_CHECK | FOR_PREVIEW,
     .parse = parse_period,
     .offset = FIELD(sync_period),
     .summary = "play in step with other players, starting afresh each PERIOD",
     .details = "Time is the Unix time modulo [the period](walls.md#playing-in-step). `check` "
                "tells what does not suit it."},
    {.name = "--hud",
     .operand = "lag|time|off",
     .commands = FOR_PLAY,
     .parse = parse_hud,
     .offset = FIELD(hud),
     .summary = "the line of statistics on screen"},
    {.name = "--brightness",
     .operand = "N%",
     .commands = FOR_RUN | FOR_RENDER | FOR_PREVIEW,
     .parse = parse_brightness,
     .offset = FIELD(brightness),
     .summary = "the brightness at the start",
     .details = "It sets a panel's [backlight](kiosk.md#brightness), or else dims the picture."},
    {.name = "--threads",
     .operand = "N",
     .commands = FOR_PLAY,
     .parse = parse_threads,
     .offset = FIELD(threads),
     .summary = "the most threads that draw, from 1 to 16",
     .details = "17 to 1024 count as 16. The default is one for each core, up to four."},
    {.name = "--rotate",
     .operand = "0|90|180|270",
     .commands = FOR_PLAY,
     .parse = parse_rotation,
     .offset = FIELD(rotation),
     .summary = "turn the picture clockwise",
     .details = "The default is the orientation that the panel reports."},
    {.name = "--viewport",
     .operand = "X,Y,WxH",
     .commands = FOR_PLAY | FOR_CHECK,
     .parse = parse_viewport,
     .offset = FIELD(scene.viewport),
     .summary = "show only this part of the scene, as one screen of a wall",
     .details = "The scene needs a `size` that holds the [part](walls.md#a-part-for-each-player)."},
    {.name = "--report",
     .operand = "FILE",
     .commands = FOR_RUN | FOR_RENDER | FOR_PREVIEW,
     .parse = parse_file_name,
     .offset = FIELD(report_path),
     .summary = "write a JSON report on exit; `-` is standard output"},
    {.name = "--set",
     .operand = "VAR=VALUE",
     .commands = FOR_PLAY | FOR_CHECK,
     .parse = parse_preset,
     .offset = FIELD(presets),
     .summary = "the value that a variable starts with; may be repeated",
     .details = "It [comes before](state.md#where-a-variable-starts) a kept value."},
    {.name = "--state",
     .operand = "FILE",
     .commands = FOR_RUN | FOR_RENDER | FOR_PREVIEW,
     .parse = parse_file_name,
     .offset = FIELD(state_path),
     .summary = "keep the variables with `keep = on` in this file",
     .details = "One player at a time may use a [state file](state.md#the-state-file)."},
    {.name = "--audio",
     .operand = "DEVICE",
     .commands = FOR_RUN | FOR_RENDER | FOR_PREVIEW,
     .parse = parse_file_name,
     .offset = FIELD(audio),
     .summary = "the sound device, or `off`; for `render`, a WAV file to write",
     .details = "See [sound](sound.md)."},
    {.name = "--max-memory",
     .operand = "SIZE",
     .commands = FOR_PLAY | FOR_CHECK,
     .parse = parse_memory,
     .offset = FIELD(scene.max_memory),
     .summary = "memory for pictures and sounds, such as `200M`",
     .default_value = "half of the machine's",
     .details = "Under a lower `ulimit -v` it is half of that limit."},
    {.name = "--device",
     .operand = "PATH",
     .commands = FOR_RUN | FOR_PROBE,
     .parse = parse_file_name,
     .offset = FIELD(display.device),
     .summary = "the card, such as `/dev/dri/card1`",
     .details = "It, `--connector` and `--mode` override the [choice of display](display.md)."},
    {.name = "--connector",
     .operand = "NAME",
     .commands = FOR_RUN | FOR_PROBE,
     .parse = parse_text,
     .offset = FIELD(display.connector),
     .summary = "the connector, such as `HDMI-A-1`; a list with commas; or `all`",
     .details = "One player can drive [several screens](walls.md#several-screens-on-one-player)."},
    {.name = "--layout",
     .operand = "mirror|row|column",
     .commands = FOR_RUN,
     .parse = parse_layout,
     .offset = FIELD(layout),
     .summary = "how several screens share the scene",
     .default_value = "mirror",
     .details = "Each shows all of it, or it lies across them in the order of `--connector`."},
    {.name = "--mode",
     .operand = "WxH[@HZ]",
     .commands = FOR_RUN | FOR_PROBE,
     .parse = parse_mode,
     .offset = FIELD(display),
     .summary = "the display mode, such as `1280x720@60`"},
    {.name = "--format",
     .operand = "xrgb8888|rgb565",
     .commands = FOR_RUN,
     .parse = parse_format,
     .offset = FIELD(display.format),
     .summary = "the display's pixel format",
     .details = "RGB565 halves the memory traffic."},
    {.name = "--planes",
     .operand = "off|auto|all",
     .commands = FOR_RUN,
     .parse = parse_planes,
     .offset = FIELD(planes),
     .summary = "let the display's hardware compose what moves",
     .default_value = "auto",
     .details = "With `all` the [planes](planes.md) may also scale."},
    {.name = "--touch",
     .operand = "swap-xy,invert-x,invert-y",
     .commands = FOR_RUN,
     .parse = parse_touch,
     .offset = FIELD(touch),
     .summary = "any of these, to match the touch sensor to its panel",
     .details = "They are for a [sensor](input.md#touch-screens-and-mice) that is mounted "
                "differently from the panel."},
    {.name = "--cec",
     .commands = FOR_RUN | FOR_PROBE,
     .parse = parse_switch,
     .offset = FIELD(cec),
     .summary = "switch the television with `blank`, and take its remote's keys",
     .details = "Both go over [HDMI-CEC](input.md#a-televisions-remote-control). `probe` uses "
                "this with `--input`, for the keys alone."},
    {.name = "--options",
     .operand = "FILE",
     .commands = FOR_RUN | FOR_RENDER | FOR_CHECK,
     .parse = parse_file_name,
     .offset = FIELD(options_file),
     .summary = "take the screen's options from lines such as `rotate = 90`",
     .details =
         "The [file](raspberry-pi.md#options) may set `rotate`, `viewport`, `mode`, "
         "`connector`, `layout`, "
         "`format`, `planes`, `touch`, `hud`, `brightness`, `cec`, `zone`, `audio`, `sync` and "
         "`set`, and overrides the "
         "command line. "
         "`--error-screen` "
         "shows its mistakes too."},
    {.name = "--kiosk",
     .commands = FOR_RUN,
     .offset = FIELD(display.wait_for_display),
     .summary = "unattended: wait for a display; no key quits or pauses",
     .details =
         "A [kiosk](kiosk.md) does not switch consoles either. The scene's own keys still work."},
    {.name = "--error-screen",
     .commands = FOR_RUN,
     .offset = FIELD(error_screen),
     .summary = "if the scene is broken at the start, show why on screen",
     .details = "The program does not exit, and the message stays until a `reload` works."},
    {.name = "--socket",
     .operand = "PATH",
     .commands = FOR_RUN | FOR_CTL | FOR_PREVIEW,
     .parse = parse_file_name,
     .offset = FIELD(socket_path),
     .summary = "the control socket",
     .details =
         "Without it `run` does not listen, and `ctl` connects to `" DEFAULT_SOCKET_PATH "`."},
    {.name = "--at",
     .operand = "TIME",
     .commands = FOR_CTL,
     .parse = parse_text,
     .offset = FIELD(at),
     .summary = "act at that date and time, or after a wait such as `+2s`",
     .details = "It comes before the action. See [changing as one](walls.md#changing-as-one)."},
    {.name = "--duration",
     .operand = "TIME",
     .commands = FOR_RUN,
     .parse = parse_time,
     .offset = FIELD(duration),
     .summary = "stop this long after the first frame",
     .details = "The time is by the wall clock."},
    {.name = "--output",
     .short_name = "-o",
     .operand = "FILE",
     .commands = FOR_RENDER,
     .parse = parse_file_name,
     .offset = FIELD(frame_path),
     .summary = "`x.png`: the last frame; `x%04d.png`: each; `-`: a PPM stream",
     .details =
         "Frames count from 0, and `.ppm` works too. In a name with `%d`, `%%` stands for `%`."},
    {.name = "--frames",
     .operand = "N",
     .commands = FOR_RENDER,
     .parse = parse_frames,
     .offset = FIELD(frames),
     .summary = "how many frames to draw",
     .default_value = "1",
     .details =
         "Frame k shows the time `start + k / refresh`. A scene's `fps` skips no frame here."},
    {.name = "--start",
     .operand = "TIME",
     .commands = FOR_RENDER,
     .parse = parse_time,
     .offset = FIELD(start),
     .summary = "the time of the first frame",
     .default_value = "`0s`"},
    {.name = "--refresh",
     .operand = "HZ",
     .commands = FOR_RENDER,
     .parse = parse_rate,
     .offset = FIELD(refresh_hz),
     .summary = "frames a second",
     .default_value = "60"},
    {.name = "--size",
     .operand = "WxH",
     .commands = FOR_RENDER | FOR_CHECK | FOR_BENCH | FOR_PREVIEW,
     .parse = parse_size,
     .offset = FIELD(size),
     .summary = "the screen's size",
     .default_value = "the scene's, or 1920x1080"},
    {.name = "--do",
     .operand = "'TIME ACTION'",
     .commands = FOR_RENDER,
     .parse = parse_timed_action,
     .offset = FIELD(timed_actions),
     .summary = "act at that time, as in `'2s add 10'`; may be repeated",
     .details = "The [action](scenes.md#actions) comes after the scene's own events of that "
                "moment. One that is due after the last frame does not run, and gets a warning."},
    {.name = "--events",
     .operand = "FILE",
     .commands = FOR_RENDER,
     .parse = parse_file_name,
     .offset = FIELD(events_path),
     .summary = "write each event as a line of JSON; `-` is standard output",
     .details = "They are the [lines](state.md#events) of `ctl watch`, from time 0."},
    {.name = "--json",
     .commands = FOR_PROBE | FOR_BENCH,
     .offset = FIELD(json),
     .summary = "print JSON"},
    {.name = "--input",
     .commands = FOR_PROBE,
     .offset = FIELD(input),
     .summary = "print the name of each key and touch, until Ctrl+C"},
    {.name = "--help",
     .short_name = "-h",
     .commands = FOR_ALL,
     .offset = FIELD(help),
     .summary = "print the options; after a command, that command's"},
    {.name = "--version",
     .short_name = "-V",
     .commands = FOR_ALL,
     .offset = FIELD(version),
     .summary = "print the version"},
    {0},
};

static bool is_name(const char *name, const char *word, size_t length)
{
    return name && strlen(name) == length && memcmp(name, word, length) == 0;
}

const struct option_row *option_table_find(const char *word)
{
    size_t length = strcspn(word, "=");
    for (const struct option_row *row = option_table; row->name; row++)
        if (is_name(row->name, word, length) || is_name(row->short_name, word, length))
            return row;
    return NULL;
}
