#include "input/input.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/monotonic.h"
#include "input/cec.h"
#include "input/device.h"
#include "input/repeater.h"

#define RELEASE_TIMEOUT_NS NS_PER_SECOND

/* Longer than USB takes to poll every interface of a device, and shorter than a double tap. */
#define DUPLICATE_WINDOW_NS (50 * NS_PER_MS)

struct input {
    struct log log;
    const char *directory;
    bool grabs, away;
    int epoll_fd, inotify_fd;
    int directory_watch;
    ARRAY(struct device) devices;
    struct repeater repeater;
    struct cec *cec;         /* or NULL */
    bool cancel_pending;     /* a device was removed while its finger was down */
    struct error open_error; /* of the last node that could not be opened */
};

static bool watch_fd(struct input *input, int fd)
{
    struct epoll_event readable = {.events = EPOLLIN};
    return epoll_ctl(input->epoll_fd, EPOLL_CTL_ADD, fd, &readable) == 0;
}

static struct device *find_device(struct input *input, const char *path)
{
    for (size_t i = 0; i < input->devices.count; i++) {
        if (strcmp(input->devices.items[i].path, path) == 0)
            return &input->devices.items[i];
    }
    return NULL;
}

static void remove_device(struct input *input, struct device *device)
{
    input->cancel_pending |= touch_tracker_cancel(&device->touch);
    epoll_ctl(input->epoll_fd, EPOLL_CTL_DEL, device->fd, NULL);
    device_finish(device);
    *device = input->devices.items[--input->devices.count];
}

/* The power key of a television's remote would otherwise reach the system, which shuts down and
 * cannot be switched on again from that remote. */
static void grab_if_cec(const struct input *input, struct device *device)
{
    device->wants_grab |= input->grabs && input->cec && device_is_cec(device->evdev);
}

static void add_device(struct input *input, const char *path)
{
    struct device device;
    int result = device_init(&device, path);
    if (result < 0) {
        device_open_error(path, result, &input->open_error);
        return;
    }
    device.wants_grab &= input->grabs;
    grab_if_cec(input, &device);
    if (!device_kind_is_used(device.kind)) {
        device_finish(&device);
    } else if (!watch_fd(input, device.fd) || !array_push(&input->devices, device)) {
        log_line(&input->log, "cannot read %s: %s", path, strerror(errno));
        device_finish(&device);
    }
}

static void update_node(struct input *input, const char *name, bool exists)
{
    char path[sizeof input->devices.items->path];
    if (input->away || !device_is_node_name(name) ||
        snprintf(path, sizeof path, "%s/%s", input->directory, name) >= (int)sizeof path)
        return;
    struct device *known = find_device(input, path);
    if (exists && !known)
        add_device(input, path);
    else if (!exists && known)
        remove_device(input, known);
}

/* A new node may be unreadable until udev has set its group, hence IN_ATTRIB. The watch is added
 * before the directory is listed, so that no node is missed. */
static void scan_directory(struct input *input)
{
    input->directory_watch =
        inotify_add_watch(input->inotify_fd, input->directory, IN_CREATE | IN_ATTRIB | IN_DELETE);
    DIR *directory = opendir(input->directory);
    if (!directory)
        return;
    for (const struct dirent *entry; (entry = readdir(directory));)
        update_node(input, entry->d_name, true);
    closedir(directory);
}

/* The kernel makes the directory for the first device and removes it after the last. */
static bool watch_parent(struct input *input)
{
    char parent[PATH_MAX];
    snprintf(parent, sizeof parent, "%.*s", (int)(basename(input->directory) - input->directory),
             input->directory);
    return inotify_add_watch(input->inotify_fd, parent, IN_CREATE) >= 0;
}

static void handle_inotify_event(struct input *input, const struct inotify_event *change)
{
    const char *name = change->len ? change->name : "";
    if (change->wd == input->directory_watch && !(change->mask & IN_Q_OVERFLOW))
        update_node(input, name, !(change->mask & IN_DELETE));
    else if (change->mask & IN_Q_OVERFLOW || strcmp(name, basename(input->directory)) == 0)
        scan_directory(input);
}

static void read_inotify_events(struct input *input)
{
    alignas(struct inotify_event) char changes[4096];
    for (ssize_t length; (length = read(input->inotify_fd, changes, sizeof changes)) > 0;) {
        for (ssize_t at = 0; at < length;) {
            const struct inotify_event *change = (const void *)(changes + at);
            handle_inotify_event(input, change);
            at += sizeof *change + change->len;
        }
    }
}

static bool is_held(const struct input *input, int left, int right)
{
    for (size_t i = 0; i < input->devices.count; i++) {
        const struct device *device = &input->devices.items[i];
        if (device_is_down(device, left) || device_is_down(device, right))
            return true;
    }
    return false;
}

/* Some keypads send each press on two nodes. The node that is read first counts, while its key is
 * held and for at least DUPLICATE_WINDOW_NS. */
static bool is_duplicate(const struct input *input, const struct device *device, int code)
{
    for (size_t i = 0; i < input->devices.count; i++) {
        const struct device *other = &input->devices.items[i];
        if ((other->pressed[code] || device->event_ns < other->duplicate_until_ns[code]) &&
            device_is_sibling(device, other))
            return true;
    }
    return false;
}

/* Returns false if the press must not be reported. */
static bool accept_press(struct input *input, struct device *device, struct key_press press)
{
    if (press.repeat)
        return true;
    if (is_duplicate(input, device, press.code)) {
        device->pressed[press.code] = false; /* so that its repeats do not count either */
        return false;
    }
    device->duplicate_until_ns[press.code] = device->event_ns + DUPLICATE_WINDOW_NS;
    if (is_dpad_code(press.code))
        repeater_set(&input->repeater, press.code);
    return true;
}

static void cancel_other_touches(struct input *input, const struct device *device)
{
    for (size_t i = 0; i < input->devices.count; i++) {
        if (&input->devices.items[i] != device)
            touch_tracker_cancel(&input->devices.items[i].touch);
    }
}

/* Adds the device and the modifiers to a report. Always returns true. */
static bool complete_report(struct input *input, const struct device *device,
                            struct input_report *report)
{
    if (!report->is_key && report->pointing.phase == POINTING_DOWN)
        cancel_other_touches(input, device);
    report->path = device->path;
    report->name = libevdev_get_name(device->evdev);
    report->press.time_ns = device->event_ns;
    report->press.ctrl = is_held(input, KEY_LEFTCTRL, KEY_RIGHTCTRL);
    report->press.alt = is_held(input, KEY_LEFTALT, KEY_RIGHTALT);
    report->press.shift = is_held(input, KEY_LEFTSHIFT, KEY_RIGHTSHIFT);
    return true;
}

static bool read_devices(struct input *input, struct input_report *report)
{
    for (size_t i = 0; i < input->devices.count && !input->cancel_pending;) {
        struct device *device = &input->devices.items[i];
        enum device_status status = device_next(device, report);
        if (status == DEVICE_BUSY)
            log_line(&input->log, "another program has grabbed %s, so it will not work here",
                     device->path);
        if (status == DEVICE_NO_REPORT)
            i++;
        else if (status != DEVICE_REPORT)
            remove_device(input, device);
        else if (!report->is_key || accept_press(input, device, report->press))
            return complete_report(input, device, report);
    }
    return false;
}

static bool report_pending_cancel(struct input *input, struct input_report *report)
{
    bool was_pending = input->cancel_pending;
    input->cancel_pending = false;
    *report = (struct input_report){.pointing.phase = POINTING_CANCEL};
    return was_pending;
}

static bool repeat_dpad(struct input *input, struct input_report *report)
{
    int code = input->repeater.code;
    if (!code)
        return false;
    *report = (struct input_report){.is_key = true, .press = {.code = code, .repeat = true}};
    for (size_t i = 0; i < input->devices.count; i++) {
        const struct device *device = &input->devices.items[i];
        if (device->pressed[code])
            return repeater_read(&input->repeater) && complete_report(input, device, report);
    }
    repeater_set(&input->repeater, 0);
    return false;
}

/* Repeats come last, because the pending events may include the release of the D-pad. */
bool input_next(struct input *input, struct input_report *report)
{
    read_inotify_events(input);
    if (input->cec)
        cec_dispatch(input->cec);
    return read_devices(input, report) || report_pending_cancel(input, report) ||
           repeat_dpad(input, report);
}

int input_fd(const struct input *input)
{
    return input->epoll_fd;
}

bool input_has_keyboard(const struct input *input)
{
    for (size_t i = 0; i < input->devices.count; i++) {
        if (input->devices.items[i].kind == DEVICE_KEYBOARD)
            return true;
    }
    return false;
}

static void discard_presses(struct input *input)
{
    struct input_report report;
    while (input_next(input, &report))
        continue;
}

struct input *input_create_in(const char *directory, bool grabs, const struct log *log,
                              struct error *error)
{
    struct input *input = malloc(sizeof *input);
    if (!input) {
        fail_memory(error);
        return NULL;
    }
    *input = (struct input){
        .log = *log,
        .directory = directory,
        .grabs = grabs,
        .epoll_fd = epoll_create1(EPOLL_CLOEXEC),
        .inotify_fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC),
    };
    repeater_init(&input->repeater);
    if (input->epoll_fd < 0 || input->repeater.fd < 0 || !watch_fd(input, input->repeater.fd) ||
        input->inotify_fd < 0 || !watch_fd(input, input->inotify_fd) || !watch_parent(input)) {
        fail_system(error, "cannot watch %s for keyboards: %s", directory, strerror(errno));
        input_destroy(input);
        return NULL;
    }
    scan_directory(input);
    discard_presses(input); /* this also grabs the devices whose keys are up */
    if (input->devices.count == 0 && input->open_error.fault != FAULT_NONE)
        log_line(log, "keys will not work: %s", input->open_error.message);
    return input;
}

struct input *input_create(const struct log *log, struct error *error)
{
    return input_create_in(INPUT_DIRECTORY, true, log, error);
}

bool input_enable_cec(struct input *input, bool wakes_television, struct error *error)
{
    input->cec = cec_create(&input->log, wakes_television, error);
    if (!input->cec)
        return false;
    for (size_t i = 0; i < input->devices.count; i++)
        grab_if_cec(input, &input->devices.items[i]);
    discard_presses(input); /* this also makes those grabs */
    return watch_fd(input, cec_fd(input->cec)) ||
           fail_system(error, "cannot watch for CEC messages: %s", strerror(errno));
}

void input_set_television_power(struct input *input, bool on)
{
    if (input && input->cec)
        cec_set_power(input->cec, on);
}

static bool has_pressed_key(const struct input *input)
{
    for (size_t i = 0; i < input->devices.count; i++) {
        if (device_has_pressed_key(&input->devices.items[i]))
            return true;
    }
    return false;
}

static void await_release(struct input *input)
{
    const int64_t deadline_ns = monotonic_ns() + RELEASE_TIMEOUT_NS;
    for (int64_t left_ns; has_pressed_key(input) && (left_ns = deadline_ns - monotonic_ns()) > 0;) {
        poll(&(struct pollfd){.fd = input->epoll_fd, .events = POLLIN}, 1, left_ns / NS_PER_MS + 1);
        discard_presses(input);
    }
}

void input_destroy(struct input *input)
{
    if (!input)
        return;
    if (input->grabs)
        await_release(input);
    cec_destroy(input->cec);
    for (size_t i = 0; i < input->devices.count; i++)
        device_finish(&input->devices.items[i]);
    free(input->devices.items);
    repeater_finish(&input->repeater);
    if (input->inotify_fd >= 0)
        close(input->inotify_fd);
    if (input->epoll_fd >= 0)
        close(input->epoll_fd);
    free(input);
}

/* Closing the devices discards their events. After reopening, a keyboard is grabbed only once the
 * console has seen the release of the Ctrl and Alt that switched back. */
void input_set_away(struct input *input, bool away)
{
    input->away = away;
    while (away && input->devices.count > 0)
        remove_device(input, input->devices.items);
    if (!away)
        scan_directory(input);
}
