#include "display/shared_card.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/monotonic.h"
#include "display/card.h"
#include "display/node.h"

struct shared_card *shared_card_create(const struct connector_list *connectors, struct error *error)
{
    struct shared_card *card = malloc(sizeof *card);
    if (card)
        *card = (struct shared_card){.references = 1, .fd = -1, .connectors = *connectors};
    else
        fail_memory(error);
    return card;
}

void shared_card_release(struct shared_card *card)
{
    if (--card->references == 0)
        free(card);
}

static void wake_users(const struct shared_card *card)
{
    for (int i = 0; i < MAX_DISPLAYS; i++) {
        if (card->users[i].alarm)
            alarm_set(card->users[i].alarm, 0);
    }
}

static bool open_card(struct shared_card *card, const char *path, struct error *error)
{
    card->saved = (struct saved_crtcs){0};
    card->fd = card_open(path, error);
    snprintf(card->path, sizeof card->path, "%s", path);
    if (card->fd < 0 || !card_check_master(card->fd, path, error))
        return false;
    int result = saved_crtcs_init(&card->saved, card->fd);
    return result == 0 || card_fail(path, "read its CRTCs", -result, error);
}

bool shared_card_join(struct shared_card *card, struct card_user *user, const struct kms_pipe *pipe,
                      const char *path, struct error *error)
{
    user->pipe = pipe;
    if ((card->fd >= 0 || open_card(card, path, error)) &&
        alarm_watch(user->alarm, card->fd, error))
        return true;
    shared_card_leave(card, user);
    return false;
}

void shared_card_leave(struct shared_card *card, struct card_user *user)
{
    *user = (struct card_user){.alarm = user->alarm};
    if (card->fd < 0)
        return;
    alarm_unwatch(user->alarm, card->fd);
    if (shared_card_has_others(card, user))
        return;
    close(card->fd);
    card->fd = -1;
    if (card->is_lost)
        wake_users(card);
    card->is_lost = false;
}

bool shared_card_has_others(const struct shared_card *card, const struct card_user *user)
{
    for (int i = 0; i < MAX_DISPLAYS; i++) {
        if (&card->users[i] != user && card->users[i].pipe)
            return true;
    }
    return false;
}

struct pipe_list shared_card_pipes(const struct shared_card *card)
{
    struct pipe_list pipes = {0};
    for (int i = 0; i < MAX_DISPLAYS; i++) {
        const struct kms_pipe *pipe = card->users[i].pipe;
        if (pipe && pipe->crtc)
            pipes.items[pipes.count++] = *pipe;
    }
    return pipes;
}

void shared_card_take_over(struct shared_card *card)
{
    if (card->saved.disabled)
        return;
    const struct pipe_list pipes = shared_card_pipes(card);
    saved_crtcs_disable(&card->saved, card->fd, &pipes);
}

void shared_card_check(struct shared_card *card)
{
    /* An unplugged card fails every ioctl with ENODEV, and drmIsMaster() then returns true. */
    if (card->fd < 0 || card->is_lost ||
        (node_is_at(card->fd, card->path) && drmIsKMS(card->fd) && drmIsMaster(card->fd)))
        return;
    card->is_lost = true;
    wake_users(card);
}

void shared_card_unlock(struct shared_card *card)
{
    card->is_locked = false;
    wake_users(card);
}

static void on_flip(int fd, unsigned sequence, unsigned seconds, unsigned microseconds,
                    unsigned crtc, void *user_data)
{
    (void)fd;
    struct shared_card *card = user_data;
    for (int i = 0; i < MAX_DISPLAYS; i++) {
        struct card_user *user = &card->users[i];
        if (!user->pipe || user->pipe->crtc != crtc)
            continue;
        user->has_flipped = true;
        user->flip =
            (struct vblank){sequence, seconds * NS_PER_SECOND + microseconds * INT64_C(1000)};
        /* Another user may be the reader, and the descriptor is now no longer readable. */
        if (shared_card_has_others(card, user))
            alarm_set(user->alarm, 0);
    }
}

void shared_card_read_flips(struct shared_card *card)
{
    drmEventContext handlers = {.version = 3, .page_flip_handler2 = on_flip};
    if (card->fd >= 0)
        drmHandleEvent(card->fd, &handlers);
}
