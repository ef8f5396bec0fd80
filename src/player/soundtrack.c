#include "player/soundtrack.h"

#include <stdlib.h>

#include "audio/mixer.h"
#include "base/array.h"
#include "base/monotonic.h"

/* A span is kept this long after its end, since a device may be behind, and may have delayed it. */
#define KEPT_SAMPLES (INT64_C(2) * MAX_DELAY_SAMPLES)
#define RETRY_NS (2 * NS_PER_MS)

/* What `volume NAME N%` has set. */
struct owner_volume {
    uint32_t owner;
    fixed volume;
};

struct soundtrack {
    const struct switcher *switcher;
    struct sound_target *target;
    bool has_sink, is_live;
    struct spans spans;
    bool has_new_spans; /* which the target has not been given */
    fixed volume;
    ARRAY(struct owner_volume) owner_volumes;
    uint64_t volumes_scene_number; /* of the scene that has those owners */
    flicks time;                   /* that the scene has reached */
    flicks skipped_to;

    /* What has been followed so far. A voice's id in a span is its own plus `id_offset`. */
    uint64_t scene_number, revision, last_id, id_offset;
    bool scene_has_sound;
};

struct soundtrack *soundtrack_create(const struct sound_config *config,
                                     const struct switcher *switcher, struct cancel cancel,
                                     struct log log, struct error *error)
{
    struct soundtrack *soundtrack = calloc(1, sizeof *soundtrack);
    if (!soundtrack)
        (void)fail_memory(error);
    if (!soundtrack || !(soundtrack->target = sound_target_create(config, cancel, log, error))) {
        free(soundtrack);
        return NULL;
    }
    soundtrack->switcher = switcher;
    soundtrack->has_sink = config->sink.write;
    soundtrack->volume = FIXED_ONE;
    return soundtrack;
}

void soundtrack_destroy(struct soundtrack *soundtrack)
{
    if (!soundtrack)
        return;
    sound_target_destroy(soundtrack->target);
    free(soundtrack->owner_volumes.items);
    free(soundtrack);
}

static void pass_spans(struct soundtrack *soundtrack)
{
    if (soundtrack->has_new_spans)
        soundtrack->has_new_spans = !sound_target_set_spans(soundtrack->target, &soundtrack->spans);
}

void soundtrack_write(struct soundtrack *soundtrack, flicks until)
{
    if (!soundtrack || !soundtrack->has_sink)
        return;
    pass_spans(soundtrack);
    sound_target_write(soundtrack->target, sample_at(until));
}

/* Prepares to change the spans at a clock time, and returns its position. */
static int64_t begin_change(struct soundtrack *soundtrack, flicks time)
{
    soundtrack_write(soundtrack, time);
    spans_remove_ended(&soundtrack->spans, sample_at(time) - KEPT_SAMPLES);
    soundtrack->has_new_spans = true;
    return sample_at(time);
}

/* Loops and streamed sounds fade out for as long as a transition still shows their scene. */
static void follow_scene(struct soundtrack *soundtrack, const struct playback *playback)
{
    const struct scene *scene = playback_scene(playback);
    bool has_transition = switcher_stack(soundtrack->switcher)->count > 1;
    spans_fade_out(&soundtrack->spans, begin_change(soundtrack, playback_start_time(playback)),
                   has_transition ? sample_at(scene->settings.transition.time) : 0);
    soundtrack->scene_number = switcher_scene_number(soundtrack->switcher);
    soundtrack->id_offset += soundtrack->last_id;
    soundtrack->revision = soundtrack->last_id = 0;
    soundtrack->scene_has_sound = false;
}

static bool has_voice(const struct voices *voices, uint64_t id)
{
    for (int i = 0; i < voices->count; i++)
        if (voices->items[i].id == id)
            return true;
    return false;
}

/*
 * One that has played to its end is left alone, since the mixer may have delayed it. So is one from
 * an earlier scene.
 */
static void stop_lost_voices(struct soundtrack *soundtrack, const struct voices *voices,
                             int64_t position)
{
    for (int i = 0; i < soundtrack->spans.count; i++) {
        struct span *span = &soundtrack->spans.items[i];
        if (span->until == NEVER && span_sound_end(span) > position &&
            span->voice > soundtrack->id_offset &&
            !has_voice(voices, span->voice - soundtrack->id_offset))
            span->until = position;
    }
}

/* NULL if the playing scene has set none. */
static struct owner_volume *find_owner_volume(struct soundtrack *soundtrack, uint32_t owner)
{
    uint64_t scene_number = switcher_scene_number(soundtrack->switcher);
    if (soundtrack->volumes_scene_number != scene_number)
        soundtrack->owner_volumes.count = 0;
    soundtrack->volumes_scene_number = scene_number;
    for (size_t i = 0; i < soundtrack->owner_volumes.count; i++)
        if (soundtrack->owner_volumes.items[i].owner == owner)
            return &soundtrack->owner_volumes.items[i];
    return NULL;
}

static fixed volume_of(struct soundtrack *soundtrack, const struct voice *voice)
{
    const struct owner_volume *set = find_owner_volume(soundtrack, voice->owner);
    return set ? mul_div_round(voice->plan.volume, set->volume, FIXED_ONE) : voice->plan.volume;
}

static void follow_voices(struct soundtrack *soundtrack, const struct voices *voices,
                          flicks start_time)
{
    int64_t position = begin_change(soundtrack, start_time + voices->changed_at);
    stop_lost_voices(soundtrack, voices, position);
    for (int i = 0; i < voices->count && !voices->clock->paused; i++) {
        const struct voice *voice = &voices->items[i];
        if (voice->id > soundtrack->last_id &&
            sound_target_keep(soundtrack->target, voice->plan.sound))
            spans_add(&soundtrack->spans,
                      (struct span){
                          .sound = voice->plan.sound,
                          .voice = voice->id + soundtrack->id_offset,
                          .origin = sample_at(start_time + voice->start),
                          .from = position,
                          .until = NEVER,
                          .volume = volume_of(soundtrack, voice),
                          .mix_volume = soundtrack->volume,
                          .loops = voice->plan.loops,
                          .may_start_late = !voice->plan.follows_picture &&
                                            start_time + voice->start >= soundtrack->skipped_to,
                      });
    }
    soundtrack->revision = voices->revision;
    soundtrack->last_id = voices->last_id;
}

void soundtrack_follow(struct soundtrack *soundtrack)
{
    const struct playback *playback = soundtrack ? switcher_playback(soundtrack->switcher) : NULL;
    if (!playback || !playback_has_started(playback))
        return;
    const struct voices *voices = world_voices(playback_world(playback));
    if (soundtrack->scene_number != switcher_scene_number(soundtrack->switcher))
        follow_scene(soundtrack, playback);
    if (soundtrack->revision != voices->revision)
        follow_voices(soundtrack, voices, playback_start_time(playback));
    soundtrack->time = playback_clock_time(playback);
    soundtrack->scene_has_sound |= playback_scene(playback)->plan.has_sound || voices->count > 0;
}

void soundtrack_skip_to(struct soundtrack *soundtrack, flicks clock_time)
{
    if (soundtrack)
        soundtrack->skipped_to = clock_time;
}

void soundtrack_set_volume(struct soundtrack *soundtrack, fixed volume)
{
    if (!soundtrack)
        return;
    soundtrack_follow(soundtrack);
    spans_set_mix_volume(&soundtrack->spans, begin_change(soundtrack, soundtrack->time), volume);
    soundtrack->volume = volume;
}

static bool set_owner_volume(struct soundtrack *soundtrack, const struct playback *playback,
                             struct owner_volume wanted)
{
    struct owner_volume *set = find_owner_volume(soundtrack, wanted.owner);
    if (set)
        *set = wanted;
    else if (!array_push(&soundtrack->owner_volumes, wanted))
        return false;
    if (!playback_has_started(playback))
        return true;
    const struct voices *voices = world_voices(playback_world(playback));
    int64_t position = begin_change(soundtrack, soundtrack->time);
    for (const struct voice *voice = voices->items; voice < voices->items + voices->count; voice++)
        if (voice->owner == wanted.owner)
            spans_set_voice_volume(&soundtrack->spans, voice->id + soundtrack->id_offset, position,
                                   volume_of(soundtrack, voice));
    return true;
}

bool soundtrack_set_volume_of(struct soundtrack *soundtrack, int32_t sound, int32_t layer,
                              fixed volume)
{
    if (!soundtrack)
        return true;
    soundtrack_follow(soundtrack);
    const struct playback *playback = switcher_playback(soundtrack->switcher);
    const struct layer_plan *layers = playback_scene(playback)->plan.layers;
    return (sound < 0 ||
            set_owner_volume(soundtrack, playback,
                             (struct owner_volume){FIRST_SOUND_OWNER + sound, volume})) &&
           (layer < 0 || set_owner_volume(soundtrack, playback,
                                          (struct owner_volume){layers[layer].order, volume}));
}

/* The clock's lead is known once a frame has been shown, or if there is no display to show one. */
static void update_device(struct soundtrack *soundtrack, const struct output *output, bool is_away)
{
    soundtrack->is_live = !is_away && (soundtrack->scene_has_sound || soundtrack->spans.count > 0);
    sound_target_set_active(soundtrack->target, soundtrack->is_live);
    if (!output_is_enabled(output) || output_frame_stats(output)->frames > 0)
        sound_target_set_clock(soundtrack->target, output_clock_lead(output));
}

int64_t soundtrack_dispatch(struct soundtrack *soundtrack, const struct output *output,
                            bool is_away)
{
    if (!soundtrack)
        return NEVER;
    soundtrack_follow(soundtrack);
    soundtrack_write(soundtrack, soundtrack->time);
    soundtrack->has_new_spans |=
        spans_remove_ended(&soundtrack->spans, sample_at(soundtrack->time) - KEPT_SAMPLES);
    if (soundtrack->has_sink)
        return NEVER;
    pass_spans(soundtrack);
    update_device(soundtrack, output, is_away);
    if (soundtrack->has_new_spans)
        return monotonic_ns() + RETRY_NS;
    /* A still scene with no sound must wake to let go of the last one's sounds, and the device. */
    bool is_ending = !soundtrack->scene_has_sound && soundtrack->spans.count > 0;
    return is_ending ? monotonic_ns() + NS_PER_SECOND : NEVER;
}

bool soundtrack_is_live(const struct soundtrack *soundtrack)
{
    return soundtrack && soundtrack->is_live;
}

void soundtrack_follow_display(struct soundtrack *soundtrack, const struct display *display)
{
    if (soundtrack && display->state == DISPLAY_ON)
        sound_target_set_connector(soundtrack->target, display->info.connector);
}
