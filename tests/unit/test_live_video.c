/* Videos on the live player at 50 Hz, with real decoders: late frames, faults, a resize, planes. */
#include "unit.h"

#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "allocations.h"
#include "live_player.h"
#include "media_fixture.h"
#include "plane_fixture.h"

#define CLIP_FRAMES 50
#define FILM "[video film]\nfile = clip.mp4\n"
#define TICKER "[text ticker]\ntext = News\nvelocity = -100, 0\n"
/* Only a test that fails tries this often. */
#define MAX_TRIES 1000

static char clip_folder[] = "/tmp/kmsprite-clip-XXXXXX", clip_path[64];

/* Of the last frame that was drawn: the number of the video's frame, or -1, and its width. */
static int shown, shown_width;
static int first_shown; /* the same number, of the first frame */
static int frames_without_video;

static pthread_t drawing_thread;
static bool decoders_are_instant; /* the fake time stands still until a frame is decoded */
static bool may_block;            /* on the drawing thread */
static atomic_int blocking_calls;
static atomic_bool holds_openings;
static _Atomic flicks last_position; /* that a stream was asked for */

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): the linker's names */
__typeof__(video_stream_view) __real_video_stream_view, __wrap_video_stream_view;
__typeof__(video_stream_close) __real_video_stream_close, __wrap_video_stream_close;

static void note_blocking_call(void)
{
    blocking_calls += pthread_equal(pthread_self(), drawing_thread) && !may_block;
}

struct video_view __wrap_video_stream_view(struct video_stream *stream, flicks position, bool waits,
                                           struct cancel cancel)
{
    last_position = position;
    if (waits)
        note_blocking_call();
    for (int tries = 1; waits && holds_openings; tries++) {
        usleep(10000);
        if (tries == 3 * MAX_TRIES)
            holds_openings = false;
    }
    return __real_video_stream_view(stream, position, waits || decoders_are_instant, cancel);
}

void __wrap_video_stream_close(struct video_stream *stream)
{
    note_blocking_call();
    __real_video_stream_close(stream);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

static bool note_video(void *context, struct size scene, enum filter filter, struct draw_list *list)
{
    (void)context;
    (void)scene;
    (void)filter;
    shown = -1;
    if (list->batches.count > 0 && draw_batch_has_video(list, &list->batches.items[0])) {
        const struct video_frame *frame = list->batches.items[0].pictures[0]->video;
        shown = frame_number(frame);
        shown_width = frame->size.width;
    }
    first_shown = first_shown < 0 ? shown : first_shown;
    frames_without_video += shown < 0;
    return true;
}

/* 2 s at 25 frames a second. */
static int make_clip(void **state)
{
    (void)state;
    assert_non_null(mkdtemp(clip_folder));
    snprintf(clip_path, sizeof clip_path, "%s/clip.mp4", clip_folder);
    run_ffmpeg("-f lavfi -i " NUMBERED("25", "50") " -s 96x72 -aspect 4:3" H264 "%s", clip_path);
    media_fixture_find_decoder();
    return 0;
}

static int remove_clip(void **state)
{
    (void)state;
    return unlink(clip_path) != 0 || rmdir(clip_folder) != 0;
}

static int set_up(void **state)
{
    int result = live_set_up(state);
    live_release_jobs();
    live.setup.hooks.draw = note_video;
    drawing_thread = pthread_self();
    decoders_are_instant = true;
    may_block = false;
    first_shown = -1;
    frames_without_video = 0;
    blocking_calls = 0;
    return result || symlink(clip_path, "clip.mp4") != 0;
}

/* No test may see a frame with no video, or a wait for a decoder between two frames. */
static int tear_down(void **state)
{
    may_block = true;
    return live_tear_down(state) || frames_without_video > 0 || blocking_calls > 0;
}

static void act(const char *action)
{
    assert_true(player_do(live.player, action, &(struct error){0}));
}

/* The frame for the scene's present time, if the clip has looped since the start. */
static int due_frame(void)
{
    return player_stats(live.player).world.time * 25 / FLICKS_PER_SECOND % CLIP_FRAMES;
}

static bool is_our_child(const char *status_path)
{
    char status[4096] = "", line[32];
    FILE *file = fopen(status_path, "re");
    if (!file)
        return false;
    bool is_read = fread(status, 1, sizeof status - 1, file) > 0;
    fclose(file);
    snprintf(line, sizeof line, "\nPPid:\t%d\n", getpid());
    return is_read && strstr(status, line);
}

/* The decoders are this program's only children. Those of an earlier test may still be ending. */
static void signal_decoders(int signal)
{
    glob_t processes;
    int count = 0;
    assert_int_equal(glob("/proc/[0-9]*/status", 0, NULL, &processes), 0);
    for (size_t i = 0; i < processes.gl_pathc; i++) {
        pid_t pid = (pid_t)strtol(processes.gl_pathv[i] + strlen("/proc/"), NULL, 10);
        if (!is_our_child(processes.gl_pathv[i]) || kill(pid, signal) != 0)
            continue;
        count++;
        if (signal != SIGCONT)
            waitid(P_PID, pid, &(siginfo_t){0}, WEXITED | WSTOPPED | WNOWAIT);
    }
    globfree(&processes);
    assert_true(count > 0);
}

/* Plays on, and gives the decoder some real time for each refresh, until the video is on time. */
static void play_until_on_time(void)
{
    for (int tries = 1; shown != due_frame(); tries++) {
        assert_true(tries < MAX_TRIES);
        usleep(min64(tries, 100) * 1000);
        live_play_for(20);
    }
}

static void test_a_video_alone_is_drawn_only_for_its_frames(void **state)
{
    (void)state;
    live_start(FILM);
    int64_t before = live_report("frames");
    for (int i = 0; i < 3 * CLIP_FRAMES; i++) {
        live_play_for(40);
        assert_int_equal(shown, due_frame());
    }
    assert_int_equal(live_report("frames") - before, 3 * CLIP_FRAMES);
    assert_int_equal(live_report("video_dropped"), 0);
}

static void assert_sleeps(void)
{
    live_play_for(200);
    int64_t before = live_report("frames");
    live_play_for(5000);
    assert_int_equal(live_report("frames"), before);
    assert_true(live.wake_ns == NEVER);
}

static void test_a_waiting_stopped_or_ended_video_never_wakes_the_player(void **state)
{
    (void)state;
    live_start(FILM "loop = off\nrunning = off\n");
    assert_sleeps();
    assert_int_equal(shown, 0);
    act("play film");
    live_step();
    live_play_for(1000);
    act("stop film");
    live_step();
    assert_sleeps();
    assert_in_range(shown, 24, 27);
    act("play film");
    live_step();
    live_play_for(2000);
    assert_sleeps();
    assert_int_equal(shown, CLIP_FRAMES - 1);
}

static void test_an_ended_video_plays_again_from_the_pass_that_is_already_decoded(void **state)
{
    (void)state;
    live_start(FILM "loop = off\n");
    live_play_for(3000);
    act("play film");
    live_step();
    live_play_for(100);
    assert_in_range(shown, 1, 3);
    assert_true(last_position > 2 * FLICKS_PER_SECOND);
}

static void test_a_steady_video_allocates_nothing(void **state)
{
    (void)state;
    live_start(FILM);
    live_play_for(2000);
    allocations_reset();
    live_play_for(4000);
    assert_int_equal(allocations_count(), 0);
}

/* The ticker has a frame at each of this many refreshes, whatever the decoder does. */
static void assert_ticker_keeps_pace(int refreshes)
{
    int64_t before = live_report("frames");
    live_play_for(20 * refreshes);
    assert_int_equal(live_report("frames") - before, refreshes);
    assert_int_equal(live_report("missed"), 0);
}

static void test_a_slow_decoder_drops_frames_and_the_ticker_keeps_its_pace(void **state)
{
    (void)state;
    live_start(FILM TICKER);
    decoders_are_instant = false;
    for (int i = 0; i < 2; i++) {
        int64_t before = live_report("video_dropped");
        signal_decoders(SIGSTOP);
        assert_ticker_keeps_pace(40);
        assert_int_not_equal(shown, due_frame());
        signal_decoders(SIGCONT);
        play_until_on_time();
        assert_true(live_report("video_dropped") > before);
    }
    assert_int_equal(live_report("missed"), 0);
}

/* The video must then go on for longer than the frames that were already decoded. */
static void survive(int signal, int refreshes)
{
    live_start(FILM TICKER);
    decoders_are_instant = false;
    signal_decoders(signal);
    assert_ticker_keeps_pace(refreshes);
    for (int i = 0; i < CLIP_FRAMES; i++) {
        play_until_on_time();
        assert_ticker_keeps_pace(1);
    }
}

static void test_a_killed_decoder_is_replaced_while_the_ticker_keeps_its_pace(void **state)
{
    (void)state;
    survive(SIGKILL, 40);
}

static void test_a_stopped_decoder_is_replaced_while_the_ticker_keeps_its_pace(void **state)
{
    (void)state;
    survive(SIGSTOP, 260);
    assert_true(live_report("video_dropped") > 100);
}

static void test_a_failing_decoder_is_asked_once_a_second_until_its_file_is_back(void **state)
{
    (void)state;
    live_start(FILM);
    decoders_are_instant = false;
    assert_int_equal(unlink("clip.mp4"), 0);
    signal_decoders(SIGKILL);
    for (int tries = 1;; tries++) {
        assert_true(tries < MAX_TRIES);
        int64_t before = live_report("frames");
        live_play_for(3000);
        if (live_report("frames") - before <= 3)
            break;
        usleep(1000);
    }
    assert_int_equal(symlink(clip_path, "clip.mp4"), 0);
    for (int i = 0; i < CLIP_FRAMES; i++) {
        play_until_on_time();
        live_play_for(40);
    }
}

static void test_a_late_frame_is_shown_when_it_arrives_even_in_a_pause(void **state)
{
    (void)state;
    live_start(FILM);
    decoders_are_instant = false;
    signal_decoders(SIGSTOP);
    live_play_for(800);
    act("pause");
    live_step();
    live_play_for(100);
    assert_int_not_equal(shown, due_frame());
    signal_decoders(SIGCONT);
    play_until_on_time();
    assert_sleeps();
}

static void test_a_new_scene_starts_with_its_first_frame(void **state)
{
    (void)state;
    live_write_file("next.ini", FILM "running = off\n");
    live_start(FILM);
    live_play_for(500);
    decoders_are_instant = false;
    act("scene next.ini");
    live_finish_jobs();
    live_play_for(60);
    assert_int_equal(shown, 0);
}

static void test_a_synced_player_joins_with_the_frame_that_is_due(void **state)
{
    (void)state;
    decoders_are_instant = false;
    may_block = true;
    live_write_file("film.ini", FILM);
    live_write_file("first.ini", "[timer t]\nafter = 1s\ndo = scene film.ini\n");
    live.setup.request.path = "first.ini";
    live.setup.request.screen = output_screen_size(&live.setup.output);
    live.setup.sync_period = 60 * FLICKS_PER_SECOND;
    live.setup.wall_start = 2500 * FLICKS_PER_MS;
    struct error error;
    live.player = player_create(&live.setup, scene_open(&live.setup.request, &error), &error);
    live_finish_jobs();
    live_step();
    assert_int_equal(first_shown, 37); /* 1.5 s into the film */
}

static void test_a_resize_keeps_the_place_and_decodes_at_the_new_size(void **state)
{
    (void)state;
    live_start(FILM "size = fill\n");
    live_play_for(500);
    assert_true(shown_width < 80);
    live_plug_in_larger_screen();
    for (int i = 0; i < 10; i++) {
        live_finish_jobs();
        live_play_for(40);
    }
    assert_int_equal(shown_width, 80);
    assert_true(shown > 15);
    assert_int_equal(shown, due_frame());
}

static void test_no_frame_after_a_resize_waits_for_the_video_to_open_again(void **state)
{
    (void)state;
    live_start(FILM "size = fill\n");
    holds_openings = true;
    live_plug_in_larger_screen();
    for (int tries = 1; player_stats(live.player).scene_size.width != 80; tries++) {
        assert_true(tries < MAX_TRIES);
        usleep(min64(tries, 100) * 1000);
        live_step();
        if (!player_stats(live.player).is_loading)
            live_play_for(200);
    }
    live_play_for(200);
    assert_true(atomic_exchange(&holds_openings, false));
    assert_true(shown_width < 80);
    act("stop film");
    live_finish_jobs();
    live_play_for(100);
    assert_int_equal(shown_width, 80);
}

static void test_a_slideshow_goes_from_video_to_video_with_no_gap(void **state)
{
    (void)state;
    assert_true(symlink(clip_path, "a.mp4") == 0 && symlink(clip_path, "b.mp4") == 0);
    live_start("[slideshow s]\nfiles = *.mp4\ntransition = off\n");
    for (int i = 0; i < 4 * CLIP_FRAMES; i++) {
        live_finish_jobs();
        live_play_for(40);
        assert_int_equal(shown, due_frame());
    }
}

static int shot_level;

static bool keep_level(const char *path, const struct surface *surface, struct error *error)
{
    (void)path;
    (void)error;
    shot_level = surface->pixels[0];
    return true;
}

static void test_a_screenshot_has_the_due_frame_and_the_video_goes_on(void **state)
{
    (void)state;
    live.setup.reply_sink.save_screenshot = keep_level;
    live_start(FILM "size = fill\n");
    for (int i = 0; i < CLIP_FRAMES + 5; i++) {
        live_play_for(40);
        assert_int_equal(shown, due_frame());
        act("screenshot x.png");
        /* The clip's brightness is 17 + 3 * N, on a scale from 16 to 235. */
        assert_true(abs(shot_level - (1 + 3 * due_frame()) * 255 / 219) <= 1);
        live_step();
    }
    assert_int_equal(live_report("video_dropped"), 0);
}

static void play_with_actions(void)
{
    char next[128];
    snprintf(next, sizeof next, "[scene]\ntransition = fade 200ms\n[video film]\nfile = %s\n",
             clip_path);
    live_write_file("next.ini", next);
    live_play_for(2200);
    static const char *const actions[] = {"stop film", "play film", "hide film",
                                          "show film", "reload",    "scene next.ini"};
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        act(actions[i]);
        live_step();
        live_finish_jobs();
        live_play_for(300);
    }
}

/* Two frames of the clip differ by at least three levels. */
static void test_a_video_on_a_plane_looks_as_it_does_in_software(void **state)
{
    (void)state;
    static const char *const rests[] = {"", ("position = 11, 7|" TICKER),
                                        "size = fill|fit = cover"};
    decoders_are_instant = true;
    for (size_t i = 0; i < COUNT_OF(rests); i++) {
        char scene[256];
        snprintf(scene, sizeof scene, "[video film]|file = %s|%s", clip_path, rests[i]);
        const struct plane_run run = {scene, PLANES_ALL, .play = play_with_actions};
        const struct recording seen = assert_as_in_software(run, 1);
        assert_true(seen.most_planes > 1 && seen.planes > 1);
    }
}

#define VIDEO_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        VIDEO_TEST(test_a_video_alone_is_drawn_only_for_its_frames),
        VIDEO_TEST(test_a_waiting_stopped_or_ended_video_never_wakes_the_player),
        VIDEO_TEST(test_an_ended_video_plays_again_from_the_pass_that_is_already_decoded),
        VIDEO_TEST(test_a_steady_video_allocates_nothing),
        VIDEO_TEST(test_a_slow_decoder_drops_frames_and_the_ticker_keeps_its_pace),
        VIDEO_TEST(test_a_killed_decoder_is_replaced_while_the_ticker_keeps_its_pace),
        VIDEO_TEST(test_a_stopped_decoder_is_replaced_while_the_ticker_keeps_its_pace),
        VIDEO_TEST(test_a_failing_decoder_is_asked_once_a_second_until_its_file_is_back),
        VIDEO_TEST(test_a_late_frame_is_shown_when_it_arrives_even_in_a_pause),
        VIDEO_TEST(test_a_new_scene_starts_with_its_first_frame),
        VIDEO_TEST(test_a_synced_player_joins_with_the_frame_that_is_due),
        VIDEO_TEST(test_a_resize_keeps_the_place_and_decodes_at_the_new_size),
        VIDEO_TEST(test_no_frame_after_a_resize_waits_for_the_video_to_open_again),
        VIDEO_TEST(test_a_slideshow_goes_from_video_to_video_with_no_gap),
        VIDEO_TEST(test_a_screenshot_has_the_due_frame_and_the_video_goes_on),
        cmocka_unit_test(test_a_video_on_a_plane_looks_as_it_does_in_software),
    };
    return cmocka_run_group_tests(tests, make_clip, remove_clip);
}
