#include "player/switcher.h"

#include <stdlib.h>
#include <unistd.h>

#include "player/loader.h"
#include "player/poll_set.h"
#include "player/preload.h"
#include "scene/confinement.h"

/* The job id of a relayout. Requests count theirs from 1. */
#define RELAYOUT_ID 0
/* After this many in a row, scenes are shown, so that a cycle of them cannot stop the clock. */
#define MAX_REDIRECTS 8

enum {
    PRELOAD_FIRST, /* the first scene, for a restart */
    PRELOAD_LINK,  /* the scene that the playing one leads to */
    PRELOAD_OTHER, /* one that a client has asked for */
    PRELOAD_COUNT,
};

struct switcher {
    struct switcher_config config;
    struct output *output;
    struct playback_stack stack;
    uint64_t scene_number;
    struct loader *loader;
    struct data_watcher *data_watcher;
    struct file_watcher *image_files;
    int poll_fd; /* watches the loader, and the content loaders of the stack */
    struct request_queue requests;
    struct confinement confinement;
    enum {
        RELAYOUT_NONE,
        RELAYOUT_LOADING,
        RELAYOUT_CANCELLED, /* its scene has been replaced */
    } relayout;
    /* The screen of the last relayout, so that one that fails is not repeated. */
    struct size tried_size;
    /* A redirect is a request that a schedule makes as its scene starts. That scene is not shown.
     */
    uint64_t redirect_id;
    int redirects; /* in a row */

    uint64_t restart_id; /* of the latest request that starts the first scene at `first_start` */
    flicks first_start;
    struct preload preloads[PRELOAD_COUNT];
    uint64_t job_id; /* of the load that the loading request waits for */
};

static struct ratio frame_period_s(const struct switcher *switcher)
{
    const struct switcher_config *config = &switcher->config;
    return config->is_synced ? SYNCED_FRAME_S : output_display(switcher->output)->info.period_s;
}

static const char *first_path(const struct switcher *switcher)
{
    return switcher->config.request.path ? switcher->config.request.path : "";
}

static struct playback_config config_for(const struct switcher *switcher, const char *path)
{
    const struct switcher_config *own = &switcher->config;
    struct playback_config config = {
        .request = own->request,
        .period_s = frame_period_s(switcher),
        .confinement = &switcher->confinement,
        .reports_timers = own->reports_timers,
        .content = {own->output.time_source->loads_block, own->request.cancel, switcher->poll_fd,
                    switcher->image_files, own->is_synced},
    };
    config.request.path = *path ? path : NULL;
    config.request.screen = output_screen_size(&own->output);
    /* --sprites applies only to the scene on the command line. */
    if (own->request.path ? !paths_are_same_file(path, own->request.path) : *path)
        config.request.sprites = -1;
    return config;
}

static void reset_overlays(struct switcher *switcher)
{
    int hud = switcher->config.hud;
    output_set_hud_mode(switcher->output,
                        hud >= 0 ? hud : playback_scene(switcher_playback(switcher))->settings.hud);
    output_show_error(switcher->output, NULL);
}

static void release(struct switcher *switcher, struct playback *playback)
{
    content_loader_cancel(playback_content(playback));
    loader_free(switcher->loader, playback);
}

static void keep_playbacks(struct switcher *switcher, int count)
{
    while (switcher->stack.count > count)
        release(switcher, playback_stack_take_oldest(&switcher->stack));
}

/* Frees the outgoing playbacks that a transition has covered. */
static void end_transitions(struct switcher *switcher)
{
    int count = playback_stack_shown_count(&switcher->stack);
    if (count == switcher->stack.count)
        return;
    output_keep_scenes(switcher->output, count);
    keep_playbacks(switcher, count);
}

bool switcher_advance_transitions(struct switcher *switcher, struct event_budget *budget)
{
    end_transitions(switcher);
    while (!playback_stack_advance_outgoing(&switcher->stack))
        if (event_budget_is_spent(budget) || budget->stop->interrupted)
            return false;
    return true;
}

/* The only place where the playback changes. Takes over `next`, also if it fails. */
static bool swap(struct switcher *switcher, struct playback *next, enum scene_change change,
                 struct error *error)
{
    struct playback_stack *stack = &switcher->stack;
    if (change == CHANGE_TRANSITION && playback_scene(next)->settings.transition.time == 0)
        change = CHANGE_CUT;
    end_transitions(switcher);
    if ((change != CHANGE_RELAYOUT &&
         !variables_start(switcher->config.variables, next, playback_stack_top(stack), error)) ||
        !output_set_scene(switcher->output, playback_scene(next), change, error)) {
        loader_free(switcher->loader, next);
        return false;
    }
    switcher->tried_size = (struct size){0};
    variables_forget_playback(switcher->config.variables);
    data_watcher_follow(switcher->data_watcher, next);
    if (change == CHANGE_RELAYOUT) {
        struct playback *old = playback_stack_top(stack);
        playback_copy_state(next, old);
        stack->items[stack->count - 1] = next;
        release(switcher, old);
        return true;
    }
    keep_playbacks(switcher, change == CHANGE_TRANSITION ? MAX_SCENES - 1 : 0);
    stack->items[stack->count++] = next;
    switcher->scene_number++;
    /* The screen may have changed during the load. */
    world_set_period(playback_world(next), frame_period_s(switcher));
    reset_overlays(switcher);
    return true;
}

static bool needs_relayout(const struct switcher *switcher)
{
    const struct scene *scene = playback_scene(switcher_playback(switcher));
    struct size screen = output_screen_size(&switcher->config.output);
    return output_is_enabled(switcher->output) && scene->settings.size.width == 0 &&
           !size_equal(screen, scene->plan.size) && !size_equal(screen, switcher->tried_size);
}

/* Until the relayout is done, the output scales the old layout. */
static void start_relayout(struct switcher *switcher)
{
    struct playback_config config =
        config_for(switcher, playback_path(switcher_playback(switcher)));
    /* The text that is playing is used, since the file may have been edited. */
    const struct scene *scene = playback_scene(switcher_playback(switcher));
    config.request.text = scene->text;
    config.request.included_texts =
        (struct bytes){scene->included_texts.items, scene->included_texts.count};
    config.is_relayout = true;
    switcher->tried_size = config.request.screen;
    if (loader_submit(switcher->loader, RELAYOUT_ID, &config))
        switcher->relayout = RELAYOUT_LOADING;
}

static void end_relayout(struct switcher *switcher, struct load_result *load)
{
    if (switcher->relayout == RELAYOUT_CANCELLED)
        loader_free(switcher->loader, load->playback);
    else if (!load->playback || !swap(switcher, load->playback, CHANGE_RELAYOUT, &load->error))
        log_line(&switcher->config.log, "%s; the scene is scaled to the new screen instead",
                 load->error.message);
    switcher->relayout = RELAYOUT_NONE;
}

/* `keeps_time` starts the new scene at the moment that the old one has reached. */
static void end_request(struct switcher *switcher, struct load_result *load, bool keeps_time,
                        struct request_result *result)
{
    const struct playback *old = switcher_playback(switcher);
    uint64_t id = switcher->requests.loading.id;
    bool is_redirect = id == switcher->redirect_id, is_restart = id == switcher->restart_id;
    switcher->redirects = is_redirect ? switcher->redirects + 1 : 0;
    /* A scene that gets no start time here is started by the player, with its first frame. */
    if (load->playback && is_restart)
        playback_start(load->playback, switcher->first_start);
    else if (load->playback && keeps_time)
        playback_start(load->playback,
                       is_redirect ? playback_start_time(old) : playback_end_time(old));
    /* A reload has no path. */
    enum scene_change change = switcher->requests.loading.path && !is_redirect && !is_restart
                                   ? CHANGE_TRANSITION
                                   : CHANGE_CUT;
    bool done = load->playback && swap(switcher, load->playback, change, &load->error);
    request_queue_end(&switcher->requests, done);
    *result = (struct request_result){.id = id};
    if (!done)
        result->error = load->error;
}

/* Takes what has been loaded ahead for the request. A load that failed is tried again. */
static struct preload take_preload(struct switcher *switcher, const struct load_request *request)
{
    struct preload *preload =
        &switcher->preloads[request->id == switcher->restart_id ? PRELOAD_FIRST
                            : request->origin == ORIGIN_CLIENT  ? PRELOAD_OTHER
                                                                : PRELOAD_LINK];
    if (!request->path || !preload_is_of(preload, request->path))
        return (struct preload){0};
    struct preload taken = {.job_id = preload->job_id, .playback = preload->playback};
    preload->playback = NULL;
    preload_clear(preload, switcher->loader);
    return taken;
}

/* False if the request has ended at once, which `result` then tells. */
static bool start_request(struct switcher *switcher, const struct load_request *request,
                          struct request_result *result)
{
    struct preload preload = take_preload(switcher, request);
    if (preload.playback) {
        end_request(switcher, &(struct load_result){.playback = preload.playback}, true, result);
        return false;
    }
    switcher->job_id = preload.job_id ? preload.job_id : request->id;
    const char *path = request->path ? request->path : playback_path(switcher_playback(switcher));
    /* A scene from memory has no file to reload, and plays on. */
    bool has_file =
        request->path || *path || !playback_scene(switcher_playback(switcher))->text.data;
    const struct playback_config config = config_for(switcher, path);
    if (preload.job_id || (has_file && loader_submit(switcher->loader, request->id, &config)))
        return true;
    *result = (struct request_result){.id = request->id};
    if (has_file)
        (void)fail_memory(&result->error);
    request_queue_end(&switcher->requests, false);
    return false;
}

static void start_preload(struct switcher *switcher, struct preload *preload, const char *path)
{
    /* Where loads block, time stands still for them anyway. */
    if (switcher->config.output.time_source->loads_block || preload_is_of(preload, path))
        return;
    const struct playback_config config = config_for(switcher, path);
    preload_start(preload, switcher->loader, ++switcher->requests.last_id, &config);
}

static void set_preload(struct switcher *switcher, struct preload *preload, const char *path)
{
    char normalized[PATH_MAX];
    if (!path) {
        preload_clear(preload, switcher->loader);
        return;
    }
    path_normalize(path, normalized);
    start_preload(switcher, preload, normalized);
}

void switcher_preload(struct switcher *switcher, const char *path)
{
    set_preload(switcher, &switcher->preloads[PRELOAD_OTHER], path);
}

void switcher_preload_link(struct switcher *switcher)
{
    set_preload(switcher, &switcher->preloads[PRELOAD_LINK],
                playback_scene(switcher_playback(switcher))->only_link);
}

void switcher_preload_first(struct switcher *switcher)
{
    start_preload(switcher, &switcher->preloads[PRELOAD_FIRST], first_path(switcher));
}

/* Frees a load that nothing waits for any more. */
static void keep_preload(struct switcher *switcher, const struct load_result *load)
{
    for (int i = 0; i < PRELOAD_COUNT; i++)
        if (preload_collect(&switcher->preloads[i], load))
            return;
    loader_free(switcher->loader, load->playback);
}

static bool is_idle(const struct switcher *switcher)
{
    return !switcher->requests.loading.id && switcher->relayout == RELAYOUT_NONE;
}

bool switcher_can_start_load(const struct switcher *switcher)
{
    return is_idle(switcher) &&
           (request_queue_can_start(&switcher->requests) || needs_relayout(switcher));
}

bool switcher_is_loading(const struct switcher *switcher)
{
    for (int i = 0; i < PRELOAD_COUNT; i++)
        if (switcher->preloads[i].job_id)
            return true;
    return !is_idle(switcher) || switcher_can_start_load(switcher);
}

bool switcher_has_request(const struct switcher *switcher)
{
    return switcher->requests.loading.id || request_queue_can_start(&switcher->requests);
}

bool switcher_is_redirecting(const struct switcher *switcher)
{
    uint64_t id = switcher->redirect_id;
    return id && (id == switcher->requests.from_scene.id || id == switcher->requests.loading.id);
}

bool switcher_dispatch_content(struct switcher *switcher)
{
    file_watcher_dispatch(switcher->image_files);
    return playback_stack_dispatch_content(&switcher->stack);
}

bool switcher_dispatch(struct switcher *switcher, struct request_result *result)
{
    if (switcher_can_start_load(switcher)) {
        const struct load_request *request = request_queue_start(&switcher->requests);
        if (!request)
            start_relayout(switcher);
        else if (!start_request(switcher, request, result))
            return true;
    }
    for (struct load_result load; loader_collect(switcher->loader, &load);) {
        if (load.id == RELAYOUT_ID) {
            end_relayout(switcher, &load);
        } else if (!switcher->requests.loading.id || load.id != switcher->job_id) {
            keep_preload(switcher, &load);
        } else {
            const struct switcher_config *config = &switcher->config;
            end_request(switcher, &load,
                        config->is_synced || config->output.time_source->loads_block, result);
            return true;
        }
    }
    return false;
}

/*
 * A schedule repeats its actions whenever a scene starts. So it does not start the playing file
 * again, and does not reload a scene that has just started.
 */
static uint64_t request_for_schedule(struct switcher *switcher, const char *path)
{
    const struct playback *playback = switcher_playback(switcher);
    bool is_starting = playback_clock_time(playback) == playback_start_time(playback);
    bool is_playing = path && paths_are_same_file(path, playback_path(playback));
    if (is_playing)
        request_queue_withdraw(&switcher->requests);
    if (is_playing || (!path && is_starting))
        return ++switcher->requests.last_id;
    uint64_t id = request_queue_push(&switcher->requests, path, ORIGIN_SCENE);
    if (is_starting && switcher->redirects < MAX_REDIRECTS)
        switcher->redirect_id = id;
    return id;
}

void switcher_set_first_start(struct switcher *switcher, flicks start_time)
{
    switcher->first_start = start_time;
    playback_start(switcher_playback(switcher), start_time);
}

void switcher_restart(struct switcher *switcher, flicks start_time)
{
    switcher->first_start = start_time;
    switcher->restart_id = request_queue_append(&switcher->requests, first_path(switcher));
}

uint64_t switcher_request(struct switcher *switcher, const char *path, enum request_origin origin)
{
    char normalized[PATH_MAX];
    if (!path && switcher->config.is_synced && origin >= ORIGIN_USER) {
        for (int i = 0; i < PRELOAD_COUNT; i++)
            preload_clear(&switcher->preloads[i], switcher->loader);
        switcher_restart(switcher, switcher->first_start);
        return switcher->restart_id;
    }
    if (path)
        path_normalize(path, normalized);
    if (origin == ORIGIN_SCHEDULE)
        return request_for_schedule(switcher, path ? normalized : NULL);
    return request_queue_push(&switcher->requests, path ? normalized : NULL, origin);
}

bool switcher_load(struct switcher *switcher, const char *path, struct bytes text,
                   struct error *error)
{
    loader_cancel(switcher->loader);
    request_queue_clear(&switcher->requests);
    if (switcher->relayout == RELAYOUT_LOADING) {
        switcher->relayout = RELAYOUT_CANCELLED;
        switcher->tried_size = (struct size){0};
    }
    struct playback_config config = config_for(switcher, path ? path : "");
    config.request.text = text;
    struct playback *playback = playback_load(&config, error);
    bool is_first = output_frame_stats(switcher->output)->draws == 0;
    return playback && swap(switcher, playback, is_first ? CHANGE_CUT : CHANGE_TRANSITION, error);
}

void switcher_follow_display(struct switcher *switcher)
{
    for (int i = 0; i < switcher->stack.count && !switcher->config.is_synced; i++)
        world_set_period(playback_world(switcher->stack.items[i]), frame_period_s(switcher));
}

struct playback *switcher_playback(const struct switcher *switcher)
{
    return playback_stack_top(&switcher->stack);
}

uint64_t switcher_scene_number(const struct switcher *switcher)
{
    return switcher->scene_number;
}

const struct playback_stack *switcher_stack(const struct switcher *switcher)
{
    return &switcher->stack;
}

struct data_watcher *switcher_data_watcher(const struct switcher *switcher)
{
    return switcher->data_watcher;
}

struct confinement *switcher_confinement(struct switcher *switcher)
{
    return &switcher->confinement;
}

int switcher_fd(const struct switcher *switcher)
{
    return switcher->poll_fd;
}

struct switcher *switcher_create(const struct switcher_config *config, struct output *output,
                                 struct scene *scene, struct error *error)
{
    struct switcher *switcher = calloc(1, sizeof *switcher);
    if (!switcher) {
        scene_destroy(scene);
        (void)fail_memory(error);
        return NULL;
    }
    switcher->config = *config;
    switcher->output = output;
    switcher->confinement.first_scene = config->request.path;
    switcher->poll_fd = poll_set_create(NULL, 0, error);
    if (switcher->poll_fd >= 0)
        switcher->image_files = file_watcher_create(switcher->poll_fd, config->log, error);
    const struct playback_config first = config_for(switcher, "");
    bool blocks = config->output.time_source->loads_block;
    switcher->stack.count = 1;
    if (!(switcher->stack.items[0] = playback_create(scene, &first, error)) ||
        !variables_start(config->variables, switcher_playback(switcher), NULL, error) ||
        !switcher->image_files || !(switcher->loader = loader_create(blocks, error)) ||
        !(switcher->data_watcher =
              data_watcher_create(blocks, switcher->poll_fd, config->log, error)) ||
        !poll_set_add(switcher->poll_fd, loader_fd(switcher->loader), error)) {
        switcher_destroy(switcher);
        return NULL;
    }
    data_watcher_follow(switcher->data_watcher, switcher_playback(switcher));
    playback_start(switcher_playback(switcher), 0);
    reset_overlays(switcher);
    return switcher;
}

void switcher_destroy(struct switcher *switcher)
{
    if (!switcher)
        return;
    data_watcher_destroy(switcher->data_watcher);
    for (int i = 0; switcher->loader && i < PRELOAD_COUNT; i++)
        preload_clear(&switcher->preloads[i], switcher->loader);
    loader_destroy(switcher->loader);
    request_queue_clear(&switcher->requests);
    for (int i = 0; i < switcher->stack.count; i++)
        playback_destroy(switcher->stack.items[i]);
    file_watcher_destroy(switcher->image_files);
    if (switcher->poll_fd >= 0)
        close(switcher->poll_fd);
    free(switcher);
}
