#include "player/server.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "base/monotonic.h"
#include "player/poll_set.h"
#include "player/remote_action.h"

/* How long one call of server_dispatch() may go on to further clients. */
#define DISPATCH_BUDGET_NS (5 * NS_PER_MS)

/* A client's line, and the action that it becomes. */
struct request {
    struct client *client; /* NULL if there is no request */
    const char *text;
    flicks at; /* the wall time at which it is to run, or NEVER for now */
    bool is_remote, is_valid;
    struct action action;
    struct error error;
};

struct server {
    struct control_socket *control;
    struct action_runner *runner;
    struct agenda *agenda;
    const struct wall_clock *wall_clock;
    int epoll_fd; /* watches the socket, except while an action is being parsed */
    struct request request;
};

static void watch_socket(struct server *server, bool watch)
{
    epoll_ctl(server->epoll_fd, EPOLL_CTL_MOD, control_socket_fd(server->control),
              &(struct epoll_event){.events = watch ? EPOLLIN : 0});
}

static struct playback *playback_of(const struct server *server)
{
    return switcher_playback(server->runner->switcher);
}

static bool check_action(struct server *server)
{
    struct request *request = &server->request;
    return request->is_valid &&
           (!request->is_remote ||
            remote_action_confine(&request->action, switcher_confinement(server->runner->switcher),
                                  &request->error));
}

/* An action that comes after a change of scene may name what only that scene has. */
static bool add_to_agenda(struct server *server)
{
    struct request *request = &server->request;
    struct agenda *agenda = server->agenda;
    struct error *error = &request->error;
    const struct agenda_entry *change = agenda_first_scene(agenda);
    bool is_for_another_scene = !request->is_valid && change && change->wall_time <= request->at;
    const struct action_type *type =
        action_type_of(playback_scene(playback_of(server)), request->text, &(struct error){0});
    if (type && type->flags & ACTION_REPLIES)
        return fail_input(error, "\"%s\" has an answer, so it cannot wait for a time", type->name);
    if (!type || !(is_for_another_scene || check_action(server)))
        return false;
    const char *path =
        request->is_valid && type->flags & ACTION_CHANGES_SCENE ? request->action.path : NULL;
    if (path && access(path, R_OK) != 0)
        return fail_input(error, "cannot read \"%s\": %s", path, strerror(errno));
    output_request_frame(server->runner->output); /* which plans the frame for that time */
    return agenda_add(agenda, request->at, request->text, request->is_remote, path, error);
}

/* A client gets a screenshot's pixels, and writes the file itself, with its own permissions. */
static void run_and_reply(struct server *server)
{
    struct request *request = &server->request;
    struct effect_result result = {0};
    struct screenshot screenshot = {0};
    struct error *error = &request->error;
    bool done = request->at != NEVER
                    ? add_to_agenda(server)
                    : check_action(server) && action_runner_run(server->runner, &request->action,
                                                                ORIGIN_CLIENT, &result, error);
    if (!done ||
        (result.wants_screenshot &&
         !frame_builder_take_screenshot(server->runner->frame_builder, &screenshot, error)))
        client_reply_error(request->client, error);
    else if (result.wants_screenshot)
        client_reply_screenshot(request->client, &screenshot);
    else if (result.wants_events)
        client_start_watching(request->client, server->runner->listeners->watchers);
    else if (result.request_id)
        client_wait_for_load(request->client, result.request_id);
    else
        client_reply(request->client, result.reply);
    action_runner_update_listeners(server->runner);
    screenshot_finish(&screenshot);
    action_release(&request->action);
    request->client = NULL;
}

static void start_request(struct server *server)
{
    struct request *request = &server->request;
    struct scene *scene = playback_scene(playback_of(server));
    struct error *error = &request->error;
    const struct action_type *type = action_type_of(scene, request->text, error);
    bool is_slow = type && type->flags & ACTION_PARSES_SLOWLY;
    if (is_slow &&
        content_loader_start_parse(playback_content(playback_of(server)), request->text, error)) {
        watch_socket(server, false);
        return;
    }
    request->is_valid =
        type && !is_slow &&
        action_parse_as(type, scene, request->text, FROM_CALLER, &request->action, error);
    run_and_reply(server);
}

bool server_can_continue(const struct server *server)
{
    return server_is_busy(server) &&
           content_loader_parse_state(playback_content(playback_of(server))) != PARSE_RUNNING;
}

/* If the scene was replaced in the meantime, the line is parsed again for the new one. */
static void continue_request(struct server *server)
{
    struct request *request = &server->request;
    struct content_loader *content = playback_content(playback_of(server));
    watch_socket(server, true);
    if (content_loader_parse_state(content) == PARSE_NONE) {
        start_request(server);
        return;
    }
    request->is_valid = content_loader_take_action(content, &request->action, &request->error);
    run_and_reply(server);
}

/* Reads what stands before the action. A wrong time ends the request. */
static bool read_prefixes(struct server *server)
{
    struct request *request = &server->request;
    request->is_remote = strncmp(request->text, REMOTE_PREFIX, strlen(REMOTE_PREFIX)) == 0;
    if (request->is_remote)
        request->text += strlen(REMOTE_PREFIX);
    if (agenda_read_time(&request->text, wall_clock_now(server->wall_clock, server->runner->output),
                         server->runner->setup->request.zone, &request->at, &request->error))
        return true;
    client_reply_error(request->client, &request->error);
    request->client = NULL;
    return false;
}

void server_dispatch(struct server *server)
{
    struct request *request = &server->request;
    int64_t deadline_ns = monotonic_ns() + DISPATCH_BUDGET_NS;
    if (server_can_continue(server))
        continue_request(server);
    while (!server_is_busy(server) &&
           (request->client = control_socket_next(server->control, &request->text))) {
        if (read_prefixes(server))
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

struct server *server_create(struct control_socket *control, struct action_runner *runner,
                             struct agenda *agenda, const struct wall_clock *wall_clock,
                             struct error *error)
{
    struct server *server = calloc(1, sizeof *server);
    if (!server) {
        (void)fail_memory(error);
        return NULL;
    }
    server->control = control;
    server->runner = runner;
    server->agenda = agenda;
    server->wall_clock = wall_clock;
    server->epoll_fd = poll_set_create((int[]){control_socket_fd(control)}, 1, error);
    if (server->epoll_fd >= 0)
        return server;
    server_destroy(server);
    return NULL;
}

void server_destroy(struct server *server)
{
    if (!server)
        return;
    if (server->epoll_fd >= 0)
        close(server->epoll_fd);
    free(server);
}
