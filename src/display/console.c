#include "display/console.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/kd.h>
#include <linux/vt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/sysmacros.h>
#include <termios.h>
#include <unistd.h>

/* If both are pending the return came first, and the lower number is read first. */
#define RETURN_SIGNAL SIGRTMIN
#define LEAVE_SIGNAL (SIGRTMIN + 1)

/*
 * On a console these two are the same device. Over SSH or under sudo they are not, and either may
 * be missing (-1). We never change a descriptor's flags, which the shell would share.
 */
struct console {
    int terminal_fd; /* where we were started */
    struct termios settings;
    int screen_fd; /* the virtual terminal behind the picture */
    char screen_path[32];
    int signal_fd;
    bool muted, away, asked_to_leave;
    volatile sig_atomic_t restored;
};

static int open_tty(const char *path)
{
    return open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
}

static int open_terminal(void)
{
    int fd = open_tty("/dev/tty");
    return fd < 0 && isatty(STDIN_FILENO) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : fd;
}

static void close_tty(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static bool is_virtual_terminal(int fd)
{
    char type;
    return ioctl(fd, KDGKBTYPE, &type) == 0;
}

/* A desktop handles the switching of its console itself. A claim on a console in text mode is
 * what a killed player leaves behind. */
static bool belongs_to_a_desktop(int fd)
{
    struct vt_mode mode;
    int drawing;
    return ioctl(fd, VT_GETMODE, &mode) == 0 && mode.mode == VT_PROCESS &&
           ioctl(fd, KDGETMODE, &drawing) == 0 && drawing == KD_GRAPHICS;
}

/* A logout on the console hangs up every descriptor of it, ours too. */
static bool command_screen(struct console *console, unsigned long request, unsigned long argument)
{
    if (console->screen_fd < 0)
        return false;
    if (!is_virtual_terminal(console->screen_fd)) {
        close_tty(&console->screen_fd);
        console->screen_fd = open_tty(console->screen_path);
    }
    return ioctl(console->screen_fd, request, argument) == 0;
}

/* The terminal of a background job is its shell's. */
static bool is_in_background(int fd)
{
    pid_t foreground = tcgetpgrp(fd);
    return foreground > 0 && foreground != getpgrp();
}

/* The signals stay blocked for good, since one that came late would end the program. */
static bool claim_switches(struct console *console)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, RETURN_SIGNAL);
    sigaddset(&set, LEAVE_SIGNAL);
    sigprocmask(SIG_BLOCK, &set, NULL);
    console->signal_fd = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
    const struct vt_mode mode = {
        .mode = VT_PROCESS, .relsig = (short)LEAVE_SIGNAL, .acqsig = (short)RETURN_SIGNAL};
    return console->signal_fd >= 0 && ioctl(console->screen_fd, VT_SETMODE, &mode) == 0;
}

static void take_screen(struct console *console, const struct log *log)
{
    int fd = is_virtual_terminal(console->terminal_fd)
                 ? fcntl(console->terminal_fd, F_DUPFD_CLOEXEC, 0)
                 : open_tty("/dev/tty0");
    unsigned device;
    if (fd < 0 || belongs_to_a_desktop(fd) || ioctl(fd, TIOCGDEV, &device) != 0) {
        close_tty(&fd);
        return;
    }
    console->screen_fd = fd;
    snprintf(console->screen_path, sizeof console->screen_path, "/dev/tty%u", minor(device));
    if (claim_switches(console)) {
        console_switch_to(console, (int)minor(device));
        return;
    }
    log_line(log, "cannot follow console switches: %s", strerror(errno));
    close_tty(&console->screen_fd);
    close_tty(&console->signal_fd);
}

/* Ctrl+C goes on working. Ctrl+Z and Ctrl+S would freeze the picture over a hidden shell. */
static void take_terminal(struct console *console)
{
    int fd = console->terminal_fd;
    if (is_in_background(fd) || tcgetattr(fd, &console->settings) != 0) {
        close_tty(&console->terminal_fd);
        return;
    }
    struct termios quiet = console->settings;
    quiet.c_lflag |= ISIG;
    if (!is_virtual_terminal(fd))
        quiet.c_lflag &= ~(ECHO | ECHONL);
    quiet.c_iflag &= ~IXON;
    quiet.c_cc[VSUSP] = _POSIX_VDISABLE;
    tcsetattr(fd, TCSANOW, &quiet);
}

struct console *console_take(const struct log *log, struct error *error)
{
    struct console *console = malloc(sizeof *console);
    if (!console) {
        fail_memory(error);
        return NULL;
    }
    *console = (struct console){.terminal_fd = open_terminal(), .screen_fd = -1, .signal_fd = -1};
    take_screen(console, log);
    take_terminal(console);
    return console;
}

void console_mute(struct console *console, bool muted)
{
    if (muted && !console->muted && is_virtual_terminal(console->terminal_fd))
        tcflush(console->terminal_fd, TCIFLUSH);
    console->muted = muted;
}

void console_restore(struct console *console)
{
    if (console->restored)
        return;
    const int interrupted_errno = errno;
    const struct vt_mode automatic = {.mode = VT_AUTO};
    command_screen(console, VT_SETMODE, (unsigned long)&automatic);
    if (console->terminal_fd >= 0 && !is_in_background(console->terminal_fd)) {
        tcflush(console->terminal_fd, TCIFLUSH);
        tcsetattr(console->terminal_fd, TCSANOW, &console->settings);
    }
    console->restored = true;
    errno = interrupted_errno;
}

void console_destroy(struct console *console)
{
    if (!console)
        return;
    console_restore(console);
    close_tty(&console->screen_fd);
    close_tty(&console->signal_fd);
    close_tty(&console->terminal_fd);
    free(console);
}

int console_fd(const struct console *console)
{
    return console->signal_fd;
}

bool console_is_away(struct console *console)
{
    struct signalfd_siginfo signal;
    while (console->signal_fd >= 0 && read(console->signal_fd, &signal, sizeof signal) > 0)
        console->away = console->asked_to_leave = (int)signal.ssi_signo == LEAVE_SIGNAL;
    return console->away;
}

void console_let_go(struct console *console)
{
    if (console->asked_to_leave)
        command_screen(console, VT_RELDISP, 1);
    console->asked_to_leave = false;
}

void console_switch_to(struct console *console, int number)
{
    command_screen(console, VT_ACTIVATE, number);
}
