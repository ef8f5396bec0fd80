/*
 * The decoder's end of the socket to the player. A process does one job, so an error ends it: the
 * player gets the message, and starts another process if it wants one.
 */
#pragma once

#include <stdnoreturn.h>

#include "base/error.h"
#include "media/protocol.h"

struct channel {
    struct media_job job;
    struct media_request request; /* the latest */
    unsigned slots;               /* those that may be filled */
    uint8_t *memory;
};

/* Receives the job, and maps its memory. */
void channel_init(struct channel *channel);

/* Takes in the requests, and waits until there is a slot. True if the player has sought. */
bool channel_receive(struct channel *channel);

/* The slot to fill next. channel_send_span() gives it to the player. */
void *channel_slot(const struct channel *channel);
void channel_send_span(struct channel *channel, struct span span);

void send_info(struct info_reply info);

/* Long work must call this often, or the player takes the process to hang. */
void report_progress(void);

noreturn void refuse_file(const char *format, ...) PRINTF_LIKE(1);
noreturn void give_up(const char *message);

/* Returns the pointer, and gives up if it is NULL. */
void *allocated(void *pointer);
