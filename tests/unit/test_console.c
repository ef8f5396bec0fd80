/* A terminal that is not a VT, as over SSH. Real VTs are tested in a virtual machine. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "display/console.h"
#include "unit.h"

#define NOBODY 65534
#define TIMEOUT_S 10

/* The child cannot use cmocka, so its exit status is the line that failed. */
#define REQUIRE(condition) ((condition) ? (void)0 : _exit(__LINE__))

/* Runs `body` on a new terminal. It drops root, so that it cannot take this machine's own VT. */
static void on_a_terminal(void (*body)(int keyboard, int terminal))
{
    pid_t child = fork();
    if (child == 0) {
        alarm(TIMEOUT_S);
        int keyboard = posix_openpt(O_RDWR | O_NOCTTY);
        REQUIRE(keyboard >= 0 && unlockpt(keyboard) == 0 && setsid() > 0);
        int terminal = open(ptsname(keyboard), O_RDWR);
        REQUIRE(terminal >= 0 && dup2(terminal, STDIN_FILENO) == STDIN_FILENO);
        REQUIRE(geteuid() != 0 || setuid(NOBODY) == 0);
        body(keyboard, terminal);
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), 0);
}

static struct console *take(void)
{
    struct error error;
    struct console *console = console_create(&(struct log){0}, &error);
    REQUIRE(console);
    console_mute(console, true);
    return console;
}

static void press_ctrl_c(int keyboard, int terminal)
{
    (void)terminal;
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigprocmask(SIG_BLOCK, &interrupt, NULL);
    take();
    REQUIRE(write(keyboard, "\003", 1) == 1);
    REQUIRE(sigwaitinfo(&interrupt, NULL) == SIGINT);
}

TEST(ctrl_c_still_interrupts)
{
    on_a_terminal(press_ctrl_c);
}

static void type_a_command(int keyboard, int terminal)
{
    struct termios before, during, after;
    struct pollfd typed = {.fd = terminal, .events = POLLIN};
    REQUIRE(tcgetattr(terminal, &before) == 0 && before.c_lflag & ECHO);
    const int flags = fcntl(terminal, F_GETFL);
    struct console *console = take();
    REQUIRE(tcgetattr(terminal, &during) == 0 && !(during.c_lflag & ECHO));
    REQUIRE(write(keyboard, "ls\n", 3) == 3 && poll(&typed, 1, -1) == 1);

    console_restore(console);
    console_destroy(console);
    REQUIRE(poll(&typed, 1, 0) == 0);
    REQUIRE(tcgetattr(terminal, &after) == 0 && after.c_cc[VSUSP] == before.c_cc[VSUSP]);
    REQUIRE(after.c_lflag == before.c_lflag && after.c_iflag == before.c_iflag);
    REQUIRE(fcntl(terminal, F_GETFL) == flags);
}

TEST(the_terminal_comes_back_as_it_was_without_what_was_typed)
{
    on_a_terminal(type_a_command);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ctrl_c_still_interrupts),
        cmocka_unit_test(the_terminal_comes_back_as_it_was_without_what_was_typed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
