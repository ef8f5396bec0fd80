#include <libavutil/pixdesc.h>

#include "decoder/jobs.h"
#include "decoder/orientation.h"
#include "decoder/sound_reader.h"
#include "decoder/video_reader.h"

static struct size shown_size(const struct track *track, AVFrame *frame)
{
    AVRational aspect = av_guess_sample_aspect_ratio(track->container, track->stream, frame);
    int64_t width = frame->width;
    if (aspect.num > 0 && aspect.den > 0)
        width = max64(1, mul_div_round(width, aspect.num, aspect.den));
    if (width > MAX_SIDE || frame->height > MAX_SIDE)
        refuse_file("its frames are more than %d pixels wide or high; make it smaller", MAX_SIDE);
    return oriented_size(orientation_of(track->stream), (struct size){width, frame->height});
}

void run_probe(void)
{
    struct video_reader video;
    struct sound_reader sound;
    struct info_reply info = {0};
    info.has_video = video_reader_init(&video);
    info.has_sound = sound_reader_init(&sound);
    if (info.has_video) {
        info.size = shown_size(&video.track, video.next);
        info.has_alpha = !!(av_pix_fmt_desc_get(video.next->format)->flags & AV_PIX_FMT_FLAG_ALPHA);
        info.duration = video_reader_measure(&video);
    } else if (info.has_sound) {
        info.duration = min64(sound_reader_measure(&sound) * FLICKS_PER_SAMPLE, LONGEST_TIME);
    }
    if (info.duration <= 0)
        refuse_file("it has no video or sound that can be decoded");
    send_info(info);
}
