/*
 * gadget FIFO NAME ADDRESS CODE...
 *
 * An input device for the guest, with these codes and properties, for as long as it runs. It prints
 * its node. Each line written to FIFO.in is sent as events, as in "BTN_SOUTH=1 SYN_REPORT=0", and
 * answered by a line in FIFO.out.
 */
#include <err.h>
#include <fcntl.h>
#include <libevdev/libevdev-uinput.h>
#include <limits.h>
#include <linux/uinput.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static struct input_absinfo range_of(int axis)
{
    if (axis == ABS_HAT0X || axis == ABS_HAT0Y)
        return (struct input_absinfo){.minimum = -1, .maximum = 1};
    if (axis == ABS_MT_SLOT || axis == ABS_MT_TRACKING_ID)
        return (struct input_absinfo){.maximum = 9};
    return (struct input_absinfo){.minimum = 200, .maximum = 3799};
}

static void enable(struct libevdev *evdev, const char *name)
{
    int property = libevdev_property_from_name(name);
    int type = libevdev_event_type_from_code_name(name);
    int code = libevdev_event_code_from_code_name(name);
    const struct input_absinfo range = range_of(code);
    if (property >= 0
            ? libevdev_enable_property(evdev, property)
            : libevdev_enable_event_code(evdev, type, code, type == EV_ABS ? &range : NULL))
        errx(1, "cannot enable %s", name);
}

static FILE *open_fifo(const char *stem, const char *ending)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s.%s", stem, ending);
    FILE *fifo = mkfifo(path, 0600) == 0 ? fopen(path, "r+e") : NULL;
    if (!fifo)
        err(1, "%s", path);
    return fifo;
}

static void send_line(const struct libevdev_uinput *device, char *line)
{
    for (char *value; (value = strsep(&line, " "));) {
        const char *name = strsep(&value, "=");
        if (!value || libevdev_uinput_write_event(device, libevdev_event_type_from_code_name(name),
                                                  libevdev_event_code_from_code_name(name),
                                                  strtol(value, NULL, 10)) != 0)
            errx(1, "cannot send %s", name);
    }
}

int main(int count, char **arguments)
{
    if (count < 5)
        errx(2, "usage: gadget FIFO NAME ADDRESS CODE...");
    FILE *orders = open_fifo(arguments[1], "in"), *answers = open_fifo(arguments[1], "out");
    struct libevdev *evdev = libevdev_new();
    libevdev_set_name(evdev, arguments[2]);
    for (int i = 4; i < count; i++)
        enable(evdev, arguments[i]);
    struct libevdev_uinput *device;
    int fd = open("/dev/uinput", O_RDWR | O_CLOEXEC);
    if (ioctl(fd, UI_SET_PHYS, arguments[3]) != 0 ||
        libevdev_uinput_create_from_device(evdev, fd, &device) != 0)
        err(1, "cannot make the device");
    puts(libevdev_uinput_get_devnode(device));
    fflush(stdout);

    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, orders) > 0;) {
        send_line(device, line);
        fputs("sent\n", answers);
        fflush(answers);
    }
    return 1;
}
