#include "player/brightness.h"

#include <stdlib.h>
#include <string.h>

#include "display/backlight.h"
#include "player/worker.h"

struct write_job {
    struct job job;
    const struct backlight *backlight;
    int level;
    int failure; /* an errno, or 0 */
};

enum backlight_state {
    BACKLIGHT_UNTRIED,
    BACKLIGHT_WORKS,
    BACKLIGHT_ABSENT, /* it could not be opened */
    BACKLIGHT_FAILED, /* it is open, and a write failed */
};

struct brightness {
    struct output *output;
    const char *folder;
    struct log log;
    fixed value;

    enum backlight_state state;
    struct backlight backlight;
    struct worker *worker;
    struct write_job write; /* the latest; values that come while it runs replace each other */
    bool is_writing;
};

static bool run_write(struct job *job)
{
    struct write_job *write = (struct write_job *)job;
    write->failure = backlight_write(write->backlight, write->level);
    return true;
}

/* Another console gets the panel with its original level. */
static bool shows_on_panel(const struct output *output)
{
    const struct screen_set *screens = output_screens(output);
    for (int i = 0; i < screens->count; i++) {
        const struct display *display = screens->items[i].display;
        if (display->state != DISPLAY_AWAY && connector_has_backlight(display->info.connector))
            return true;
    }
    return false;
}

static void open_backlight(struct brightness *brightness)
{
    struct error error;
    if (backlight_init(&brightness->backlight, brightness->folder, &error)) {
        brightness->state = BACKLIGHT_WORKS;
        brightness->write.level = brightness->backlight.original_level;
    } else {
        brightness->state = BACKLIGHT_ABSENT;
        log_line(&brightness->log, "%s; the picture is dimmed instead", error.message);
    }
}

static void collect_write(struct brightness *brightness)
{
    if (!brightness->is_writing || !worker_collect(brightness->worker))
        return;
    brightness->is_writing = false;
    if (!brightness->write.failure)
        return;
    brightness->state = BACKLIGHT_FAILED;
    log_line(&brightness->log, "cannot set the backlight %s: %s; the picture is dimmed instead",
             brightness->backlight.name, strerror(brightness->write.failure));
}

static void start_write(struct brightness *brightness, int level)
{
    if (brightness->is_writing || level == brightness->write.level)
        return;
    brightness->write = (struct write_job){
        .job.run = run_write, .backlight = &brightness->backlight, .level = level};
    brightness->is_writing = true;
    worker_submit(brightness->worker, &brightness->write.job);
}

void brightness_dispatch(struct brightness *brightness)
{
    if (brightness->value == BRIGHTNESS_UNSET)
        return;
    const struct backlight *backlight = &brightness->backlight;
    const bool on_panel = shows_on_panel(brightness->output);
    if (on_panel && brightness->state == BACKLIGHT_UNTRIED)
        open_backlight(brightness);
    collect_write(brightness);
    const bool works = brightness->state == BACKLIGHT_WORKS;
    if (works)
        start_write(brightness, on_panel
                                    ? brightness_to_level(brightness->value, backlight->max_level)
                                    : backlight->original_level);

    const struct dimming before = output_dimming(brightness->output);
    const struct dimming now = {brightness->value, works && on_panel ? backlight->name : NULL};
    if (now.brightness != before.brightness || now.backlight != before.backlight)
        output_set_dimming(brightness->output, now);
}

void brightness_set(struct brightness *brightness, fixed value)
{
    brightness->value = value;
    brightness_dispatch(brightness);
}

int brightness_fd(const struct brightness *brightness)
{
    return worker_fd(brightness->worker);
}

struct brightness *brightness_create(struct output *output, const char *backlight_folder,
                                     struct log log, struct error *error)
{
    struct brightness *brightness = malloc(sizeof *brightness);
    if (!brightness) {
        (void)fail_memory(error);
        return NULL;
    }
    *brightness = (struct brightness){.output = output,
                                      .folder = backlight_folder,
                                      .log = log,
                                      .value = BRIGHTNESS_UNSET,
                                      .worker = worker_create(false, error)};
    if (brightness->worker)
        return brightness;
    free(brightness);
    return NULL;
}

void brightness_destroy(struct brightness *brightness)
{
    if (!brightness)
        return;
    worker_stop(brightness->worker);
    collect_write(brightness);
    worker_destroy(brightness->worker);
    if (brightness->state == BACKLIGHT_WORKS || brightness->state == BACKLIGHT_FAILED) {
        backlight_write(&brightness->backlight, brightness->backlight.original_level);
        backlight_finish(&brightness->backlight);
    }
    free(brightness);
}
