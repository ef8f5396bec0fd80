#include "cli/mix_file.h"

#include <errno.h>
#include <string.h>

#include "cli/save.h"

#define HEADER_BYTES 44
#define SAMPLE_BYTES 4
/* The header gives the file's length in 32 bits. */
#define MAX_LENGTH ((UINT32_MAX - HEADER_BYTES) / SAMPLE_BYTES)

flicks mix_file_end_time(const struct options *options, int64_t frames)
{
    struct ratio period = ratio_of(FLICKS_PER_SECOND, options->refresh_hz.num);
    return add_saturated(options->start,
                         mul_div_floor(frames, period.num * options->refresh_hz.den, period.den));
}

bool mix_file_check(const struct options *options, struct error *error)
{
    const char *path = options->mix_path;
    if (!path)
        return true;
    if (!path_has_extension(path, ".wav"))
        return fail_input(error, "--audio: render writes a WAV file; give a name such as mix.wav");
    if (mix_file_end_time(options, options->frames) - options->start >=
        (flicks)MAX_LENGTH * FLICKS_PER_SAMPLE)
        return fail_input(error, "--audio: a WAV file holds 6 hours at most; lower --frames");
    return save_check_path(path, error);
}

static void put_number(struct mix_file *file, uint32_t number, int bytes)
{
    for (; bytes-- > 0 && !file->failure; number >>= 8)
        if (putc_unlocked(number & 0xff, file->stream) == EOF)
            file->failure = errno;
}

static void put_text(struct mix_file *file, const char *text)
{
    while (*text)
        put_number(file, *text++, 1);
}

static void put_header(struct mix_file *file, uint32_t length)
{
    put_text(file, "RIFF");
    put_number(file, HEADER_BYTES - 8 + length * SAMPLE_BYTES, 4);
    put_text(file, "WAVEfmt ");
    put_number(file, 16, 4); /* the bytes of the format */
    put_number(file, 1, 2);  /* PCM */
    put_number(file, 2, 2);  /* channels */
    put_number(file, SAMPLE_RATE, 4);
    put_number(file, SAMPLE_RATE * SAMPLE_BYTES, 4);
    put_number(file, SAMPLE_BYTES, 2);
    put_number(file, 16, 2); /* bits */
    put_text(file, "data");
    put_number(file, length * SAMPLE_BYTES, 4);
}

static void put_samples(void *context, const struct stereo_sample *samples, size_t count)
{
    struct mix_file *file = context;
    for (size_t i = 0; i < count; i++) {
        put_number(file, samples[i].left, 2);
        put_number(file, samples[i].right, 2);
    }
    file->length += (int64_t)count;
}

static bool fail_to_write(const struct mix_file *file, int reason, struct error *error)
{
    return fail_system(error, "cannot write the sound to \"%s\": %s", file->path, strerror(reason));
}

bool mix_file_open(struct mix_file *file, const struct options *options, struct sound_sink *sink,
                   struct error *error)
{
    if (!options->mix_path)
        return true;
    *sink = (struct sound_sink){put_samples, file, sample_at(options->start),
                                sample_at(mix_file_end_time(options, options->frames))};
    *file =
        (struct mix_file){.path = options->mix_path, .expected_length = sink->until - sink->from};
    if (!(file->stream = fopen(file->path, "we")))
        return fail_to_write(file, errno, error);
    put_header(file, file->expected_length);
    return true;
}

/* After an early end the header is corrected, unless the file is a pipe. */
bool mix_file_close(struct mix_file *file, struct error *error)
{
    if (!file->stream)
        return true;
    if (fflush(file->stream) != 0 && !file->failure)
        file->failure = errno;
    if (file->length != file->expected_length && fseek(file->stream, 0, SEEK_SET) == 0)
        put_header(file, file->length);
    if (fclose(file->stream) != 0 && !file->failure)
        file->failure = errno;
    return !file->failure || file->failure == EINTR || fail_to_write(file, file->failure, error);
}
