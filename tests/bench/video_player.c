/* A real player, paced at 60 Hz, that shows a 1080p30 H.264 video under a ticker. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/monotonic.h"
#include "bench.h"
#include "paced_player.h"

#define SECONDS 20

#define SCENE_FORMAT                                                                               \
    "[video film]\nfile = %s\n"                                                                    \
    "[text ticker]\ntext = The next tour starts at the north door in ten minutes\n"                \
    "font-size = 60\nanchor = bottom\nvelocity = -600, 0\n"

static double cpu_seconds(int who)
{
    struct rusage usage;
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

/* A moving test pattern with noise, 4 s long, at 8 Mbit/s. */
static void make_clip(const char *path)
{
    pid_t child = fork();
    if (child == 0) {
        execlp("ffmpeg", "ffmpeg", "-nostdin", "-v", "error", "-f", "lavfi", "-i",
               "testsrc2=size=1920x1080:rate=30:duration=4,noise=alls=8:allf=t", "-c:v", "libx264",
               "-preset", "veryfast", "-b:v", "8M", "-pix_fmt", "yuv420p", path, NULL);
        _exit(FAULT_SYSTEM);
    }
    int status;
    bool done = child > 0 && waitpid(child, &status, 0) == child && status == 0;
    require(done ? &status : NULL, "a clip from the ffmpeg command");
}

static double field(const json_t *report, const char *name)
{
    return json_number_value(require(json_object_get(report, name), name));
}

/* A decoder's time is counted only once its own thread has collected it. */
static void wait_for_decoders(void)
{
    while (waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0)
        usleep(1000);
}

static void print_row(const char *scene)
{
    double decoder_s = -cpu_seconds(RUSAGE_CHILDREN);
    struct paced_player paced;
    paced_player_init(&paced, scene);
    paced_player_step(&paced);
    double player_s = -cpu_seconds(RUSAGE_SELF);
    for (int64_t end_ns = monotonic_ns() + SECONDS * NS_PER_SECOND; monotonic_ns() < end_ns;) {
        paced_player_sleep(&paced, end_ns);
        paced_player_step(&paced);
    }
    player_s += cpu_seconds(RUSAGE_SELF);
    json_t *report = require(player_report(paced.player), "a report");
    paced_player_finish(&paced);
    wait_for_decoders();
    decoder_s += cpu_seconds(RUSAGE_CHILDREN);
    printf("| %-13s | %6.0f | %6.0f | %12" PRId64 " | %7.0f | %9.0f%% | %10.0f%% |\n",
           "1080p30 H.264", field(report, "frames"), field(report, "missed"), paced.video_frames,
           field(report, "video_dropped"), 100 * player_s / SECONDS, 100 * decoder_s / SECONDS);
    json_decref(report);
}

void print_video_player(void)
{
    char folder[] = "/tmp/kmsprite-bench-XXXXXX", path[64], scene[512];
    require(mkdtemp(folder), "a folder");
    snprintf(path, sizeof path, "%s/film.mp4", folder);
    snprintf(scene, sizeof scene, SCENE_FORMAT, path);
    make_clip(path);
    printf("\n| Video         | Frames | Missed | Video frames | Dropped | Player CPU | Decoder "
           "CPU |\n"
           "|---------------|-------:|-------:|-------------:|--------:|-----------:|------------:|"
           "\n");
    print_row(scene);
    unlink(path);
    rmdir(folder);
}
