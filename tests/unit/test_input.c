/* Keys and hot-plug. The nodes are FIFOs, read by a stand-in for libevdev. */
#include <errno.h>
#include <fcntl.h>
#include <libevdev/libevdev.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "input/input.h"
#include "unit.h"

struct libevdev {
    int keys[4]; /* that it claims to have, up to the first 0 */
    bool denied, taken, unplugged, open, grabbed;
    int fd, writer;
    int values[KEY_CNT];
};

static struct libevdev node;
static char root[32], directory[48], path[64];
static struct input *input;
static struct key_press press;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

int libevdev_new_from_fd(int fd, struct libevdev **device)
{
    node.fd = fd;
    node.open = !node.denied;
    *device = &node;
    return node.denied ? -EACCES : 0;
}

void libevdev_free(struct libevdev *device)
{
    device->open = device->grabbed = false;
}

int libevdev_has_event_code(const struct libevdev *device, unsigned type, unsigned code)
{
    for (const int *key = device->keys; *key; key++) {
        if (type == EV_KEY && *key == (int)code)
            return 1;
    }
    return 0;
}

int libevdev_get_event_value(const struct libevdev *device, unsigned type, unsigned code)
{
    return type == EV_KEY ? device->values[code] : 0;
}

int libevdev_grab(struct libevdev *device, enum libevdev_grab_mode mode)
{
    device->grabbed = mode == LIBEVDEV_GRAB && !device->taken;
    return device->taken ? -EBUSY : 0;
}

/* What lies between SYN_DROPPED and SYN_REPORT stands for the events of a sync. */
int libevdev_next_event(struct libevdev *device, unsigned flags, struct input_event *event)
{
    if (device->unplugged)
        return -ENODEV;
    if (read(device->fd, event, sizeof *event) != sizeof *event)
        return -EAGAIN;
    if (event->type == EV_SYN)
        return event->code == SYN_DROPPED ? LIBEVDEV_READ_STATUS_SYNC : -EAGAIN;
    device->values[event->code] = event->value;
    return flags & LIBEVDEV_READ_FLAG_SYNC ? LIBEVDEV_READ_STATUS_SYNC : 0;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static int set_up(void **state)
{
    (void)state;
    node = (struct libevdev){.keys = {KEY_ESC, KEY_POWER}, .writer = -1};
    snprintf(root, sizeof root, "/tmp/kmsprite-XXXXXX");
    if (!mkdtemp(root))
        return -1;
    snprintf(directory, sizeof directory, "%s/input", root);
    snprintf(path, sizeof path, "%s/event3", directory);
    return 0;
}

static void plug(void)
{
    mkdir(directory, 0700);
    assert_int_equal(mkfifo(path, 0600), 0);
    node.writer = open(path, O_RDWR | O_CLOEXEC);
}

static void unplug(void)
{
    close(node.writer);
    node.writer = -1;
    unlink(path);
    rmdir(directory);
}

static int tear_down(void **state)
{
    (void)state;
    unplug();
    input_destroy(input);
    input = NULL;
    return node.open || rmdir(root) != 0;
}

static void start(void)
{
    struct error error;
    input = input_create_in(directory, &(struct log){0}, &error);
    assert_non_null(input);
}

static void emit(int type, int code, int value)
{
    const struct input_event event = {.type = type, .code = code, .value = value};
    assert_int_equal(write(node.writer, &event, sizeof event), sizeof event);
}

/* The descriptor must wake us, and be quiet once we have found that there is no press. */
static void settle(void)
{
    struct pollfd wait = {.fd = input_fd(input), .events = POLLIN};
    assert_int_equal(poll(&wait, 1, 10000), 1);
    assert_false(input_next(input, &press));
    assert_int_equal(poll(&wait, 1, 0), 0);
}

static void expect_press(int code, bool repeat)
{
    assert_true(input_next(input, &press));
    assert_int_equal(press.code, code);
    assert_int_equal(press.repeat, repeat);
}

TEST(a_held_key_presses_once_and_then_repeats)
{
    plug();
    start();
    assert_true(node.grabbed && input_has_keyboard(input));
    emit(EV_KEY, KEY_KPPLUS, 1);
    emit(EV_KEY, KEY_KPPLUS, 2);
    emit(EV_KEY, KEY_KPPLUS, 0);
    expect_press(KEY_KPPLUS, false);
    expect_press(KEY_KPPLUS, true);
    settle();
}

TEST(a_press_carries_the_modifiers_of_its_moment)
{
    plug();
    start();
    emit(EV_KEY, KEY_RIGHTCTRL, 1);
    emit(EV_KEY, KEY_C, 1);
    emit(EV_KEY, KEY_RIGHTCTRL, 0);
    expect_press(KEY_RIGHTCTRL, false);
    expect_press(KEY_C, false);
    assert_true(press.ctrl && !press.alt && !press.shift);
}

TEST(the_enter_that_started_us_delays_the_grab_and_presses_nothing)
{
    node.values[KEY_ENTER] = 1;
    plug();
    start();
    emit(EV_KEY, KEY_ENTER, 2);
    settle();
    assert_false(node.grabbed);
    emit(EV_KEY, KEY_ENTER, 0);
    settle();
    assert_true(node.grabbed);
}

TEST(keyboards_come_and_go_with_their_directory)
{
    start();
    for (int round = 0; round < 3; round++) {
        assert_false(input_has_keyboard(input));
        plug();
        settle();
        assert_true(node.grabbed && input_has_keyboard(input));
        unplug();
        settle();
    }
}

TEST(a_device_that_fails_is_dropped)
{
    plug();
    start();
    node.unplugged = true;
    emit(EV_KEY, KEY_A, 1);
    settle();
    assert_false(node.open || input_has_keyboard(input));
}

TEST(a_node_is_read_once_its_permissions_allow)
{
    node.denied = true;
    plug();
    start();
    assert_false(input_has_keyboard(input));
    node.denied = false;
    chmod(path, 0660);
    settle();
    assert_true(input_has_keyboard(input));
}

TEST(dropped_events_make_no_presses)
{
    plug();
    start();
    emit(EV_SYN, SYN_DROPPED, 0);
    emit(EV_KEY, KEY_Q, 1);
    emit(EV_SYN, SYN_REPORT, 0);
    emit(EV_KEY, KEY_H, 1);
    expect_press(KEY_H, false);
}

TEST(a_power_button_is_left_alone)
{
    node.keys[0] = KEY_SLEEP;
    plug();
    start();
    assert_false(node.open);
}

TEST(a_remote_with_a_power_key_is_read_but_not_grabbed)
{
    node.keys[0] = KEY_ENTER;
    plug();
    start();
    assert_true(node.open && !node.grabbed);
}

TEST(a_keypad_that_cannot_quit_is_no_keyboard)
{
    node = (struct libevdev){.keys = {KEY_KPPLUS}};
    plug();
    start();
    assert_true(node.grabbed && !input_has_keyboard(input));
}

TEST(a_keyboard_that_another_program_grabbed_does_not_count)
{
    node.taken = true;
    plug();
    start();
    assert_false(input_has_keyboard(input));
}

TEST(the_key_that_quits_is_followed_until_it_is_up)
{
    plug();
    start();
    emit(EV_KEY, KEY_Q, 1);
    expect_press(KEY_Q, false);
    emit(EV_KEY, KEY_Q, 0);
    input_destroy(input);
    input = NULL;
    assert_int_equal(node.values[KEY_Q], 0);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_held_key_presses_once_and_then_repeats),
        CASE(a_press_carries_the_modifiers_of_its_moment),
        CASE(the_enter_that_started_us_delays_the_grab_and_presses_nothing),
        CASE(keyboards_come_and_go_with_their_directory),
        CASE(a_device_that_fails_is_dropped),
        CASE(a_node_is_read_once_its_permissions_allow),
        CASE(dropped_events_make_no_presses),
        CASE(a_power_button_is_left_alone),
        CASE(a_remote_with_a_power_key_is_read_but_not_grabbed),
        CASE(a_keypad_that_cannot_quit_is_no_keyboard),
        CASE(a_keyboard_that_another_program_grabbed_does_not_count),
        CASE(the_key_that_quits_is_followed_until_it_is_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
