#include "player/playback.h"

#include <stdlib.h>

#include "player/video_feed.h"

struct playback {
    struct scene *scene;
    struct world *world;
    struct content_loader *content;
    flicks start_time; /* or NEVER */
    struct video_feed videos;
};

struct playback *playback_create(struct scene *scene, const struct playback_config *config,
                                 struct error *error)
{
    struct playback *playback = malloc(sizeof *playback);
    struct world *world = playback ? world_create(&scene->plan, config->period_s) : NULL;
    struct content_loader *content =
        world ? content_loader_create(scene, world, &config->content) : NULL;
    if (!content) {
        world_destroy(world);
        free(playback);
        scene_destroy(scene);
        (void)fail_memory(error);
        return NULL;
    }
    scene->confinement = config->confinement;
    if (config->reports_timers)
        world_report_timers(world);
    *playback =
        (struct playback){scene, world, content, NEVER,
                          .videos = {config->content.blocking, config->content.cancel, NEVER}};
    return playback;
}

struct playback *playback_load(const struct playback_config *config, struct error *error)
{
    struct scene *scene = scene_open(&config->request, error);
    struct playback *playback = scene ? playback_create(scene, config, error) : NULL;
    /* What lacks memory here is made for the first frame. */
    if (playback && !config->is_relayout)
        (void)content_make_pending(scene, playback->world, CONTENT_ALL, config->request.cancel);
    return playback;
}

void playback_destroy(struct playback *playback)
{
    if (!playback)
        return;
    content_loader_destroy(playback->content);
    world_destroy(playback->world);
    scene_destroy(playback->scene);
    free(playback);
}

struct scene *playback_scene(const struct playback *playback)
{
    return playback->scene;
}

struct world *playback_world(const struct playback *playback)
{
    return playback->world;
}

struct content_loader *playback_content(const struct playback *playback)
{
    return playback->content;
}

const char *playback_path(const struct playback *playback)
{
    return playback->scene->path ? playback->scene->path : "";
}

void playback_start(struct playback *playback, flicks start_time)
{
    playback->start_time = start_time;
}

bool playback_has_started(const struct playback *playback)
{
    return playback->start_time != NEVER;
}

flicks playback_start_time(const struct playback *playback)
{
    return playback->start_time;
}

flicks playback_clock_time(const struct playback *playback)
{
    return add_saturated(playback->start_time, world_stats(playback->world).clock_time);
}

/* Each scene counts for at least 1 ms, so a cycle of `scene` actions cannot stop the clock. */
flicks playback_end_time(const struct playback *playback)
{
    flicks age = world_stats(playback->world).clock_time;
    return add_saturated(playback->start_time, max64(age, SHORTEST_INTERVAL));
}

bool playback_advance(struct playback *playback, flicks clock_time)
{
    content_loader_start_urgent(playback->content);
    return !playback_has_started(playback) ||
           world_advance(playback->world, clock_time - playback->start_time);
}

bool playback_set_wall_time(struct playback *playback, struct wall_setting setting)
{
    setting.offset = add_saturated(setting.offset, playback->start_time);
    return playback_has_started(playback) && world_set_wall_time(playback->world, setting);
}

int64_t playback_prepare_frame(struct playback *playback, int64_t deadline_ns)
{
    content_loader_prepare_frame(playback->content, deadline_ns);
    return video_feed_answer(&playback->videos, playback->world, playback_clock_time(playback));
}

void playback_wait_for_content(struct playback *playback)
{
    struct video_feed feed = {.waits = true, .cancel = playback->videos.cancel};
    content_loader_start_over(playback->content);
    content_loader_prepare_frame(playback->content, NEVER);
    (void)video_feed_answer(&feed, playback->world, playback_clock_time(playback));
}

bool playback_awaits_slide(const struct playback *playback)
{
    return world_content_slots(playback->world)->lacks_slide &&
           content_loader_is_busy(playback->content);
}

flicks playback_steady_until(const struct playback *playback)
{
    return min64(playback->videos.ask_again_at,
                 add_saturated(world_steady_until(playback->world), playback->start_time));
}

flicks playback_next_event(const struct playback *playback)
{
    return add_saturated(world_next_event(playback->world), playback->start_time);
}

void playback_copy_state(struct playback *playback, struct playback *old)
{
    playback->start_time = old->start_time;
    world_copy_state(playback->world, old->world);
    /* The old scene's actions may refer to texts that the new world now shows. */
    text_cache_drop_texts(&old->scene->text_cache);
}
