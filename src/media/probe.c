#include <unistd.h>

#include "base/file.h"
#include "media/media.h"
#include "media/process.h"

static bool is_valid_size(struct size size)
{
    return size.width > 0 && size.width <= MAX_SIDE && size.height > 0 && size.height <= MAX_SIDE;
}

static bool take_info(const struct media_reply *reply, struct media_info *info, struct error *error)
{
    const struct info_reply *found = &reply->info;
    if (reply->kind != REPLY_INFO || found->duration <= 0 || found->duration > LONGEST_TIME ||
        !(found->has_video ? is_valid_size(found->size) : found->has_sound))
        return fail_system(error, "kmsprite-media gave an invalid answer");
    *info = (struct media_info){
        .has_video = found->has_video,
        .has_sound = found->has_sound,
        .has_alpha = found->has_alpha,
        .size = found->has_video ? found->size : (struct size){0, 0},
        .duration = found->duration,
    };
    return true;
}

static bool await_info(struct media_process *process, struct media_info *info, struct cancel cancel,
                       struct error *error)
{
    while (cancel_check(cancel, error)) {
        struct media_reply reply;
        enum receipt receipt = process_receive(process, true, &reply, error);
        if (receipt == RECEIVED_REPLY || receipt == RECEIVED_FAULT)
            return receipt == RECEIVED_REPLY && take_info(&reply, info, error);
        process_wait(process);
    }
    return false;
}

bool media_probe(const char *path, struct media_info *info, struct cancel cancel,
                 struct error *error)
{
    /* A file that is missing gets the same error as any other kind of file. */
    int file = file_open(path, error);
    if (file < 0)
        return false;
    close(file);

    struct media_process process = {0};
    bool done = process_start(&process, path, &(struct media_job){.kind = JOB_PROBE}, -1, error) &&
                await_info(&process, info, cancel, error);
    process_finish(&process);
    if (!done)
        error_locate(error, "cannot play \"%s\"", path);
    return done;
}
