/* Sound in a player that runs in real time, with stand-ins for the device and the decoder. */
#include "unit.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "allocations.h"
#include "audio/mixer.h"
#include "audio/sound_file.h"
#include "audio/sound_output.h"
#include "base/monotonic.h"
#include "fake_drm.h"
#include "live_player.h"
#include "temp_folder.h"

#define SAMPLES_PER_MS INT64_C(48)
#define RAMP_SAMPLES 9600
#define MUSIC_SAMPLES (INT64_C(31) * SAMPLE_RATE)
#define TAPE_SAMPLES (INT64_C(4) * SAMPLE_RATE)
#define CARD_BUFFER_MS 32

#define RAMP "[sound a]\nfile = ramp.wav\n"
#define MUSIC "[sound m]\nfile = music.ogg\n"

/* The device. A test calls its `mix`, and keeps the left channel on the tape. */
static struct {
    struct sound_output_config config;
    int opens;
    bool is_active;
    flicks lead;
    char connector[32];
    int64_t position;
    int16_t tape[TAPE_SAMPLES];
} card;

/* The decoder. Sample N of its file is N % RAMP_SAMPLES + 1. */
static struct {
    atomic_int open_streams, closes_by_player;
    atomic_bool is_slow, blocks, is_blocked;
    _Atomic int64_t last_position;
} decoder;

static pthread_t player_thread;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__typeof__(sound_output_open) __wrap_sound_output_open;
__typeof__(sound_output_close) __wrap_sound_output_close;
__typeof__(sound_output_set_clock) __wrap_sound_output_set_clock;
__typeof__(sound_output_set_connector) __wrap_sound_output_set_connector;
__typeof__(sound_output_set_active) __wrap_sound_output_set_active;
__typeof__(media_probe) __wrap_media_probe;
__typeof__(sound_stream_open) __wrap_sound_stream_open;
__typeof__(sound_stream_close) __wrap_sound_stream_close;
__typeof__(sound_stream_read) __wrap_sound_stream_read;

struct sound_output *__wrap_sound_output_open(const struct sound_output_config *config,
                                              struct error *error)
{
    (void)error;
    card.config = *config;
    card.opens++;
    return (struct sound_output *)&card;
}

void __wrap_sound_output_close(struct sound_output *output)
{
    (void)output;
}

void __wrap_sound_output_set_clock(struct sound_output *output, flicks lead)
{
    (void)output;
    card.lead = lead;
}

void __wrap_sound_output_set_connector(struct sound_output *output, const char *name)
{
    (void)output;
    snprintf(card.connector, sizeof card.connector, "%s", name ? name : "");
}

void __wrap_sound_output_set_active(struct sound_output *output, bool is_active)
{
    (void)output;
    card.is_active = is_active;
}

bool __wrap_media_probe(const char *path, struct media_info *info, struct cancel cancel,
                        struct error *error)
{
    (void)path, (void)cancel, (void)error;
    *info = (struct media_info){.has_sound = true, .duration = MUSIC_SAMPLES * FLICKS_PER_SAMPLE};
    return true;
}

struct sound_stream *__wrap_sound_stream_open(const struct stream_config *config,
                                              struct error *error)
{
    (void)config;
    int *reads = calloc(1, sizeof *reads);
    if (reads)
        decoder.open_streams++;
    else
        (void)fail_memory(error);
    return (struct sound_stream *)reads;
}

void __wrap_sound_stream_close(struct sound_stream *stream)
{
    decoder.closes_by_player += pthread_equal(pthread_self(), player_thread) != 0;
    free(stream);
    decoder.open_streams--;
}

bool __wrap_sound_stream_read(struct sound_stream *stream, int64_t position,
                              struct stereo_sample *samples, size_t count, bool waits,
                              struct cancel cancel)
{
    (void)cancel;
    ++*(int *)stream; /* for the sanitizers */
    for (; decoder.blocks; sched_yield())
        decoder.is_blocked = true;
    bool is_ready = waits || !decoder.is_slow;
    for (size_t i = 0; i < count; i++)
        samples[i] = (struct stereo_sample){
            .left = is_ready ? (position + (int64_t)i) % RAMP_SAMPLES + 1 : 0};
    decoder.last_position = position;
    return is_ready;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static int set_up(void **state)
{
    static struct {
        char header[44];
        int16_t samples[RAMP_SAMPLES];
    } ramp = {.header =
                  "RIFF\0\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x80\xbb\0\0\0\x77\1\0\2\0\x10\0data"};
    for (int i = 0; i < RAMP_SAMPLES; i++)
        ramp.samples[i] = i + 1;
    memset(&card, 0, sizeof card);
    memset(&decoder, 0, sizeof decoder);
    player_thread = pthread_self();
    int status = live_set_up(state);
    live.setup.request.plays_sound = true;
    write_file("ramp.wav", (struct bytes){(const uint8_t *)&ramp, sizeof ramp});
    live_write_file("music.ogg", "");
    return status;
}

static int tear_down(void **state)
{
    return live_tear_down(state) || decoder.open_streams != 0;
}

/* The sample that is being heard. */
static int64_t now(void)
{
    return sample_at(mul_div_floor(fake.now_ns, FLICKS_PER_SECOND, NS_PER_SECOND) + card.lead);
}

/* Plays, and keeps the card's buffer full. */
static void listen_for(int duration_ms)
{
    for (int ms = 0; ms < duration_ms; ms++) {
        live_play_for(1);
        card.position = max64(card.position, now());
        while (card.is_active && card.position < now() + CARD_BUFFER_MS * SAMPLES_PER_MS) {
            struct stereo_sample samples[SAMPLES_PER_MS];
            card.config.mix(card.config.context, card.position, samples, SAMPLES_PER_MS);
            assert_in_range(card.position, 0, TAPE_SAMPLES - SAMPLES_PER_MS);
            for (int i = 0; i < SAMPLES_PER_MS; i++)
                card.tape[card.position++] = samples[i].left;
        }
    }
}

static int64_t first_sound_from(int64_t position)
{
    while (position < TAPE_SAMPLES && card.tape[position] == 0)
        position++;
    return position;
}

static void assert_whole_ramp_at(int64_t position)
{
    assert_in_range(position, 0, TAPE_SAMPLES - RAMP_SAMPLES);
    for (int i = 0; i < RAMP_SAMPLES; i++)
        assert_int_equal(card.tape[position + i], i + 1);
}

static void run(const char *line)
{
    assert_string_equal(live_reply(live_send(line)), "{\"status\": 0}\n");
}

static void change_scene(const char *line)
{
    int connection = live_send(line);
    live_finish_jobs();
    live_reply(connection);
}

TEST(a_synced_player_that_joins_plays_no_sound_of_the_past)
{
    live.setup.sync_period = 60 * FLICKS_PER_SECOND;
    live.setup.wall_start = 1300 * FLICKS_PER_MS;
    live_start(RAMP "[timer t]\nevery = 1s\ndo = play a\n");
    listen_for(1000);
    assert_int_equal(first_sound_from(0), 700 * SAMPLES_PER_MS);
    assert_whole_ramp_at(700 * SAMPLES_PER_MS);
}

TEST(the_device_is_used_only_while_a_scene_has_sound)
{
    live_write_file("loud.ini", RAMP);
    live_start("[scene]\n");
    run("volume 50%");
    assert_int_equal(card.opens, 0);
    change_scene("scene loud.ini");
    live_play_for(100);
    assert_true(card.is_active);
    assert_string_equal(card.connector, live.setup.output.display->info.connector);
    run("play a");
    change_scene("scene first.ini");
    live_play_for(3000);
    assert_false(card.is_active);
    assert_int_equal(card.opens, 1);
    assert_int_equal(live.wake_ns, NEVER);
}

TEST(a_sound_in_memory_plays_to_its_end_across_a_change_of_scene)
{
    live_write_file("silent.ini", "[scene]\n");
    live_start(RAMP);
    listen_for(100);
    run("play a");
    listen_for(20);
    change_scene("scene silent.ini");
    listen_for(500);
    assert_whole_ramp_at(first_sound_from(0));
}

#define TIMER "[timer t]\nafter = 1503ms\ndo = play a\n"

static void assert_timer_is_heard_within(int late_ms)
{
    listen_for(1800);
    assert_in_range(first_sound_from(0), 1503 * SAMPLES_PER_MS, (1503 + late_ms) * SAMPLES_PER_MS);
    assert_whole_ramp_at(first_sound_from(0));
}

TEST(a_still_scene_wakes_for_the_sound_of_a_timer)
{
    live_start(RAMP TIMER);
    assert_timer_is_heard_within(15);
}

TEST(a_low_fps_does_not_delay_a_sound)
{
    live_start("[scene]\nfps = 1\nhud = time\n" RAMP TIMER);
    assert_timer_is_heard_within(0);
}

TEST(sound_goes_on_while_the_screen_is_blank)
{
    live_start(RAMP TIMER);
    run("blank on");
    assert_timer_is_heard_within(0);
}

TEST(a_sound_that_is_late_keeps_its_start_and_its_end)
{
    live_start(RAMP);
    listen_for(207);
    int64_t asked_at = now();
    run("play a");
    listen_for(50);
    run("volume 0%");
    run("volume 100%");
    listen_for(300);
    assert_in_range(first_sound_from(0), asked_at, asked_at + 50 * SAMPLES_PER_MS);
    assert_whole_ramp_at(first_sound_from(0));
    assert_int_equal(first_sound_from(first_sound_from(0) + RAMP_SAMPLES), TAPE_SAMPLES);
}

TEST(the_sound_of_a_video_keeps_to_the_clock_and_so_does_one_that_is_very_late)
{
    struct error error;
    struct stream_config config = {.info.duration = FLICKS_PER_SECOND};
    struct sound *sound = sound_open_streamed(&config, &error);
    static struct spans spans;
    static struct mixer mixer;
    const struct {
        bool may_start_late;
        int position, value;
    } cases[] = {{true, 100, 1}, {false, 100, 101}, {true, 3 * RAMP_SAMPLES + 7, 8}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mixer = (struct mixer){.is_live = true};
        spans.count = 0;
        spans_add(&spans,
                  (struct span){sound, .until = NEVER, .volume = FIXED_ONE, .mix_volume = FIXED_ONE,
                                .may_start_late = cases[i].may_start_late});
        mixer_set_spans(&mixer, &spans);
        struct stereo_sample sample;
        mixer_mix(&mixer, cases[i].position, &sample, 1);
        assert_int_equal(sample.left, cases[i].value);
    }
    sound_unref(sound);
}

TEST(music_starts_when_its_decoder_is_ready)
{
    live_start(MUSIC);
    decoder.is_slow = true;
    run("play m");
    listen_for(200);
    decoder.is_slow = false;
    int64_t ready_at = card.position;
    listen_for(300);
    assert_whole_ramp_at(ready_at);
}

TEST(a_stream_that_is_played_again_reads_on_into_its_next_pass)
{
    struct error error;
    struct stream_config config = {.info.duration = 1000 * FLICKS_PER_SAMPLE + 1};
    struct sound *sound = sound_open_streamed(&config, &error);
    struct stereo_sample samples[10];
    sound_read_streamed(sound, 990, samples, 10, false, (struct cancel){0});
    for (int position = 0; position < 1000; position += 10) {
        sound_read_streamed(sound, position, samples, 10, false, (struct cancel){0});
        assert_int_equal(decoder.last_position, 1001 + position);
    }
    sound_unref(sound);
}

TEST(a_sound_plays_on_through_a_change_of_screen_and_can_still_be_stopped)
{
    live_start(RAMP "loop = on\n");
    run("play a");
    listen_for(100);
    live_plug_in_larger_screen();
    listen_for(100);
    live_finish_jobs();
    listen_for(500);
    assert_int_equal(player_stats(live.player).scene_size.width, 80);
    assert_whole_ramp_at(first_sound_from(0) + RAMP_SAMPLES);
    run("stop a");
    int64_t stopped_at = card.position;
    listen_for(100);
    assert_int_equal(first_sound_from(stopped_at), TAPE_SAMPLES);
}

TEST(steady_frames_with_sound_allocate_nothing)
{
    live_start(RAMP MUSIC "[timer t]\nevery = 30ms\ndo = play a\ndo = play m\n");
    listen_for(300);
    allocations_reset();
    listen_for(2000);
    assert_int_equal(allocations_count(), 0);
    assert_int_not_equal(card.tape[card.position - 1], 0);
}

TEST(a_sound_that_finds_no_memory_is_an_error)
{
    static const char *const paths[] = {"ramp.wav", "music.ogg"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct sound *sound = NULL;
        for (size_t n = 1; !sound; n++) {
            struct error error = {0};
            allocations_fail_nth(n);
            sound = sound_load(&(struct sound_request){.path = paths[i], .is_heard = true},
                               &(struct budget){.limit_bytes = 1 << 20}, &error);
            assert_int_equal(!sound, allocations_failed());
            assert_int_equal(error.fault, sound ? FAULT_NONE : FAULT_SYSTEM);
        }
        allocations_reset();
        sound_unref(sound);
    }
}

/* A thread that mixes at the position that the test gives it, again and again. */
static struct {
    pthread_t thread;
    _Atomic int64_t position;
    atomic_bool stops, has_heard;
} listener;

static void *run_listener(void *context)
{
    for (; !listener.stops; sched_yield()) {
        struct stereo_sample samples[64];
        card.config.mix(card.config.context, listener.position, samples, COUNT_OF(samples));
        if (samples[0].left != 0)
            listener.has_heard = true;
    }
    return context;
}

static void start_listener(void)
{
    listener.stops = listener.has_heard = false;
    listener.position = now();
    assert_int_equal(pthread_create(&listener.thread, NULL, run_listener, NULL), 0);
}

static void stop_listener(void)
{
    listener.stops = true;
    pthread_join(listener.thread, NULL);
}

/* A turn hands its spans over only if the thread is not mixing at that moment. */
static void step_until(const atomic_bool *condition)
{
    for (listener.position = now() + 50 * SAMPLES_PER_MS; !*condition; sched_yield())
        live_step();
}

TEST(the_player_does_not_wait_for_a_mixer_that_is_held_up)
{
    live_start(RAMP MUSIC);
    decoder.blocks = true;
    run("play m");
    start_listener();
    step_until(&decoder.is_blocked);
    run("stop m");
    run("play a");
    live_play_for(100);
    decoder.blocks = false;
    stop_listener();
    live_play_for(5); /* in which the player wakes to try again */
    listen_for(300);
    assert_whole_ramp_at(first_sound_from(0));
}

TEST(a_scene_may_be_freed_while_another_thread_mixes_its_sounds)
{
    live_start(RAMP "loop = on\n" MUSIC "[timer t]\nafter = 0s\ndo = play a\ndo = play m\n");
    start_listener();
    for (int i = 0; i < 10; i++) {
        change_scene("reload");
        live_play_for(300);
        listener.has_heard = false;
        step_until(&listener.has_heard);
    }
    stop_listener();
    live_play_for(2000);
    live_step();
    while (decoder.open_streams > 1)
        sched_yield();
    assert_int_equal(decoder.closes_by_player, 0);
}

#define LIVE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(the_device_is_used_only_while_a_scene_has_sound),
        LIVE_TEST(a_sound_in_memory_plays_to_its_end_across_a_change_of_scene),
        LIVE_TEST(a_still_scene_wakes_for_the_sound_of_a_timer),
        LIVE_TEST(a_low_fps_does_not_delay_a_sound),
        LIVE_TEST(sound_goes_on_while_the_screen_is_blank),
        LIVE_TEST(a_sound_that_is_late_keeps_its_start_and_its_end),
        LIVE_TEST(the_sound_of_a_video_keeps_to_the_clock_and_so_does_one_that_is_very_late),
        LIVE_TEST(music_starts_when_its_decoder_is_ready),
        LIVE_TEST(a_stream_that_is_played_again_reads_on_into_its_next_pass),
        LIVE_TEST(a_sound_plays_on_through_a_change_of_screen_and_can_still_be_stopped),
        LIVE_TEST(a_synced_player_that_joins_plays_no_sound_of_the_past),
        LIVE_TEST(steady_frames_with_sound_allocate_nothing),
        LIVE_TEST(a_sound_that_finds_no_memory_is_an_error),
        LIVE_TEST(the_player_does_not_wait_for_a_mixer_that_is_held_up),
        LIVE_TEST(a_scene_may_be_freed_while_another_thread_mixes_its_sounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
