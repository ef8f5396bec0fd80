#include "cli/signals.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>

#include "base/array.h"

/* Everything else that can be caught and would end the program. */
static const int deaths[] = {SIGSEGV, SIGBUS,    SIGILL,  SIGFPE,  SIGABRT, SIGTRAP,
                             SIGSYS,  SIGQUIT,   SIGXCPU, SIGXFSZ, SIGUSR1, SIGUSR2,
                             SIGALRM, SIGVTALRM, SIGIO,   SIGPWR};

/* A signal handler has no other way to be told. */
static struct console *volatile guarded_console;

static int catch_signals(int first, int second, struct error *error)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, first);
    sigaddset(&set, second);
    sigprocmask(SIG_BLOCK, &set, NULL);
    int fd = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
    if (fd < 0)
        error_set(error, FAULT_SYSTEM, "cannot watch for signals: %s", strerror(errno));
    return fd;
}

int signals_catch_stops(struct error *error)
{
    signal(SIGPIPE, SIG_IGN);
    return catch_signals(SIGINT, SIGTERM, error);
}

int signals_catch_reloads(struct error *error)
{
    return catch_signals(SIGHUP, SIGHUP, error);
}

static void on_death(int number)
{
    struct console *console = guarded_console;
    if (console)
        console_restore(console); /* NOLINT(bugprone-signal-handler,cert-sig30-c): made for this */
    raise(number);
}

void signals_guard_console(struct console *console)
{
    static char stack[64 * 1024]; /* the crash may be that the usual one is full */
    guarded_console = console;
    if (!console)
        return;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const struct sigaction action = {.sa_handler = on_death, .sa_flags = SA_RESETHAND | SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(deaths); i++)
        sigaction(deaths[i], &action, NULL);
    /* Suspended by Ctrl+Z, the player would go on holding the screen and the keys. */
    signal(SIGTSTP, SIG_IGN);
}
