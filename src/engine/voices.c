#include "engine/voices.h"

#include <string.h>

/* The clock time that the voices have reached. */
static flicks present_time(const struct voices *voices)
{
    return voices->clock->paused ? voices->paused_at : voices->clock->clock_time;
}

static void note_change(struct voices *voices)
{
    voices->revision++;
    voices->changed_at = voices->clock->clock_time;
    voices->has_new_change = true;
}

static void remove_voice(struct voices *voices, int index)
{
    struct voice *voice = &voices->items[index];
    sound_unref(voice->plan.sound);
    memmove(voice, voice + 1, (--voices->count - index) * sizeof *voice);
}

void voices_finish(struct voices *voices)
{
    while (voices->count > 0)
        remove_voice(voices, voices->count - 1);
}

static bool has_ended(const struct voices *voices, const struct voice *voice)
{
    return !voice->plan.loops && present_time(voices) - voice->start >= voice->plan.sound->duration;
}

static int least_needed(const struct voices *voices)
{
    for (int i = 0; i < voices->count; i++)
        if (!voices->items[i].plan.loops && !voices->items[i].plan.follows_picture)
            return i;
    return 0;
}

void voices_start(struct voices *voices, uint32_t owner, struct voice_plan plan, flicks position)
{
    struct ratio scale = voices->clock->scale;
    if (!plan.sound || (plan.follows_picture && scale.num != scale.den))
        return;
    sound_ref(plan.sound);
    if (plan.loops || !plan.sound->samples)
        voices_stop(voices, owner);
    for (int i = voices->count; i-- > 0;)
        if (has_ended(voices, &voices->items[i]))
            remove_voice(voices, i);
    if (voices->count == MAX_VOICES)
        remove_voice(voices, least_needed(voices));
    voices->items[voices->count++] =
        (struct voice){plan, owner, ++voices->last_id, present_time(voices) - position};
    note_change(voices);
}

void voices_stop(struct voices *voices, uint32_t owner)
{
    for (int i = voices->count; i-- > 0;) {
        if (voices->items[i].owner == owner) {
            remove_voice(voices, i);
            note_change(voices);
        }
    }
}

void voices_follow_pause(struct voices *voices)
{
    const struct world_clock *clock = voices->clock;
    if (clock->paused)
        voices->paused_at = clock->clock_time;
    for (int i = 0; i < voices->count; i++) {
        voices->items[i].start += clock->clock_time - voices->paused_at;
        voices->items[i].id = ++voices->last_id;
    }
    if (voices->count > 0)
        note_change(voices);
}

void voices_copy_state(struct voices *voices, struct voices *old)
{
    const struct world_clock *clock = voices->clock;
    voices_finish(voices);
    *voices = *old;
    voices->clock = clock;
    old->count = 0;
}
