#include "player/image_watcher.h"

#include <stdlib.h>

#include "engine/live_image.h"

struct watched_image {
    struct file_watch *watch; /* or NULL */
    struct text_buffer name;  /* the request for which it was made */
};

void image_watcher_finish(struct image_watcher *watcher)
{
    for (size_t i = 0; watcher->images && i < world_live_image_count(watcher->world); i++) {
        file_watch_destroy(watcher->images[i].watch);
        text_buffer_finish(&watcher->images[i].name);
    }
    free(watcher->images);
    watcher->images = NULL;
}

static bool is_current(const struct watched_image *watched, const struct live_image *image)
{
    return watched->watch &&
           content_slot_has_request(&image->slot, bytes_of_text(text_buffer_text(&watched->name)));
}

/* If memory runs out, the next call tries again. */
static void follow_request(struct image_watcher *watcher, size_t index)
{
    const struct live_image *image = world_live_image(watcher->world, index);
    if (!watcher->images)
        watcher->images = calloc(world_live_image_count(watcher->world), sizeof *watcher->images);
    struct watched_image *watched = watcher->images ? &watcher->images[index] : NULL;
    if (!watched || is_current(watched, image))
        return;
    file_watch_destroy(watched->watch);
    watched->watch = NULL;
    const char *name = text_buffer_text(&image->request);
    char path[PATH_MAX];
    if (*name && text_buffer_set(&watched->name, name) &&
        path_resolve(image->plan->relative_to, name, path, &(struct error){0}))
        watched->watch = file_watch_create(watcher->files, path);
    /* A read that has yet to start covers the change with which every watch begins. */
    if (watched->watch && image->slot.is_pending)
        file_watch_take_change(watched->watch);
}

void image_watcher_follow_requests(struct image_watcher *watcher)
{
    for (size_t i = 0; watcher->files && i < world_live_image_count(watcher->world); i++)
        if (world_live_image(watcher->world, i)->plan->is_watched)
            follow_request(watcher, i);
}

void image_watcher_take_changes(struct image_watcher *watcher)
{
    for (size_t i = 0; watcher->images && i < world_live_image_count(watcher->world); i++) {
        struct live_image *image = world_live_image(watcher->world, i);
        if (is_current(&watcher->images[i], image) &&
            file_watch_take_change(watcher->images[i].watch))
            content_slot_refresh(&image->slot);
    }
}

void image_watcher_drop_partial_reads(struct image_watcher *watcher)
{
    for (size_t i = 0; watcher->images && i < world_live_image_count(watcher->world); i++) {
        struct live_image *image = world_live_image(watcher->world, i);
        if (is_current(&watcher->images[i], image) &&
            file_watch_was_written(watcher->images[i].watch))
            content_slot_abandon(&image->slot);
    }
}
