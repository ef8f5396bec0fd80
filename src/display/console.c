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

/* If both signals are pending, the acquire came first. signalfd delivers the lower number first. */
#define ACQUIRE_SIGNAL SIGRTMIN
#define RELEASE_SIGNAL (SIGRTMIN + 1)

/*
 * On a console, terminal_fd and vt_fd are the same device. Over SSH or under sudo they differ, and
 * either may be -1. Their file status flags are never changed, because the shell shares them.
 */
struct console {
    int terminal_fd; /* the terminal that started the program */
    struct termios saved_termios;
    int vt_fd; /* the virtual terminal behind the picture */
    char vt_path[32];
    int signal_fd;
    bool muted, away, release_requested;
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

/* A desktop handles its own VT switches. VT_PROCESS in text mode is not a desktop: a killed player
 * leaves that behind. */
static bool belongs_to_a_desktop(int fd)
{
    struct vt_mode mode;
    int kd_mode;
    return ioctl(fd, VT_GETMODE, &mode) == 0 && mode.mode == VT_PROCESS &&
           ioctl(fd, KDGETMODE, &kd_mode) == 0 && kd_mode == KD_GRAPHICS;
}

/* A logout hangs up every descriptor of the VT, so reopen it if needed. */
static bool vt_ioctl(struct console *console, unsigned long request, unsigned long argument)
{
    if (console->vt_fd < 0)
        return false;
    if (!is_virtual_terminal(console->vt_fd)) {
        close_tty(&console->vt_fd);
        console->vt_fd = open_tty(console->vt_path);
    }
    return ioctl(console->vt_fd, request, argument) == 0;
}

/* A background job must not change the terminal, which its shell is using. */
static bool is_in_background(int fd)
{
    pid_t foreground = tcgetpgrp(fd);
    return foreground > 0 && foreground != getpgrp();
}

/* The signals are never unblocked, because a late one would terminate the program. */
static bool enable_switch_signals(struct console *console)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, ACQUIRE_SIGNAL);
    sigaddset(&set, RELEASE_SIGNAL);
    sigprocmask(SIG_BLOCK, &set, NULL);
    console->signal_fd = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
    const struct vt_mode mode = {
        .mode = VT_PROCESS, .relsig = (short)RELEASE_SIGNAL, .acqsig = (short)ACQUIRE_SIGNAL};
    return console->signal_fd >= 0 && ioctl(console->vt_fd, VT_SETMODE, &mode) == 0;
}

static void open_vt(struct console *console, const struct log *log)
{
    int fd = is_virtual_terminal(console->terminal_fd)
                 ? fcntl(console->terminal_fd, F_DUPFD_CLOEXEC, 0)
                 : open_tty("/dev/tty0");
    unsigned device;
    if (fd < 0 || belongs_to_a_desktop(fd) || ioctl(fd, TIOCGDEV, &device) != 0) {
        close_tty(&fd);
        return;
    }
    console->vt_fd = fd;
    snprintf(console->vt_path, sizeof console->vt_path, "/dev/tty%u", minor(device));
    if (enable_switch_signals(console)) {
        console_switch_to(console, (int)minor(device));
        return;
    }
    log_line(log, "cannot follow console switches: %s", strerror(errno));
    close_tty(&console->vt_fd);
    close_tty(&console->signal_fd);
}

/* Keeps Ctrl+C. Disables Ctrl+Z and Ctrl+S, which would freeze the picture over a hidden shell. */
static void configure_terminal(struct console *console)
{
    int fd = console->terminal_fd;
    if (is_in_background(fd) || tcgetattr(fd, &console->saved_termios) != 0) {
        close_tty(&console->terminal_fd);
        return;
    }
    struct termios termios = console->saved_termios;
    termios.c_lflag |= ISIG;
    if (!is_virtual_terminal(fd))
        termios.c_lflag &= ~(ECHO | ECHONL);
    termios.c_iflag &= ~IXON;
    termios.c_cc[VSUSP] = _POSIX_VDISABLE;
    tcsetattr(fd, TCSANOW, &termios);
}

struct console *console_create(const struct log *log, struct error *error)
{
    struct console *console = malloc(sizeof *console);
    if (!console) {
        fail_memory(error);
        return NULL;
    }
    *console = (struct console){.terminal_fd = open_terminal(), .vt_fd = -1, .signal_fd = -1};
    open_vt(console, log);
    configure_terminal(console);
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
    const int saved_errno = errno;
    const struct vt_mode automatic = {.mode = VT_AUTO};
    vt_ioctl(console, VT_SETMODE, (unsigned long)&automatic);
    if (console->terminal_fd >= 0 && !is_in_background(console->terminal_fd)) {
        tcflush(console->terminal_fd, TCIFLUSH);
        tcsetattr(console->terminal_fd, TCSANOW, &console->saved_termios);
    }
    console->restored = true;
    errno = saved_errno;
}

void console_destroy(struct console *console)
{
    if (!console)
        return;
    console_restore(console);
    close_tty(&console->vt_fd);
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
        console->away = console->release_requested = (int)signal.ssi_signo == RELEASE_SIGNAL;
    return console->away;
}

void console_release_vt(struct console *console)
{
    if (console->release_requested)
        vt_ioctl(console, VT_RELDISP, 1);
    console->release_requested = false;
}

void console_switch_to(struct console *console, int number)
{
    vt_ioctl(console, VT_ACTIVATE, number);
}
