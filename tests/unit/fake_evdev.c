#include "fake_evdev.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "unit.h"

struct input_rig rig;

static struct node *node_of(const struct libevdev *evdev)
{
    struct node *node = rig.nodes;
    while (node->evdev != evdev)
        node++;
    return node;
}

static bool is_same_file(int fd, int other_fd)
{
    struct stat a, b;
    return other_fd >= 0 && fstat(fd, &a) == 0 && fstat(other_fd, &b) == 0 && a.st_ino == b.st_ino;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

__typeof__(libevdev_new_from_fd) __wrap_libevdev_new_from_fd;
__typeof__(libevdev_free) __wrap_libevdev_free, __real_libevdev_free;
__typeof__(libevdev_grab) __wrap_libevdev_grab;
__typeof__(libevdev_next_event) __wrap_libevdev_next_event;

int __wrap_libevdev_new_from_fd(int fd, struct libevdev **evdev)
{
    struct node *node = rig.nodes;
    while (!is_same_file(fd, node->writer))
        node++;
    node->fd = fd;
    node->open = !node->denied;
    *evdev = node->evdev;
    return node->denied ? -EACCES : 0;
}

void __wrap_libevdev_free(struct libevdev *evdev)
{
    node_of(evdev)->open = node_of(evdev)->grabbed = false;
}

int __wrap_libevdev_grab(struct libevdev *evdev, enum libevdev_grab_mode mode)
{
    struct node *node = node_of(evdev);
    node->grabbed = mode == LIBEVDEV_GRAB && !node->busy;
    return node->busy ? -EBUSY : 0;
}

int __wrap_libevdev_next_event(struct libevdev *evdev, unsigned flags, struct input_event *event)
{
    const struct node *node = node_of(evdev);
    bool syncing = flags & LIBEVDEV_READ_FLAG_SYNC;
    if (node->unplugged)
        return -ENODEV;
    if (read(node->fd, event, sizeof *event) != sizeof *event || (syncing && event->type == EV_SYN))
        return -EAGAIN;
    if (event->type == EV_KEY || event->type == EV_ABS)
        assert_int_equal(libevdev_set_event_value(evdev, event->type, event->code, event->value),
                         0);
    return syncing || (event->type == EV_SYN && event->code == SYN_DROPPED)
               ? LIBEVDEV_READ_STATUS_SYNC
               : LIBEVDEV_READ_STATUS_SUCCESS;
}

int rig_tear_down(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rig.nodes); i++)
        node_unplug(&rig.nodes[i]);
    input_destroy(rig.input);
    bool left_open = false;
    for (size_t i = 0; i < COUNT_OF(rig.nodes); i++) {
        left_open |= rig.nodes[i].open;
        __real_libevdev_free(rig.nodes[i].evdev);
    }
    return left_open || rmdir(rig.root) != 0;
}

// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

int rig_set_up(void **state)
{
    (void)state;
    rig = (struct input_rig){.root = "/tmp/kmsprite-XXXXXX", .now_ms = 1000};
    if (!mkdtemp(rig.root))
        return -1;
    snprintf(rig.directory, sizeof rig.directory, "%s/input", rig.root);
    for (int i = 0; i < (int)COUNT_OF(rig.nodes); i++) {
        rig.nodes[i] = (struct node){.evdev = libevdev_new(), .writer = -1};
        snprintf(rig.nodes[i].path, sizeof rig.nodes[i].path, "%s/event%d", rig.directory, i);
    }
    return 0;
}

void rig_start(void)
{
    struct error error;
    rig.input = input_create_in(rig.directory, true, &(struct log){0}, &error);
    assert_non_null(rig.input);
}

void rig_expect_no_report(void)
{
    struct pollfd wait = {.fd = input_fd(rig.input), .events = POLLIN};
    assert_int_equal(poll(&wait, 1, 10000), 1);
    assert_false(input_next(rig.input, &rig.report));
    assert_int_equal(poll(&wait, 1, 0), 0);
}

void rig_expect_press(int code, bool repeat)
{
    assert_true(input_next(rig.input, &rig.report));
    assert_true(rig.report.is_key);
    assert_int_equal(rig.report.press.code, code);
    assert_int_equal(rig.report.press.repeat, repeat);
}

static struct input_absinfo range_of(int axis)
{
    if (axis == ABS_HAT0X || axis == ABS_HAT0Y)
        return (struct input_absinfo){.minimum = -1, .maximum = 1};
    if (axis == ABS_MT_SLOT || axis == ABS_MT_TRACKING_ID)
        return (struct input_absinfo){.maximum = 9};
    return (struct input_absinfo){.minimum = 100, .maximum = 199};
}

void node_enable_codes(struct node *node, int type, const int *codes)
{
    for (; *codes >= 0; codes++) {
        const struct input_absinfo range = range_of(*codes);
        assert_int_equal(
            libevdev_enable_event_code(node->evdev, type, *codes, type == EV_ABS ? &range : NULL),
            0);
    }
}

void node_plug(struct node *node)
{
    mkdir(rig.directory, 0700);
    assert_int_equal(mkfifo(node->path, 0600), 0);
    node->writer = open(node->path, O_RDWR | O_CLOEXEC);
}

void node_unplug(struct node *node)
{
    if (node->writer >= 0)
        close(node->writer);
    node->writer = -1;
    unlink(node->path);
    rmdir(rig.directory);
}

void node_emit(struct node *node, int type, int code, int value)
{
    struct input_event event = {.type = type, .code = code, .value = value};
    event.input_event_sec = rig.now_ms / 1000;
    event.input_event_usec = rig.now_ms % 1000 * 1000;
    assert_int_equal(write(node->writer, &event, sizeof event), sizeof event);
}
