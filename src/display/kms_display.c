#include "display/kms_display.h"

#include <errno.h>
#include <stdlib.h>

#include "base/monotonic.h"
#include "display/alarm.h"
#include "display/card.h"
#include "display/recovery.h"
#include "display/swapchain.h"

#define BUSY_RETRY_NS (2 * NS_PER_MS)
#define RESTART_POLL_NS (10 * NS_PER_MS)
/* After this many restarts without a completed flip, the caller waits for each further one. If the
 * driver then blocks, a watchdog notices and can reset the board. */
#define MAX_BACKGROUND_RESTARTS 3
/* Long enough for a whole frame to reach a slow SPI or USB panel. */
#define FLIP_TIMEOUT_NS NS_PER_SECOND
/* A restart stops the card's other screens too, so one that did not help is seldom repeated. */
#define SHARED_RESTART_INTERVAL_NS (600 * NS_PER_SECOND)
/* The display and CPU clocks differ by about 100 ppm, so the grid drifts 25 us in this time. */
#define RESYNC_INTERVAL_NS (250 * NS_PER_MS)

/* The state of the oldest queued frame. */
enum flip_state {
    FLIP_IDLE,       /* no frame is queued, or its refresh is not near yet */
    FLIP_BUSY,       /* the driver returned EBUSY */
    FLIP_PENDING,    /* submitted; the flip event has not arrived */
    FLIP_RESTARTING, /* it timed out, and the CRTC is being switched off and on */
    FLIP_COMPLETE,   /* on screen; DISPLAY_SHOWN has not been returned yet */
    FLIP_REFUSED,    /* for its layout; DISPLAY_REFUSED has not been returned yet */
};

struct kms_display {
    struct display base;
    struct recovery recovery;
    struct swapchain chain;
    struct refresh_clock clock;
    struct alarm alarm;
    bool blank, away; /* as last requested */
    plane_buffer_id last_plane_buffer;

    enum flip_state flip_state;
    int64_t retry_ns;    /* in FLIP_BUSY and FLIP_RESTARTING */
    int64_t deadline_ns; /* in FLIP_BUSY and FLIP_PENDING */
    int restarts;        /* since the last completed flip */
};

static struct kms_display *kms_of(struct display *display)
{
    return (struct kms_display *)display;
}

static bool shares_card(const struct kms_display *kms)
{
    return shared_card_has_others(kms->recovery.output.card, kms->recovery.output.user);
}

/* Whether the restart of this or another display holds the card's locks. */
static bool is_locked(const struct kms_display *kms)
{
    return kms->recovery.output.card->is_locked;
}

static bool read_vblank(const struct kms_display *kms, struct vblank *vblank)
{
    return kms->base.info.pacing == PACING_VBLANK &&
           kms_output_last_vblank(&kms->recovery.output, vblank) == 0;
}

static void resync_grid(struct kms_display *kms)
{
    struct vblank vblank;
    if (kms->recovery.output.enabled && read_vblank(kms, &vblank))
        refresh_clock_resync(&kms->clock, vblank, monotonic_ns());
}

/* The oldest frame was shown by a modeset, which counts as `refresh`. */
static void complete_modeset(struct kms_display *kms, int64_t refresh)
{
    struct vblank vblank;
    const bool has_vblank = read_vblank(kms, &vblank);
    refresh_clock_restart(&kms->clock, refresh, has_vblank ? &vblank : NULL, monotonic_ns());
    kms->flip_state = FLIP_COMPLETE;
}

/* The driver did not take the oldest frame. Drivers refuse layouts with many different codes, so
 * any failure with a layout counts as that. If the card itself has failed, the next plain frame
 * tells. */
static bool handle_failed_commit(struct kms_display *kms, const char *action, int result,
                                 struct error *error)
{
    if (layout_is_plain(&kms->chain.queue[0].layout, kms->base.info.size))
        return card_fail(kms->base.info.device, action, -result, error);
    kms->flip_state = FLIP_REFUSED;
    return true;
}

static bool show_first_frame(struct kms_display *kms, struct error *error)
{
    const struct queued_frame *frame = &kms->chain.queue[0];
    int result = kms_output_modeset(&kms->recovery.output, frame);
    if (result < 0)
        return handle_failed_commit(kms, "set the mode", result, error);
    /* The time that the first modeset takes does not count as missed refreshes. */
    complete_modeset(kms, frame->refresh);
    recovery_note_first_frame(&kms->recovery);
    return true;
}

static void complete_flip(struct kms_display *kms, const struct vblank *flip)
{
    refresh_clock_count_flip(&kms->clock, flip, monotonic_ns());
    kms->flip_state = FLIP_COMPLETE;
    kms->restarts = 0;
}

static bool start_flip(struct kms_display *kms, struct error *error)
{
    int result = kms_output_flip(&kms->recovery.output, &kms->chain.queue[0]);
    if (result < 0 && result != -EBUSY)
        return handle_failed_commit(kms, "show a frame", result, error);
    if (result == FLIP_IMMEDIATE) {
        complete_flip(kms, NULL);
        return true;
    }
    const int64_t now_ns = monotonic_ns();
    if (kms->flip_state == FLIP_IDLE || result == 0)
        kms->deadline_ns =
            now_ns +
            (kms->restarts > 0 && shares_card(kms) ? SHARED_RESTART_INTERVAL_NS : FLIP_TIMEOUT_NS);
    kms->retry_ns = now_ns + BUSY_RETRY_NS;
    kms->flip_state = result == 0 ? FLIP_PENDING : FLIP_BUSY;
    return true;
}

static void begin_restart(struct kms_display *kms)
{
    if (kms->restarts++ == 0)
        log_line(&kms->recovery.log,
                 "%s did not complete a flip in time; switching the output off and on",
                 kms->base.info.device);
    kms_output_begin_restart(&kms->recovery.output, &kms->chain.queue[0]);
    kms->flip_state = FLIP_RESTARTING;
}

static bool poll_restart(struct kms_display *kms, struct error *error)
{
    const bool wait = kms->restarts > MAX_BACKGROUND_RESTARTS && !shares_card(kms);
    int result = kms_output_end_restart(&kms->recovery.output, wait);
    const int64_t now_ns = monotonic_ns();
    if (result == -EINPROGRESS) {
        kms->retry_ns = now_ns + RESTART_POLL_NS;
        return true;
    }
    if (result < 0)
        return handle_failed_commit(kms, "set the mode", result, error);
    complete_modeset(kms,
                     max64(display_refresh_at(&kms->base, now_ns), kms->chain.queue[0].refresh));
    return true;
}

/* The time at which the oldest frame next needs work, unless an event comes first. */
static int64_t due_ns(const struct kms_display *kms)
{
    if (!recovery_is_on(&kms->recovery) || kms->chain.queued == 0)
        return ALARM_NEVER;
    if (kms->recovery.output.user->has_flipped || kms->flip_state == FLIP_COMPLETE ||
        kms->flip_state == FLIP_REFUSED)
        return 0;
    if (is_locked(kms) && kms->flip_state != FLIP_RESTARTING)
        return ALARM_NEVER;
    switch (kms->flip_state) {
    case FLIP_IDLE:
        return kms->recovery.output.enabled
                   ? refresh_clock_submit_ns(&kms->clock, kms->chain.queue[0].refresh)
                   : 0;
    case FLIP_BUSY:
    case FLIP_RESTARTING:
        return kms->retry_ns;
    case FLIP_PENDING:
        return kms->deadline_ns;
    case FLIP_COMPLETE:
    case FLIP_REFUSED:
        break;
    }
    return 0;
}

static bool submit_if_due(struct kms_display *kms, int64_t now_ns, struct error *error)
{
    if (!kms->recovery.output.enabled)
        return show_first_frame(kms, error);
    /* The due time is only predicted. Check the driver's counter, so no frame is shown early. */
    if (due_ns(kms) > 0)
        resync_grid(kms);
    return now_ns < due_ns(kms) || start_flip(kms, error);
}

/* Moves the oldest frame through as many flip states as possible now. */
static bool advance(struct kms_display *kms, struct error *error)
{
    /* Read the time before the events, so that a SIGSTOP between the two cannot cause a timeout. */
    const int64_t now_ns = monotonic_ns();
    struct vblank flip;
    const bool flipped = kms_output_read_flip(&kms->recovery.output, &flip);
    if (!recovery_is_on(&kms->recovery))
        return true;
    if (kms->flip_state == FLIP_RESTARTING)
        return poll_restart(kms, error);
    if (flipped && kms->flip_state == FLIP_PENDING)
        complete_flip(kms, &flip);
    if (is_locked(kms))
        return true;
    if (now_ns - kms->base.grid.at_ns > RESYNC_INTERVAL_NS)
        resync_grid(kms);

    if (kms->flip_state == FLIP_COMPLETE || kms->flip_state == FLIP_REFUSED || now_ns < due_ns(kms))
        return true;
    if (kms->flip_state == FLIP_IDLE)
        return submit_if_due(kms, now_ns, error);
    /* Another display may have used up the time, so a busy driver always gets one more try. */
    if (kms->flip_state == FLIP_BUSY && kms->retry_ns <= kms->deadline_ns)
        return start_flip(kms, error);
    begin_restart(kms);
    return poll_restart(kms, error);
}

/* A request that comes during a restart takes effect when the restart has ended. */
static void apply_requests(struct kms_display *kms)
{
    if (!is_locked(kms))
        recovery_request_state(&kms->recovery, kms->blank, kms->away);
}

static bool advance_or_recover(struct kms_display *kms, struct error *error)
{
    struct error cause;
    if (!advance(kms, &cause) && !recovery_handle_failure(&kms->recovery, &cause)) {
        *error = cause;
        return false;
    }
    apply_requests(kms);
    return true;
}

static void set_alarm(struct kms_display *kms)
{
    alarm_set(&kms->alarm, min64(due_ns(kms), recovery_due_ns(&kms->recovery)));
}

/* Drops all queued frames. The old grid stays until there is a new screen. */
static void reset_frames(struct kms_display *kms)
{
    swapchain_init(&kms->chain, kms->recovery.output.buffer_count);
    kms->flip_state = FLIP_IDLE;
    if (kms->base.state == DISPLAY_ON)
        refresh_clock_init(&kms->clock, &kms->base, monotonic_ns());
}

static const struct surface *kms_acquire(struct display *display)
{
    struct kms_display *kms = kms_of(display);
    int buffer = recovery_is_on(&kms->recovery) ? swapchain_acquire(&kms->chain) : NO_BUFFER;
    return buffer == NO_BUFFER ? NULL : &kms->recovery.output.buffers[buffer].surface;
}

static bool kms_present_layout(struct display *display, const struct plane_layout *layout,
                               const struct damage *damage, int64_t refresh, struct error *error)
{
    struct kms_display *kms = kms_of(display);
    if (recovery_is_on(&kms->recovery))
        swapchain_queue_layout(&kms->chain, layout, damage, refresh);
    bool ok = advance_or_recover(kms, error);
    set_alarm(kms);
    return ok;
}

static bool kms_present(struct display *display, const struct damage *damage, int64_t refresh,
                        struct error *error)
{
    return kms_present_layout(display, &(struct plane_layout){0}, damage, refresh, error);
}

/* Returns NULL while there is no screen, or a restart holds the card's locks. */
static struct kms_output *usable_output(struct kms_display *kms)
{
    struct kms_output *output = &kms->recovery.output;
    return recovery_is_on(&kms->recovery) && !is_locked(kms) ? output : NULL;
}

static void free_released_buffers(struct kms_display *kms)
{
    struct kms_output *output = usable_output(kms);
    if (output)
        plane_buffers_free_released(&output->plane_buffers, output->fd, &kms->chain);
}

static struct display_event read_event(struct kms_display *kms, struct error *error)
{
    if (!advance_or_recover(kms, error))
        return (struct display_event){.kind = DISPLAY_FAILED};
    if (kms->flip_state == FLIP_COMPLETE) {
        swapchain_advance(&kms->chain);
        kms->flip_state = FLIP_IDLE;
        free_released_buffers(kms);
        return (struct display_event){DISPLAY_SHOWN, kms->clock.last_shown};
    }
    if (kms->flip_state == FLIP_REFUSED) {
        const int64_t refresh = kms->chain.queue[0].refresh;
        swapchain_drop_queued(&kms->chain);
        kms->flip_state = FLIP_IDLE;
        free_released_buffers(kms);
        return (struct display_event){DISPLAY_REFUSED, refresh};
    }
    const enum display_event_kind kind = recovery_dispatch(&kms->recovery, error);
    if (kind == DISPLAY_CHANGED)
        reset_frames(kms);
    return (struct display_event){.kind = kind};
}

static struct display_event kms_next_event(struct display *display, struct error *error)
{
    const struct display_event event = read_event(kms_of(display), error);
    set_alarm(kms_of(display));
    return event;
}

static void kms_set_blank(struct display *display, bool blank)
{
    struct kms_display *kms = kms_of(display);
    kms->blank = blank;
    apply_requests(kms);
    set_alarm(kms);
}

static void kms_set_away(struct display *display, bool away)
{
    struct kms_display *kms = kms_of(display);
    kms->away = away;
    apply_requests(kms);
    set_alarm(kms);
}

static void kms_destroy(struct display *display)
{
    struct kms_display *kms = kms_of(display);
    struct shared_card *card = kms->recovery.output.card;
    recovery_finish(&kms->recovery);
    kms->recovery.output.user->alarm = NULL;
    alarm_finish(&kms->alarm);
    free(kms);
    shared_card_release(card);
}

static const struct display_ops kms_ops = {
    .acquire = kms_acquire,
    .present = kms_present,
    .next_event = kms_next_event,
    .set_blank = kms_set_blank,
    .set_away = kms_set_away,
    .destroy = kms_destroy,
};

static plane_buffer_id kms_create_buffer(struct display *display, struct size size,
                                         enum plane_format format)
{
    struct kms_display *kms = kms_of(display);
    struct kms_output *output = usable_output(kms);
    const plane_buffer_id id = ++kms->last_plane_buffer;
    return output && plane_buffers_add(&output->plane_buffers, output->fd, id, size, format) ? id
                                                                                             : 0;
}

static const struct surface *kms_surface_of(struct display *display, plane_buffer_id id)
{
    const struct plane_buffer *buffer =
        plane_buffers_find(&kms_of(display)->recovery.output.plane_buffers, id);
    return buffer && !buffer->is_released ? &buffer->dumb.surface : NULL;
}

static bool kms_is_busy(struct display *display, plane_buffer_id id)
{
    return id && swapchain_shows(&kms_of(display)->chain, id);
}

static void kms_release_buffer(struct display *display, plane_buffer_id id)
{
    struct kms_display *kms = kms_of(display);
    plane_buffers_release(&kms->recovery.output.plane_buffers, id);
    free_released_buffers(kms);
}

static bool kms_test(struct display *display, const struct plane_layout *layout)
{
    struct kms_output *output = usable_output(kms_of(display));
    return output && kms_output_test(output, layout);
}

static const struct plane_ops kms_plane_ops = {
    .create_buffer = kms_create_buffer,
    .surface_of = kms_surface_of,
    .is_busy = kms_is_busy,
    .release_buffer = kms_release_buffer,
    .test = kms_test,
    .present = kms_present_layout,
};

struct display *kms_display_create_on(struct shared_card *card, int index,
                                      const struct kms_request *request, const struct log *log,
                                      struct error *error)
{
    struct kms_display *kms = calloc(1, sizeof *kms);
    if (!kms) {
        fail_memory(error);
        return NULL;
    }
    if (!alarm_init(&kms->alarm, error)) {
        alarm_finish(&kms->alarm);
        free(kms);
        return NULL;
    }
    kms->base = (struct display){
        .ops = &kms_ops,
        .plane_ops = &kms_plane_ops,
        .info = {.period_s = {1, 60}, .pacing = PACING_TIMER},
        .grid.at_ns = monotonic_ns(),
        .fd = kms->alarm.fd,
    };
    card->users[index].alarm = &kms->alarm;
    card->references++;
    if (!recovery_init(&kms->recovery, &kms->base, request, log, card, index, error)) {
        kms_destroy(&kms->base);
        return NULL;
    }
    reset_frames(kms);
    set_alarm(kms);
    return &kms->base;
}
