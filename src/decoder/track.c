#include "decoder/track.h"

#include "decoder/channel.h"
#include "decoder/container.h"

#define MAX_PIXELS (8192 * 8192)
#define FLICK ((AVRational){1, FLICKS_PER_SECOND})

static AVStream *choose_stream(const AVFormatContext *container, enum AVMediaType type)
{
    AVStream *chosen = NULL;
    for (unsigned i = 0; i < container->nb_streams; i++) {
        AVStream *stream = container->streams[i];
        if (stream->codecpar->codec_type != type ||
            stream->disposition & AV_DISPOSITION_ATTACHED_PIC)
            continue;
        if (!chosen || stream->disposition & ~chosen->disposition & AV_DISPOSITION_DEFAULT)
            chosen = stream;
    }
    return chosen;
}

static bool open_stream(struct track *track, enum AVMediaType type)
{
    track->container = container_open();
    track->stream = choose_stream(track->container, type);
    for (unsigned i = 0; i < track->container->nb_streams; i++)
        if (track->container->streams[i] != track->stream)
            track->container->streams[i]->discard = AVDISCARD_ALL;
    return track->stream;
}

bool track_init(struct track *track, enum AVMediaType type)
{
    *track = (struct track){.packet = allocated(av_packet_alloc()), .hurry_until = -NEVER};
    if (!open_stream(track, type) || !track_read(track)) {
        track_finish(track);
        return false;
    }
    const AVPacket *first = track->packet;
    track->is_packet_unread = true;
    track->first_offset = first->pos;
    track->first_stamp = first->dts != AV_NOPTS_VALUE ? first->dts : first->pts;
    return true;
}

void track_finish(struct track *track)
{
    avcodec_free_context(&track->decoder);
    av_packet_free(&track->packet);
    container_close(track->container);
}

bool track_has_side_alpha(const struct track *track)
{
    const AVDictionaryEntry *mode = av_dict_get(track->stream->metadata, "alpha_mode", NULL, 0);
    enum AVCodecID id = track->stream->codecpar->codec_id;
    return mode && strcmp(mode->value, "1") == 0 &&
           (id == AV_CODEC_ID_VP8 || id == AV_CODEC_ID_VP9);
}

/* The limit keeps sums of times in range, whatever the file says. */
static flicks to_flicks(int64_t stamp, AVRational unit)
{
    return clamp64(av_rescale_q(stamp, unit, FLICK), -LONGEST_TIME / 2, LONGEST_TIME / 2);
}

flicks track_time(const struct track *track, int64_t stamp)
{
    return to_flicks(stamp, track->stream->time_base);
}

static int64_t stamp_of(const struct track *track, flicks time)
{
    return av_rescale_q(time, FLICK, track->stream->time_base);
}

flicks track_declared_end(const struct track *track)
{
    const AVStream *stream = track->stream;
    flicks start = stream->start_time != AV_NOPTS_VALUE ? track_time(track, stream->start_time) : 0;
    if (stream->duration > 0)
        return start + track_time(track, stream->duration);
    return start + to_flicks(max64(track->container->duration, 0), AV_TIME_BASE_Q);
}

const AVPacket *track_read(struct track *track)
{
    AVPacket *packet = track->packet;
    while (!track->is_packet_unread) {
        av_packet_unref(packet);
        if (av_read_frame(track->container, packet) < 0)
            return NULL;
        /* The last packet of a cut file is marked corrupt. So is the short last one of a WAV. */
        bool is_cut = packet->flags & AV_PKT_FLAG_CORRUPT &&
                      track->stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO;
        track->is_packet_unread = packet->stream_index == track->stream->index && !is_cut &&
                                  packet->size > 0 &&
                                  (packet->flags & AV_PKT_FLAG_KEY || !track->needs_key_frame);
    }
    track->is_packet_unread = track->needs_key_frame = false;
    return packet;
}

static bool open_codec(struct track *track, const AVCodec *codec)
{
    if (!codec)
        return false;
    AVCodecContext *decoder = allocated(avcodec_alloc_context3(codec));
    decoder->pkt_timebase = track->stream->time_base;
    decoder->max_pixels = MAX_PIXELS;
    decoder->thread_count = codec->type == AVMEDIA_TYPE_VIDEO ? 0 : 1; /* 0 is one for each core */
    if (avcodec_parameters_to_context(decoder, track->stream->codecpar) < 0 ||
        avcodec_open2(decoder, codec, NULL) < 0)
        avcodec_free_context(&decoder);
    track->decoder = decoder;
    return decoder;
}

static const AVCodec *hardware_codec(const struct track *track)
{
    const AVCodecParameters *parameters = track->stream->codecpar;
    if (parameters->format != AV_PIX_FMT_YUV420P && parameters->format != AV_PIX_FMT_YUVJ420P)
        return NULL;
    char name[64];
    snprintf(name, sizeof name, "%s_v4l2m2m", avcodec_get_name(parameters->codec_id));
    return avcodec_find_decoder_by_name(name);
}

static void open_decoder(struct track *track)
{
    enum AVCodecID id = track->stream->codecpar->codec_id;
    /* FFmpeg's own decoders of VP8 and VP9 ignore alpha. */
    const char *libvpx = id == AV_CODEC_ID_VP9 ? "libvpx-vp9" : "libvpx";
    if (track_has_side_alpha(track) && open_codec(track, avcodec_find_decoder_by_name(libvpx)))
        return;
    track->is_hardware = track->tries_hardware && open_codec(track, hardware_codec(track));
    track->tries_hardware = track->is_hardware;
    if (!track->is_hardware && !open_codec(track, avcodec_find_decoder(id)))
        refuse_file("FFmpeg cannot decode its %s; convert it to H.264 and AAC",
                    avcodec_get_name(id));
}

void track_try_hardware(struct track *track)
{
    avcodec_free_context(&track->decoder);
    track->tries_hardware = true;
}

static int send_packet(struct track *track, const AVPacket *packet)
{
    bool is_past =
        packet && packet->pts != AV_NOPTS_VALUE &&
        track_time(track, packet->pts) + track_time(track, packet->duration) < track->hurry_until;
    track->decoder->skip_frame = is_past ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
    return avcodec_send_packet(track->decoder, packet);
}

bool track_decode(struct track *track, AVFrame *frame)
{
    if (!track->decoder)
        open_decoder(track);
    /* After the last packet, each of the decoder's threads may still report an error. */
    for (int tries_at_end = 0; tries_at_end <= track->decoder->thread_count + 1;) {
        report_progress();
        int status = avcodec_receive_frame(track->decoder, frame);
        if (status == 0 || status == AVERROR_EOF)
            return status == 0;
        if (status == AVERROR(EAGAIN) || !track->is_hardware) {
            const AVPacket *packet = track_read(track);
            status = send_packet(track, packet);
            track->is_packet_unread = packet && status == AVERROR(EAGAIN);
            tries_at_end += !packet;
        }
        if (track->is_hardware && status < 0 && status != AVERROR(EAGAIN) &&
            status != AVERROR_EOF) {
            track->has_hardware_failed = true;
            track->tries_hardware = false;
            break;
        }
    }
    return false;
}

static bool seek_stamp(struct track *track, int64_t stamp)
{
    /* The V4L2 decoders cannot be flushed. */
    if (track->is_hardware)
        avcodec_free_context(&track->decoder);
    if (track->decoder)
        avcodec_flush_buffers(track->decoder);
    track->is_packet_unread = track->needs_key_frame = track->has_hardware_failed = false;
    return av_seek_frame(track->container, track->stream->index, stamp, AVSEEK_FLAG_BACKWARD) >= 0;
}

bool track_seek(struct track *track, flicks time)
{
    bool is_done = seek_stamp(track, stamp_of(track, time));
    track->needs_key_frame = track->stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO;
    return is_done;
}

void track_rewind(struct track *track)
{
    /* A seek is quicker, but only a newly opened file removes the encoder's delay from sound. */
    enum AVMediaType type = track->stream->codecpar->codec_type;
    if (type == AVMEDIA_TYPE_VIDEO &&
        seek_stamp(track, track->first_stamp != AV_NOPTS_VALUE ? track->first_stamp : 0) &&
        track_read(track) && track->packet->pos == track->first_offset) {
        track->is_packet_unread = true;
        return;
    }
    avcodec_free_context(&track->decoder);
    container_close(track->container);
    track->is_packet_unread = false;
    if (!open_stream(track, type))
        refuse_file("it has changed while it was playing");
}

flicks track_key_frame_before(const struct track *track, flicks time)
{
    const AVIndexEntry *entry = avformat_index_get_entry_from_timestamp(
        track->stream, stamp_of(track, time), AVSEEK_FLAG_BACKWARD);
    return entry ? track_time(track, entry->timestamp) : -NEVER;
}
