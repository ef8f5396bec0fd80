#include "cli/options.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "base/zone_file.h"
#include "cli/option_file.h"
#include "cli/option_table.h"
#include "player/player.h"

static const struct option_row *find_row(const char *name, const char *command,
                                         enum command_flag flag, struct error *error)
{
    const struct option_row *row = option_table_find(name);
    char separator = flag == FOR_PREVIEW ? '-' : ' ';
    if (row && row->commands & flag)
        return row;
    if (row) {
        error_set(error, FAULT_INPUT, "%s is not an option of %s; see `kmsprite%c%s --help`", name,
                  command, separator, command);
        return NULL;
    }
    struct suggestion suggestion = {.typed = name};
    for (row = option_table; row->name; row++)
        if (row->commands & flag)
            suggestion_offer(&suggestion, row->name);
    error_set(error, FAULT_INPUT, "unknown option %s; %s", name,
              suggestion_advice(&suggestion, "see `kmsprite%c%s --help`", separator, command));
    return NULL;
}

/* Parses "--name", "--name=value" or "--name value", and leaves *argument at the last word used. */
static bool parse_option(struct options *options, char ***argument, const char *command,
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
    const struct option_row *row = option_table;
    while (strcmp(row->name + strlen("--"), name) != 0)
        row++;
    if (row->parse(value, (char *)options + row->offset, error))
        return true;
    error_locate(error, "%s", name);
    return false;
}

/* Replaces each operand that is a folder with a scene.ini by the path of that file. */
static bool resolve_folder_operands(struct options *options, struct error *error)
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

/* This waits for all options, since --zone may come after --now. */
static bool resolve_now(struct options *options, struct error *error)
{
    struct zone zone = {0};
    if (!options->now.is_given)
        return true;
    if (!options->now.has_offset && !zone_load(&zone, options->scene.zone, error))
        return false;
    options->wall_start = date_time_resolve(options->now, &zone);
    zone_finish(&zone);
    return true;
}

/* In an action of ctl, --at is a word like any other, which is seldom what was meant. */
static void warn_if_misplaced_at(const char *word)
{
    if (strcmp(word, "--at") == 0 || strncmp(word, "--at=", strlen("--at=")) == 0)
        fputs("kmsprite: warning: --at is taken as a word of the action; to wait, write "
              "`kmsprite ctl --at TIME ACTION`, or to keep the word, `kmsprite ctl -- ACTION`\n",
              stderr);
}

static void warn_if_socket_replaced(const char *earlier, const char *later)
{
    if (earlier && strcmp(earlier, later) != 0)
        fputs("kmsprite: warning: only the last --socket is used; run ctl once for each socket\n",
              stderr);
}

bool options_parse(struct options *options, char **arguments, const char *command,
                   enum command_flag flag, struct error *error)
{
    *options = (struct options){
        .scene = player_setup_default().request,
        .hud = -1,
        .brightness = BRIGHTNESS_UNSET,
        .rotation = -1,
        .duration = NEVER,
        .frames = 1,
        .refresh_hz = {60, 1},
        .wall_start = NEVER,
    };
    bool only_operands = false;
    for (char **argument = arguments; *argument; argument++) {
        /* An action's words may start with a dash, as in `ctl text offer -20%`. */
        bool in_action = flag == FOR_CTL && options->operands.count > 0 &&
                         strncmp(*argument, "--socket", strlen("--socket")) != 0;
        const char *earlier_socket = options->socket_path;
        if (in_action && !only_operands)
            warn_if_misplaced_at(*argument);
        if (only_operands || in_action || (*argument)[0] != '-' || (*argument)[1] == '\0') {
            if (!array_push(&options->operands, *argument))
                return fail_memory(error);
        } else if (strcmp(*argument, "--") == 0) {
            only_operands = true;
        } else if (!parse_option(options, &argument, command, flag, error)) {
            return false;
        } else if (flag == FOR_CTL) {
            warn_if_socket_replaced(earlier_socket, options->socket_path);
        }
    }
    if (!(flag & (FOR_CTL | FOR_NEW)) && !resolve_folder_operands(options, error))
        return false;
    /* This comes first, since the `audio` of an options file is always a device. */
    if (flag == FOR_RENDER && options_want_sound(options))
        options->mix_path = options->audio;
    if (options->options_file && !option_file_read(options, options->options_file, error)) {
        if (!options->error_screen)
            return false;
        options->options_file_error = *error;
    }
    options->scene.path = options->operands.count ? options->operands.items[0] : NULL;
    options->scene.screen = size_rotated(options->size.width ? options->size : DEFAULT_SCREEN,
                                         max64(options->rotation, 0));
    return resolve_now(options, error);
}

bool options_want_sound(const struct options *options)
{
    return !options->audio || !is_word(options->audio, "off");
}

void options_finish(struct options *options)
{
    free(options->operands.items);
    free(options->timed_actions.items);
    for (size_t i = 0; i < options->presets.count; i++)
        free(options->presets.items[i].name);
    free(options->presets.items);
    arena_finish(&options->paths);
    document_finish(&options->options_document);
}

void print_without_backticks(const char *text)
{
    for (; *text; text++)
        if (*text != '`')
            putchar(*text);
}

void options_print_help(enum command_flag flags)
{
    const int summary_column = 25;
    for (const struct option_row *row = option_table; row->name; row++) {
        if (!(row->commands & flags))
            continue;
        int column =
            printf("  %s%s%s %s", row->short_name ? row->short_name : "",
                   row->short_name ? ", " : "", row->name, row->operand ? row->operand : "");
        if (column >= summary_column) {
            putchar('\n');
            column = 0;
        }
        printf("%*s", summary_column - column, "");
        print_without_backticks(row->summary);
        if (row->default_value) {
            fputs(" (", stdout);
            print_without_backticks(row->default_value);
            putchar(')');
        }
        putchar('\n');
    }
}
