/* Reads any bytes as a WAV file, and resamples it. An error must be FAULT_INPUT. */
#include <stdlib.h>

#include "audio/resample.h"
#include "audio/wav.h"
#include "base/integer.h"

#define MAX_RESAMPLED 64

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct bytes file = {data, size};
    if (!wav_has_signature(file))
        return -1;
    struct wav wav;
    struct error error = {0};
    if (!wav_parse(file, &wav, &error) && error.fault != FAULT_INPUT)
        abort();
    if (error.fault || !wav.is_pcm)
        return 0;
    struct stereo_sample *samples = calloc(wav.length, sizeof *samples);
    const struct resample_input input = {samples, min64(wav.length, MAX_RESAMPLED), wav.rate,
                                         size % 2};
    struct stereo_sample *output = calloc(resampled_length(input.length, wav.rate), sizeof *output);
    if (!samples || !output)
        abort();
    wav_convert(&wav, 0, wav.length, samples);
    if (!resample(&input, output, &(struct budget){0}, &error))
        abort();
    free(samples);
    free(output);
    return 0;
}
