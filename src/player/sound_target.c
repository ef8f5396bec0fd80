#include "player/sound_target.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "audio/mixer.h"
#include "audio/sound_output.h"
#include "base/array.h"
#include "player/worker.h"

#define SINK_BLOCK_SAMPLES 2048

struct sound_target {
    struct sound_config config;
    struct log log;
    pthread_mutex_t mutex; /* for the mixer; the player's thread only ever tries it */
    struct mixer mixer;
    ARRAY(struct sound *) kept; /* a reference to each */
    struct worker *worker;      /* frees sounds, which may have to wait for a process */

    int64_t written_until; /* to the sink */

    struct sound_output *output; /* or NULL */
    bool is_active, cannot_open;
    char connector[32];
};

struct sound_target *sound_target_create(const struct sound_config *config, struct cancel cancel,
                                         struct log log, struct error *error)
{
    struct sound_target *target = calloc(1, sizeof *target);
    if (!target)
        (void)fail_memory(error);
    if (!target || !(target->worker = worker_create(config->sink.write, error)) ||
        !(array_reserve(&target->kept, MAX_SPANS) || fail_memory(error))) {
        if (target && target->worker)
            worker_destroy(target->worker);
        free(target);
        return NULL;
    }
    target->config = *config;
    target->log = log;
    target->mixer.is_live = !config->sink.write;
    target->mixer.cancel = target->mixer.is_live ? (struct cancel){0} : cancel;
    target->written_until = config->sink.from;
    pthread_mutex_init(&target->mutex, NULL);
    return target;
}

void sound_target_destroy(struct sound_target *target)
{
    if (!target)
        return;
    if (target->output)
        sound_output_close(target->output);
    for (size_t i = 0; i < target->kept.count; i++)
        sound_unref(target->kept.items[i]);
    free(target->kept.items);
    worker_stop(target->worker);
    worker_destroy(target->worker);
    pthread_mutex_destroy(&target->mutex);
    free(target);
}

/* Sounds */

bool sound_target_keep(struct sound_target *target, struct sound *sound)
{
    for (size_t i = 0; i < target->kept.count; i++)
        if (target->kept.items[i] == sound)
            return true;
    return array_push(&target->kept, sound_ref(sound));
}

struct free_job {
    struct job job;
    struct sound *sound;
};

static bool run_free_job(struct job *job)
{
    struct sound *sound = ((struct free_job *)job)->sound;
    sound->destroy(sound);
    return false;
}

/* As sound_unref(), but the last reference goes on the worker's thread. */
static void release(struct sound_target *target, struct sound *sound)
{
    if (--sound->references > 0)
        return;
    struct free_job *job = malloc(sizeof *job);
    if (!job) {
        sound->destroy(sound);
        return;
    }
    *job = (struct free_job){{.run = run_free_job}, sound};
    worker_submit(target->worker, &job->job);
}

static bool has_sound(const struct spans *spans, const struct sound *sound)
{
    for (int i = 0; i < spans->count; i++)
        if (spans->items[i].sound == sound)
            return true;
    return false;
}

bool sound_target_set_spans(struct sound_target *target, const struct spans *spans)
{
    if (pthread_mutex_trylock(&target->mutex) != 0)
        return false;
    mixer_set_spans(&target->mixer, spans);
    pthread_mutex_unlock(&target->mutex);
    for (size_t i = target->kept.count; i-- > 0;) {
        if (!has_sound(spans, target->kept.items[i])) {
            release(target, target->kept.items[i]);
            target->kept.items[i] = target->kept.items[--target->kept.count];
        }
    }
    return true;
}

/* A sink */

void sound_target_write(struct sound_target *target, int64_t until)
{
    const struct sound_sink *sink = &target->config.sink;
    until = min64(until, sink->until);
    while (sink->write && target->written_until < until &&
           cancel_check(target->mixer.cancel, &(struct error){0})) {
        struct stereo_sample samples[SINK_BLOCK_SAMPLES];
        size_t count = min64(until - target->written_until, SINK_BLOCK_SAMPLES);
        mixer_mix(&target->mixer, target->written_until, samples, count);
        sink->write(sink->context, samples, count);
        target->written_until += (int64_t)count;
    }
}

/* A device */

static void mix(void *context, int64_t position, struct stereo_sample *samples, size_t count)
{
    struct sound_target *target = context;
    pthread_mutex_lock(&target->mutex);
    mixer_mix(&target->mixer, position, samples, count);
    pthread_mutex_unlock(&target->mutex);
}

static void open_output(struct sound_target *target)
{
    const struct sound_output_config config = {target->config.device, mix, target, target->log};
    struct error error;
    target->output = sound_output_open(&config, &error);
    target->cannot_open = !target->output;
    if (target->output)
        sound_output_set_connector(target->output, *target->connector ? target->connector : NULL);
    else
        log_line(&target->log, "%s; the scene plays in silence", error.message);
}

void sound_target_set_active(struct sound_target *target, bool is_active)
{
    if (is_active && !target->output && !target->cannot_open)
        open_output(target);
    if (target->output && is_active != target->is_active)
        sound_output_set_active(target->output, is_active);
    target->is_active = is_active;
}

void sound_target_set_clock(struct sound_target *target, flicks lead)
{
    if (target->output)
        sound_output_set_clock(target->output, lead);
}

void sound_target_set_connector(struct sound_target *target, const char *name)
{
    snprintf(target->connector, sizeof target->connector, "%s", name ? name : "");
    if (target->output)
        sound_output_set_connector(target->output, *target->connector ? target->connector : NULL);
}
