/* The control socket and the notifier, with real sockets in a folder of the test's own. */
#include "unit.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/monotonic.h"
#include "player/control_socket.h"
#include "player/notifier.h"

#define PATH "control"

static int open_at(int type, int (*join)(int, __CONST_SOCKADDR_ARG, socklen_t))
{
    struct socket_address address;
    struct error error;
    int fd = socket(AF_UNIX, type | SOCK_NONBLOCK, 0);
    assert_true(socket_address_init(&address, PATH, &error));
    assert_int_equal(join(fd, &address.any, address.length), 0);
    return fd;
}

static struct control_socket *listen_here(void)
{
    struct error error;
    struct control_socket *control = control_socket_create(PATH, &error);
    assert_non_null(control);
    return control;
}

/* Works until there is a request, or nothing is left to do. */
static struct client *serve(struct control_socket *control, const char **text)
{
    struct client *client = NULL;
    while (!client &&
           poll(&(struct pollfd){.fd = control_socket_fd(control), .events = POLLIN}, 1, 0) == 1)
        client = control_socket_next(control, text);
    return client;
}

static void say(int fd, const char *text)
{
    assert_int_equal(send(fd, text, strlen(text), MSG_NOSIGNAL), strlen(text));
}

static void assert_hears(int fd, const char *expected)
{
    char line[256] = "";
    recv(fd, line, sizeof line - 1, 0);
    assert_string_equal(line, expected);
}

TEST(the_socket_is_for_owner_and_group_and_goes_with_the_player)
{
    umask(0);
    struct control_socket *control = listen_here();
    struct stat status;
    assert_int_equal(stat(PATH, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0660);
    control_socket_destroy(control);
    assert_int_not_equal(access(PATH, F_OK), 0);
}

TEST(a_dead_players_socket_is_replaced_but_not_a_live_ones_or_a_file)
{
    struct error error;
    close(open_at(SOCK_STREAM, bind));
    struct control_socket *control = listen_here();
    assert_null(control_socket_create(PATH, &error));
    assert_non_null(strstr(error.message, "another player"));
    assert_int_equal(access(PATH, F_OK), 0);
    control_socket_destroy(control);

    assert_int_equal(mkfifo(PATH, 0600), 0);
    assert_null(control_socket_create(PATH, &error));
    assert_int_equal(unlink(PATH), 0);
}

TEST(a_slow_caller_is_heard_out_and_silent_ones_keep_nobody_out)
{
    struct control_socket *control = listen_here();
    const char *text = NULL;
    int silent[100];
    for (size_t i = 0; i < 100; i++) {
        silent[i] = open_at(SOCK_STREAM, connect);
        assert_null(serve(control, &text));
    }
    int slow = open_at(SOCK_STREAM, connect);
    say(slow, "add");
    assert_null(serve(control, &text));
    say(slow, " 5\r\n");
    struct client *client = serve(control, &text);
    assert_string_equal(text, "add 5");
    client_reply(client, NULL);
    assert_hears(slow, "{\"status\": 0}\n");

    close(slow);
    for (size_t i = 0; i < 100; i++)
        close(silent[i]);
    assert_null(serve(control, &text));
    control_socket_destroy(control);
}

TEST(an_over_long_line_is_refused)
{
    struct control_socket *control = listen_here();
    static char line[MAX_REQUEST_BYTES + 2];
    memset(line, 'a', MAX_REQUEST_BYTES + 1);
    int fd = open_at(SOCK_STREAM, connect);
    say(fd, line);
    assert_null(serve(control, &(const char *){NULL}));
    assert_hears(fd, "{\"status\": 2, \"error\": \"an action is one line of text, of at most 8192 "
                     "bytes\"}\n");
    close(fd);
    control_socket_destroy(control);
}

TEST(a_caller_on_hold_hears_of_its_own_job_in_clean_text)
{
    struct control_socket *control = listen_here();
    int fd = open_at(SOCK_STREAM, connect);
    say(fd, "reload\n");
    client_wait_for_load(serve(control, &(const char *){NULL}), 2);
    control_socket_finish_load(control, 3, &(struct error){0});
    control_socket_finish_load(control, 1, &(struct error){0});
    assert_hears(fd, "");
    struct error error;
    error_set(&error, FAULT_INPUT, "\"%s\"", "\x1b\xff\n");
    control_socket_finish_load(control, 2, &error);
    assert_hears(fd, "{\"status\": 2, \"error\": \"\\\"???\\\"\"}\n");
    close(fd);
    control_socket_destroy(control);
}

TEST(the_watchdog_is_fed_three_times_in_its_timeout)
{
    int manager = open_at(SOCK_DGRAM, bind);
    setenv("NOTIFY_SOCKET", PATH, 1);
    setenv("WATCHDOG_USEC", "3000000", 1);
    unsetenv("WATCHDOG_PID");
    struct notifier notifier;
    notifier_init(&notifier);
    notifier_status(&notifier, "%s", "on\nMAINPID=1");
    assert_hears(manager, "READY=1\nSTATUS=on?MAINPID=1");
    assert_true(notifier_ping_watchdog(&notifier, 5) == NS_PER_SECOND + 5);
    assert_hears(manager, "WATCHDOG=1");
    assert_true(notifier_ping_watchdog(&notifier, 6) == NS_PER_SECOND + 5);
    assert_hears(manager, "");
    notifier_finish(&notifier);
    assert_hears(manager, "STOPPING=1");
    close(manager);
    unlink(PATH);
}

TEST(a_line_with_no_end_counts_only_if_the_client_waits_for_the_reply)
{
    struct control_socket *control = listen_here();
    const char *text = NULL;
    int dead = open_at(SOCK_STREAM, connect);
    say(dead, "count 1");
    close(dead);
    assert_null(serve(control, &text));

    int waiting = open_at(SOCK_STREAM, connect);
    say(waiting, "count 100");
    shutdown(waiting, SHUT_WR);
    client_reply(serve(control, &text), NULL);
    assert_hears(waiting, "{\"status\": 0}\n");
    close(waiting);

    int gone = open_at(SOCK_STREAM, connect);
    say(gone, "count 10\n");
    close(gone);
    struct client *client = serve(control, &text);
    assert_string_equal(text, "count 10");
    client_reply(client, NULL);
    control_socket_destroy(control);
}

TEST(every_one_of_many_clients_that_wait_for_a_load_gets_its_reply)
{
    struct control_socket *control = listen_here();
    int fds[300];
    for (size_t i = 0; i < COUNT_OF(fds); i++)
        say(fds[i] = open_at(SOCK_STREAM, connect), "reload\n");
    size_t served = 0;
    for (uint64_t id = 1; id <= 2; id++) {
        for (struct client *client; (client = serve(control, &(const char *){NULL})); served++)
            client_wait_for_load(client, id);
        control_socket_finish_load(control, id, &(struct error){0});
    }
    assert_int_equal(served, COUNT_OF(fds));
    for (size_t i = 0; i < COUNT_OF(fds); i++) {
        assert_hears(fds[i], "{\"status\": 0}\n");
        close(fds[i]);
    }
    control_socket_destroy(control);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_socket_is_for_owner_and_group_and_goes_with_the_player),
        cmocka_unit_test(a_dead_players_socket_is_replaced_but_not_a_live_ones_or_a_file),
        cmocka_unit_test(a_slow_caller_is_heard_out_and_silent_ones_keep_nobody_out),
        cmocka_unit_test(an_over_long_line_is_refused),
        cmocka_unit_test(a_caller_on_hold_hears_of_its_own_job_in_clean_text),
        cmocka_unit_test(the_watchdog_is_fed_three_times_in_its_timeout),
        cmocka_unit_test(a_line_with_no_end_counts_only_if_the_client_waits_for_the_reply),
        cmocka_unit_test(every_one_of_many_clients_that_wait_for_a_load_gets_its_reply),
    };
    char folder[] = "/tmp/kmsprite-remote-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return 1;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rmdir(folder);
    return failures;
}
