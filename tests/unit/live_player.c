#include "live_player.h"

#include "unit.h"

#include <glob.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "allocations.h"
#include "base/monotonic.h"
#include "display/kms.h"
#include "fake_drm.h"

#define SOCKET_PATH "control"
/* Only a test that fails waits this long. */
#define REAL_TIMEOUT_MS 60000

struct live_player live;

static char folder[64];
static struct kms_request kms_request;

/* Shared with the worker threads. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed;
static bool holds_jobs, has_held_job;
static char opened[8192];

static void hold_job(void)
{
    pthread_mutex_lock(&mutex);
    has_held_job = true;
    pthread_cond_broadcast(&changed);
    while (holds_jobs)
        pthread_cond_wait(&changed, &mutex);
    pthread_mutex_unlock(&mutex);
}

static void on_open(void *context, const char *path, bool is_watched)
{
    (void)is_watched;
    (void)context;
    pthread_mutex_lock(&mutex);
    snprintf(opened + strlen(opened), sizeof opened - strlen(opened), "%s\n", path);
    pthread_mutex_unlock(&mutex);
    if (strstr(path, "slow"))
        hold_job();
}

static void on_scene_warning(void *context, const char *line)
{
    (void)context;
    (void)line;
    hold_job();
}

void live_wait_for_held_job(void)
{
    live_step();
    pthread_mutex_lock(&mutex);
    while (!has_held_job)
        pthread_cond_wait(&changed, &mutex);
    pthread_mutex_unlock(&mutex);
}

void live_release_jobs(void)
{
    pthread_mutex_lock(&mutex);
    holds_jobs = false;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
}

int live_open_count(const char *name)
{
    int count = 0;
    pthread_mutex_lock(&mutex);
    for (const char *at = opened; (at = strstr(at, name)); at++)
        count++;
    pthread_mutex_unlock(&mutex);
    return count;
}

static void keep_line(void *context, const char *line)
{
    (void)context;
    snprintf(live.log + strlen(live.log), sizeof live.log - strlen(live.log), "%s\n", line);
}

int live_set_up(void **state)
{
    (void)state;
    struct error error;
    snprintf(folder, sizeof folder, "/tmp/kmsprite-player-XXXXXX");
    assert_true(mkdtemp(folder) && chdir(folder) == 0);
    fake_drm_reset();
    allocations_reset();
    pthread_cond_init(&changed, NULL);
    holds_jobs = true;
    has_held_job = false;
    opened[0] = '\0';

    live = (struct live_player){.setup = player_setup_default()};
    struct player_setup *setup = &live.setup;
    setup->log = (struct log){keep_line, NULL};
    setup->request.log = (struct log){on_scene_warning, NULL};
    setup->request.observer = (struct file_observer){on_open, NULL};
    setup->output.time_source = &paced_time_source;
    setup->output.threads = 1;
    setup->output.display = kms_display_create(&kms_request, &setup->log, &error);
    setup->control = control_socket_create(SOCKET_PATH, &error);
    return !setup->output.display || !setup->control;
}

int live_tear_down(void **state)
{
    (void)state;
    live_release_jobs();
    player_destroy(live.player);
    pthread_cond_destroy(&changed);
    control_socket_destroy(live.setup.control);
    const struct display_list displays = output_config_displays(&live.setup.output);
    for (int i = 0; i < displays.count; i++)
        displays.items[i]->ops->destroy(displays.items[i]);
    glob_t files;
    glob("*", 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++)
        unlink(files.gl_pathv[i]);
    globfree(&files);
    return chdir("/") != 0 || rmdir(folder) != 0;
}

void live_write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "we");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

void live_open_screens(const char *connectors, enum layout layout)
{
    static struct kms_request request;
    struct display_list displays;
    struct error error;
    request.connector = connectors;
    live.setup.output.display->ops->destroy(live.setup.output.display);
    assert_true(kms_displays_create(&displays, &request, &live.setup.log, &error));
    output_config_set_displays(&live.setup.output, &displays);
    live.setup.output.layout = layout;
}

void live_start(const char *text)
{
    struct error error = {0};
    live_write_file("first.ini", text);
    live.setup.request.path = "first.ini";
    live.setup.request.screen = output_screen_size(&live.setup.output);
    struct scene *scene = scene_open(&live.setup.request, &error);
    assert_string_equal(error.message, "");
    live.player = player_create(&live.setup, scene, &error);
    assert_non_null(live.player);
    live_play_for(100);
}

void live_step(void)
{
    struct error error;
    assert_int_equal(player_step(live.player, &live.wake_ns, &error), STEP_CONTINUE);
}

void live_play_for(int64_t duration_ms)
{
    const int64_t end_ns = fake.now_ns + duration_ms * NS_PER_MS;
    for (int turns = 0;; turns++) {
        assert_true(turns < 100000);
        const int64_t before_ns = fake.now_ns;
        const int64_t display_ns = fake_drm_sleep() ? fake.now_ns : NEVER;
        const int64_t next_ns = max64(min64(display_ns, live.wake_ns), before_ns);
        fake.now_ns = max64(min64(next_ns, end_ns), before_ns);
        if (next_ns > end_ns)
            return;
        live_step();
    }
}

void live_finish_jobs(void)
{
    live_release_jobs();
    for (live_step(); player_stats(live.player).is_loading; live_step())
        if (live.wake_ns > fake.now_ns)
            assert_int_equal(poll(&(struct pollfd){.fd = player_fd(live.player), .events = POLLIN},
                                  1, REAL_TIMEOUT_MS),
                             1);
}

int live_send(const char *line)
{
    struct socket_address address;
    struct error error;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    assert_true(socket_address_init(&address, SOCKET_PATH, &error));
    assert_int_equal(connect(fd, &address.any, address.length), 0);
    assert_true(dprintf(fd, "%s\n", line) > 0);
    live_step();
    return fd;
}

const char *live_reply(int connection)
{
    static char line[2048];
    memset(line, 0, sizeof line);
    recv(connection, line, sizeof line - 1, 0);
    close(connection);
    return line;
}

void live_plug_in_larger_screen(void)
{
    static const drmModeModeInfo larger = {
        .clock = 500, .hdisplay = 80, .htotal = 100, .vdisplay = 60, .vtotal = 100};
    fake.cards[0].connectors[0].modes = &larger;
    fake.cards[0].connectors[0].mode_count = 1;
    fake.uevent = true;
}

void live_assert_variable(const char *name, const char *value)
{
    char line[64];
    snprintf(line, sizeof line, "get %s", name);
    const char *reply = live_reply(live_send(line));
    snprintf(line, sizeof line, "\"%s\"", value);
    if (!strstr(reply, line))
        fail_msg("%s is not %s: %s", name, value, reply);
}

void live_press(int code)
{
    player_dispatch_input(live.player, &(struct input_report){.is_key = true, .press.code = code});
    live_step();
}

void live_touch(enum pointing_phase phase)
{
    const struct pointing pointing = {phase, POINTER_TOUCH,
                                      .at = {SENSOR_SPAN / 2, SENSOR_SPAN / 2}};
    player_dispatch_input(live.player, &(struct input_report){.pointing = pointing});
    live_step();
}

int64_t live_report(const char *field)
{
    json_t *report = player_report(live.player);
    assert_true(json_is_number(json_object_get(report, field)));
    int64_t value = json_number_value(json_object_get(report, field));
    json_decref(report);
    return value;
}
