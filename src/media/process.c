#include "media/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/monotonic.h"
#include "base/thread.h"
#include "media/spawn.h"

/* Loading FFmpeg's libraries from an SD card takes seconds. */
#define MAX_START_NS (15 * NS_PER_SECOND)
#define WAIT_MS 5

/* The thread owns this, and shares only the socket with the caller. */
struct supervisor {
    int player_end, decoder_end, memory;
    char path[];
};

static void close_if_open(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static void supervisor_destroy(struct supervisor *supervisor)
{
    close_if_open(&supervisor->player_end);
    close_if_open(&supervisor->decoder_end);
    close_if_open(&supervisor->memory);
    free(supervisor);
}

static bool launch(const struct supervisor *supervisor, pid_t *pid, struct error *error)
{
    int file = file_open(supervisor->path, error);
    if (file < 0)
        return false;
    bool started = spawn_decoder(file, supervisor->decoder_end, supervisor->memory, pid, error);
    close(file);
    return started;
}

static void send_error(int socket, const struct error *error)
{
    struct media_reply reply = {.kind =
                                    error->fault == FAULT_INPUT ? REPLY_BAD_FILE : REPLY_FAILURE};
    memcpy(reply.message, error->message, strnlen(error->message, sizeof reply.message - 1));
    send(socket, &reply, sizeof reply, MSG_NOSIGNAL);
}

static void *supervise(void *context)
{
    struct supervisor *supervisor = context;
    struct error error;
    pid_t pid;
    if (launch(supervisor, &pid, &error)) {
        close_if_open(&supervisor->decoder_end);
        /* The socket hangs up when the process ends, and at process_stop(). */
        struct pollfd hang_up = {.fd = supervisor->player_end};
        while (poll(&hang_up, 1, -1) < 0 && errno == EINTR)
            continue;
        kill(pid, SIGKILL);
        while (waitpid(pid, NULL, 0) < 0 && errno == EINTR)
            continue;
    } else {
        send_error(supervisor->decoder_end, &error);
    }
    supervisor_destroy(supervisor);
    return NULL;
}

bool process_has_ended(struct media_process *process)
{
    if (process->has_thread && pthread_tryjoin_np(process->thread, NULL) == 0)
        process->has_thread = false;
    return !process->has_thread;
}

bool process_start(struct media_process *process, const char *path, const struct media_job *job,
                   int memory, struct error *error)
{
    size_t path_bytes = strlen(path) + 1;
    struct supervisor *supervisor = malloc(sizeof *supervisor + path_bytes);
    if (!supervisor)
        return fail_memory(error);
    memcpy(supervisor->path, path, path_bytes);

    int ends[2] = {-1, -1};
    bool is_connected = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 &&
                        send(ends[0], job, sizeof *job, MSG_NOSIGNAL) > 0;
    supervisor->decoder_end = ends[1];
    supervisor->player_end = is_connected ? fcntl(ends[0], F_DUPFD_CLOEXEC, 0) : -1;
    supervisor->memory = memory >= 0 ? fcntl(memory, F_DUPFD_CLOEXEC, 0) : -1;
    pthread_t thread;
    if (supervisor->player_end < 0 || (memory >= 0 && supervisor->memory < 0) ||
        !thread_start(&thread, supervise, supervisor)) {
        close_if_open(&ends[0]);
        supervisor_destroy(supervisor);
        return fail_system(error, "cannot start kmsprite-media: too many open files or threads");
    }
    *process = (struct media_process){.is_running = true,
                                      .has_thread = true,
                                      .socket = ends[0],
                                      .thread = thread,
                                      .silent_since_ns = monotonic_ns()};
    return true;
}

bool process_send(struct media_process *process, const struct media_request *request)
{
    return send(process->socket, request, sizeof *request, MSG_DONTWAIT | MSG_NOSIGNAL) > 0;
}

static enum receipt fault(struct error *error, const char *what)
{
    error_set(error, FAULT_SYSTEM, "kmsprite-media %s", what);
    return RECEIVED_FAULT;
}

enum receipt process_receive(struct media_process *process, bool has_work,
                             struct media_reply *reply, struct error *error)
{
    int64_t now_ns = monotonic_ns();
    ssize_t size = recv(process->socket, reply, sizeof *reply, MSG_DONTWAIT);
    /* A reset is reported once, ahead of the replies that came before it. */
    if (size < 0 && errno == ECONNRESET)
        size = recv(process->socket, reply, sizeof *reply, MSG_DONTWAIT);
    if (size > 0 || !has_work)
        process->silent_since_ns = now_ns;
    if (size < 0 && (errno == EAGAIN || errno == EINTR)) {
        int64_t limit_ns = process->has_replied ? MAX_SILENCE_NS : MAX_START_NS;
        return now_ns - process->silent_since_ns > limit_ns ? fault(error, "does not answer")
                                                            : RECEIVED_NOTHING;
    }
    if (size <= 0)
        return fault(error, "ended unexpectedly");
    if ((size_t)size != sizeof *reply)
        return fault(error, "gave an invalid answer");
    process->has_replied = true;
    if (reply->kind == REPLY_BAD_FILE || reply->kind == REPLY_FAILURE) {
        error_set(error, reply->kind == REPLY_BAD_FILE ? FAULT_INPUT : FAULT_SYSTEM, "%.*s",
                  (int)sizeof reply->message, reply->message);
        return RECEIVED_FAULT;
    }
    return reply->kind == REPLY_PROGRESS ? RECEIVED_PROGRESS : RECEIVED_REPLY;
}

void process_wait(const struct media_process *process)
{
    poll(&(struct pollfd){.fd = process->socket, .events = POLLIN}, process->is_running, WAIT_MS);
}

void process_stop(struct media_process *process)
{
    if (!process->is_running)
        return;
    shutdown(process->socket, SHUT_RDWR);
    close(process->socket);
    process->is_running = false;
}

void process_finish(struct media_process *process)
{
    process_stop(process);
    if (process->has_thread)
        pthread_detach(process->thread);
    process->has_thread = false;
}
