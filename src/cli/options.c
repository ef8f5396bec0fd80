#include "cli/options.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/option_file.h"
#include "player/player.h"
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

static bool parse_cue(const char *text, void *options, struct error *error)
{
    return array_push(&((struct options *)options)->cues, text) || fail_memory(error);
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

static bool parse_memory(const char *text, void *value, struct error *error)
{
    static const char *const prefixes[] = {"K", "M", "G", "T"};
    const char *at = text;
    struct ratio number;
    bool sound = scan_number(&at, &number);
    int64_t unit = 1;
    for (size_t i = 0; unit == 1 && i < COUNT_OF(prefixes); i++)
        if (scan_word(&at, prefixes[i]))
            unit = INT64_C(1024) << 10 * i;
    if (!scan_word(&at, "iB"))
        scan_word(&at, "B");
    if (!sound || !scan_end(&at) || mul_div_floor(number.num, unit, number.den) < 1)
        return fail_value(error, text, "an amount of memory such as 200M or 1.5G");
    *(uint64_t *)value = mul_div_floor(number.num, unit, number.den);
    return true;
}

#define FIELD(name) offsetof(struct options, name)
#define FOR_PLAY (FOR_RUN | FOR_RENDER | FOR_BENCH | FOR_PREVIEW)

static const struct option_row {
    const char *name, *short_name;
    const char *operand; /* NULL for a switch */
    enum command_flag commands;
    value_parser *parse;
    size_t offset;
    const char *help;
} rows[] = {
    {"--sprites", NULL, "N", FOR_PLAY, parse_count, FIELD(scene.sprites),
     "how many sprites the first group starts with"},
    {"--seed", NULL, "N", FOR_PLAY, parse_seed, FIELD(scene.seed),
     "the same seed gives the same show"},
    {"--hud", NULL, "lag|time|off", FOR_PLAY, parse_hud, FIELD(hud), "the line of figures"},
    {"--threads", NULL, "N", FOR_PLAY, parse_threads, FIELD(threads),
     "draw with at most this many threads"},
    {"--rotate", NULL, "0|90|180|270", FOR_PLAY, parse_rotation, FIELD(rotation),
     "turn the picture clockwise"},
    {"--report", NULL, "FILE", FOR_RUN | FOR_RENDER | FOR_PREVIEW, parse_file_name, FIELD(report),
     "write a JSON report on exit; - is standard output"},
    {"--max-memory", NULL, "SIZE", FOR_PLAY | FOR_CHECK, parse_memory, FIELD(scene.max_memory),
     "for pictures, such as 200M (half of the machine's)"},
    {"--device", NULL, "PATH", FOR_RUN | FOR_PROBE, parse_file_name, FIELD(display.device),
     "the card, such as /dev/dri/card1"},
    {"--connector", NULL, "NAME", FOR_RUN | FOR_PROBE, parse_text, FIELD(display.connector),
     "the output, such as HDMI-A-1"},
    {"--mode", NULL, "WxH[@HZ]", FOR_RUN | FOR_PROBE, parse_mode, FIELD(display),
     "the display mode, such as 1280x720@60"},
    {"--format", NULL, "FORMAT", FOR_RUN, parse_format, FIELD(display.format),
     "xrgb8888 or rgb565"},
    {"--touch", NULL, "LIST", FOR_RUN, parse_touch, FIELD(touch),
     "any of swap-xy,invert-x,invert-y, for the touch sensor"},
    {"--cec", NULL, NULL, FOR_RUN | FOR_PROBE, parse_switch, FIELD(cec),
     "take keys from the television's remote control"},
    {"--options", NULL, "FILE", FOR_RUN | FOR_RENDER | FOR_CHECK, parse_file_name, FIELD(file),
     "take the screen's options from lines such as rotate = 90"},
    {"--kiosk", NULL, NULL, FOR_RUN, NULL, FIELD(display.patient),
     "unattended: wait for a screen; no key quits or pauses"},
    {"--error-screen", NULL, NULL, FOR_RUN, NULL, FIELD(error_screen),
     "if the scene is broken, show why and stay"},
    {"--socket", NULL, "PATH", FOR_RUN | FOR_CTL, parse_file_name, FIELD(socket),
     "where run listens, and ctl calls"},
    {"--duration", NULL, "TIME", FOR_RUN, parse_time, FIELD(duration),
     "stop this long after the first frame"},
    {"--output", "-o", "FILE", FOR_RENDER, parse_file_name, FIELD(output),
     "x.png: the last frame; x%04d.png: each; -: a PPM stream"},
    {"--frames", NULL, "N", FOR_RENDER, parse_frames, FIELD(frames), "how many frames to draw (1)"},
    {"--start", NULL, "TIME", FOR_RENDER, parse_time, FIELD(start),
     "the time of the first frame (0s)"},
    {"--refresh", NULL, "HZ", FOR_RENDER, parse_rate, FIELD(refresh_hz), "frames a second (60)"},
    {"--size", NULL, "WxH", FOR_RENDER | FOR_CHECK | FOR_BENCH | FOR_PREVIEW, parse_size,
     FIELD(size), "the screen's size (the scene's, or 1920x1080)"},
    {"--do", NULL, "'TIME ACTION'", FOR_RENDER, parse_cue, 0,
     "act at that time, as in '2s add 10'; may be repeated"},
    {"--json", NULL, NULL, FOR_PROBE | FOR_BENCH, NULL, FIELD(json), "print JSON"},
    {"--input", NULL, NULL, FOR_PROBE, NULL, FIELD(input), "name each key and touch, until Ctrl+C"},
    {"--help", "-h", NULL, FOR_ALL, NULL, FIELD(help), "print this"},
    {"--version", "-V", NULL, FOR_ALL, NULL, FIELD(version), "print the version"},
};

static const struct option_row *find_row(const char *name, const char *command,
                                         enum command_flag flag, struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    char joint = flag == FOR_PREVIEW ? '-' : ' ';
    for (const struct option_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        bool named =
            strcmp(name, row->name) == 0 || (row->short_name && strcmp(name, row->short_name) == 0);
        if (named && row->commands & flag)
            return row;
        if (named) {
            error_set(error, FAULT_INPUT, "%s is not an option of %s; see `kmsprite%c%s --help`",
                      name, command, joint, command);
            return NULL;
        }
        if (row->commands & flag)
            suggestion_offer(&suggestion, row->name);
    }
    error_set(error, FAULT_INPUT, "unknown option %s; %s", name,
              suggestion_advice(&suggestion, "see `kmsprite%c%s --help`", joint, command));
    return NULL;
}

/* Takes "--name", "--name=value" or "--name value", and leaves *argument at the last word used. */
static bool take_option(struct options *options, char ***argument, const char *command,
                        enum command_flag flag, struct error *error)
{
    const char *equals = strchrnul(**argument, '=');
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)(equals - **argument), **argument);
    const struct option_row *row = find_row(name, command, flag, error);
    if (!row)
        return false;

    void *field = (char *)options + row->offset;
    if (!row->operand) {
        *(bool *)field = true;
        return !*equals || fail_input(error, "%s takes no value", name);
    }
    const char *value = *equals ? equals + 1 : *++*argument;
    if (!value || (!*equals && strncmp(value, "--", 2) == 0))
        return fail_input(error, "%s needs a value: %s %s", name, name, row->operand);
    if (row->parse(value, field, error))
        return true;
    error_locate(error, "%s", name);
    return false;
}

bool options_set(struct options *options, const char *name, const char *value, struct error *error)
{
    const struct option_row *row = rows;
    while (strcmp(row->name + strlen("--"), name) != 0)
        row++;
    if (row->parse(value, (char *)options + row->offset, error))
        return true;
    error_locate(error, "%s", name);
    return false;
}

/* A folder stands for its scene.ini, as on an SD card. */
static bool look_into_folders(struct options *options, struct error *error)
{
    for (size_t i = 0; i < options->operands.count; i++) {
        const char *operand = options->operands.items[i];
        size_t length = strlen(operand);
        char path[PATH_MAX];
        if (length > 0 &&
            snprintf(path, sizeof path, "%s%sscene.ini", operand,
                     operand[length - 1] == '/' ? "" : "/") < (int)sizeof path &&
            access(path, F_OK) == 0 &&
            !(options->operands.items[i] = arena_strndup(&options->paths, path, strlen(path))))
            return fail_memory(error);
    }
    return true;
}

bool options_parse(struct options *options, char **arguments, const char *command,
                   enum command_flag flag, struct error *error)
{
    *options = (struct options){
        .scene = player_setup_default().request,
        .hud = -1,
        .rotation = -1,
        .duration = NEVER,
        .frames = 1,
        .refresh_hz = {60, 1},
    };
    bool only_operands = false;
    for (char **argument = arguments; *argument; argument++) {
        /* An action's words may start with a dash, as in `ctl text offer -20%`. */
        bool in_action = flag == FOR_CTL && options->operands.count > 0 &&
                         strncmp(*argument, "--socket", strlen("--socket")) != 0;
        if (only_operands || in_action || (*argument)[0] != '-' || (*argument)[1] == '\0') {
            if (!array_push(&options->operands, *argument))
                return fail_memory(error);
        } else if (strcmp(*argument, "--") == 0) {
            only_operands = true;
        } else if (!take_option(options, &argument, command, flag, error)) {
            return false;
        }
    }
    if (flag != FOR_CTL && !look_into_folders(options, error))
        return false;
    if (options->file && !option_file_read(options, options->file, error)) {
        if (!options->error_screen)
            return false;
        options->mistake = *error;
    }
    options->scene.path = options->operands.count ? options->operands.items[0] : NULL;
    options->scene.screen = size_turned(options->size.width ? options->size : DEFAULT_SCREEN,
                                        max64(options->rotation, 0));
    return true;
}

void options_finish(struct options *options)
{
    free(options->operands.items);
    free(options->cues.items);
    arena_finish(&options->paths);
    document_finish(&options->file_contents);
}

void options_print_help(enum command_flag flags, FILE *stream)
{
    for (const struct option_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        char usage[64];
        snprintf(usage, sizeof usage, "%s%s%s %s", row->short_name ? row->short_name : "",
                 row->short_name ? ", " : "", row->name, row->operand ? row->operand : "");
        if (row->commands & flags)
            fprintf(stream, "  %-22s %s\n", usage, row->help);
    }
}
