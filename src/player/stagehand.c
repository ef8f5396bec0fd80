#include "player/stagehand.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/thread.h"

bool stagehand_init(struct stagehand *hand, struct error *error)
{
    *hand = (struct stagehand){.fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    return hand->fd >= 0 || fail_system(error, "cannot make an eventfd: %s", strerror(errno));
}

static void do_job(struct stagehand *hand)
{
    if (hand->loading)
        show_init(&hand->show, NULL, &hand->order, &hand->error);
    else
        show_finish(&hand->show);
    eventfd_write(hand->fd, 1);
}

static void *work(void *hand)
{
    setpriority(PRIO_PROCESS, gettid(), 15); /* on one core, frames come first */
    do_job(hand);
    return NULL;
}

static void start(struct stagehand *hand, bool loading)
{
    hand->loading = loading;
    hand->busy = true;
    hand->threaded = thread_start(&hand->thread, work, hand);
    if (!hand->threaded)
        do_job(hand);
}

void stagehand_load(struct stagehand *hand, const struct show_order *order)
{
    hand->order = *order;
    if (order->request.path) {
        snprintf(hand->path, sizeof hand->path, "%s", order->request.path);
        hand->order.request.path = hand->path;
    }
    start(hand, true);
}

void stagehand_clear_away(struct stagehand *hand, struct show show)
{
    hand->show = show;
    start(hand, false);
}

static void join(struct stagehand *hand)
{
    if (hand->busy && hand->threaded)
        pthread_join(hand->thread, NULL);
    hand->busy = false;
}

bool stagehand_collect(struct stagehand *hand, struct show *show, struct error *error)
{
    eventfd_t jobs;
    if (!hand->busy || eventfd_read(hand->fd, &jobs) != 0)
        return false;
    join(hand);
    *show = hand->show;
    *error = hand->error;
    hand->show = (struct show){0};
    return hand->loading;
}

void stagehand_abandon(struct stagehand *hand)
{
    eventfd_t jobs;
    join(hand);
    eventfd_read(hand->fd, &jobs);
    show_finish(&hand->show);
}

void stagehand_finish(struct stagehand *hand)
{
    stagehand_abandon(hand);
    if (hand->fd >= 0)
        close(hand->fd);
}
