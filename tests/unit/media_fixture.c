#include "media_fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "unit.h"

void media_fixture_find_decoder(void)
{
    char test[PATH_MAX] = "", decoder[2 * PATH_MAX];
    assert_true(readlink("/proc/self/exe", test, sizeof test - 1) > 0);
    *strrchr(test, '/') = '\0';
    snprintf(decoder, sizeof decoder, "%s/../kmsprite-media", test);
    setenv("KMSPRITE_MEDIA", decoder, true);
}

void run_ffmpeg(const char *format, ...)
{
    char command[8192] = "ffmpeg -nostdin -v error -y ";
    size_t used = strlen(command);
    va_list arguments;
    va_start(arguments, format);
    used += vsnprintf(command + used, sizeof command - used, format, arguments);
    va_end(arguments);
    assert_true(used < sizeof command);
    assert_int_equal(system(command), 0); // NOLINT(cert-env33-c)
}

int frame_number(const struct video_frame *frame)
{
    return (frame->planes[VIDEO_Y][0] - 16) / 3;
}

struct bytes read_whole_file(const char *path)
{
    struct bytes contents;
    struct error error;
    if (!file_read(path, UINT32_MAX, &contents, &error))
        fail_msg("%s", error.message);
    return contents;
}

struct stream_config probed(const char *path)
{
    struct stream_config config = {.path = path};
    struct error error;
    if (!media_probe(path, &config.info, (struct cancel){0}, &error))
        fail_msg("%s", error.message);
    return config;
}

struct video_stream *open_video(const struct stream_config *config)
{
    struct error error;
    struct video_stream *stream = video_stream_open(config, &error);
    assert_non_null(stream);
    return stream;
}

struct video_view view_at(struct video_stream *stream, flicks position)
{
    struct video_view view = video_stream_view(stream, position, true, (struct cancel){0});
    assert_false(view.is_late);
    assert_non_null(view.frame);
    return view;
}
