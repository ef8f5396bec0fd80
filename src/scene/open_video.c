#include "scene/open_video.h"

bool probe_video(const char *path, struct media_info *info, struct cancel cancel,
                 struct error *error)
{
    return media_probe(path, info, cancel, error) &&
           (info->has_video || fail_input(error, "%s has sound, but no video", path));
}

bool reserve_video(const struct stream_config *config, struct budget *budget, struct error *error)
{
    if (budget_reserve(budget, video_stream_bytes(config), error))
        return true;
    error_locate(error, "%s", config->path);
    return false;
}

bool open_video_init(struct open_video *open, const struct stream_config *config, flicks time,
                     struct cancel cancel, struct error *error)
{
    *open = (struct open_video){
        .video = {.size = config->info.size, .duration = config->info.duration, .position = time},
        .stream = video_stream_open(config, error),
    };
    if (!open->stream)
        return false;
    (void)open_video_answer(open, true, cancel);
    return cancel_check(cancel, error);
}

void open_video_finish(struct open_video *open)
{
    if (open->stream)
        video_stream_close(open->stream);
}

bool open_video_answer(struct open_video *open, bool waits, struct cancel cancel)
{
    struct video *video = &open->video;
    struct video_view view = video_stream_view(open->stream, video->position, waits, cancel);
    if (view.frame)
        open->picture = picture_of_video(view.frame);
    video->picture = view.frame ? &open->picture : NULL;
    video->until = view.is_late ? NEVER : view.until;
    open->is_failing = view.is_failing;
    return !view.is_late;
}

int64_t open_video_take_dropped(struct open_video *open)
{
    int64_t before = open->dropped;
    open->dropped = video_stream_dropped(open->stream);
    return open->dropped - before;
}
