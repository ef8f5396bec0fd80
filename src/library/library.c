#include "library/library.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "display/kms.h"
#include "display/memory.h"

static int status_of(bool done)
{
    return done ? 0 : -1;
}

static bool before_frame(void *context, int64_t lag)
{
    struct kmsprite *library = context;
    if (library->on_frame)
        library->on_frame(library, min64(lag, INT_MAX), library->frame_data);
    return library->on_frame;
}

static bool on_key(void *context, struct key_press press)
{
    struct kmsprite *library = context;
    return library->on_key && library->on_key(library, press.code, library->key_data);
}

static void on_timer(void *context, const char *name)
{
    struct kmsprite *library = context;
    if (library->on_timer)
        library->on_timer(library, name, library->timer_data);
}

static void on_event(void *context, const struct player_event *event)
{
    static const int kinds[] = {
        [PLAYER_EVENT_EMIT] = KMSPRITE_EVENT_EMIT,
        [PLAYER_EVENT_VARIABLE] = KMSPRITE_EVENT_VARIABLE,
        [PLAYER_EVENT_SCENE] = KMSPRITE_EVENT_SCENE,
    };
    struct kmsprite *library = context;
    if (library->on_event)
        library->on_event(library, kinds[event->kind], event->name ? event->name : "", event->text,
                          library->event_data);
}

static bool on_touch(void *context, enum touch_phase phase, struct point at)
{
    static const int phases[] = {
        [TOUCH_DOWN] = KMSPRITE_TOUCH_DOWN,
        [TOUCH_MOVE] = KMSPRITE_TOUCH_MOVE,
        [TOUCH_UP] = KMSPRITE_TOUCH_UP,
        [TOUCH_CANCEL] = KMSPRITE_TOUCH_CANCEL,
    };
    struct kmsprite *library = context;
    return library->on_touch &&
           library->on_touch(library, phases[phase], at.x, at.y, library->touch_data);
}

static void on_load_error(void *context, const struct error *error)
{
    struct kmsprite *library = context;
    library->error = *error;
    library->load_failed = true;
}

struct kmsprite *kmsprite_create(void)
{
    struct kmsprite *library = calloc(1, sizeof *library);
    if (!library)
        return NULL;
    library->alarm = (struct alarm){-1, -1};
    library->budget.limit_bytes = budget_default_limit();
    library->setup = player_setup_default();
    library->setup.request.allows_broken_data = true;
    library->setup.hooks = (struct player_hooks){
        .context = library,
        .before_frame = before_frame,
        .draw = sprites_draw,
        .on_key = on_key,
        .on_touch = on_touch,
        .on_timer = on_timer,
        .on_load_error = on_load_error,
    };
    return library;
}

static void close_target(struct kmsprite *library)
{
    if (library->player)
        player_save_state(library->player, &(struct error){0});
    player_destroy(library->player);
    state_store_close(library->state_store);
    if (library->setup.output.display)
        library->setup.output.display->ops->destroy(library->setup.output.display);
    input_destroy(library->setup.input);
    alarm_finish(&library->alarm);
    library->player = NULL;
    library->setup.output.display = NULL;
    library->setup.input = NULL;
    library->alarm = (struct alarm){-1, -1};
}

void kmsprite_destroy(struct kmsprite *player)
{
    if (!player)
        return;
    if (player->stepping) {
        /* From a callback. The step that is running ends, and then destroys it. */
        player->destroy_after_step = true;
        player->on_frame = NULL;
        player->on_key = NULL;
        player->on_timer = NULL;
        player->on_event = NULL;
        player->on_touch = NULL;
        return;
    }
    close_target(player);
    sprites_finish(player);
    pictures_finish(player);
    arena_finish(&player->handles);
    free(player);
}

const char *kmsprite_error(const struct kmsprite *player)
{
    return player ? player->error.message : "out of memory";
}

static void wake_at(struct kmsprite *library, int64_t time_ns)
{
    alarm_set(&library->alarm, time_ns);
    library->alarm_is_due = time_ns == 0;
}

void library_request_frame(struct kmsprite *library)
{
    if (!library || !library->player)
        return;
    player_request_frame(library->player);
    if (!library->alarm_is_due)
        wake_at(library, 0);
}

static bool make_descriptor(struct kmsprite *library)
{
    if (!alarm_init(&library->alarm, &library->error) ||
        !alarm_watch(&library->alarm, player_fd(library->player), &library->error))
        return false;
    wake_at(library, 0);
    return true;
}

/* With no callback, the scene queues no events. */
static void listen_for_events(struct kmsprite *library)
{
    if (library->player)
        player_set_event_callback(library->player, library->on_event ? on_event : NULL, library);
}

/* Plays an empty scene if the display and the input could be opened, and closes them if not. */
static int start(struct kmsprite *library, bool opened)
{
    struct player_setup *setup = &library->setup;
    setup->request.screen = output_screen_size(&setup->output);
    struct scene *scene = opened ? scene_open_empty(setup->request, &library->error) : NULL;
    library->player = scene ? player_create(setup, scene, &library->error) : NULL;
    if (library->player && make_descriptor(library)) {
        listen_for_events(library);
        return 0;
    }
    close_target(library);
    return -1;
}

bool library_need_text(struct kmsprite *library, const char *text, const char *what)
{
    return library &&
           ((text && *text) || fail_input(&library->error, "the %s is NULL or empty", what));
}

static bool is_closed(struct kmsprite *library)
{
    return library &&
           (!library->player || fail_input(&library->error, "it is open already; create another"));
}

bool library_need_open(struct kmsprite *library)
{
    return library && (library->player ||
                       fail_input(&library->error,
                                  "call kmsprite_open_display() or kmsprite_open_memory() first"));
}

static bool is_between_steps(struct kmsprite *library)
{
    return library_need_open(library) &&
           (!library->stepping ||
            fail_input(&library->error,
                       "a callback cannot load, step or run; use the action \"scene FILE\""));
}

int kmsprite_set_audio(struct kmsprite *player, const char *device)
{
    if (!player)
        return -1;
    if (player->player)
        return status_of(fail_input(&player->error, "choose the sound device before opening"));
    if (device && !*device)
        return status_of(fail_input(&player->error, "the sound device's name is empty"));
    const char *name = device ? arena_strndup(&player->handles, device, strlen(device)) : NULL;
    if (device && !name)
        return status_of(fail_memory(&player->error));
    player->setup.sound.device = name;
    player->is_audio_off = name && strcasecmp(name, "off") == 0;
    return 0;
}

int kmsprite_open_display(struct kmsprite *player, const char *device)
{
    if (!is_closed(player))
        return -1;
    struct player_setup *setup = &player->setup;
    const struct kms_request request = {
        .device = device ? arena_strndup(&player->handles, device, strlen(device)) : NULL};
    if (device && !request.device)
        return status_of(fail_memory(&player->error));
    setup->request.fallback_seed = scene_fresh_seed();
    setup->request.plays_sound = !player->is_audio_off;
    setup->output.time_source = &paced_time_source;
    setup->output.display = kms_display_create(&request, &setup->log, &player->error);
    setup->input = setup->output.display ? input_create(&setup->log, &player->error) : NULL;
    return start(player, setup->input);
}

int kmsprite_open_memory(struct kmsprite *player, int width, int height)
{
    if (!is_closed(player) || !check_picture_size(width, height, &player->error))
        return -1;
    player->setup.request.fallback_seed = 1;
    player->setup.request.plays_sound = false;
    player->setup.output.time_source = &stepped_time_source;
    player->setup.output.display =
        memory_display_create((struct size){width, height}, (struct ratio){1, 60},
                              frame_sink_keeping(&player->last_frame), &player->error);
    return start(player, player->setup.output.display);
}

const uint32_t *kmsprite_pixels(struct kmsprite *player, int *stride)
{
    if (!player)
        return NULL;
    if (!player->last_frame) {
        (void)fail_input(&player->error, "only a memory target has pixels, after its first step");
        return NULL;
    }
    if (stride)
        *stride = player->last_frame->pitch_bytes / sizeof(color);
    return (const uint32_t *)player->last_frame->pixels;
}

static int load(struct kmsprite *library, const char *path, struct bytes text)
{
    if (!is_between_steps(library) || !player_load(library->player, path, text, &library->error))
        return -1;
    library_request_frame(library);
    return 0;
}

int kmsprite_load(struct kmsprite *player, const char *path)
{
    return library_need_text(player, path, "scene's path") ? load(player, path, (struct bytes){0})
                                                           : -1;
}

int kmsprite_load_memory(struct kmsprite *player, const char *text, size_t size)
{
    if (!player)
        return -1;
    if (!text && size > 0)
        return status_of(fail_input(&player->error, "the scene's text is NULL"));
    while (size > 0 && text[size - 1] == 0) /* `sizeof text` counts the final NUL */
        size--;
    if (size > MAX_SCENE_BYTES)
        return status_of(fail_input(&player->error, "the scene is over the limit of 4 MiB"));
    return load(player, NULL, (struct bytes){(const uint8_t *)(text ? text : ""), size});
}

void library_store_size(struct size size, int *width, int *height)
{
    if (width)
        *width = size.width;
    if (height)
        *height = size.height;
}

void kmsprite_size(const struct kmsprite *player, int *width, int *height)
{
    bool has_scene = player && player->player;
    library_store_size(has_scene ? player_stats(player->player).scene_size : (struct size){0},
                       width, height);
}

int kmsprite_do(struct kmsprite *player, const char *action)
{
    bool done = library_need_open(player) && library_need_text(player, action, "action") &&
                player_do(player->player, action, &player->error);
    library_request_frame(player);
    return status_of(done);
}

void kmsprite_on_frame(struct kmsprite *player, kmsprite_frame_fn *callback, void *data)
{
    if (!player)
        return;
    player->on_frame = callback;
    player->frame_data = data;
    library_request_frame(player);
}

void kmsprite_on_key(struct kmsprite *player, kmsprite_key_fn *callback, void *data)
{
    if (!player)
        return;
    player->on_key = callback;
    player->key_data = data;
}

void kmsprite_on_timer(struct kmsprite *player, kmsprite_timer_fn *callback, void *data)
{
    if (!player)
        return;
    player->on_timer = callback;
    player->timer_data = data;
}

void kmsprite_on_event(struct kmsprite *player, kmsprite_event_fn *callback, void *data)
{
    if (!player)
        return;
    player->on_event = callback;
    player->event_data = data;
    listen_for_events(player);
}

void kmsprite_on_touch(struct kmsprite *player, kmsprite_touch_fn *callback, void *data)
{
    if (!player)
        return;
    player->on_touch = callback;
    player->touch_data = data;
}

int kmsprite_fd(const struct kmsprite *player)
{
    return player ? player->alarm.fd : -1;
}

int kmsprite_step(struct kmsprite *player)
{
    if (!is_between_steps(player))
        return -1;
    int64_t wake_ns = 0;
    player->stepping = true;
    player->load_failed = false;
    enum step_result result = player_step(player->player, &wake_ns, &player->error);
    player->stepping = false;
    if (player->destroy_after_step) {
        kmsprite_destroy(player);
        return 0;
    }
    wake_at(player, wake_ns);
    return result == STEP_ENDED ? 0 : result == STEP_FAILED || player->load_failed ? -1 : 1;
}

int kmsprite_run(struct kmsprite *player)
{
    int status;
    while ((status = kmsprite_step(player)) > 0)
        poll(&(struct pollfd){.fd = player->alarm.fd, .events = POLLIN}, 1, -1);
    return status;
}
