#include "decoder/sound_reader.h"

#include "decoder/channel.h"

/* Decoding this far is about as quick as a seek, and is exact in any format. */
#define NEAR_SAMPLES (10 * SAMPLE_RATE)
/* Samples follow each other directly, unless the time stamps are further off than this. */
#define MAX_DRIFT_SAMPLES (SAMPLE_RATE / 50)

static bool has_same_format(const AVFrame *a, const AVFrame *b)
{
    return a->format == b->format && a->sample_rate == b->sample_rate &&
           av_channel_layout_compare(&a->ch_layout, &b->ch_layout) == 0;
}

static void create_resampler(struct sound_reader *reader)
{
    AVFrame *frame = reader->frame;
    AVChannelLayout stereo = AV_CHANNEL_LAYOUT_STEREO, layout = frame->ch_layout;
    if (layout.order == AV_CHANNEL_ORDER_UNSPEC)
        av_channel_layout_default(&layout, layout.nb_channels);
    swr_free(&reader->resampler);
    av_frame_unref(reader->resampler_format);
    if (swr_alloc_set_opts2(&reader->resampler, &stereo, AV_SAMPLE_FMT_S16, SAMPLE_RATE, &layout,
                            frame->format, frame->sample_rate, 0, NULL) < 0 ||
        (layout.nb_channels == 1 && swr_set_matrix(reader->resampler, (double[]){1, 1}, 1) < 0) ||
        swr_init(reader->resampler) < 0 || av_frame_ref(reader->resampler_format, frame) < 0)
        refuse_file("its sound of %d channels at %d Hz cannot be converted; make it stereo",
                    layout.nb_channels, frame->sample_rate);
}

/* With no input, this takes what the resampler has held back. */
static void resample(struct sound_reader *reader, uint8_t **input, int input_count)
{
    int room = max64(swr_get_out_samples(reader->resampler, input_count), 1);
    av_fast_malloc(&reader->samples, &reader->capacity_bytes, room * sizeof *reader->samples);
    uint8_t *output = allocated(reader->samples);
    int count = swr_convert(reader->resampler, &output, room, (const uint8_t **)input, input_count);
    reader->until = reader->position + max64(count, 0);
}

static int64_t position_of(const struct sound_reader *reader, flicks time)
{
    return mul_div_round(time - reader->origin, 1, FLICKS_PER_SAMPLE);
}

static void decode_more(struct sound_reader *reader)
{
    AVFrame *frame = reader->frame;
    reader->position = reader->until;
    reader->has_ended = !track_decode(&reader->track, frame);
    if (reader->has_ended) {
        if (reader->is_continuous)
            resample(reader, NULL, 0);
        return;
    }
    if (!reader->is_continuous || !has_same_format(frame, reader->resampler_format))
        create_resampler(reader);
    if (frame->pts != AV_NOPTS_VALUE) {
        int64_t stamped = position_of(reader, track_time(&reader->track, frame->pts)) -
                          swr_get_delay(reader->resampler, SAMPLE_RATE);
        if (!reader->is_continuous || llabs(stamped - reader->position) > MAX_DRIFT_SAMPLES)
            reader->position = stamped;
    }
    reader->is_continuous = true;
    resample(reader, frame->extended_data, frame->nb_samples);
}

static void decode_afresh(struct sound_reader *reader)
{
    reader->is_continuous = false;
    reader->until = 0;
    decode_more(reader);
}

/* Stops some way before the target, since a decoder needs a few packets to settle. */
static void seek(struct sound_reader *reader, int64_t target)
{
    flicks time = target * FLICKS_PER_SAMPLE;
    for (flicks margin = wider_margin(0); target > NEAR_SAMPLES && margin < time;
         margin = wider_margin(margin)) {
        if (!track_seek(&reader->track, reader->origin + time - margin))
            continue;
        decode_afresh(reader);
        if (!reader->has_ended && reader->frame->pts != AV_NOPTS_VALUE && reader->until <= target)
            return;
    }
    track_rewind(&reader->track);
    decode_afresh(reader);
}

bool sound_reader_init(struct sound_reader *reader)
{
    *reader = (struct sound_reader){.read_until = INT64_MAX};
    struct track *track = &reader->track;
    if (!track_init(track, AVMEDIA_TYPE_AUDIO))
        return false;
    reader->frame = allocated(av_frame_alloc());
    reader->resampler_format = allocated(av_frame_alloc());
    if (!avcodec_find_decoder(track->stream->codecpar->codec_id) ||
        !track_decode(track, reader->frame))
        return false;
    if (reader->frame->pts != AV_NOPTS_VALUE)
        reader->origin = track_time(track, reader->frame->pts);
    return true;
}

int64_t sound_reader_measure(struct sound_reader *reader)
{
    int64_t declared = position_of(reader, track_declared_end(&reader->track));
    seek(reader, clamp64(declared, 0, LONGEST_TIME / FLICKS_PER_SAMPLE));
    while (!reader->has_ended)
        decode_more(reader);
    reader->read_until = INT64_MAX;
    /* In MP4 only the declared length tells the encoder's padding from the sound. */
    bool is_mp4 = reader->track.container->iformat == av_find_input_format("mp4");
    bool is_padded = is_mp4 && declared > 0 && reader->until - declared < SAMPLE_RATE / 4;
    return is_padded ? min64(reader->until, declared) : reader->until;
}

void sound_reader_read(struct sound_reader *reader, int64_t position, struct stereo_sample *samples,
                       int count)
{
    if (position < reader->read_until || position - reader->read_until > NEAR_SAMPLES)
        seek(reader, position);
    int64_t end = reader->read_until = position + count;
    memset(samples, 0, count * sizeof *samples);
    for (;;) {
        int64_t from = max64(position, reader->position), to = min64(end, reader->until);
        if (from < to)
            memcpy(samples + (from - position), reader->samples + (from - reader->position),
                   (to - from) * sizeof *samples);
        if (reader->until >= end || reader->has_ended)
            return;
        decode_more(reader);
    }
}
