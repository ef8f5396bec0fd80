/* Streams outlive a decoder that dies, hangs or lies, and files cannot make it open other files. */
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "allocations.h"
#include "base/monotonic.h"
#include "media/protocol.h"
#include "media_fixture.h"
#include "temp_folder.h"
#include "unit.h"

#define FRAME (FLICKS_PER_SECOND / 25)
#define FRAMES 50

#ifdef __SANITIZE_ADDRESS__
#define HOLDS_FREED_MEMORY true
#else
#define HOLDS_FREED_MEMORY false
#endif

/* The linker sends the player's calls here, so time passes only when a test says so. */
static int64_t now_ns;
int64_t
__wrap_monotonic_ns(void); // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
int64_t
__wrap_monotonic_ns(void) // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
{
    return now_ns;
}

static struct stream_config clip;
static char last_line[1024];
static int line_count;

static void keep_line(void *context, const char *line)
{
    (void)context;
    snprintf(last_line, sizeof last_line, "%s", line);
    line_count++;
}

static int set_up(void **state)
{
    if (temp_folder_enter(state) != 0)
        return -1;
    media_fixture_find_decoder();
    run_ffmpeg("-f lavfi -i " NUMBERED("25", "50") " -f lavfi -i sine=d=2"
                                                   " -map 0" H264 "-g 10 clip.mp4 -map 0" H264
                                                   "clip.ts -map 0" H264 "clip.mov"
                                                   " -map 0 -map 1" H264 "-t 0.08 short.mp4");
    clip = probed("clip.mp4");
    clip.log.write = keep_line;
    return 0;
}

/* A child of any thread, zombies too; or 0. */
static pid_t find_child(void)
{
    pid_t found = 0;
    DIR *folder = opendir("/proc");
    for (const struct dirent *entry; !found && (entry = readdir(folder));) {
        pid_t pid = strtol(entry->d_name, NULL, 10);
        siginfo_t info;
        if (pid > 0 && waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0)
            found = pid;
    }
    closedir(folder);
    return found;
}

static long status_field(pid_t pid, const char *name, int base)
{
    char text[256];
    snprintf(text, sizeof text, "/proc/%d/status", pid);
    FILE *file = fopen(text, "re");
    assert_non_null(file);
    long value = -1;
    while (fgets(text, sizeof text, file))
        if (strncmp(text, name, strlen(name)) == 0)
            value = strtol(text + strlen(name), NULL, base);
    fclose(file);
    assert_true(value >= 0);
    return value;
}

/* Waits until the last test's threads have reaped their processes and ended. */
static int start_afresh(void **state)
{
    (void)state;
    while (find_child() || status_field(getpid(), "Threads:", 10) > 1)
        poll(NULL, 0, 1);
    media_fixture_find_decoder();
    line_count = 0;
    return 0;
}

static int count_descriptors(pid_t pid)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd", pid);
    DIR *folder = opendir(path);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

static pid_t decoder(void)
{
    pid_t pid = find_child();
    assert_true(pid > 0);
    return pid;
}

static void stop_decoder(void)
{
    siginfo_t info;
    kill(decoder(), SIGSTOP);
    assert_int_equal(waitid(P_PID, decoder(), &info, WSTOPPED | WNOWAIT), 0);
}

static void play(struct video_stream *stream, int from, int until)
{
    for (int frame = from; frame < until; frame++)
        assert_int_equal(frame_number(view_at(stream, frame * FRAME).frame), frame % FRAMES);
}

static struct video_view glance(struct video_stream *stream, int frame)
{
    return video_stream_view(stream, frame * FRAME, false, (struct cancel){0});
}

static void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" lacks \"%s\"", text, part);
}

static void assert_refused(const char *path, const char *reason)
{
    struct media_info info;
    struct error error;
    assert_false(media_probe(path, &info, (struct cancel){0}, &error));
    assert_contains(error.message, reason);
}

static void write_text(const char *path, const char *text)
{
    write_file(path, (struct bytes){(const uint8_t *)text, strlen(text)});
}

static void use_script_as_decoder(const char *script)
{
    write_text("script", script);
    chmod("script", 0700);
    setenv("KMSPRITE_MEDIA", "./script", true);
}

TEST(a_killed_decoder_is_replaced_and_no_frame_is_lost)
{
    int descriptors = count_descriptors(getpid());
    struct video_stream *stream = open_video(&clip);
    play(stream, 0, 3);
    kill(decoder(), SIGKILL);
    play(stream, 3, 60);
    assert_int_equal(line_count, 1);
    assert_contains(last_line, "\"clip.mp4\": kmsprite-media ended unexpectedly");
    video_stream_close(stream);
    start_afresh(NULL);
    assert_int_equal(count_descriptors(getpid()), descriptors);
}

TEST(a_stopped_decoder_blocks_nothing_and_is_replaced)
{
    struct video_stream *stream = open_video(&clip);
    play(stream, 0, 3);
    stop_decoder();
    for (int frame = 3; frame < 2000; frame++)
        assert_non_null(glance(stream, frame).frame);
    assert_true(glance(stream, 2000).is_late);
    assert_int_equal(line_count, 0);
    now_ns += 6 * NS_PER_SECOND;
    play(stream, 2000, 2010);
    assert_int_equal(line_count, 1);
    assert_contains(last_line, "does not answer");
    video_stream_close(stream);
}

TEST(a_decoder_that_was_held_up_catches_up_and_its_lost_frames_are_counted)
{
    struct video_stream *stream = open_video(&clip);
    play(stream, 0, 1);
    stop_decoder();
    int shown = 0, last = 0;
    for (int frame = 1; frame <= 40; frame++) {
        for (int refresh = 0; refresh < 2; refresh++) {
            flicks position = frame * FRAME + refresh * FRAME / 2;
            int number =
                frame_number(video_stream_view(stream, position, false, (struct cancel){0}).frame);
            shown += number != last;
            last = number;
        }
    }
    kill(decoder(), SIGCONT);
    play(stream, 41, 45);
    assert_int_equal(video_stream_dropped(stream), 40 - shown);
    assert_int_equal(line_count, 0);
    video_stream_close(stream);
}

TEST(a_decoder_that_is_behind_goes_on_from_a_key_frame)
{
    struct video_stream *stream = open_video(&clip);
    play(stream, 0, 1);
    stop_decoder();
    for (int frame = 1; frame <= 45; frame++)
        glance(stream, frame);
    kill(decoder(), SIGCONT);
    for (struct video_view view = glance(stream, 45); view.is_late; view = glance(stream, 45)) {
        assert_not_in_range(frame_number(view.frame), 2 * VIDEO_SLOTS, 39);
        poll(NULL, 0, 1);
    }
    play(stream, 45, 55);
    video_stream_close(stream);
}

TEST(a_file_that_is_gone_is_logged_once_and_plays_when_it_returns)
{
    struct stream_config config = clip;
    config.path = "away.mp4";
    struct video_stream *stream = open_video(&config);
    struct video_view view = video_stream_view(stream, 0, true, (struct cancel){0});
    assert_true(view.is_late && !view.frame);
    assert_contains(last_line, "there is no file \"away.mp4\"");

    assert_int_equal(link("clip.mp4", "away.mp4"), 0);
    allocations_reset();
    for (int i = 0; i < 20; i++, poll(NULL, 0, 1))
        assert_true(glance(stream, 7).is_late);
    assert_int_equal(allocations_count(), 0); /* so no process was started */
    now_ns += NS_PER_SECOND;
    while (glance(stream, 7).is_late)
        poll(NULL, 0, 1);
    play(stream, 7, 10);
    assert_int_equal(line_count, 1);
    video_stream_close(stream);
}

TEST(a_decoder_that_lies_is_not_believed)
{
    const struct span lies[] = {
        {.until = FRAME, .seeks = 1, .slot = VIDEO_SLOTS},
        {.until = 0, .seeks = 1},
        {.position = FRAME, .until = 2 * FRAME, .seeks = 1},
        {.position = INT64_MIN, .until = INT64_MAX, .seeks = 1},
    };
    use_script_as_decoder("#!/bin/sh\ndd if=reply bs=256 >&4 2>/dev/null\n");
    for (size_t i = 0; i < sizeof lies / sizeof *lies; i++) {
        struct media_reply reply = {.kind = REPLY_SPAN};
        reply.span = lies[i];
        write_file("reply", (struct bytes){(const uint8_t *)&reply, sizeof reply});
        struct video_stream *stream = open_video(&clip);
        while (line_count == (int)i)
            assert_null(glance(stream, 0).frame);
        assert_contains(last_line, "invalid answer");
        video_stream_close(stream);
    }
    struct media_reply reply = {.kind = REPLY_INFO};
    reply.info = (struct info_reply){FRAME, {MAX_SIDE + 1, 1}, .has_video = true};
    write_file("reply", (struct bytes){(const uint8_t *)&reply, sizeof reply});
    assert_refused("clip.mp4", "invalid answer");
}

TEST(frames_that_a_decoder_skips_to_catch_up_are_counted)
{
    /* Frame 0 stands in for frames 1 to 3. Frame 4 is long in the file. */
    struct media_reply replies[] = {{.kind = REPLY_SPAN}, {.kind = REPLY_SPAN}};
    replies[0].span = (struct span){0, 4 * FRAME, .skipped = 3 * FRAME, .seeks = 1};
    replies[1].span = (struct span){4 * FRAME, 8 * FRAME, .seeks = 1, .slot = 1};
    write_file("first", (struct bytes){(const uint8_t *)&replies[0], sizeof *replies});
    write_file("second", (struct bytes){(const uint8_t *)&replies[1], sizeof *replies});
    use_script_as_decoder(
        "#!/bin/sh\nfor f in first second; do dd if=$f bs=256 >&4 2>/dev/null; done\n"
        "exec sleep 1000\n");
    struct video_stream *stream = open_video(&clip);
    for (flicks position = 0; position < 8 * FRAME; position += FRAME / 2)
        assert_false(video_stream_view(stream, position, true, (struct cancel){0}).is_late);
    assert_int_equal(video_stream_dropped(stream), 3);
    video_stream_close(stream);
}

static bool let_a_second_pass(void *context)
{
    (void)context;
    now_ns += NS_PER_SECOND;
    return false;
}

static bool always(void *context)
{
    (void)context;
    return true;
}

TEST(waiting_for_a_decoder_that_never_answers_ends)
{
    use_script_as_decoder("#!/bin/sh\nexec sleep 1000\n");
    struct media_info info;
    struct error error;
    assert_false(media_probe("clip.mp4", &info, (struct cancel){let_a_second_pass, NULL}, &error));
    assert_contains(error.message, "does not answer");
    assert_false(media_probe("clip.mp4", &info, (struct cancel){always, NULL}, &error));
    assert_contains(error.message, "interrupted");

    struct video_stream *stream = open_video(&clip);
    assert_true(video_stream_view(stream, 0, true, (struct cancel){always, NULL}).is_late);
    assert_true(
        video_stream_view(stream, 0, true, (struct cancel){let_a_second_pass, NULL}).is_late);
    video_stream_close(stream);
}

static char *copy_of_variable(const char *name)
{
    const char *value = getenv(name);
    return strdup(value ? value : "");
}

TEST(a_missing_decoder_is_named_with_its_package)
{
    char *path = copy_of_variable("PATH"), *folder = copy_of_variable("KMSPRITE_MEDIA");
    *strrchr(folder, '/') = '\0';
    unsetenv("KMSPRITE_MEDIA");
    setenv("PATH", "/nowhere", true);
    struct error error;
    assert_false(media_is_installed(&error));
    assert_refused("clip.mp4", "install the package kmsprite-media");
    setenv("PATH", folder, true);
    assert_true(probed("clip.mp4").info.has_video);
    setenv("PATH", path, true);
    free(path);
    free(folder);
}

TEST(the_decoder_inherits_nothing_and_yields_to_the_player)
{
    int inheritable = open("clip.mp4", O_RDONLY);
    struct video_stream *stream = open_video(&clip);
    play(stream, 0, 1);
    stop_decoder();
    assert_int_equal(count_descriptors(decoder()), MEDIA_FD_LIMIT);
    assert_int_equal(status_field(decoder(), "SigBlk:", 16), 0);
    assert_int_equal(getpriority(PRIO_PROCESS, decoder()),
                     min64(getpriority(PRIO_PROCESS, 0) + 5, 19));
    video_stream_close(stream);
    close(inheritable);
}

TEST(even_a_stopped_decoder_dies_with_the_player)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t player = fork();
    if (player == 0) {
        play(open_video(&clip), 0, 1);
        stop_decoder();
        raise(SIGKILL);
    }
    int status;
    assert_int_equal(waitpid(player, &status, 0), player);
    assert_true(wait(&status) > 0);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    prctl(PR_SET_CHILD_SUBREAPER, 0);
}

/* Copies a MOV, and replaces its entry for "the data is in this file" with an alias of clip.mov. */
static void write_reference_movie(const char *path)
{
    uint8_t alias[176] = {
        [3] = sizeof alias, 'a', 'l', 'i', 's', [143] = 1, [145] = 1, [163] = 2, [165] = 10};
    memcpy(alias + 166, ":clip.mov", 10);
    struct bytes movie = read_whole_file("clip.mov");
    uint8_t *end = (uint8_t *)movie.data + movie.size, *name = (uint8_t *)movie.data;
    const char *boxes[] = {"moov", "trak", "mdia", "minf", "dinf", "dref"};
    const size_t old_entry_bytes = 12;
    for (int i = 0; i < 6; i++) {
        name = memmem(name, end - name, boxes[i], 4);
        uint32_t size;
        memcpy(&size, name - 4, 4);
        size = htonl(ntohl(size) + sizeof alias - old_entry_bytes);
        memcpy(name - 4, &size, 4);
    }
    const uint8_t *entry = name + 12, *rest = entry + old_entry_bytes;
    FILE *file = fopen(path, "wbe");
    fwrite(movie.data, 1, entry - movie.data, file);
    fwrite(alias, 1, sizeof alias, file);
    fwrite(rest, 1, end - rest, file);
    fclose(file);
    bytes_free(&movie);
}

TEST(a_reference_to_another_movie_is_not_followed)
{
    write_reference_movie("reference.mov");
    int watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    assert_true(inotify_add_watch(watcher, "clip.mov", IN_OPEN) >= 0);
    assert_refused("reference.mov", "no video or sound");
    char event[256];
    assert_int_equal(read(watcher, event, sizeof event), -1);

    run_ffmpeg("-enable_drefs 1 -i ./reference.mov -f null -");
    assert_true(read(watcher, event, sizeof event) > 0);
    close(watcher);
}

TEST(a_playlist_is_refused_and_its_files_are_not_opened)
{
    int watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    assert_true(inotify_add_watch(watcher, "clip.ts", IN_OPEN) >= 0);
    write_text("concat.mp4", "ffconcat version 1.0\nfile clip.ts\n");
    write_text("list.m3u8",
               "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nclip.ts\n#EXT-X-ENDLIST\n");
    write_text("empty.mp4", "");
    assert_refused("concat.mp4", "is not video or sound");
    assert_refused("list.m3u8", "is not video or sound");
    assert_refused("empty.mp4", "the file is empty");
    assert_refused("concat:clip.ts", "there is no file");
    assert_refused(".", "is a folder");
    char event[256];
    assert_int_equal(read(watcher, event, sizeof event), -1);
    close(watcher);
}

TEST(a_thousand_loops_take_no_more_memory_or_descriptors)
{
    struct stream_config config = probed("short.mp4");
    assert_int_equal(config.info.duration, 2 * FRAME);
    for (int is_sound = 0; is_sound < 2; is_sound++) {
        start_afresh(NULL);
        struct error error;
        struct video_stream *video = is_sound ? NULL : open_video(&config);
        struct sound_stream *sound = is_sound ? sound_stream_open(&config, &error) : NULL;
        long kibibytes = 0;
        int descriptors = 0;
        for (int64_t pass = 0; pass < 1100; pass++) {
            if (pass == 100) {
                kibibytes = status_field(decoder(), "RssAnon:", 10);
                descriptors = count_descriptors(getpid());
                allocations_reset();
            }
            struct stereo_sample samples[2 * FRAME / FLICKS_PER_SAMPLE];
            size_t count = sizeof samples / sizeof *samples;
            if (is_sound)
                assert_true(sound_stream_read(sound, pass * count, samples, count, true,
                                              (struct cancel){0}));
            else
                assert_int_equal(frame_number(view_at(video, (2 * pass + 1) * FRAME).frame), 1);
        }
        assert_int_equal(allocations_count(), 0);
        assert_in_range(count_descriptors(getpid()), 0, descriptors);
        stop_decoder();
        assert_int_equal(count_descriptors(decoder()), MEDIA_FD_LIMIT);
        if (!HOLDS_FREED_MEMORY)
            assert_in_range(status_field(decoder(), "RssAnon:", 10), 0, kibibytes + 1024);
        video_stream_close(video);
        sound_stream_close(sound);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_killed_decoder_is_replaced_and_no_frame_is_lost, start_afresh),
        cmocka_unit_test_setup(a_stopped_decoder_blocks_nothing_and_is_replaced, start_afresh),
        cmocka_unit_test_setup(
            a_decoder_that_was_held_up_catches_up_and_its_lost_frames_are_counted, start_afresh),
        cmocka_unit_test_setup(a_decoder_that_is_behind_goes_on_from_a_key_frame, start_afresh),
        cmocka_unit_test_setup(frames_that_a_decoder_skips_to_catch_up_are_counted, start_afresh),
        cmocka_unit_test_setup(a_file_that_is_gone_is_logged_once_and_plays_when_it_returns,
                               start_afresh),
        cmocka_unit_test_setup(a_decoder_that_lies_is_not_believed, start_afresh),
        cmocka_unit_test_setup(waiting_for_a_decoder_that_never_answers_ends, start_afresh),
        cmocka_unit_test_setup(a_missing_decoder_is_named_with_its_package, start_afresh),
        cmocka_unit_test_setup(the_decoder_inherits_nothing_and_yields_to_the_player, start_afresh),
        cmocka_unit_test_setup(even_a_stopped_decoder_dies_with_the_player, start_afresh),
        cmocka_unit_test_setup(a_reference_to_another_movie_is_not_followed, start_afresh),
        cmocka_unit_test_setup(a_playlist_is_refused_and_its_files_are_not_opened, start_afresh),
        cmocka_unit_test_setup(a_thousand_loops_take_no_more_memory_or_descriptors, start_afresh),
    };
    return cmocka_run_group_tests(tests, set_up, temp_folder_leave);
}
