/* A sound stream gives each sample at its position. The clips hold a tone whose pitch rises. */
#include <math.h>
#include <stdlib.h>

#include "media_fixture.h"
#include "temp_folder.h"
#include "unit.h"

#define TONE "0.5*sin(2*PI*(100+20*t)*t)"
#define STEREO_TONE(rate, seconds) "'aevalsrc=" TONE "|-" TONE ":s=" rate ":d=" seconds "'"
#define BLOCK 2400
/* The mean error of a lossy codec is well below this, and a shift by 10 samples is above it. */
#define LOSSY 500

static int set_up(void **state)
{
    if (temp_folder_enter(state) != 0)
        return -1;
    media_fixture_find_decoder();
    /* clang-format off */
    run_ffmpeg("-f lavfi -i " STEREO_TONE("48000", "0.5") " -f lavfi -i " STEREO_TONE("44100", "0.5")
               " -f lavfi -i 'aevalsrc=" TONE ":s=8000:d=13'"
               " -f lavfi -i " NUMBERED("30000/1001", "7") " -f lavfi -i " NUMBERED("25", "25")
               " -map 0 tone.flac -map 0 -b:a 384k tone.opus -map 0 tone.m4a -map 0 -c:a pcm_s24le tone.wav"
               " -map 1 -q:a 2 tone.mp3 -map 0 -q:a 6 tone.ogg"
               " -map 0 -af 'pan=5.1|FL=c0|FR=c1' surround.flac"
               " -map 2 long.flac -map 2 -q:a 2 long.mp3"
               " -map 0 -map 3 -frames:v 1 -c:v png -disposition:v attached_pic -f mp3 picture.mp3"
               " -map 0 -map 3" H264 "-c:a pcm_s16le cut-short.mov"
               " -map 0 -map 4" H264 "padded.mp4"
               " -map 0 -map 4" H264 "-af adelay=0,asetpts=PTS+0.25/TB -c:a flac late-sound.mkv"
               " -map 0 -map 4" H264 "-vf setpts=PTS+0.2/TB -fps_mode vfr -c:a flac late-video.mkv");
    /* clang-format on */
    return 0;
}

static struct sound_stream *open_sound(const struct stream_config *config)
{
    struct error error;
    assert_true(config->info.has_sound);
    struct sound_stream *stream = sound_stream_open(config, &error);
    assert_non_null(stream);
    return stream;
}

static double tone(int64_t sample)
{
    double time = (double)sample / SAMPLE_RATE;
    return 16384 * sin(2 * M_PI * (100 + 20 * time) * time);
}

/* The mean difference between a block of the stream and the tone from its sample `from` on. */
static int difference(struct sound_stream *stream, int64_t position, int64_t from, double left,
                      double right)
{
    struct stereo_sample samples[BLOCK];
    assert_true(sound_stream_read(stream, position, samples, BLOCK, true, (struct cancel){0}));
    double sum = 0;
    for (int i = 0; i < BLOCK; i++)
        sum += fabs(samples[i].left - left * tone(from + i)) +
               fabs(samples[i].right - right * tone(from + i));
    return ceil(sum / (2 * BLOCK));
}

static void check_tone(const char *path, int length, int tolerance)
{
    struct stream_config config = probed(path);
    assert_false(config.info.has_video);
    assert_int_equal(config.info.duration / FLICKS_PER_SAMPLE, length);
    struct sound_stream *stream = open_sound(&config);
    for (int pass = 0; pass < 3; pass++)
        for (int from = 0; from + BLOCK <= length; from += BLOCK)
            assert_in_range(difference(stream, pass * length + from, from, 1, -1), 0, tolerance);
    sound_stream_close(stream);
}

TEST(lossless_sound_is_exact)
{
    check_tone("tone.flac", SAMPLE_RATE / 2, 1);
    check_tone("tone.wav", SAMPLE_RATE / 2, 1);
}

TEST(aac_loops_without_the_encoders_delay)
{
    check_tone("tone.m4a", SAMPLE_RATE / 2, LOSSY);
}

TEST(mp3_loops_without_the_encoders_delay)
{
    check_tone("tone.mp3", SAMPLE_RATE / 2, LOSSY);
}

TEST(opus_loops_without_the_encoders_delay)
{
    check_tone("tone.opus", SAMPLE_RATE / 2, LOSSY);
}

TEST(vorbis_loops_without_the_encoders_delay)
{
    /* FFmpeg 5.1 itself loses a few samples from the end of this file. */
    run_ffmpeg("-i tone.ogg -f s16le tone.raw");
    struct bytes raw = read_whole_file("tone.raw");
    check_tone("tone.ogg", raw.size / sizeof(struct stereo_sample), LOSSY);
    bytes_free(&raw);
}

TEST(a_cover_picture_is_not_video)
{
    struct media_info info = probed("picture.mp3").info;
    assert_true(info.has_sound && !info.has_video);
}

TEST(surround_sound_is_mixed_so_that_it_cannot_clip)
{
    struct stream_config config = probed("surround.flac");
    struct sound_stream *stream = open_sound(&config);
    double share = 1 / (1 + 2 * M_SQRT1_2);
    assert_in_range(difference(stream, 0, 0, share, -share), 0, 2);
    sound_stream_close(stream);
}

TEST(mono_feeds_both_channels_wherever_it_is_sought)
{
    const char *paths[] = {"long.flac", "long.mp3"};
    const int seconds[] = {12, 1, 11, 0, 13 * 1000 + 12, 5};
    for (int i = 0; i < 2; i++) {
        struct stream_config config = probed(paths[i]);
        assert_int_equal(config.info.duration / FLICKS_PER_SAMPLE, 13 * SAMPLE_RATE);
        struct sound_stream *stream = open_sound(&config);
        for (int j = 0; j < 6; j++) {
            int64_t position = (int64_t)seconds[j] * SAMPLE_RATE + 777;
            assert_in_range(difference(stream, position, position % (13 * SAMPLE_RATE), 1, 1), 0,
                            i ? LOSSY : 5);
        }
        sound_stream_close(stream);
    }
}

/* Seven frames at 29.97 a second last 11,211.2 samples. */
TEST(long_sound_is_cut_and_does_not_drift)
{
    struct stream_config config = probed("cut-short.mov");
    struct sound_stream *stream = open_sound(&config);
    assert_in_range(difference(stream, 11212, 0, 1, -1), 0, 1);
    assert_in_range(difference(stream, INT64_C(11211200000), 0, 1, -1), 0, 1);
    sound_stream_close(stream);
}

TEST(short_sound_is_padded)
{
    struct stream_config config = probed("padded.mp4");
    struct sound_stream *stream = open_sound(&config);
    assert_in_range(difference(stream, 0, 0, 1, -1), 0, LOSSY);
    assert_int_equal(difference(stream, SAMPLE_RATE - BLOCK, 0, 0, 0), 0);
    assert_in_range(difference(stream, SAMPLE_RATE, 0, 1, -1), 0, LOSSY);
    sound_stream_close(stream);
}

TEST(sample_0_goes_with_the_first_frame)
{
    struct stream_config config = probed("late-sound.mkv");
    struct sound_stream *stream = open_sound(&config);
    assert_int_equal(difference(stream, SAMPLE_RATE / 4 - BLOCK, 0, 0, 0), 0);
    assert_in_range(difference(stream, SAMPLE_RATE / 4, 0, 1, -1), 0, 1);
    sound_stream_close(stream);

    config = probed("late-video.mkv");
    stream = open_sound(&config);
    assert_in_range(difference(stream, 0, SAMPLE_RATE / 5, 1, -1), 0, 1);
    sound_stream_close(stream);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lossless_sound_is_exact),
        cmocka_unit_test(aac_loops_without_the_encoders_delay),
        cmocka_unit_test(mp3_loops_without_the_encoders_delay),
        cmocka_unit_test(opus_loops_without_the_encoders_delay),
        cmocka_unit_test(vorbis_loops_without_the_encoders_delay),
        cmocka_unit_test(a_cover_picture_is_not_video),
        cmocka_unit_test(surround_sound_is_mixed_so_that_it_cannot_clip),
        cmocka_unit_test(mono_feeds_both_channels_wherever_it_is_sought),
        cmocka_unit_test(long_sound_is_cut_and_does_not_drift),
        cmocka_unit_test(short_sound_is_padded),
        cmocka_unit_test(sample_0_goes_with_the_first_frame),
    };
    return cmocka_run_group_tests(tests, set_up, temp_folder_leave);
}
