/* The real alsa-lib, with a configuration in which each device writes to a file. */
#include "unit.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "audio/sound_output.h"
#include "base/monotonic.h"
#include "temp_folder.h"

#define DEFAULT "pcm.default { type file; slave.pcm { type null }; file default; format raw }\n"
/* It writes to a file of the name of its card, which CARD() must have defined. */
#define HDMI                                                                                       \
    "pcm.hdmi { @args [ CARD ]; @args.CARD { type string }; type file; format raw;\n"              \
    "  slave.pcm { @func concat; strings [ $CARD ] }; file $CARD }\n"
#define CARD(name) "pcm." name " { type null }\n"

#define AWAIT(condition)                                                                           \
    for (int64_t end_ns = monotonic_ns() + 60 * NS_PER_SECOND; !(condition); usleep(1000))         \
    assert_true(monotonic_ns() < end_ns)

static char lines[4][256];
static atomic_int line_count;
static atomic_llong mixed_count;

static void keep_line(void *context, const char *line)
{
    (void)context;
    snprintf(lines[line_count % 4], sizeof lines[0], "%s", line);
    line_count++;
}

static void mix(void *context, int64_t position, struct stereo_sample *samples, size_t count)
{
    (void)context, (void)position;
    for (size_t i = 0; i < count; i++)
        samples[i] = (struct stereo_sample){1000, -2000};
    mixed_count += (long long)count;
}

static void configure(const char *text)
{
    write_file("new.conf", (struct bytes){(const uint8_t *)text, strlen(text)});
    assert_int_equal(rename("new.conf", "alsa.conf"), 0);
}

static struct sound_output *start(const char *device, const char *connector)
{
    line_count = 0;
    mixed_count = 0;
    const struct sound_output_config config = {device, mix, NULL, {keep_line, NULL}};
    struct sound_output *output = sound_output_open(&config, &(struct error){0});
    assert_non_null(output);
    sound_output_set_connector(output, connector);
    sound_output_set_clock(output, 0);
    sound_output_set_active(output, true);
    return output;
}

static off_t size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

static void assert_holds_the_mix(const char *path)
{
    struct stereo_sample first;
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(&first, sizeof first, 1, file), 1);
    fclose(file);
    assert_true(first.left == 1000 && first.right == -2000);
    assert_int_equal(unlink(path), 0);
}

TEST(the_device_is_the_named_one_or_the_hdmi_port_in_use_or_else_the_default)
{
    static const struct {
        const char *config, *device, *connector, *expected;
    } cases[] = {
        {DEFAULT HDMI CARD("vc4hdmi0") CARD("vc4hdmi1"), NULL, "HDMI-A-1", "vc4hdmi0"},
        {DEFAULT HDMI CARD("vc4hdmi0") CARD("vc4hdmi1"), NULL, "HDMI-A-2", "vc4hdmi1"},
        {DEFAULT HDMI CARD("vc4hdmi"), NULL, "HDMI-A-1", "vc4hdmi"},
        {DEFAULT HDMI CARD("vc4hdmi0"), NULL, "HDMI-A-2", "default"},
        {DEFAULT HDMI CARD("vc4hdmi0"), NULL, "DSI-1", "default"},
        {DEFAULT HDMI CARD("vc4hdmi0"), NULL, NULL, "default"},
        {DEFAULT HDMI CARD("vc4hdmi0") CARD("usb"), "hdmi:usb", "HDMI-A-1", "usb"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        configure(cases[i].config);
        struct sound_output *output = start(cases[i].device, cases[i].connector);
        AWAIT(mixed_count > 0);
        sound_output_close(output);
        assert_holds_the_mix(cases[i].expected);
        assert_int_equal(line_count, 0);
    }
}

TEST(sound_moves_to_hdmi_when_a_screen_is_plugged_in)
{
    configure(DEFAULT HDMI);
    struct sound_output *output = start(NULL, "HDMI-A-1");
    AWAIT(mixed_count > 0);
    configure(DEFAULT HDMI CARD("vc4hdmi0"));
    sound_output_set_connector(output, "HDMI-A-1");
    AWAIT(size_of("vc4hdmi0") > 0);
    sound_output_close(output);
    assert_holds_the_mix("default");
    assert_holds_the_mix("vc4hdmi0");
}

TEST(a_missing_device_is_logged_once_with_nothing_on_stderr_and_plays_when_it_comes)
{
    const int real_stderr = dup(STDERR_FILENO), file = creat("stderr", 0600);
    dup2(file, STDERR_FILENO);
    configure(HDMI);
    struct sound_output *output = start(NULL, NULL);
    AWAIT(line_count > 0);
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    close(file);
    assert_int_equal(size_of("stderr"), 0);

    configure(DEFAULT);
    AWAIT(line_count > 1);
    sound_output_close(output);
    assert_int_equal(line_count, 2);
    assert_non_null(strstr(lines[0], "no sound on default: there is no such device"));
    assert_string_equal(lines[1], "sound plays on default");
    assert_holds_the_mix("default");
}

TEST(a_device_with_no_clock_gets_no_more_than_real_time)
{
    configure(CARD("default"));
    const int64_t start_ns = monotonic_ns();
    struct sound_output *output = start(NULL, NULL);
    AWAIT(mixed_count > SAMPLE_RATE / 5);
    assert_true(monotonic_ns() - start_ns > 100 * NS_PER_MS);
    sound_output_close(output);
}

static int enter(void **state)
{
    char path[4096];
    if (temp_folder_enter(state) != 0)
        return -1;
    configure("");
    return realpath("alsa.conf", path) ? setenv("ALSA_CONFIG_PATH", path, 1) : -1;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_device_is_the_named_one_or_the_hdmi_port_in_use_or_else_the_default),
        cmocka_unit_test(sound_moves_to_hdmi_when_a_screen_is_plugged_in),
        cmocka_unit_test(
            a_missing_device_is_logged_once_with_nothing_on_stderr_and_plays_when_it_comes),
        cmocka_unit_test(a_device_with_no_clock_gets_no_more_than_real_time),
    };
    return cmocka_run_group_tests(tests, enter, temp_folder_leave);
}
