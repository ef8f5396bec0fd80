#include "player/preloader.h"

#include "player/preload.h"

/* When the scene that starts at this time is loaded; NEVER if that moment has passed. */
static flicks load_time(flicks start, flicks now)
{
    return start != NEVER && start - PRELOAD_TIME > now ? start - PRELOAD_TIME : NEVER;
}

flicks preloader_next_time(const struct preloader *preloader)
{
    flicks now = playback_clock_time(switcher_playback(preloader->switcher));
    flicks scene_change =
        agenda_due_time(agenda_first_scene(preloader->agenda), preloader->wall_clock->setting);
    return min64(load_time(sync_period_end(preloader->sync), now), load_time(scene_change, now));
}

void preloader_start_loads(const struct preloader *preloader, flicks clock_time)
{
    struct switcher *switcher = preloader->switcher;
    if (switcher_has_request(switcher))
        return;
    const struct agenda_entry *entry = agenda_first_scene(preloader->agenda);
    bool is_near =
        agenda_due_time(entry, preloader->wall_clock->setting) <= clock_time + PRELOAD_TIME;
    switcher_preload(switcher, entry && is_near ? entry->scene_path : NULL);
    if (sync_is_on(preloader->sync))
        switcher_preload_link(switcher);
    if (sync_period_end(preloader->sync) <= clock_time + PRELOAD_TIME)
        switcher_preload_first(switcher);
}
