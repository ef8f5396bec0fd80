#include "audio/wav.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/integer.h"

#define CHUNK_HEADER_BYTES 8
#define MIN_RATE 1000
#define MAX_RATE 768000
#define MAX_CHANNELS 8

/* A program that writes to a pipe cannot know the length, and gives 0 or about 2 or 4 GiB. */
#define MIN_UNKNOWN_LENGTH 0x7f000000

enum format_tag {
    FORMAT_INTEGER = 1,
    FORMAT_FLOAT = 3,
    FORMAT_EXTENSIBLE = 0xfffe,
};

bool wav_has_signature(struct bytes file)
{
    return file.size >= WAV_SIGNATURE_BYTES && memcmp(file.data, "RIFF", 4) == 0 &&
           memcmp(file.data + 8, "WAVE", 4) == 0;
}

static bool fail_cut(struct error *error)
{
    return fail_input(error, "the WAV file is cut short; copy or export it again");
}

static bool fail_damaged(struct error *error)
{
    return fail_input(error, "the WAV file has a damaged header; export it again");
}

/* The usual speakers for each number of channels. */
static uint32_t default_speakers(int channels)
{
    static const uint32_t speakers[MAX_CHANNELS] = {0x4, 0x3, 0x7, 0x33, 0x37, 0x3f, 0x13f, 0x63f};
    return speakers[channels - 1];
}

static bool parse_format(struct bytes chunk, struct wav *wav, struct error *error)
{
    uint32_t tag = chunk.size >= 2 ? little_endian(chunk.data, 2) : 0;
    if (chunk.size < (tag == FORMAT_EXTENSIBLE ? 40 : 16))
        return fail_damaged(error);
    uint32_t channels = little_endian(chunk.data + 2, 2), rate = little_endian(chunk.data + 4, 4);
    uint32_t value_bytes = (little_endian(chunk.data + 14, 2) + 7) / 8, speakers = 0;
    if (tag == FORMAT_EXTENSIBLE) {
        speakers = little_endian(chunk.data + 20, 4);
        tag = little_endian(chunk.data + 24, 2);
    }
    wav->is_float = tag == FORMAT_FLOAT;
    wav->is_pcm = tag == FORMAT_INTEGER || wav->is_float;
    if (!wav->is_pcm)
        return true;
    if (channels < 1 || channels > MAX_CHANNELS)
        return fail_input(error, "the sound has %u channels; export it with 1 to %d", channels,
                          MAX_CHANNELS);
    if (rate < MIN_RATE || rate > MAX_RATE)
        return fail_input(error, "the sound has %u samples a second; export it with %d", rate,
                          SAMPLE_RATE);
    bool has_known_size =
        wav->is_float ? value_bytes == 4 || value_bytes == 8 : value_bytes >= 1 && value_bytes <= 4;
    if (!has_known_size || little_endian(chunk.data + 12, 2) != channels * value_bytes)
        return fail_damaged(error);
    wav->rate = rate;
    wav->channels = channels;
    wav->value_bytes = value_bytes;
    bool names_each = (uint32_t)__builtin_popcount(speakers) == channels;
    wav->speakers = names_each ? speakers : default_speakers(channels);
    return true;
}

static bool length_is_unknown(struct bytes file, uint32_t length, size_t remaining)
{
    bool file_length_is_right = little_endian(file.data + 4, 4) == file.size - CHUNK_HEADER_BYTES;
    return length == 0 ? !file_length_is_right : length > remaining && length >= MIN_UNKNOWN_LENGTH;
}

bool wav_parse(struct bytes file, struct wav *wav, struct error *error)
{
    *wav = (struct wav){0};
    struct bytes data = {0};
    for (size_t at = WAV_SIGNATURE_BYTES; !wav->is_pcm || !data.data;) {
        if (at + CHUNK_HEADER_BYTES > file.size)
            return fail_cut(error);
        const uint8_t *header = file.data + at;
        struct bytes chunk = {header + CHUNK_HEADER_BYTES, little_endian(header + 4, 4)};
        size_t remaining = file.size - at - CHUNK_HEADER_BYTES;
        bool is_data = memcmp(header, "data", 4) == 0;
        if (is_data && length_is_unknown(file, chunk.size, remaining))
            chunk.size = remaining;
        if (chunk.size > remaining)
            return fail_cut(error);
        if (is_data)
            data = chunk;
        if (memcmp(header, "fmt ", 4) == 0) {
            if (!parse_format(chunk, wav, error))
                return false;
            if (!wav->is_pcm)
                return true;
        }
        at += CHUNK_HEADER_BYTES + chunk.size + chunk.size % 2;
    }
    wav->data = data.data;
    wav->length = data.size / ((size_t)wav->channels * wav->value_bytes);
    return wav->length > 0 || fail_input(error, "the WAV file has no samples");
}

static double read_float(const uint8_t *data, int bytes)
{
    union {
        uint32_t bits;
        float value;
    } narrow = {little_endian(data, 4)};
    if (bytes == 4)
        return narrow.value;
    union {
        uint64_t bits;
        double value;
    } wide = {(uint64_t)little_endian(data + 4, 4) << 32 | narrow.bits};
    return wide.value;
}

/* One value, scaled to 32 bits. Only those of 8 bits have no sign in the file. */
static int64_t read_value(const struct wav *wav, const uint8_t *data)
{
    if (wav->is_float) {
        double value = read_float(data, wav->value_bytes);
        return isnan(value) ? 0 : (int64_t)(fmax(-1, fmin(value, 1)) * 0x1p31);
    }
    uint32_t value = little_endian(data, wav->value_bytes) << (32 - 8 * wav->value_bytes);
    return (int32_t)(wav->value_bytes == 1 ? value ^ 0x80000000 : value);
}

/* How much of a channel goes to each side. */
struct shares {
    int left, right;
};

/* Centre and surround speakers count 3 dB less than the front ones, and a subwoofer not at all. */
static struct shares shares_of(const struct wav *wav, int channel)
{
    static const struct shares by_speaker[] = {
        {10, 0}, {0, 10}, {7, 7}, {0, 0}, {7, 0}, {0, 7}, {10, 0}, {0, 10}, {5, 5}, {7, 0}, {0, 7},
    };
    if (wav->channels <= 2)
        return (struct shares){channel == 0, channel == wav->channels - 1};
    uint32_t speakers = wav->speakers;
    while (channel-- > 0)
        speakers &= speakers - 1;
    size_t speaker = __builtin_ctz(speakers);
    return speaker < COUNT_OF(by_speaker) ? by_speaker[speaker] : (struct shares){5, 5};
}

static int16_t to_16_bits(int64_t sum, int shares)
{
    return min64(((shares > 1 ? sum / shares : sum) + 0x8000) >> 16, INT16_MAX);
}

void wav_convert(const struct wav *wav, size_t first, size_t count, struct stereo_sample *samples)
{
    struct shares shares[MAX_CHANNELS], total = {0};
    for (int channel = 0; channel < wav->channels; channel++) {
        shares[channel] = shares_of(wav, channel);
        total.left += shares[channel].left;
        total.right += shares[channel].right;
    }
    const uint8_t *data = wav->data + first * wav->channels * wav->value_bytes;
    for (size_t i = 0; i < count; i++) {
        int64_t left = 0, right = 0;
        for (int channel = 0; channel < wav->channels; channel++, data += wav->value_bytes) {
            int64_t value = read_value(wav, data);
            left += value * shares[channel].left;
            right += value * shares[channel].right;
        }
        samples[i] =
            (struct stereo_sample){to_16_bits(left, total.left), to_16_bits(right, total.right)};
    }
}
