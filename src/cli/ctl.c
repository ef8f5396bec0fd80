/* kmsprite ctl: sends one action to a running player, and prints the reply. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/socket.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/ctl_lines.h"
#include "cli/frame_file.h"
#include "cli/json_file.h"
#include "cli/save.h"
#include "player/control_socket.h"
#include "scene/actions.h"

/* Joins the operands with spaces. A newline becomes the escape \n, since a request is one line. */
static bool join_words(const struct options *options, char line[MAX_REQUEST_BYTES + 1],
                       struct error *error)
{
    size_t length = 0;
    for (size_t i = 0; i < options->operands.count; i++) {
        for (const char *at = options->operands.items[i];; at++) {
            const char *piece = !*at ? " " : *at == '\n' ? "\\n" : (char[]){*at, '\0'};
            if (length + strlen(piece) > MAX_REQUEST_BYTES)
                return fail_input(error, "the action is over the limit of %d bytes",
                                  MAX_REQUEST_BYTES);
            length = stpcpy(line + length, piece) - line;
            if (!*at)
                break;
        }
    }
    if (length == 0)
        return fail_input(error, "ctl needs an action, as in `kmsprite ctl status`");
    line[length - 1] = '\0';
    return true;
}

/* How many operands come before the free text of an action that has one, or else 0. */
static size_t words_before_text(const struct options *options)
{
    static const struct {
        const char *name;
        size_t words;
    } actions[] = {{"set", 2}, {"type", 2}, {"emit", 1}};
    const string_array *operands = &options->operands;
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        if (operands->count > actions[i].words &&
            strcasecmp(operands->items[0], actions[i].name) == 0 &&
            !strpbrk(operands->items[actions[i].words - 1], " \t\n"))
            return actions[i].words;
    return 0;
}

/* Sends the operands from `first` on as one JSON string, so that they arrive as typed. */
static bool quote_text(const struct options *options, size_t first,
                       char line[MAX_REQUEST_BYTES + 1], struct error *error)
{
    char text[MAX_REQUEST_BYTES + 1] = "", *end = text;
    size_t length = 0;
    for (size_t i = 0; i < first; i++)
        length += strlen(options->operands.items[i]) + 1;
    /* It all fits, since it is no longer than the line that join_words() made. */
    for (size_t i = first; i < options->operands.count; i++)
        end = stpcpy(stpcpy(end, i > first ? " " : ""), options->operands.items[i]);
    if (!check_value_text(text, error))
        return false;
    json_t *json = json_string(text);
    size_t quoted = json_dumpb(json, line + length, MAX_REQUEST_BYTES - length, JSON_ENCODE_ANY);
    json_decref(json);
    if (length + quoted > MAX_REQUEST_BYTES)
        return fail_input(error, "the action is over the limit of %d bytes", MAX_REQUEST_BYTES);
    line[length + quoted] = '\0';
    return quoted > 0 || fail_memory(error);
}

/* Makes the path in `scene FILE` absolute, since the player's working folder may differ. */
static bool make_scene_absolute(char line[MAX_REQUEST_BYTES + 1], struct error *error)
{
    char name[PATH_MAX], folder[PATH_MAX];
    size_t start = action_skip_conditions(line), room = MAX_REQUEST_BYTES - start;
    if (!action_names_file(line + start, "scene", name) || *name == '/')
        return true;
    if (!getcwd(folder, sizeof folder))
        return fail_system(error, "cannot tell the working folder: %s", strerror(errno));
    return snprintf(line + start, room, "scene %s/%s", folder, name) < min64(room, PATH_MAX) ||
           fail_input(error, "the path is too long");
}

/* Prints lines until the one that has a status, with which the player ends. */
static bool print_events(struct connection *connection, struct error *error)
{
    setsockopt(connection->fd, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0},
               sizeof(struct timeval));
    for (const char *line; (line = connection_receive_line(connection));) {
        if (strcmp(line, WATCH_STATUS_LINE) == 0)
            return true;
        puts(line);
        if (!flush_stdout(error))
            return false;
    }
    return fail_system(error, "the events have broken off: the player was killed, or it dropped "
                              "this watcher for not reading; see its log");
}

static bool save_screenshot(const char *path, json_t *answer, int fd, struct error *error)
{
    struct surface frame = {0};
    struct stat status;
    json_unpack(answer, "{si si}", "width", &frame.size.width, "height", &frame.size.height);
    frame.pitch_bytes = frame.size.width * sizeof(color);
    size_t bytes = frame.pitch_bytes * frame.size.height;
    if (frame.size.width > MAX_SIDE || fstat(fd, &status) != 0 || (size_t)status.st_size != bytes ||
        (frame.pixels = mmap(NULL, bytes, PROT_READ, MAP_SHARED, fd, 0)) == MAP_FAILED)
        return fail_system(error, "the player sent no picture");
    bool done = frame_write(path, &frame, error);
    munmap(frame.pixels, bytes);
    return done;
}

static bool print_answer(json_t *answer, struct error *error)
{
    if (answer && !json_is_string(answer))
        return print_json(json_incref(answer), error);
    puts(answer ? json_string_value(answer) : "ok");
    return flush_stdout(error);
}

static bool is_action(const char *line, const char *name)
{
    line += strspn(line, " \t");
    return strcspn(line, " \t") == strlen(name) && strncasecmp(line, name, strlen(name)) == 0;
}

/* The player reads the time, since it knows its zone and its clock. */
static bool add_time(const char *time, char line[MAX_REQUEST_BYTES + 1], struct error *error)
{
    char timed[MAX_REQUEST_BYTES + 1];
    if (strpbrk(time, "\"\r\n"))
        return fail_input(error, "--at needs a date and a time, or a wait such as +2s");
    if (snprintf(timed, sizeof timed, "at \"%s\" %s", time, line) > MAX_REQUEST_BYTES)
        return fail_input(error, "the action is over the limit of %d bytes", MAX_REQUEST_BYTES);
    memcpy(line, timed, sizeof timed);
    return true;
}

bool command_ctl(const struct options *options, struct error *error)
{
    const char *path = options->socket_path ? options->socket_path : DEFAULT_SOCKET_PATH;
    if (options->operands.count == 1 && strcmp(options->operands.items[0], "-") == 0)
        return options->at
                   ? fail_input(error, "--at is for one action; start each line with `at TIME`")
                   : ctl_send_lines(path, error);

    char line[MAX_REQUEST_BYTES + 1], screenshot[PATH_MAX] = "";
    size_t first_text = words_before_text(options);
    if (!join_words(options, line, error) ||
        (first_text && !quote_text(options, first_text, line, error)) ||
        !make_scene_absolute(line, error) || (options->at && !add_time(options->at, line, error)))
        return false;
    if (action_names_file(line, "screenshot", screenshot) && !frame_check_name(screenshot, error))
        return false;

    struct connection connection;
    json_t *answer;
    bool done = connection_ask(&connection, path, line, &answer, error);
    if (done && *screenshot)
        done = save_screenshot(screenshot, answer, connection.passed_fd, error);
    else if (done)
        done = is_action(line, "watch") ? print_events(&connection, error)
                                        : print_answer(answer, error);
    json_decref(answer);
    connection_close(&connection);
    return done;
}
