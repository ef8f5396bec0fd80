/* Tells a service manager how we are, by systemd's protocol. Without one it does nothing. */
#pragma once

#include <stdint.h>

#include "base/socket.h"

struct notifier {
    int fd; /* or -1 */
    struct socket_address address;
    int64_t interval_ns, ping_at_ns; /* of the watchdog; INT64_MAX if there is none */
};

/* From $NOTIFY_SOCKET, $WATCHDOG_USEC and $WATCHDOG_PID. */
void notifier_init(struct notifier *notifier);
void notifier_finish(struct notifier *notifier);

/* Says that we are up, and what we are doing. */
void notifier_status(const struct notifier *notifier, const char *format, ...) PRINTF_LIKE(2);

/* Feeds the watchdog if that is due, and returns when it next is. */
int64_t notifier_ping_watchdog(struct notifier *notifier, int64_t now_ns);
