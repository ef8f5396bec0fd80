#include "display/recovery.h"

#include <string.h>

#include "base/monotonic.h"
#include "display/choice.h"
#include "display/list_choice.h"

/* Events come in bursts, and the first may come before the driver is ready. */
#define DEBOUNCE_NS (30 * NS_PER_MS)
#define MASTER_POLL_NS (500 * NS_PER_MS)
#define MIN_BACKOFF_NS (50 * NS_PER_MS)
#define MAX_BACKOFF_NS (1500 * NS_PER_MS)
/* After this long without a failure, the backoff starts again from its minimum. */
#define BACKOFF_RESET_NS (10 * NS_PER_SECOND)
/* A television can take minutes to wake. The delay between probes doubles from MIN to MAX. */
#define EDID_WAIT_NS (300 * NS_PER_SECOND)
#define MIN_EDID_POLL_NS NS_PER_SECOND
#define MAX_EDID_POLL_NS (8 * NS_PER_SECOND)

static bool may_wait(const struct recovery *recovery)
{
    return recovery->request.wait_for_display || recovery->output.card->had_picture;
}

/* Returns NULL for a single display, and an empty name if "all" has no connector for this one. */
static const char *listed_connector(const struct recovery *recovery)
{
    const struct connector_list *list = &recovery->output.card->connectors;
    return list->is_all || list->count > 0 ? list->names[recovery->index] : NULL;
}

static bool same_message(const struct error *a, const struct error *b)
{
    return strcmp(a->message, b->message) == 0;
}

static void schedule_probe(struct recovery *recovery, int64_t delay_ns)
{
    recovery->next_probe_ns =
        min64(recovery->next_probe_ns, max64(monotonic_ns() + delay_ns, recovery->retry_ns));
}

static void set_state(struct recovery *recovery, enum display_state state,
                      const struct error *obstacle)
{
    static const struct error none;
    obstacle = obstacle ? obstacle : &none;
    recovery->changed |= state != recovery->state || !same_message(obstacle, &recovery->obstacle);
    recovery->state = state;
    recovery->obstacle = *obstacle;
}

static void start_waiting(struct recovery *recovery, const struct error *cause, bool should_log)
{
    kms_output_disable(&recovery->output);
    if (recovery->blank) {
        set_state(recovery, DISPLAY_BLANK, NULL);
        return;
    }
    recovery->lost |= recovery->had_picture &&
                      (recovery->state == DISPLAY_ON || recovery->state == DISPLAY_BLANK);
    if (should_log && !same_message(cause, &recovery->logged)) {
        log_line(&recovery->log, "waiting for the display: %s", cause->message);
        recovery->logged = *cause;
    }
    set_state(recovery, DISPLAY_WAITING, cause);
}

bool recovery_handle_failure(struct recovery *recovery, const struct error *cause)
{
    if (!may_wait(recovery))
        return false;
    const int64_t now_ns = monotonic_ns();
    const bool repeated =
        recovery->backoff_ns > 0 && now_ns < recovery->retry_ns + BACKOFF_RESET_NS;
    recovery->backoff_ns =
        repeated ? min64(2 * recovery->backoff_ns, MAX_BACKOFF_NS) : MIN_BACKOFF_NS;
    recovery->next_probe_ns = recovery->retry_ns = now_ns + recovery->backoff_ns;
    start_waiting(recovery, cause, !repeated || !same_message(cause, &recovery->failure));
    recovery->failure = *cause;
    return true;
}

void recovery_note_first_frame(struct recovery *recovery)
{
    const struct display_info *info = &recovery->output.info;
    if (recovery->logged.fault != FAULT_NONE)
        log_line(&recovery->log, "the picture is %s %s of %s at %dx%d",
                 recovery->had_picture ? "back on" : "on", info->connector, info->device,
                 info->size.width, info->size.height);
    recovery->logged = (struct error){0};
    recovery->display->recoveries += recovery->lost;
    recovery->lost = false;
    recovery->had_picture = recovery->output.card->had_picture = true;
}

static bool open_output(struct recovery *recovery, const struct kms_probe *probe,
                        struct error *error)
{
    struct kms_output *output = &recovery->output;
    if (output->fd < 0 || strcmp(output->info.device, probe->card->path) != 0) {
        kms_output_finish(output);
        if (!kms_output_open(output, probe->card->path, error))
            return false;
    }
    if (!kms_output_set_pipe(output, probe, error))
        return false;
    if (recovery->blank) {
        kms_output_disable(output);
        set_state(recovery, DISPLAY_BLANK, NULL);
        return true;
    }
    if (!kms_output_prepare(output, recovery->request.format, error))
        return false;
    if (output->buffer_count < MAX_SURFACES && !recovery->had_picture)
        log_line(&recovery->log, "%s has room for only two buffers, so a slow frame costs more",
                 output->info.device);
    set_state(recovery, DISPLAY_ON, NULL);
    return true;
}

static bool check_output(struct recovery *recovery, const struct kms_probe *probe,
                         struct error *error)
{
    const struct kms_output *output = &recovery->output;
    if (!kms_output_matches_probe(output, probe)) {
        error_set(error, FAULT_SYSTEM, "the screen has changed");
        start_waiting(recovery, error, true);
        schedule_probe(recovery, 0);
        return true;
    }
    return !kms_output_link_is_bad(output) ||
           fail_system(error, "the link to %s has failed; if this goes on, try another cable",
                       output->info.connector);
}

static bool any_card_has_other_master(const struct kms_probe *probe)
{
    for (size_t i = 0; i < probe->cards.count; i++) {
        if (probe->cards.items[i].has_other_master)
            return true;
    }
    return false;
}

/* Checks the chosen connector, or all of them if the probe chose none. */
static bool is_edid_missing(const struct kms_probe *probe)
{
    if (probe->connector)
        return probe->connector->edid_missing;
    for (size_t i = 0; i < probe->cards.count; i++) {
        const struct probed_card *card = &probe->cards.items[i];
        for (size_t j = 0; j < card->connectors.count; j++) {
            if (card->connectors.items[j].edid_missing)
                return true;
        }
    }
    return false;
}

static void schedule_edid_probe(struct recovery *recovery, const struct kms_probe *probe)
{
    if (recovery->blank || !is_edid_missing(probe)) {
        recovery->edid_missing_since_ns = 0;
        return;
    }
    if (!recovery->edid_missing_since_ns)
        recovery->edid_missing_since_ns = monotonic_ns();
    const int64_t waited_ns = monotonic_ns() - recovery->edid_missing_since_ns;
    if (waited_ns < EDID_WAIT_NS)
        schedule_probe(recovery, clamp64(waited_ns, MIN_EDID_POLL_NS, MAX_EDID_POLL_NS));
}

static bool apply_probe(struct recovery *recovery, const struct kms_probe *probe,
                        struct error *error)
{
    schedule_edid_probe(recovery, probe);
    if (probe->obstacle.fault == FAULT_NONE)
        return recovery->state == DISPLAY_ON ? check_output(recovery, probe, error)
                                             : open_output(recovery, probe, error);
    const char *listed = listed_connector(recovery);
    if (!listed && !may_wait(recovery)) {
        *error = probe->obstacle;
        return false;
    }
    start_waiting(recovery, &probe->obstacle, !listed || *listed || recovery->index == 0);
    if (any_card_has_other_master(probe))
        schedule_probe(recovery, MASTER_POLL_NS);
    return true;
}

static void choose_screen(struct recovery *recovery, struct kms_probe *probe)
{
    struct shared_card *card = recovery->output.card;
    if (card->connectors.is_all && card->fd < 0)
        name_all_connectors(&card->connectors, probe);
    struct kms_request request = recovery->request;
    const char *listed = listed_connector(recovery);
    if (listed)
        request.connector = listed;
    if (listed && !*listed && card->connectors.count > 0)
        error_set(&probe->obstacle, FAULT_SYSTEM, "the card has no more connectors");
    else
        choose_connector(probe, &request);
}

/* Returns false if the card is lost, and other displays have yet to leave it. */
static bool leave_card_if_lost(struct recovery *recovery)
{
    struct shared_card *card = recovery->output.card;
    shared_card_check(card);
    if (card->is_lost)
        kms_output_finish(&recovery->output);
    if (!card->is_lost)
        return true;
    static const struct error cause = {FAULT_SYSTEM, "the card has gone, or has another master"};
    start_waiting(recovery, &cause, false);
    schedule_probe(recovery, 0);
    return false;
}

/* Returns false only if the run must end. */
static bool probe_cards(struct recovery *recovery, struct error *error)
{
    recovery->next_probe_ns = ALARM_NEVER;
    if (!leave_card_if_lost(recovery))
        return true;

    const struct shared_card *card = recovery->output.card;
    const struct open_card own_card = {card->fd, card->path, recovery->output.pipe.connector};
    const char *device =
        card->fd >= 0 && listed_connector(recovery) ? card->path : recovery->request.device;
    struct kms_probe probe;
    struct error cause;
    bool ok = kms_probe_init_with(&probe, device, card->fd >= 0 ? &own_card : NULL, &cause);
    if (ok) {
        choose_screen(recovery, &probe);
        ok = apply_probe(recovery, &probe, &cause);
    }
    kms_probe_finish(&probe);
    if (ok || recovery_handle_failure(recovery, &cause))
        return true;
    *error = cause;
    return false;
}

static void publish(struct recovery *recovery)
{
    recovery->changed = false;
    recovery->display->state = recovery->state;
    recovery->display->obstacle = recovery->obstacle;
    if (recovery->state == DISPLAY_ON)
        recovery->display->info = recovery->output.info;
    else if (listed_connector(recovery))
        memcpy(recovery->display->info.connector, listed_connector(recovery),
               sizeof recovery->display->info.connector);
}

enum display_event_kind recovery_dispatch(struct recovery *recovery, struct error *error)
{
    if (hotplug_read(&recovery->hotplug) && !recovery->away) {
        recovery->edid_missing_since_ns = 0;
        schedule_probe(recovery, DEBOUNCE_NS);
    }
    if (!recovery->changed && monotonic_ns() >= recovery_due_ns(recovery) &&
        !probe_cards(recovery, error))
        return DISPLAY_FAILED;
    if (!recovery->changed)
        return DISPLAY_QUIET;
    publish(recovery);
    return DISPLAY_CHANGED;
}

int64_t recovery_due_ns(const struct recovery *recovery)
{
    if (recovery->changed)
        return 0;
    /* A probe would block on the locks that a restart holds. */
    if (recovery->output.card->is_locked)
        return ALARM_NEVER;
    if (recovery->output.card->is_lost)
        return recovery->output.fd >= 0 ? 0 : ALARM_NEVER;
    return recovery->next_probe_ns;
}

bool recovery_is_on(const struct recovery *recovery)
{
    return recovery->state == DISPLAY_ON && !recovery->changed;
}

void recovery_request_state(struct recovery *recovery, bool blank, bool away)
{
    if (blank == recovery->blank && away == recovery->away)
        return;
    recovery->blank = blank;
    recovery->away = away;
    if (away) {
        kms_output_finish(&recovery->output);
        recovery->next_probe_ns = ALARM_NEVER;
        set_state(recovery, DISPLAY_AWAY, NULL);
        return;
    }
    if (blank) {
        kms_output_disable(&recovery->output);
        set_state(recovery, DISPLAY_BLANK, NULL);
    }
    if (!blank || recovery->output.fd < 0)
        schedule_probe(recovery, 0);
}

bool recovery_init(struct recovery *recovery, struct display *display,
                   const struct kms_request *request, const struct log *log,
                   struct shared_card *card, int index, struct error *error)
{
    *recovery = (struct recovery){.display = display,
                                  .request = *request,
                                  .log = *log,
                                  .index = index,
                                  .output = {.card = card, .user = &card->users[index], .fd = -1},
                                  .state = DISPLAY_WAITING};
    /* Start watching before the first probe, so that no change is missed between the two. */
    hotplug_init(&recovery->hotplug, card->users[index].alarm, log);
    if (!probe_cards(recovery, error))
        return false;
    publish(recovery);
    return true;
}

void recovery_finish(struct recovery *recovery)
{
    kms_output_finish(&recovery->output);
    hotplug_finish(&recovery->hotplug);
}
