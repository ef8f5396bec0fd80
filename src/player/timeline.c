/* What time it is: by the display's refreshes while it is on, and by the wall clock while not. */
#include "base/monotonic.h"
#include "player/state.h"

/* In the dark nobody sees when an event happens, so busy timers are served in batches. */
#define DARK_NAP_NS (50 * NS_PER_MS)

int64_t timeline_refresh_now(const struct player *player)
{
    if (!player_is_live(player))
        return player->pacer.last_shown;
    return display_refresh_at(player->setup.display, monotonic_ns());
}

/* In the show's own terms. */
static bool advance_world(struct player *player, flicks clock_time)
{
    if (player->start_time == NEVER)
        player->start_time = clock_time;
    return world_advance(player->show.world, clock_time - player->start_time);
}

static const struct script_entry *cue_by(const struct player *player, flicks clock_time)
{
    const struct script *script = &player->setup.script;
    bool due = player->next_cue < script->entries.count &&
               script->entries.items[player->next_cue].clock_time <= clock_time;
    return due ? &script->entries.items[player->next_cue] : NULL;
}

static bool take_cue(struct player *player, const struct script_entry *entry, struct error *error)
{
    struct action action;
    player->next_cue++;
    if (!script_entry_parse(entry, player->show.scene, &action, error))
        return false;
    bool done = deeds_act(player, &action, error);
    action_release(&action);
    return done;
}

/* With no display to keep up with, everything is done at its exact time, however long it takes. */
static bool advance_exactly(struct player *player, flicks clock_time, struct error *error)
{
    for (bool arrived = false; !arrived && !player_is_stopping(player);) {
        const struct script_entry *entry = cue_by(player, clock_time);
        bool done = true;
        if (player->loads_wanted > player->loads_begun)
            done = shows_load_now(player, error);
        else if (!advance_world(player, entry ? entry->clock_time : clock_time))
            done = player_sleep(player, 0, error);
        else if (entry)
            done = take_cue(player, entry, error);
        else
            arrived = true;
        if (!done)
            return false;
    }
    return true;
}

bool timeline_advance(struct player *player, flicks clock_time, struct error *error)
{
    player->clock_time = max64(player->clock_time, clock_time);
    if (!player_is_live(player))
        return advance_exactly(player, clock_time, error);
    /* A scene with more events than there is time for falls behind, and the player stays alive. */
    advance_world(player, player->clock_time);
    return true;
}

static flicks reading_now(const struct player *player)
{
    if (player->renderer)
        return pacer_clock_time(&player->pacer, timeline_refresh_now(player));
    if (player->dark_since_ns == NEVER)
        return player->setup.start;
    int64_t dark_ns = monotonic_ns() - player->dark_since_ns;
    return player->dark_since + mul_div_floor(dark_ns, FLICKS_PER_SECOND, NS_PER_SECOND);
}

void timeline_catch_up(struct player *player)
{
    if (!player_is_live(player) || player->in_event)
        return;
    player->clock_time = max64(player->clock_time, reading_now(player));
    /* A new show starts with its first frame, if there is to be one. */
    if (player->start_time != NEVER || !player->renderer)
        advance_world(player, player->clock_time);
}

void player_request_frame(struct player *player)
{
    if (player->renderer && player_is_live(player))
        pacer_request_frame(&player->pacer, timeline_refresh_now(player));
}

int64_t timeline_next_event_ns(const struct player *player)
{
    flicks due = add_saturated(world_next_event(player->show.world), player->start_time);
    if (due == NEVER)
        return NEVER;
    int64_t wait_ns = mul_div_ceil(due - player->clock_time, NS_PER_SECOND, FLICKS_PER_SECOND);
    return add_saturated(monotonic_ns(), max64(wait_ns, DARK_NAP_NS));
}
