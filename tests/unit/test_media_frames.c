/* The frames of each kind of video are those that the ffmpeg command gives. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "media_fixture.h"
#include "temp_folder.h"
#include "unit.h"

#define FRAMES 5
#define FRAME_LENGTH (FLICKS_PER_SECOND / 25)
#define HEVC " -c:v libx265 -preset ultrafast -x265-params log-level=none:pools=none "
#define VP9 " -c:v libvpx-vp9 -deadline realtime "

struct kind {
    const char *file;
    const char *encoding; /* NULL if the file is made another way */
    struct size size;
    const char *filter; /* what ffmpeg needs to give the same frames */
    enum video_matrix matrix;
    bool is_full_range, has_alpha;
    int turn[4]; /* the display matrix */
    struct size max_size;
};

static const struct kind kinds[] = {
    {"h264.mp4", H264, .size = {64, 48}},
    {"h264.ts", H264, .size = {64, 48}},
    {"hevc.mov", HEVC "-colorspace bt709", {64, 48}, .matrix = VIDEO_BT709},
    {"ten-bits.mkv", HEVC "-pix_fmt yuv420p10le", .size = {64, 48}},
    {"odd.webm", VP9 "-vf scale=33:17,setsar=1", .size = {33, 17}},
    {"alpha.webm", VP9 "-vf 'format=yuva420p,geq=lum=p(X\\,Y):a=4*X'", {64, 48}, .has_alpha = true},
    {"jpeg.mov", "-c:v mjpeg -pix_fmt yuvj422p", {64, 48}, .is_full_range = true},
    {"jpeg.avi", "-c:v mjpeg -pix_fmt yuvj420p", {64, 48}, .is_full_range = true},
    {"full.mp4", H264 "-pix_fmt yuvj420p", {64, 48}, .is_full_range = true},
    {"444.mkv", H264 "-pix_fmt yuv444p", .size = {64, 48}},
    {"rgb.mov", "-c:v png -pix_fmt rgba", {64, 48}, .has_alpha = true},
    {"untagged-hd.mp4", H264 "-vf scale=1280:16,setsar=1", {1280, 16}, .matrix = VIDEO_BT709},
    {"601-hd.mp4", H264 "-vf scale=1280:16,setsar=1 -colorspace smpte170m", .size = {1280, 16}},
    {"2020.mp4",
     H264 "-colorspace bt2020nc",
     {64, 48},
     "scale=out_color_matrix=bt709",
     .matrix = VIDEO_BT709},
    {"wide.mp4", H264 "-vf setsar=3/2", {96, 48}, .filter = "scale=96:48"},
    {"shrunk.mp4", H264, {64, 48}, "scale=40:48", .max_size = {40, 100}},
    {"right.mp4", H264, {48, 64}, .turn = {0, 1, -1, 0}},
    {"left.mp4", H264, {48, 64}, .turn = {0, -1, 1, 0}},
    {"over.mp4", H264, {64, 48}, .turn = {-1, 0, 0, -1}},
    {"mirror.mp4", H264, {64, 48}, .turn = {-1, 0, 0, 1}},
    {"mirror-right.mp4", H264, {48, 64}, .turn = {0, 1, 1, 0}},
    {"resized.mkv", NULL, .size = {64, 48}},
};
#define KIND_COUNT (sizeof kinds / sizeof *kinds)

/* The matrix is 44 bytes after the name of the track's header, as nine big-endian 16.16 numbers. */
static void write_display_matrix(const struct kind *kind)
{
    struct bytes file = read_whole_file(kind->file);
    uint8_t *matrix = (uint8_t *)memmem(file.data, file.size, "tkhd", 4) + 44;
    for (int i = 0; i < 4; i++) {
        uint8_t *number = matrix + 4 * (i + i / 2);
        number[0] = kind->turn[i] < 0 ? 0xff : 0;
        number[1] = kind->turn[i];
    }
    write_file(kind->file, file);
    bytes_free(&file);
}

static void make_clips(void)
{
    char outputs[4096] = "";
    FILE *text = fmemopen(outputs, sizeof outputs, "w");
    for (const struct kind *kind = kinds; kind < kinds + KIND_COUNT; kind++)
        if (kind->encoding)
            fprintf(text, " %s %s", kind->encoding, kind->file);
    fclose(text);
    run_ffmpeg("-f lavfi -i testsrc2=s=64x48:r=25:d=0.2 %s" H264 "-bf 0 -frames:v 2 large.h264" H264
               "-bf 0 -frames:v 3 -s 32x24 small.h264",
               outputs);
    run_ffmpeg("-r 25 -i 'concat:large.h264|small.h264' -c copy resized.mkv");
    for (const struct kind *kind = kinds; kind < kinds + KIND_COUNT; kind++)
        if (kind->turn[0] || kind->turn[1])
            write_display_matrix(kind);
}

static void decode_with_ffmpeg(void)
{
    char arguments[6144] = "";
    FILE *text = fmemopen(arguments, sizeof arguments, "w");
    for (const struct kind *kind = kinds; kind < kinds + KIND_COUNT; kind++)
        fprintf(text, " %s -i %s", strstr(kind->file, ".webm") ? "-c:v libvpx-vp9" : "",
                kind->file);
    for (const struct kind *kind = kinds; kind < kinds + KIND_COUNT; kind++)
        fprintf(text,
                " -map %td -fps_mode passthrough -vf %s -pix_fmt yuv%s420p -f rawvideo %s.yuv",
                kind - kinds, kind->filter ? kind->filter : "null",
                kind->has_alpha       ? "a"
                : kind->is_full_range ? "j"
                                      : "",
                kind->file);
    fclose(text);
    /* On several threads, the scale filter gives other colours where their slices meet. */
    run_ffmpeg("-filter_threads 1 %s", arguments);
}

static int set_up(void **state)
{
    if (temp_folder_enter(state) != 0)
        return -1;
    media_fixture_find_decoder();
    make_clips();
    decode_with_ffmpeg();
    return 0;
}

/* Returns the end of the frame in `expected`. */
static const uint8_t *compare_frame(const struct video_frame *frame, const uint8_t *expected)
{
    for (int plane = 0; plane < VIDEO_PLANE_COUNT && frame->planes[plane]; plane++) {
        int shift = plane == VIDEO_U || plane == VIDEO_V;
        int width = (frame->size.width + shift) >> shift;
        for (int y = 0; y < (frame->size.height + shift) >> shift; y++, expected += width) {
            const uint8_t *row = frame->planes[plane] + y * frame->strides[plane];
            assert_int_equal((uintptr_t)row % VIDEO_ALIGNMENT, 0);
            assert_memory_equal(row, expected, width);
        }
    }
    return expected;
}

static void frames_are_ffmpegs(const struct kind *kind)
{
    struct stream_config config = probed(kind->file);
    assert_true(config.info.has_video && !config.info.has_sound);
    assert_int_equal(config.info.has_alpha, kind->has_alpha);
    assert_int_equal(config.info.size.width, kind->size.width);
    assert_int_equal(config.info.size.height, kind->size.height);
    assert_int_equal(config.info.duration, FRAMES * FRAME_LENGTH);

    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s.yuv", kind->file);
    struct bytes reference = read_whole_file(path);
    config.max_size = kind->max_size;
    struct video_stream *stream = open_video(&config);
    uint64_t hash = 0;
    for (int pass = 0; pass < 2; pass++) {
        const uint8_t *expected = reference.data;
        for (int i = 0; i < FRAMES; i++) {
            const struct video_frame *frame =
                view_at(stream, (pass * FRAMES + i) * FRAME_LENGTH).frame;
            assert_int_equal(frame->matrix, kind->matrix);
            assert_int_equal(frame->is_full_range, kind->is_full_range);
            assert_int_not_equal(frame->hash, hash);
            hash = frame->hash;
            expected = compare_frame(frame, expected);
        }
        assert_ptr_equal(expected, reference.data + reference.size);
    }
    video_stream_close(stream);
    bytes_free(&reference);
}

/* cmocka gives each test the group's state, so the tests take the kinds in turn. */
TEST(the_next_kind)
{
    static size_t next;
    frames_are_ffmpegs(&kinds[next++]);
}

int main(void)
{
    struct CMUnitTest tests[KIND_COUNT];
    for (size_t i = 0; i < KIND_COUNT; i++)
        tests[i] = (struct CMUnitTest){.name = kinds[i].file, .test_func = the_next_kind};
    return cmocka_run_group_tests(tests, set_up, temp_folder_leave);
}
