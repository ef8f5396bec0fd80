/* Times a change of a data file, from its rename to the refresh that shows it in a table. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/monotonic.h"
#include "bench.h"
#include "paced_player.h"

#define ROWS 1000
#define CHANGES 30
#define TIMEOUT_NS (5 * NS_PER_SECOND)

/* It is no whole number of refreshes, so the changes come at all points between two of them. */
#define PAUSE_NS (53 * NS_PER_MS)

#define SCENE_FORMAT                                                                               \
    "[data d]\nfile = %s\n"                                                                        \
    "[table t]\ndata = d\ncolumns = time, to, platform, note\nheader = on\nstripe = on\n"          \
    "size = fill\nrows = 20\nfont-size = 36\npage-time = off\nwhere = row.platform > 0\n"

static const struct data_format {
    const char *name, *start, *row, *between, *end;
} formats[] = {
    {"CSV", "time,to,platform,note\n", "%02d:%02d,Station %d,%d,\"Late, by %d min\"", "\n", "\n"},
    {"JSON", "[",
     "{\"time\":\"%02d:%02d\",\"to\":\"Station %d\",\"platform\":%d,\"note\":\"Late, by %d min\"}",
     ",\n", "]\n"},
};

/* A file, and a player that shows it. */
struct shown_file {
    char path[64], scene[512];
    struct paced_player paced;
};

static void write_version(const char *path, const struct data_format *format, int version)
{
    FILE *file = require(fopen(path, "we"), "a data file");
    fputs(format->start, file);
    for (int row = 0; row < ROWS; row++) {
        int n = version * ROWS + row;
        fprintf(file, format->row, n % 24, n % 59, n, n % 17, n % 43);
        fputs(row + 1 < ROWS ? format->between : format->end, file);
    }
    fclose(file);
}

static void show_version(struct shown_file *file, const struct data_format *format, int version)
{
    write_version(file->path, format, version);
    snprintf(file->scene, sizeof file->scene, SCENE_FORMAT, file->path);
    paced_player_init(&file->paced, file->scene);
    for (paced_player_step(&file->paced); !file->paced.frame; paced_player_step(&file->paced))
        paced_player_sleep(&file->paced, NEVER);
}

static void play_until(struct paced_player *paced, int64_t end_ns)
{
    while (monotonic_ns() < end_ns) {
        paced_player_step(paced);
        paced_player_sleep(paced, end_ns);
    }
}

static bool frames_are_equal(const struct surface *first, const struct surface *second)
{
    return memcmp(first->pixels, second->pixels, first->pitch_bytes * SCREEN_HEIGHT) == 0;
}

/* Plays until a new frame equals `expected`, and returns when that frame is shown. */
static int64_t await_frame(struct paced_player *paced, const struct surface *expected)
{
    for (int64_t end_ns = monotonic_ns() + TIMEOUT_NS; monotonic_ns() < end_ns;) {
        int64_t flip_before_ns = paced->display.last_flip_ns;
        paced_player_step(paced);
        if (paced->display.last_flip_ns != flip_before_ns &&
            frames_are_equal(paced->frame, expected))
            return paced->display.last_flip_ns;
        paced_player_sleep(paced, end_ns);
    }
    fprintf(stderr, "bench: no frame shows the changed data file\n");
    exit(FAULT_SYSTEM);
}

static double time_change(struct shown_file *watched, struct shown_file *next)
{
    play_until(&watched->paced, monotonic_ns() + PAUSE_NS);
    require(frames_are_equal(watched->paced.frame, next->paced.frame) ? NULL : next,
            "a table that differs from the last");
    int64_t start_ns = monotonic_ns();
    require(rename(next->path, watched->path) == 0 ? next : NULL, "a renamed file");
    return (double)(await_frame(&watched->paced, next->paced.frame) - start_ns) / NS_PER_MS;
}

static int compare_times(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static void print_row(const char *folder, const struct data_format *format)
{
    struct shown_file watched, next;
    snprintf(watched.path, sizeof watched.path, "%s/data", folder);
    snprintf(next.path, sizeof next.path, "%s/next", folder);
    show_version(&watched, format, 0);
    double times_ms[CHANGES];
    for (int i = 0; i < CHANGES; i++) {
        show_version(&next, format, i + 1);
        times_ms[i] = time_change(&watched, &next);
        paced_player_finish(&next.paced);
    }
    paced_player_finish(&watched.paced);
    unlink(watched.path);
    qsort(times_ms, CHANGES, sizeof *times_ms, compare_times);
    printf("| %-12s | %4d | %9.1f | %8.1f |\n", format->name, ROWS, times_ms[CHANGES / 2],
           times_ms[CHANGES - 1]);
}

void print_data(void)
{
    char folder[] = "/tmp/kmsprite-bench-XXXXXX";
    require(mkdtemp(folder), "a folder");
    printf("\n| Changed file | Rows | Median ms | Worst ms |\n"
           "|--------------|-----:|----------:|---------:|\n");
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        print_row(folder, &formats[i]);
    rmdir(folder);
}
