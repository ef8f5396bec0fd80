/* Reports to a service manager by systemd's notify protocol. Without one it does nothing. */
#pragma once

#include <stdint.h>

#include "base/socket.h"
#include "display/display.h"

struct notifier {
    int fd; /* or -1 */
    struct socket_address address;
    int64_t interval_ns, ping_at_ns; /* of the watchdog; INT64_MAX if there is none */
};

/* From $NOTIFY_SOCKET, $WATCHDOG_USEC and $WATCHDOG_PID. */
void notifier_init(struct notifier *notifier);
void notifier_finish(struct notifier *notifier);

/* Sends READY=1 with a status line. */
void notifier_status(const struct notifier *notifier, const char *format, ...) PRINTF_LIKE(2);

/* The same, with a line that describes the display's state. */
void notifier_display_status(const struct notifier *notifier, const struct display *display);

/* Sends WATCHDOG=1 if that is due, and returns when it is next due. */
int64_t notifier_ping_watchdog(struct notifier *notifier, int64_t now_ns);
