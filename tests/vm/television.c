/*
 * Acts as the television on the kernel's vivid driver, whose /dev/cec0 is wired to /dev/cec1.
 *
 *     television listen        claims the TV's address, prints "ready", then each message in hex
 *     television send BYTE...  sends one message, in hex; fails if nobody acknowledges it
 *     television plug 0|1      pulls the HDMI cable out, or puts it back
 */
#include <err.h>
#include <fcntl.h>
#include <linux/cec.h>
#include <linux/videodev2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#define HDMI_INPUT 3
#define HDMI_OUTPUT 1

static void call(int fd, unsigned long request, void *argument)
{
    if (ioctl(fd, request, argument) != 0)
        err(1, "ioctl %lx", request);
}

static void print_messages(int fd)
{
    call(fd, CEC_S_MODE, &(__u32){CEC_MODE_INITIATOR | CEC_MODE_FOLLOWER});
    call(fd, CEC_ADAP_S_LOG_ADDRS,
         &(struct cec_log_addrs){.cec_version = CEC_OP_CEC_VERSION_1_4,
                                 .num_log_addrs = 1,
                                 .vendor_id = CEC_VENDOR_ID_NONE,
                                 .primary_device_type = {CEC_OP_PRIM_DEVTYPE_TV},
                                 .log_addr_type = {CEC_LOG_ADDR_TYPE_TV}});
    puts("ready");
    while (fflush(stdout) == 0) {
        struct cec_msg message = {0};
        call(fd, CEC_RECEIVE, &message);
        for (unsigned i = 0; i < message.len; i++)
            printf("%02x%c", message.msg[i], i + 1 < message.len ? ' ' : '\n');
    }
}

static int send_message(int fd, char **bytes)
{
    struct cec_msg message = {0};
    for (; *bytes && message.len < CEC_MAX_MSG_SIZE; bytes++)
        message.msg[message.len++] = strtol(*bytes, NULL, 16);
    call(fd, CEC_TRANSMIT, &message);
    return message.tx_status & CEC_TX_STATUS_OK ? 0 : 1;
}

/* vivid gives the source its physical address only when the EDID is set. */
static void set_edid_again(void)
{
    __u8 bytes[2 * 128];
    struct v4l2_edid edid = {.pad = HDMI_INPUT, .blocks = 2, .edid = bytes};
    int fd = open("/dev/video0", O_RDWR | O_CLOEXEC);
    call(fd, VIDIOC_G_EDID, &edid);
    call(fd, VIDIOC_S_EDID, &edid);
}

static void plug(int in)
{
    int fd = open("/dev/video1", O_RDWR | O_CLOEXEC);
    call(fd, VIDIOC_S_OUTPUT, &(int){HDMI_OUTPUT});
    struct v4l2_queryctrl control = {0};
    while (strcmp((const char *)control.name, "Display Present") != 0) {
        control.id |= V4L2_CTRL_FLAG_NEXT_CTRL;
        call(fd, VIDIOC_QUERYCTRL, &control);
    }
    call(fd, VIDIOC_S_CTRL, &(struct v4l2_control){control.id, in});
    if (in)
        set_edid_again();
}

int main(int count, char **arguments)
{
    int fd = open("/dev/cec0", O_RDWR | O_CLOEXEC);
    if (count == 2 && strcmp(arguments[1], "listen") == 0)
        print_messages(fd);
    else if (count > 2 && strcmp(arguments[1], "send") == 0)
        return send_message(fd, arguments + 2);
    else if (count == 3 && strcmp(arguments[1], "plug") == 0)
        plug(strcmp(arguments[2], "1") == 0);
    else
        errx(2, "usage: television listen | send BYTE... | plug 0|1");
    return 0;
}
