#include "audio/sound_file.h"

#include <stdlib.h>
#include <string.h>

#include "audio/resample.h"
#include "audio/wav.h"

/* A sound from `kmsprite-media` that is longer than this is streamed. */
#define LONGEST_DECODED (30 * FLICKS_PER_SECOND)

#define BLOCK_SAMPLES 16384

struct file_sound {
    struct sound sound;
    struct sound_stream *stream; /* or NULL */
    int64_t read_until;          /* in the stream */
};

static void destroy(struct sound *sound)
{
    struct file_sound *self = (struct file_sound *)sound;
    if (self->stream)
        sound_stream_close(self->stream);
    free(sound->samples);
    free(self);
}

static struct sound *create_silent(flicks duration, struct error *error)
{
    struct file_sound *self = malloc(sizeof *self);
    if (!self) {
        (void)fail_memory(error);
        return NULL;
    }
    *self = (struct file_sound){
        .sound = {.references = 1, .destroy = destroy, .duration = max64(duration, 1)}};
    return &self->sound;
}

static uint64_t bytes_of(int64_t length)
{
    return length * sizeof(struct stereo_sample);
}

static struct sound *create_in_memory(int64_t length, struct budget *budget, struct error *error)
{
    if (!budget_reserve(budget, bytes_of(length), error))
        return NULL;
    struct sound *sound = create_silent(length * FLICKS_PER_SAMPLE, error);
    if (sound && bytes_of(length) <= PTRDIFF_MAX && (sound->samples = malloc(bytes_of(length))))
        return sound;
    free(sound);
    (void)fail_memory(error);
    return NULL;
}

static struct sound *keep_if(bool done, struct sound *sound)
{
    if (sound && !done)
        destroy(sound);
    return done ? sound : NULL;
}

/* WAV */

static struct sound *convert_wav(const struct wav *wav, struct budget *budget, struct error *error)
{
    struct sound *sound = create_in_memory(wav->length, budget, error);
    bool done = sound;
    for (size_t at = 0; done && at < wav->length; at += BLOCK_SAMPLES) {
        wav_convert(wav, at, min64(BLOCK_SAMPLES, wav->length - at), sound->samples + at);
        done = budget_poll(budget, BLOCK_SAMPLES, error);
    }
    return keep_if(done, sound);
}

/* Takes over the sound. */
static struct sound *change_rate(struct sound *sound, int rate, bool loops, struct budget *budget,
                                 struct error *error)
{
    const struct resample_input input = {sound->samples, sample_at(sound->duration), rate, loops};
    struct sound *result = create_in_memory(resampled_length(input.length, rate), budget, error);
    bool done = result && resample(&input, result->samples, budget, error);
    budget_release(budget, bytes_of(input.length));
    destroy(sound);
    return keep_if(done, result);
}

/* Succeeds with no sound if the file is compressed. */
static bool load_wav(const struct sound_request *request, struct sound **sound,
                     struct budget *budget, struct error *error)
{
    struct bytes file;
    if (!budget_read_file(budget, request->path, &file, error))
        return false;
    struct wav wav = {0};
    bool done = !wav_has_signature(file) || wav_parse(file, &wav, error);
    if (done && wav.is_pcm)
        done = (*sound = convert_wav(&wav, budget, error)) != NULL;
    budget_release_file(budget, &file);
    if (*sound && wav.rate != SAMPLE_RATE)
        done = (*sound = change_rate(*sound, wav.rate, request->loops, budget, error)) != NULL;
    if (!done)
        error_locate(error, "%s", request->path);
    return done;
}

/* Other formats */

struct sound *sound_open_streamed(const struct stream_config *config, struct error *error)
{
    struct sound *sound = create_silent(config->info.duration, error);
    struct file_sound *self = (struct file_sound *)sound;
    return keep_if(sound && (self->stream = sound_stream_open(config, error)), sound);
}

/* The same place in the pass that is nearest. So a sound that is played again needs no seek. */
static int64_t in_nearest_pass(const struct file_sound *self, int64_t position)
{
    flicks duration = self->sound.duration;
    int64_t passes = mul_div_round(self->read_until - position, FLICKS_PER_SAMPLE, duration);
    return position + mul_div_ceil(max64(passes, 0), duration, FLICKS_PER_SAMPLE);
}

bool sound_read_streamed(struct sound *sound, int64_t position, struct stereo_sample *samples,
                         size_t count, bool waits, struct cancel cancel)
{
    struct file_sound *self = (struct file_sound *)sound;
    if (!self->stream) {
        memset(samples, 0, count * sizeof *samples);
        return true;
    }
    /* Passes may differ by a sample, so an exact mix does not change between them. */
    if (!waits)
        position = in_nearest_pass(self, position);
    self->read_until = position + (int64_t)count;
    return sound_stream_read(self->stream, position, samples, count, waits, cancel);
}

static bool decode(const struct stream_config *config, struct sound *sound, struct cancel cancel,
                   struct error *error)
{
    struct sound_stream *stream = sound_stream_open(config, error);
    if (!stream)
        return false;
    bool done = true;
    int64_t length = sample_at(sound->duration);
    for (int64_t at = 0; done && at < length; at += BLOCK_SAMPLES)
        done = sound_stream_read(stream, at, sound->samples + at, min64(BLOCK_SAMPLES, length - at),
                                 true, cancel);
    sound_stream_close(stream);
    return done || (cancel_check(cancel, error) &&
                    fail_input(error, "the sound cannot be decoded; export it again"));
}

static struct sound *load_other(const struct sound_request *request, struct media_info info,
                                struct budget *budget, struct error *error)
{
    const struct stream_config config = {.path = request->path, .info = info, .log = request->log};
    if (!info.has_sound) {
        error_set(error, FAULT_INPUT, "the file has no sound");
        return NULL;
    }
    if (info.duration > LONGEST_DECODED)
        return request->is_heard ? sound_open_streamed(&config, error)
                                 : create_silent(info.duration, error);
    int64_t length = max64(info.duration / FLICKS_PER_SAMPLE, 1);
    if (!request->is_heard)
        return budget_reserve(budget, bytes_of(length), error) ? create_silent(info.duration, error)
                                                               : NULL;
    struct sound *sound = create_in_memory(length, budget, error);
    return keep_if(sound && decode(&config, sound, budget->cancel, error), sound);
}

struct sound *sound_load(const struct sound_request *request, struct budget *budget,
                         struct error *error)
{
    const char *path = request->path;
    struct bytes start;
    budget_notify_file(budget, path);
    if (!file_read_start(path, WAV_SIGNATURE_BYTES, &start, error))
        return NULL;
    bool is_wav = wav_has_signature(start);
    bytes_free(&start);
    struct sound *sound = NULL;
    if (is_wav && (!load_wav(request, &sound, budget, error) || sound))
        return sound;

    struct media_info info;
    if (!media_probe(path, &info, budget->cancel, error)) {
        if (!is_wav && path_has_extension(path, ".wav") && cancel_check(budget->cancel, error))
            error_set(error, FAULT_INPUT, "%s: not a WAV file; export the sound as one", path);
        return NULL;
    }
    if (!(sound = load_other(request, info, budget, error)))
        error_locate(error, "%s", path);
    return sound;
}
