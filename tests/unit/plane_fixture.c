#include "plane_fixture.h"

#include "unit.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/random.h"
#include "display/kms.h"

static struct recording *recording;
static struct kms_request request;
static drmModeModeInfo mode;
static char root[PATH_MAX];

static void link_file(const char *target, const char *name)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, target);
    assert_int_equal(symlink(path, name), 0);
}

/* Opaque noise, as a BMP file. */
static void write_photo(void)
{
    enum {
        WIDTH = 640,
        HEIGHT = 96,
        HEADER_BYTES = 54
    };
    const uint32_t header[] = {0, 0, HEADER_BYTES, 40, WIDTH, HEIGHT, 24 << 16 | 1, 0, 0, 0, 0,
                               0, 0};
    FILE *file = fopen("photo.bmp", "we");
    assert_true(file && fputs("BM", file) >= 0 && fwrite(header, sizeof header, 1, file) == 1);
    for (int i = 0; i < WIDTH * HEIGHT * 3; i++)
        fputc((uint8_t)mix_bits(i), file);
    assert_int_equal(fclose(file), 0);
}

static void open_display(const struct plane_run *run)
{
    struct display **display = &live.setup.output.display;
    (*display)->ops->destroy(*display);
    fake_drm_reset();
    fake_drm_use_vc4(FAKE_PI_4);
    struct size size = size_rotated(run->screen.width ? run->screen : PLANE_SCREEN, run->rotation);
    mode = (drmModeModeInfo){.clock = 200000,
                             .hdisplay = size.width,
                             .htotal = 2000,
                             .vdisplay = size.height,
                             .vtotal = 2000};
    fake.cards[0].connectors[0].modes = &mode;
    fake.cards[0].connectors[0].mode_count = 1;
    if (run->prepare)
        run->prepare();
    request.format = run->format + 1;
    *display = kms_display_create(&request, &live.setup.log, &(struct error){0});
    assert_non_null(*display);
}

static void record_frame(void)
{
    struct recorded_frame frame = {fake.shown_ns, live.setup.output.display->info.size,
                                   .planes = fake.planes_on};
    frame.pixels = malloc(bitmap_bytes(frame.size));
    assert_non_null(frame.pixels);
    fake_drm_compose(frame.pixels);
    if (recording->frames.count > 0)
        recording->plan_changes += frame.planes != recording->planes;
    recording->planes = frame.planes;
    recording->most_planes = max64(recording->most_planes, frame.planes);
    assert_true(array_push(&recording->frames, frame));
}

void plane_run_start(const struct plane_run *run)
{
    assert_true(*root ? chdir(root) == 0 : getcwd(root, sizeof root) != NULL);
    assert_int_equal(live_set_up(NULL), 0);
    live_release_jobs();
    link_file("assets/builtin/ball.png", "ball.png");
    link_file("tests/unit/everything", "everything");
    write_photo();
    open_display(run);
    fake.on_shown = recording ? record_frame : NULL;
    live.setup.output.planes = run->mode;
    live.setup.output.rotation = run->rotation;
    live.setup.output.part = run->part;
    char *text = strdup(run->scene);
    assert_non_null(text);
    for (char *bar = text; (bar = strchr(bar, '|'));)
        *bar = '\n';
    live_start(text);
    free(text);
}

void plane_run_stop(void)
{
    fake.on_shown = NULL;
    assert_int_equal(live_tear_down(NULL), 0);
    assert_int_equal(fake.buffers, 0);
    assert_true(fake_drm_planes_are_reset());
    assert_int_equal(chdir(root), 0);
}

struct recording plane_run_record(const struct plane_run *run)
{
    static struct recording result;
    result = (struct recording){0};
    recording = &result;
    plane_run_start(run);
    if (run->play)
        run->play();
    else
        live_play_for(2000);
    result.test_commits = fake.test_commits;
    result.missed = live_report("missed");
    result.bytes_written = live_report("bytes_written");
    assert_false(fake.removed_while_on_screen);
    plane_run_stop();
    recording = NULL;
    return result;
}

void recording_finish(struct recording *recorded)
{
    for (size_t i = 0; i < recorded->frames.count; i++)
        free(recorded->frames.items[i].pixels);
    free(recorded->frames.items);
    recorded->frames.items = NULL;
}

static void assert_frames_match(const struct recorded_frame *seen,
                                const struct recorded_frame *expected, int tolerance,
                                const char *scene)
{
    assert_true(size_equal(seen->size, expected->size));
    for (int i = 0; i < seen->size.width * seen->size.height; i++) {
        uint32_t one = seen->pixels[i], other = expected->pixels[i];
        for (int shift = 0; one != other && shift < 24; shift += 8)
            if (abs((int)(one >> shift & 0xff) - (int)(other >> shift & 0xff)) > tolerance)
                fail_msg("at %lld ms on %d planes, pixel %d, %d is %08x and not %08x in %s",
                         (long long)seen->at_ns / 1000000, seen->planes, i % seen->size.width,
                         i / seen->size.width, one, other, scene);
    }
}

struct recording assert_as_in_software(struct plane_run run, int tolerance)
{
    struct recording seen = plane_run_record(&run);
    run.mode = PLANES_OFF;
    struct recording expected = plane_run_record(&run);
    assert_int_equal(expected.most_planes, 1);
    assert_int_equal(expected.test_commits, 0);
    assert_int_equal(seen.frames.count + seen.missed, expected.frames.count + expected.missed);
    const struct recorded_frame *other = expected.frames.items,
                                *end = other + expected.frames.count;
    for (size_t i = 0; i < seen.frames.count; i++) {
        while (other + 1 < end && other[1].at_ns <= seen.frames.items[i].at_ns)
            other++;
        assert_frames_match(&seen.frames.items[i], other, tolerance, run.scene);
    }
    recording_finish(&seen);
    recording_finish(&expected);
    return seen;
}
