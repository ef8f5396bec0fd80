/* A video stream gives the right frame for each position. */
#include "media_fixture.h"
#include "temp_folder.h"
#include "unit.h"

#define MS FLICKS_PER_MS
#define SECOND FLICKS_PER_SECOND

static int set_up(void **state)
{
    if (temp_folder_enter(state) != 0)
        return -1;
    media_fixture_find_decoder();
    /* clang-format off */
    run_ffmpeg("-f lavfi -i " NUMBERED("24", "31") " -f lavfi -i " NUMBERED("25", "31")
               " -f lavfi -i " NUMBERED("30", "31") " -f lavfi -i " NUMBERED("30000/1001", "31")
               " -f lavfi -i " NUMBERED("60000/1001", "31") " -f lavfi -i " NUMBERED("5", "70")
               " -map 0" H264 "24.mkv"
               " -map 1" H264 "-g 10 25.mp4"
               " -map 2 -c:v libvpx-vp9 -lossless 1 30.webm"
               " -map 3" H264 "29.97.mkv"
               " -map 4" H264 "59.94.mkv"
               " -map 2" H264 "-output_ts_offset 7.0104 late.mkv"
               " -map 1" H264 "-frames:v 1 still.mp4"
               " -map 1" H264 "-frames:v 5 -vf setpts=N*N -fps_mode vfr variable.mkv"
               " -map 5" H264 "-g 8 -movflags +faststart long.mp4"
               " -map 5" H264 "-g 8 -x264-params open-gop=1:b-adapt=0 long.mkv"
               " -map 5" H264 "-g 8 long.ts"
               " -map 5 -c:v mjpeg -q 1 -vf scale=in_range=pc:out_range=pc -movflags +faststart whole.mov"
               " -map 5 -c:v mjpeg -q 1 -vf scale=in_range=pc:out_range=pc whole.mkv");
    /* clang-format on */
    run_ffmpeg("-ss 0.2 -i 25.mp4 -c copy edited.mp4");
    return 0;
}

/* Plays two passes and a bit at 50 Hz, and then again at 60 Hz. */
static void check_refreshes(const char *path, flicks frame_length, int first, int count)
{
    struct stream_config config = probed(path);
    assert_int_equal(config.info.duration, count * frame_length);
    struct video_stream *stream = open_video(&config);
    for (int hertz = 50; hertz <= 60; hertz += 10) {
        for (flicks time = 0; time < config.info.duration * 5 / 2; time += SECOND / hertz) {
            struct video_view view = view_at(stream, time);
            assert_int_equal(frame_number(view.frame), first + time / frame_length % count);
            assert_int_equal(view.until, (time / frame_length + 1) * frame_length);
        }
    }
    assert_int_equal(video_stream_dropped(stream), 0);
    video_stream_close(stream);
}

TEST(each_rate_gives_the_right_frame_at_every_refresh)
{
    check_refreshes("24.mkv", SECOND / 24, 0, 31);
    check_refreshes("25.mp4", SECOND / 25, 0, 31);
    check_refreshes("30.webm", SECOND / 30, 0, 31);
    check_refreshes("29.97.mkv", SECOND * 1001 / 30000, 0, 31);
    check_refreshes("59.94.mkv", SECOND * 1001 / 60000, 0, 31);
}

TEST(time_counts_from_the_first_frame)
{
    check_refreshes("late.mkv", SECOND / 30, 0, 31);
}

TEST(an_edit_list_hides_the_first_frames)
{
    check_refreshes("edited.mp4", SECOND / 25, 5, 26);
}

TEST(a_single_frame_repeats)
{
    check_refreshes("still.mp4", SECOND / 25, 0, 1);
}

TEST(a_variable_rate_follows_the_time_stamps)
{
    struct stream_config config = probed("variable.mkv");
    assert_int_equal(config.info.duration, 17 * 40 * MS);
    struct video_stream *stream = open_video(&config);
    for (int i = 1; i < 5; i++) {
        assert_int_equal(frame_number(view_at(stream, i * i * 40 * MS - 1).frame), i - 1);
        assert_int_equal(frame_number(view_at(stream, i * i * 40 * MS).frame), i);
    }
    video_stream_close(stream);
}

TEST(seeks_are_exact)
{
    const char *paths[] = {"long.mp4", "long.mkv", "long.ts"};
    for (int i = 0; i < 3; i++) {
        struct stream_config config = probed(paths[i]);
        assert_int_equal(config.info.duration, 14 * SECOND);
        struct video_stream *stream = open_video(&config);
        /* Steps of 37 and -33 frames reach every frame, in a pass that is a week away. */
        for (int64_t step = 0; step < 70; step++) {
            int frame = step * 37 % 70;
            flicks time = 7 * 86400 * SECOND + frame * 200 * MS + step % 2 * (200 * MS - 1);
            assert_int_equal(frame_number(view_at(stream, time).frame), frame);
        }
        video_stream_close(stream);
    }
}

TEST(a_cut_file_loops_over_what_it_has)
{
    const char *paths[] = {"whole.mov", "whole.mkv"};
    for (int i = 0; i < 2; i++) {
        struct bytes whole = read_whole_file(paths[i]);
        write_file("cut", (struct bytes){whole.data, whole.size / 2});
        bytes_free(&whole);
        int count = probed("cut").info.duration / (200 * MS);
        assert_in_range(count, 30, 40);
        check_refreshes("cut", 200 * MS, 0, count);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rate_gives_the_right_frame_at_every_refresh),
        cmocka_unit_test(time_counts_from_the_first_frame),
        cmocka_unit_test(an_edit_list_hides_the_first_frames),
        cmocka_unit_test(a_single_frame_repeats),
        cmocka_unit_test(a_variable_rate_follows_the_time_stamps),
        cmocka_unit_test(seeks_are_exact),
        cmocka_unit_test(a_cut_file_loops_over_what_it_has),
    };
    return cmocka_run_group_tests(tests, set_up, temp_folder_leave);
}
