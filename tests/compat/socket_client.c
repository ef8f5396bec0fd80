/*
 * Usage: socket-client PATH <REQUEST
 *
 * A client of the control socket that shares no code with `kmsprite ctl`. It prints the reply.
 */
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static int copy(int from, int to)
{
    char buffer[4096];
    ssize_t length;
    while ((length = read(from, buffer, sizeof buffer)) > 0)
        if (write(to, buffer, length) != length)
            return -1;
    return (int)length;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", argv[1]);
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    if (fd >= 0 && connect(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
        copy(STDIN_FILENO, fd) == 0 && shutdown(fd, SHUT_WR) == 0 && copy(fd, STDOUT_FILENO) == 0)
        return 0;
    perror(argv[1]);
    return 1;
}
