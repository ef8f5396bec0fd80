/* Addresses of Unix sockets. */
#pragma once

#include <sys/socket.h>
#include <sys/un.h>

#include "base/error.h"

struct socket_address {
    union {
        struct sockaddr any;
        struct sockaddr_un local;
    };
    socklen_t length;
};

bool socket_address_init(struct socket_address *address, const char *path, struct error *error);
