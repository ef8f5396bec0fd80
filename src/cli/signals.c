#include "cli/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <time.h>

#include "base/array.h"
#include "base/monotonic.h"

/* A timer sends it after a stop. Its handler lacks SA_RESTART, so it ends a blocked system call. */
#define INTERRUPT_SIGNAL SIGURG

/* The other signals that can be caught and would end the program. */
static const int fatal_signals[] = {SIGSEGV, SIGBUS,    SIGILL,  SIGFPE,  SIGABRT, SIGTRAP,
                                    SIGSYS,  SIGQUIT,   SIGXCPU, SIGXFSZ, SIGUSR1, SIGUSR2,
                                    SIGALRM, SIGVTALRM, SIGIO,   SIGPWR};

/* These are global because a signal handler takes no context. */
static atomic_int stop_requested;
static int stop_event_fd;
static timer_t interrupt_timer;
static struct console *volatile guarded_console;

static int check_descriptor(int fd, struct error *error)
{
    if (fd < 0)
        error_set(error, FAULT_SYSTEM, "cannot watch for signals: %s", strerror(errno));
    return fd;
}

static void on_stop(int number)
{
    (void)number;
    static const struct itimerspec schedule = {.it_value.tv_sec = 1,
                                               .it_interval.tv_nsec = 100 * NS_PER_MS};
    int saved_errno = errno;
    if (!stop_requested)
        timer_settime(interrupt_timer, 0, &schedule, NULL);
    stop_requested = true;
    eventfd_write(stop_event_fd, 1);
    errno = saved_errno;
}

static void on_interrupt(int number)
{
    (void)number;
}

/* Also unblocks the signal, since a program inherits its parent's mask. */
static void set_handler(int number, void (*handler)(int), int flags)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
}

int signals_catch_stops(struct error *error)
{
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = INTERRUPT_SIGNAL};
    stop_event_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (stop_event_fd < 0 || timer_create(CLOCK_MONOTONIC, &event, &interrupt_timer) != 0)
        return check_descriptor(-1, error);
    signal(SIGPIPE, SIG_IGN);
    set_handler(INTERRUPT_SIGNAL, on_interrupt, 0);
    set_handler(SIGINT, on_stop, SA_RESTART);
    set_handler(SIGTERM, on_stop, SA_RESTART);
    /* The caller gets a copy to close, since on_stop() may run until the program exits. */
    return check_descriptor(fcntl(stop_event_fd, F_DUPFD_CLOEXEC, 0), error);
}

int signals_catch_reloads(struct error *error)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGHUP);
    sigprocmask(SIG_BLOCK, &set, NULL);
    return check_descriptor(signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK), error);
}

static void on_fatal_signal(int number)
{
    struct console *console = guarded_console;
    if (console)
        console_restore(console); /* NOLINT(bugprone-signal-handler,cert-sig30-c): it is safe */
    raise(number);
}

void signals_guard_console(struct console *console)
{
    static char stack[64 * 1024]; /* for the handler, in case of a stack overflow */
    guarded_console = console;
    if (!console)
        return;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const struct sigaction action = {.sa_handler = on_fatal_signal,
                                     .sa_flags = SA_RESETHAND | SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], &action, NULL);
    /* Suspended by Ctrl+Z, the player would go on holding the screen and the keys. */
    signal(SIGTSTP, SIG_IGN);
}
