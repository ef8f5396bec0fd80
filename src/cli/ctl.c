/* kmsprite ctl: sends one action to a running player, and prints the reply. */
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/socket.h"
#include "cli/commands.h"
#include "cli/frame_file.h"
#include "cli/json_file.h"
#include "player/control_socket.h"
#include "scene/actions.h"

/* Long enough for a small board to load a large scene. */
#define TIMEOUT_S 120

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

/* Makes the path in `scene FILE` absolute, since the player's working folder may differ. */
static bool make_scene_absolute(char line[MAX_REQUEST_BYTES + 1], struct error *error)
{
    char name[PATH_MAX], folder[PATH_MAX];
    if (!action_names_file(line, "scene", name) || *name == '/')
        return true;
    if (!getcwd(folder, sizeof folder))
        return fail_system(error, "cannot tell the working folder: %s", strerror(errno));
    return snprintf(line, MAX_REQUEST_BYTES, "scene %s/%s", folder, name) < PATH_MAX ||
           fail_input(error, "the path is too long");
}

/* Returns the connected socket, or -1. */
static int send_request(const char *path, const char *line, struct error *error)
{
    struct socket_address address;
    if (!socket_address_init(&address, path, error))
        return -1;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const struct timeval timeout = {.tv_sec = TIMEOUT_S};
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    struct iovec parts[] = {{(char *)line, strlen(line)}, {"\n", 1}};
    if (connect(fd, &address.any, address.length) == 0 &&
        sendmsg(fd, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL) >= 0)
        return fd;

    if (errno == EACCES)
        error_set(error, FAULT_SYSTEM, "no permission to use \"%s\"; join its group, or use sudo",
                  path);
    else
        error_set(
            error, FAULT_SYSTEM,
            "no player answers on \"%s\" (%s); start one with --socket, and give ctl the same",
            path, strerror(errno));
    close(fd);
    return -1;
}

/* *passed_fd gets the descriptor that came with the reply, if any. */
static json_t *receive_reply(int fd, int *passed_fd)
{
    char line[8192];
    size_t length = 0;
    for (ssize_t got = 1; got > 0 && !memchr(line, '\n', length); length += max64(got, 0)) {
        _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
        struct msghdr header = {
            .msg_iov = &(struct iovec){line + length, sizeof line - length},
            .msg_iovlen = 1,
            .msg_control = control,
            .msg_controllen = sizeof control,
        };
        got = recvmsg(fd, &header, MSG_CMSG_CLOEXEC);
        const struct cmsghdr *rights = got > 0 ? CMSG_FIRSTHDR(&header) : NULL;
        if (rights && rights->cmsg_type == SCM_RIGHTS)
            memcpy(passed_fd, CMSG_DATA(rights), sizeof(int));
    }
    return json_loadb(line, length, 0, NULL);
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

static bool handle_reply(json_t *reply, int passed_fd, const char *screenshot, struct error *error)
{
    int status;
    const char *message = "";
    json_t *answer = NULL;
    if (json_unpack(reply, "{si s?s s?o}", "status", &status, "error", &message, "answer", &answer))
        return fail_system(error, "the player did not answer; see its log");
    if (status != FAULT_NONE)
        return status == FAULT_INPUT ? fail_input(error, "%s", message)
                                     : fail_system(error, "%s", message);
    if (*screenshot)
        return save_screenshot(screenshot, answer, passed_fd, error);
    return answer ? print_json(json_incref(answer), error) : puts("ok") >= 0;
}

bool command_ctl(const struct options *options, struct error *error)
{
    char line[MAX_REQUEST_BYTES + 1], screenshot[PATH_MAX] = "";
    if (!join_words(options, line, error) || !make_scene_absolute(line, error))
        return false;
    if (action_names_file(line, "screenshot", screenshot) && !frame_check_name(screenshot, error))
        return false;

    int passed_fd = -1,
        fd = send_request(options->socket_path ? options->socket_path : DEFAULT_SOCKET_PATH, line,
                          error);
    if (fd < 0)
        return false;
    json_t *reply = receive_reply(fd, &passed_fd);
    bool done = handle_reply(reply, passed_fd, screenshot, error);
    json_decref(reply);
    if (passed_fd >= 0)
        close(passed_fd);
    close(fd);
    return done;
}
