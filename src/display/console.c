#include "display/console.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/kd.h>
#include <linux/vt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

/*
 * On a console these two are the same device. Over SSH or under sudo they are not, and either may
 * be missing (-1). We never change a descriptor's flags, which the shell would share.
 */
struct console {
    int terminal_fd; /* where we were started: it stops echoing */
    struct termios settings;
    int screen_fd; /* the virtual terminal behind the picture: it stops drawing */
    int keyboard_mode;
    bool muted;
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

/* A desktop handles the switching of its console itself. */
static bool belongs_to_a_desktop(int fd)
{
    struct vt_mode mode;
    return ioctl(fd, VT_GETMODE, &mode) == 0 && mode.mode == VT_PROCESS;
}

/* The terminal of a background job is its shell's. */
static bool is_in_background(int fd)
{
    pid_t foreground = tcgetpgrp(fd);
    return foreground > 0 && foreground != getpgrp();
}

static void take_screen(struct console *console, const struct log *log)
{
    int fd = is_virtual_terminal(console->terminal_fd)
                 ? fcntl(console->terminal_fd, F_DUPFD_CLOEXEC, 0)
                 : open_tty("/dev/tty0");
    if (fd < 0 || belongs_to_a_desktop(fd) || ioctl(fd, KDGKBMODE, &console->keyboard_mode) != 0) {
        close_tty(&fd);
        return;
    }
    if (ioctl(fd, KDSETMODE, KD_GRAPHICS) != 0) {
        log_line(log, "cannot stop the console drawing: %s", strerror(errno));
        close_tty(&fd);
        return;
    }
    /* A program that was killed left the keyboard dead. That is no state to go back to. */
    if (console->keyboard_mode == K_OFF) {
        console->keyboard_mode = K_UNICODE;
        ioctl(fd, KDSKBMODE, K_UNICODE);
    }
    console->screen_fd = fd;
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
    quiet.c_lflag = (quiet.c_lflag & ~(ECHO | ECHONL)) | ISIG;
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
    *console = (struct console){.terminal_fd = open_terminal(), .screen_fd = -1};
    take_screen(console, log);
    take_terminal(console);
    return console;
}

void console_mute(struct console *console, bool muted)
{
    if (console->screen_fd < 0 || console->restored || muted == console->muted)
        return;
    console->muted = muted;
    ioctl(console->screen_fd, KDSKBMODE, muted ? K_OFF : console->keyboard_mode);
}

void console_restore(struct console *console)
{
    if (console->restored)
        return;
    const int interrupted_errno = errno;
    if (console->screen_fd >= 0) {
        ioctl(console->screen_fd, KDSKBMODE, console->keyboard_mode);
        ioctl(console->screen_fd, KDSETMODE, KD_TEXT);
    }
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
    close_tty(&console->terminal_fd);
    free(console);
}

int console_fd(const struct console *console)
{
    (void)console;
    return -1;
}

bool console_is_away(struct console *console)
{
    (void)console;
    return false;
}

void console_let_go(struct console *console)
{
    (void)console;
}

void console_switch_to(struct console *console, int number)
{
    ioctl(console->screen_fd, VT_ACTIVATE, number);
}
