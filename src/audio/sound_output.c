#include "audio/sound_output.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "audio/alsa.h"
#include "audio/drift_reader.h"
#include "base/monotonic.h"
#include "base/thread.h"

#define RETRY_NS NS_PER_SECOND
#define BLOCK_NS (BLOCK_SAMPLES * NS_PER_SECOND / SAMPLE_RATE)

/* What the player has asked for. */
struct request {
    bool is_active, has_clock, is_closing;
    flicks lead;
    const char *const *devices; /* to try in this order */
    unsigned modesets;
};

struct sound_output {
    char *named_device;
    const char *named_devices[2];
    struct log log;
    pthread_t thread;

    pthread_mutex_t mutex; /* guards `request` */
    pthread_cond_t changed;
    struct request request;

    /* The rest belongs to the thread. */
    struct alsa_stream *stream;
    const char *device;
    struct drift drift;
    struct drift_reader reader;
    int64_t next_turn_ns; /* on the monotonic clock */
    int blocks_played;    /* since the stream was opened, up to a second's */
    bool logged_failure, logged_underrun;
};

/* A Raspberry Pi has a card for each HDMI port. Its name has no number where there is one port. */
static const char *const *default_devices(const char *connector)
{
    static const char *const first[] = {"hdmi:CARD=vc4hdmi0", "hdmi:CARD=vc4hdmi", "default", NULL};
    static const char *const second[] = {"hdmi:CARD=vc4hdmi1", "default", NULL};
    static const char *const other[] = {"default", NULL};
    if (connector && strcmp(connector, "HDMI-A-1") == 0)
        return first;
    return connector && strcmp(connector, "HDMI-A-2") == 0 ? second : other;
}

static int64_t position_at(int64_t ns, flicks lead)
{
    const flicks time = ns / NS_PER_MS * FLICKS_PER_MS + ns % NS_PER_MS * FLICKS_PER_MS / NS_PER_MS;
    return (time + lead) / FLICKS_PER_SAMPLE;
}

static void close_stream(struct sound_output *output)
{
    alsa_close(output->stream);
    output->stream = NULL;
    output->drift = (struct drift){0};
    output->blocks_played = 0;
    output->next_turn_ns = 0;
}

static enum alsa_result play_block(struct sound_output *output, flicks lead, struct error *error)
{
    int64_t delay;
    const enum alsa_result result = alsa_await_room(output->stream, BLOCK_SAMPLES, &delay, error);
    if (result != ALSA_DONE)
        return result;
    const int64_t now_ns = monotonic_ns();
    const struct drift_block block =
        drift_next_block(&output->drift, position_at(now_ns, lead) + delay);
    /* A device with no clock, such as "null", takes samples as fast as they come. */
    if (block.jumps)
        output->next_turn_ns = now_ns;
    else if (delay == 0)
        output->next_turn_ns += BLOCK_NS;

    struct stereo_sample samples[BLOCK_SAMPLES];
    drift_reader_read(&output->reader, &block, samples);
    return alsa_write(output->stream, samples, BLOCK_SAMPLES, error);
}

/* A device counts as working after a second, so one that fails again and again is logged once. */
static void count_block(struct sound_output *output)
{
    if (output->blocks_played < SAMPLE_RATE / BLOCK_SAMPLES) {
        output->blocks_played++;
    } else if (output->logged_failure) {
        log_line(&output->log, "sound plays on %s", output->device);
        output->logged_failure = false;
    }
}

static void turn(struct sound_output *output, const struct request *request)
{
    struct error error;
    if (!output->stream)
        output->stream = alsa_open(request->devices, &output->device, &error);
    switch (output->stream ? play_block(output, request->lead, &error) : ALSA_FAILED) {
    case ALSA_DONE:
        count_block(output);
        break;
    case ALSA_UNDERRUN:
        if (!output->logged_underrun)
            log_line(&output->log, "sound on %s had a gap, since its samples came too late",
                     output->device);
        output->logged_underrun = true;
        output->drift = (struct drift){0};
        break;
    case ALSA_FAILED:
        if (!output->logged_failure)
            log_line(&output->log, "no sound on %s: %s", output->device, error.message);
        output->logged_failure = true;
        close_stream(output);
        output->next_turn_ns = monotonic_ns() + RETRY_NS;
        break;
    }
}

static bool plays(const struct request *request)
{
    return request->is_active && request->has_clock;
}

static bool needs_new_stream(const struct request *before, const struct request *after)
{
    return plays(before) != plays(after) || before->modesets != after->modesets;
}

/* Sleeps until the next turn is due, or the stream has to change. */
static struct request await_turn(struct sound_output *output, const struct request *last)
{
    const struct timespec due = {.tv_sec = output->next_turn_ns / NS_PER_SECOND,
                                 .tv_nsec = (long)(output->next_turn_ns % NS_PER_SECOND)};
    pthread_mutex_lock(&output->mutex);
    while (!output->request.is_closing && !needs_new_stream(last, &output->request)) {
        if (!plays(last))
            pthread_cond_wait(&output->changed, &output->mutex);
        else if (monotonic_ns() >= output->next_turn_ns ||
                 pthread_cond_timedwait(&output->changed, &output->mutex, &due) != 0)
            break;
    }
    const struct request request = output->request;
    pthread_mutex_unlock(&output->mutex);
    return request;
}

static void *run_thread(void *context)
{
    struct sound_output *output = context;
    for (struct request last = {0}; !last.is_closing;) {
        const struct request request = await_turn(output, &last);
        if (request.is_closing || needs_new_stream(&last, &request))
            close_stream(output);
        if (!request.is_closing && plays(&request))
            turn(output, &request);
        last = request;
    }
    return NULL;
}

/* Only the caller's thread writes `request`, so it may read it with no lock. */
static void set_request(struct sound_output *output, const struct request *request)
{
    pthread_mutex_lock(&output->mutex);
    if (request->is_closing || needs_new_stream(&output->request, request))
        pthread_cond_signal(&output->changed);
    output->request = *request;
    pthread_mutex_unlock(&output->mutex);
}

void sound_output_set_clock(struct sound_output *output, flicks lead)
{
    struct request request = output->request;
    request.has_clock = true;
    request.lead = lead;
    set_request(output, &request);
}

void sound_output_set_connector(struct sound_output *output, const char *name)
{
    struct request request = output->request;
    request.devices = output->named_device ? output->named_devices : default_devices(name);
    request.modesets++;
    set_request(output, &request);
}

void sound_output_set_active(struct sound_output *output, bool is_active)
{
    struct request request = output->request;
    request.is_active = is_active;
    set_request(output, &request);
}

static void destroy(struct sound_output *output)
{
    pthread_cond_destroy(&output->changed);
    pthread_mutex_destroy(&output->mutex);
    free(output->named_device);
    free(output);
}

static bool start(struct sound_output *output, const char *device, struct error *error)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&output->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&output->mutex, NULL);

    output->named_devices[0] = output->named_device = device ? strdup(device) : NULL;
    if (device && !output->named_device)
        return fail_memory(error);
    sound_output_set_connector(output, NULL);
    return thread_start(&output->thread, run_thread, output) ||
           fail_system(error, "cannot start a thread for sound");
}

struct sound_output *sound_output_open(const struct sound_output_config *config,
                                       struct error *error)
{
    if (!alsa_check_built(error))
        return NULL;
    struct sound_output *output = calloc(1, sizeof *output);
    if (!output) {
        (void)fail_memory(error);
        return NULL;
    }
    output->log = config->log;
    output->reader.mix = config->mix;
    output->reader.context = config->context;
    if (start(output, config->device, error))
        return output;
    destroy(output);
    return NULL;
}

void sound_output_close(struct sound_output *output)
{
    if (!output)
        return;
    set_request(output, &(struct request){.is_closing = true});
    pthread_join(output->thread, NULL);
    destroy(output);
}
