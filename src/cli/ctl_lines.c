#include "cli/ctl_lines.h"

#include <errno.h>
#include <string.h>

#include "cli/connection.h"
#include "cli/save.h"
#include "player/control_socket.h"
#include "player/report.h"
#include "scene/values.h"

#define MAX_LINE_BYTES 8000
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

struct line {
    char text[MAX_LINE_BYTES + 1]; /* as much as fits, with no line end */
    size_t length;                 /* of all of it */
};

/* False at the end of the input. */
static bool read_line(struct line *line)
{
    int byte, last = EOF;
    for (line->length = 0; (byte = getchar()) != EOF && byte != '\n'; line->length++) {
        if (line->length < MAX_LINE_BYTES)
            line->text[line->length] = (char)byte;
        last = byte;
    }
    line->length -= last == '\r';
    line->text[min64(line->length, MAX_LINE_BYTES)] = '\0';
    return byte == '\n' || (last != EOF && !ferror(stdin));
}

static bool check_line(const struct line *line, struct error *error)
{
    if (line->length > MAX_LINE_BYTES)
        return fail_input(error, "the action is over the limit of %d bytes", MAX_LINE_BYTES);
    if (strlen(line->text) < line->length)
        return fail_input(error, "the line has a zero byte; send text in UTF-8");
    return check_value_text(line->text, error);
}

/* *answer gets a reference to the reply's answer, if it has one. */
static bool send_line(const char *socket_path, const struct line *line, json_t **answer,
                      struct error *error)
{
    if (!check_line(line, error))
        return false;
    const char *action = line->text;
    if (strncmp(action, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        action += strlen(BYTE_ORDER_MARK);
    if (!action[strspn(action, " \t")])
        return true;
    char request[MAX_REQUEST_BYTES + 1];
    snprintf(request, sizeof request, REMOTE_PREFIX "%s", action);
    struct connection connection;
    bool done = connection_ask(&connection, socket_path, request, answer, error);
    connection_close(&connection);
    return done;
}

static bool print_reply(json_t *answer, const struct error *result, struct error *error)
{
    json_t *reply = json_pack("{si ss* so*}", "status", result->fault, "error",
                              result->fault ? result->message : NULL, "answer", answer);
    if (!reply)
        return fail_memory(error);
    json_dumpf(reply, stdout, JSON_STYLE);
    json_decref(reply);
    putchar('\n');
    return flush_stdout(error);
}

bool ctl_send_lines(const char *socket_path, struct error *error)
{
    size_t count = 0, failures = 0;
    enum fault fault = FAULT_INPUT;
    for (struct line line; read_line(&line); count++) {
        struct error result = {0};
        json_t *answer = NULL;
        failures += !send_line(socket_path, &line, &answer, &result);
        if (result.fault == FAULT_SYSTEM)
            fault = FAULT_SYSTEM;
        if (!print_reply(answer, &result, error))
            return false;
    }
    if (ferror(stdin))
        return fail_system(error, "cannot read standard input: %s", strerror(errno));
    if (failures > 0)
        error_set(error, fault, "%zu of %zu lines failed", failures, count);
    return failures == 0;
}
