#include "decoder/container.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "decoder/channel.h"

/* These hold their own data. Playlists, such as HLS and concat, are left out. */
#define FORMATS "mov,matroska,avi,mpegts,ogg,mp3,aac,flac,wav,aiff"
#define BUFFER_BYTES 65536

/* Each container has its own offset into the file, as the context of these two. */
static int read_file(void *context, uint8_t *buffer, int size)
{
    int64_t *offset = context;
    report_progress();
    ssize_t got = pread(MEDIA_FILE_FD, buffer, size, *offset);
    if (got < 0)
        give_up(strerror(errno));
    *offset += got;
    return got > 0 ? got : AVERROR_EOF;
}

static int64_t seek_file(void *context, int64_t target, int whence)
{
    int64_t *offset = context;
    struct stat status;
    if (whence == AVSEEK_SIZE)
        return fstat(MEDIA_FILE_FD, &status) == 0 ? status.st_size : AVERROR(errno);
    if (whence != SEEK_SET || target < 0)
        return AVERROR(EINVAL);
    return *offset = target;
}

static int refuse_to_open(AVFormatContext *container, AVIOContext **io, const char *url, int flags,
                          AVDictionary **options)
{
    (void)container, (void)io, (void)url, (void)flags, (void)options;
    return AVERROR(EPERM);
}

AVFormatContext *container_open(void)
{
    if (seek_file(NULL, 0, AVSEEK_SIZE) == 0)
        refuse_file("the file is empty; copy or export it again");
    AVFormatContext *container = allocated(avformat_alloc_context());
    container->pb = allocated(avio_alloc_context(allocated(av_malloc(BUFFER_BYTES)), BUFFER_BYTES,
                                                 0, allocated(av_mallocz(sizeof(int64_t))),
                                                 read_file, NULL, seek_file));
    container->io_open = refuse_to_open;
    container->format_whitelist = allocated(av_strdup(FORMATS));
    container->protocol_whitelist = allocated(av_strdup("none"));
    if (avformat_open_input(&container, "", NULL, NULL) < 0 ||
        avformat_find_stream_info(container, NULL) < 0)
        refuse_file("it is damaged, or is not video or sound in a format such as MP4, MOV, MKV, "
                    "WebM, MP3, Ogg or FLAC");
    return container;
}

void container_close(AVFormatContext *container)
{
    AVIOContext *io = container->pb;
    avformat_close_input(&container);
    av_free(io->buffer);
    av_free(io->opaque);
    avio_context_free(&io);
}
