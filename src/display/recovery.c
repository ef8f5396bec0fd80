#include "display/recovery.h"

#include <string.h>

#include "base/monotonic.h"

/* Events come in bursts, and the first may come before its driver is ready. */
#define SETTLE_NS (30 * NS_PER_MS)
#define HELD_POLL_NS (500 * NS_PER_MS)
#define FIRST_PAUSE_NS (50 * NS_PER_MS)
#define LONGEST_PAUSE_NS (1500 * NS_PER_MS)
/* A failure after this long without one is a new matter. */
#define FORGIVE_NS (10 * NS_PER_SECOND)

static bool may_wait(const struct recovery *recovery)
{
    return recovery->request.patient || recovery->had_picture;
}

static bool is_same(const struct error *a, const struct error *b)
{
    return strcmp(a->message, b->message) == 0;
}

static void look_in(struct recovery *recovery, int64_t delay_ns)
{
    recovery->look_ns =
        min64(recovery->look_ns, max64(monotonic_ns() + delay_ns, recovery->retry_ns));
}

static void enter(struct recovery *recovery, enum display_state state, const struct error *obstacle)
{
    static const struct error none;
    obstacle = obstacle ? obstacle : &none;
    recovery->changed |= state != recovery->state || !is_same(obstacle, &recovery->obstacle);
    recovery->state = state;
    recovery->obstacle = *obstacle;
}

static void wait_because(struct recovery *recovery, const struct error *cause, bool worth_a_line)
{
    output_switch_off(&recovery->output);
    if (recovery->blank) {
        enter(recovery, DISPLAY_BLANK, NULL);
        return;
    }
    recovery->lost |= recovery->had_picture &&
                      (recovery->state == DISPLAY_ON || recovery->state == DISPLAY_BLANK);
    if (worth_a_line && !is_same(cause, &recovery->logged)) {
        log_line(&recovery->log, "waiting for the display: %s", cause->message);
        recovery->logged = *cause;
    }
    enter(recovery, DISPLAY_WAITING, cause);
}

bool recovery_survive(struct recovery *recovery, const struct error *cause)
{
    if (!may_wait(recovery))
        return false;
    const int64_t now_ns = monotonic_ns();
    const bool again = recovery->pause_ns > 0 && now_ns < recovery->retry_ns + FORGIVE_NS;
    recovery->pause_ns = again ? min64(2 * recovery->pause_ns, LONGEST_PAUSE_NS) : FIRST_PAUSE_NS;
    recovery->look_ns = recovery->retry_ns = now_ns + recovery->pause_ns;
    wait_because(recovery, cause, !again || !is_same(cause, &recovery->failure));
    recovery->failure = *cause;
    return true;
}

void recovery_count_picture(struct recovery *recovery)
{
    const struct display_info *info = &recovery->output.info;
    if (recovery->logged.fault != FAULT_NONE)
        log_line(&recovery->log, "the picture is %s %s of %s at %dx%d",
                 recovery->had_picture ? "back on" : "on", info->connector, info->device,
                 info->size.width, info->size.height);
    recovery->logged = (struct error){0};
    recovery->display->recoveries += recovery->lost;
    recovery->lost = false;
    recovery->had_picture = true;
}

static bool take_screen(struct recovery *recovery, const struct survey *survey, struct error *error)
{
    struct output *output = &recovery->output;
    if (output->fd < 0 || strcmp(output->info.device, survey->card->path) != 0) {
        output_finish(output);
        if (!output_open(output, survey->card->path, error) ||
            !alarm_watch(recovery->alarm, output->fd, error)) {
            output_finish(output);
            return false;
        }
    }
    if (!output_route(output, survey, error))
        return false;
    if (recovery->blank) {
        output_switch_off(output);
        enter(recovery, DISPLAY_BLANK, NULL);
        return true;
    }
    if (!output_equip(output, recovery->request.format, error))
        return false;
    if (output->buffer_count < MAX_SURFACES && !recovery->had_picture)
        log_line(&recovery->log, "%s has room for only two buffers, so a slow frame costs more",
                 output->info.device);
    enter(recovery, DISPLAY_ON, NULL);
    return true;
}

static bool check_screen(struct recovery *recovery, const struct survey *survey,
                         struct error *error)
{
    const struct output *output = &recovery->output;
    if (!output_is_choice_of(output, survey)) {
        error_set(error, FAULT_SYSTEM, "the screen has changed");
        wait_because(recovery, error, true);
        look_in(recovery, 0);
        return true;
    }
    return !output_link_is_bad(output) ||
           fail_system(error, "the link to %s has failed; if this goes on, try another cable",
                       output->info.connector);
}

static bool any_card_is_held(const struct survey *survey)
{
    for (size_t i = 0; i < survey->cards.count; i++) {
        if (survey->cards.items[i].held)
            return true;
    }
    return false;
}

static bool follow_survey(struct recovery *recovery, const struct survey *survey,
                          struct error *error)
{
    if (survey->obstacle.fault == FAULT_NONE)
        return recovery->state == DISPLAY_ON ? check_screen(recovery, survey, error)
                                             : take_screen(recovery, survey, error);
    if (!may_wait(recovery)) {
        *error = survey->obstacle;
        return false;
    }
    wait_because(recovery, &survey->obstacle, true);
    if (any_card_is_held(survey))
        look_in(recovery, HELD_POLL_NS);
    return true;
}

/* False only if the run must end. */
static bool look(struct recovery *recovery, struct error *error)
{
    struct output *output = &recovery->output;
    recovery->look_ns = ALARM_NEVER;
    if (output->fd >= 0 && !output_has_card(output))
        output_finish(output);

    const struct survey_tenant us = {output->fd, output->info.device, output->route.connector};
    struct survey survey;
    struct error cause;
    bool ok = survey_init_as(&survey, &recovery->request, output->fd >= 0 ? &us : NULL, &cause) &&
              follow_survey(recovery, &survey, &cause);
    survey_finish(&survey);
    if (ok || recovery_survive(recovery, &cause))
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
}

enum display_event_kind recovery_step(struct recovery *recovery, struct error *error)
{
    if (hotplug_take(&recovery->hotplug) && !recovery->away)
        look_in(recovery, SETTLE_NS);
    if (!recovery->changed && monotonic_ns() >= recovery->look_ns && !look(recovery, error))
        return DISPLAY_FAILED;
    if (!recovery->changed)
        return DISPLAY_QUIET;
    publish(recovery);
    return DISPLAY_CHANGED;
}

int64_t recovery_due_ns(const struct recovery *recovery)
{
    return recovery->changed ? 0 : recovery->look_ns;
}

bool recovery_is_on(const struct recovery *recovery)
{
    return recovery->state == DISPLAY_ON && !recovery->changed;
}

void recovery_want(struct recovery *recovery, bool blank, bool away)
{
    if (blank == recovery->blank && away == recovery->away)
        return;
    recovery->blank = blank;
    recovery->away = away;
    if (away) {
        output_finish(&recovery->output);
        recovery->look_ns = ALARM_NEVER;
        enter(recovery, DISPLAY_AWAY, NULL);
        return;
    }
    if (blank) {
        output_switch_off(&recovery->output);
        enter(recovery, DISPLAY_BLANK, NULL);
    }
    if (!blank || recovery->output.fd < 0)
        look_in(recovery, 0);
}

bool recovery_init(struct recovery *recovery, struct display *display,
                   const struct kms_request *request, const struct log *log, struct alarm *alarm,
                   struct error *error)
{
    *recovery = (struct recovery){.display = display,
                                  .request = *request,
                                  .log = *log,
                                  .alarm = alarm,
                                  .output.fd = -1,
                                  .state = DISPLAY_WAITING};
    /* First, so that nothing can happen unseen between the look and the watch. */
    hotplug_init(&recovery->hotplug, alarm, log);
    if (!look(recovery, error))
        return false;
    publish(recovery);
    return true;
}

void recovery_finish(struct recovery *recovery)
{
    output_finish(&recovery->output);
    hotplug_finish(&recovery->hotplug);
}
