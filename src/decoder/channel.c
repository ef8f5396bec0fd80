#include "decoder/channel.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "base/monotonic.h"

#define PROGRESS_INTERVAL_NS (250 * NS_PER_MS)

static void send_reply(const struct media_reply *reply)
{
    while (send(MEDIA_SOCKET_FD, reply, sizeof *reply, MSG_NOSIGNAL) < 0)
        if (errno != EINTR)
            _Exit(EXIT_SUCCESS);
}

/* False if there is no message yet. The process ends when the player has hung up. */
static bool receive(void *message, size_t size, bool waits)
{
    ssize_t got;
    do
        got = recv(MEDIA_SOCKET_FD, message, size, waits ? 0 : MSG_DONTWAIT);
    while (got < 0 && errno == EINTR);
    if (got < 0 && errno == EAGAIN)
        return false;
    if ((size_t)got != size)
        _Exit(EXIT_SUCCESS);
    return true;
}

void channel_init(struct channel *channel)
{
    *channel = (struct channel){0};
    receive(&channel->job, sizeof channel->job, true);
    if (channel->job.kind == JOB_PROBE)
        return;
    size_t bytes = (size_t)channel->job.slot_count * channel->job.slot_bytes;
    channel->memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, MEDIA_MEMORY_FD, 0);
    if (channel->memory == MAP_FAILED)
        give_up("out of memory");
}

bool channel_receive(struct channel *channel)
{
    uint32_t seeks = channel->request.seeks;
    while (receive(&channel->request, sizeof channel->request, channel->slots == 0))
        channel->slots |= channel->request.slots;
    return channel->request.seeks != seeks;
}

static int next_slot(const struct channel *channel)
{
    return ffs(channel->slots) - 1;
}

void *channel_slot(const struct channel *channel)
{
    return channel->memory + (size_t)next_slot(channel) * channel->job.slot_bytes;
}

void channel_send_span(struct channel *channel, struct span span)
{
    struct media_reply reply = {.kind = REPLY_SPAN};
    reply.span = span;
    reply.span.seeks = channel->request.seeks;
    reply.span.slot = next_slot(channel);
    channel->slots &= channel->slots - 1;
    send_reply(&reply);
}

void send_info(struct info_reply info)
{
    struct media_reply reply = {.kind = REPLY_INFO};
    reply.info = info;
    send_reply(&reply);
}

void report_progress(void)
{
    static int64_t next_ns;
    int64_t now_ns = monotonic_ns();
    if (now_ns >= next_ns) {
        next_ns = now_ns + PROGRESS_INTERVAL_NS;
        send_reply(&(struct media_reply){.kind = REPLY_PROGRESS});
    }
}

void refuse_file(const char *format, ...)
{
    struct media_reply reply = {.kind = REPLY_BAD_FILE};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reply.message, sizeof reply.message, format, arguments);
    va_end(arguments);
    send_reply(&reply);
    _Exit(FAULT_INPUT);
}

void give_up(const char *message)
{
    struct media_reply reply = {.kind = REPLY_FAILURE};
    snprintf(reply.message, sizeof reply.message, "%s", message);
    send_reply(&reply);
    _Exit(FAULT_SYSTEM);
}

void *allocated(void *pointer)
{
    if (!pointer)
        give_up("out of memory");
    return pointer;
}
