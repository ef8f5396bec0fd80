#include "base/socket.h"

#include <stddef.h>
#include <string.h>

bool socket_address_init(struct socket_address *address, const char *path, struct error *error)
{
    size_t length = strlen(path);
    *address = (struct socket_address){.local.sun_family = AF_UNIX};
    if (length >= sizeof address->local.sun_path)
        return fail_input(error, "the socket's path \"%s\" is over the limit of %zu bytes", path,
                          sizeof address->local.sun_path - 1);
    memcpy(address->local.sun_path, path, length + 1);
    address->length = offsetof(struct sockaddr_un, sun_path) + length;
    return true;
}
