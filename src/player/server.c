#include "player/server.h"

#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "base/monotonic.h"
#include "player/poll_set.h"
#include "player/worker.h"

/* How long one call of server_dispatch() may go on to further clients. */
#define DISPATCH_BUDGET_NS (5 * NS_PER_MS)

/* A client's line, and the action that it becomes. */
struct request {
    struct job job;
    struct client *client; /* NULL if there is no request */
    const char *text;
    struct scene *scene;
    const struct action_type *type; /* NULL if the line names none */
    bool is_valid;
    struct action action;
    struct error error;
};

struct server {
    struct control_socket *control;
    struct timeline *timeline;
    struct worker *worker;
    int epoll_fd; /* watches the worker while it has the request, and otherwise the socket */
    struct request request;
};

static void parse(struct request *request)
{
    request->is_valid =
        request->type && action_parse_as(request->type, request->scene, request->text, FROM_CALLER,
                                         &request->action, &request->error);
}

static bool run_parse_job(struct job *job)
{
    struct request *request = (struct request *)job;
    request->scene->budget.cancel = job_as_cancel(job);
    parse(request);
    request->scene->budget.cancel = (struct cancel){0};
    return true;
}

static void watch_socket(struct server *server, bool watch)
{
    epoll_ctl(server->epoll_fd, EPOLL_CTL_MOD, control_socket_fd(server->control),
              &(struct epoll_event){.events = watch ? EPOLLIN : 0});
}

/* A client gets a screenshot's pixels, and writes the file itself, with its own permissions. */
static void run_and_reply(struct server *server)
{
    struct request *request = &server->request;
    struct effect_result result;
    struct screenshot screenshot = {0};
    struct error *error = &request->error;
    if (!request->is_valid ||
        !timeline_run_action(server->timeline, &request->action, ORIGIN_CLIENT, &result, error) ||
        (result.wants_screenshot &&
         !timeline_take_screenshot(server->timeline, &screenshot, error)))
        client_reply_error(request->client, error);
    else if (result.wants_screenshot)
        client_reply_screenshot(request->client, &screenshot);
    else if (result.request_id)
        client_wait_for_load(request->client, result.request_id);
    else
        client_reply(request->client, result.reply);
    screenshot_finish(&screenshot);
    action_release(&request->action);
    request->client = NULL;
}

static struct scene *playing_scene(const struct server *server)
{
    return playback_scene(switcher_playback(server->timeline->switcher));
}

static void start_request(struct server *server)
{
    struct request *request = &server->request;
    request->scene = playing_scene(server);
    request->type = action_type_of(request->scene, request->text, &request->error);
    if (request->type && request->type->flags & ACTION_PARSES_SLOWLY) {
        switcher_pin(server->timeline->switcher);
        watch_socket(server, false);
        worker_submit(server->worker, &request->job);
    } else {
        parse(request);
        run_and_reply(server);
    }
}

/* If the scene was replaced in the meantime, the line is parsed again for the new one. */
static void end_parse_job(struct server *server)
{
    bool is_current = server->request.scene == playing_scene(server);
    if (!is_current)
        action_release(&server->request.action);
    switcher_unpin(server->timeline->switcher);
    watch_socket(server, true);
    if (is_current)
        run_and_reply(server);
    else
        start_request(server);
}

void server_dispatch(struct server *server)
{
    struct request *request = &server->request;
    int64_t deadline_ns = monotonic_ns() + DISPATCH_BUDGET_NS;
    if (server_is_busy(server) && worker_collect(server->worker))
        end_parse_job(server);
    while (!server_is_busy(server) &&
           (request->client = control_socket_next(server->control, &request->text))) {
        start_request(server);
        if (monotonic_ns() >= deadline_ns)
            break;
    }
}

bool server_is_busy(const struct server *server)
{
    return server->request.client;
}

int server_fd(const struct server *server)
{
    return server->epoll_fd;
}

struct server *server_create(struct control_socket *control, struct timeline *timeline,
                             struct error *error)
{
    struct server *server = calloc(1, sizeof *server);
    if (!server) {
        (void)fail_memory(error);
        return NULL;
    }
    server->control = control;
    server->timeline = timeline;
    server->request.job.run = run_parse_job;
    server->worker = worker_create(false, error);
    if (!server->worker) {
        free(server);
        return NULL;
    }
    const int fds[] = {worker_fd(server->worker), control_socket_fd(control)};
    server->epoll_fd = poll_set_create(fds, COUNT_OF(fds), error);
    if (server->epoll_fd >= 0)
        return server;
    server_destroy(server);
    return NULL;
}

void server_destroy(struct server *server)
{
    if (!server)
        return;
    worker_stop(server->worker);
    if (worker_collect(server->worker)) {
        action_release(&server->request.action);
        switcher_unpin(server->timeline->switcher);
    }
    worker_destroy(server->worker);
    if (server->epoll_fd >= 0)
        close(server->epoll_fd);
    free(server);
}
