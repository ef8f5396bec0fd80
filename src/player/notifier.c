#include "player/notifier.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/integer.h"
#include "base/text.h"

static int64_t number_from_environment(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtoll(text, NULL, 10) : 0;
}

void notifier_init(struct notifier *notifier)
{
    *notifier = (struct notifier){.fd = -1, .ping_at_ns = INT64_MAX};
    const char *path = getenv("NOTIFY_SOCKET");
    struct error ignored;
    if (!path || !*path || !socket_address_init(&notifier->address, path, &ignored))
        return;
    if (*path == '@')
        notifier->address.local.sun_path[0] = '\0'; /* an abstract name */
    notifier->fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

    int64_t timeout_us = number_from_environment("WATCHDOG_USEC"),
            watched = number_from_environment("WATCHDOG_PID");
    if (timeout_us > 0 && (watched == 0 || watched == getpid())) {
        notifier->interval_ns = mul_div_ceil(timeout_us, 1000, 3);
        notifier->ping_at_ns = 0;
    }
}

static void send_message(const struct notifier *notifier, const char *message)
{
    if (notifier->fd >= 0)
        sendto(notifier->fd, message, strlen(message), MSG_NOSIGNAL, &notifier->address.any,
               notifier->address.length);
}

void notifier_finish(struct notifier *notifier)
{
    send_message(notifier, "STOPPING=1");
    if (notifier->fd >= 0)
        close(notifier->fd);
}

void notifier_status(const struct notifier *notifier, const char *format, ...)
{
    char message[1024] = "READY=1\nSTATUS=";
    size_t used = strlen(message);
    va_list arguments;
    va_start(arguments, format);
    text_format_line(message + used, sizeof message - used, format, arguments);
    va_end(arguments);
    send_message(notifier, message);
}

void notifier_display_status(const struct notifier *notifier, const struct display *display)
{
    if (display->state == DISPLAY_ON)
        notifier_status(notifier, "Playing on %s at %dx%d", display->info.connector,
                        display->info.size.width, display->info.size.height);
    else if (display->state == DISPLAY_WAITING)
        notifier_status(notifier, "Waiting for a screen: %s", display->obstacle.message);
    else if (display->state == DISPLAY_BLANK)
        notifier_status(notifier, "Blanked");
    else
        notifier_status(notifier, "Another console has the screen");
}

int64_t notifier_ping_watchdog(struct notifier *notifier, int64_t now_ns)
{
    if (now_ns >= notifier->ping_at_ns) {
        send_message(notifier, "WATCHDOG=1");
        notifier->ping_at_ns = add_saturated(now_ns, notifier->interval_ns);
    }
    return notifier->ping_at_ns;
}
