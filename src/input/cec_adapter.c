#include "input/cec_adapter.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Needs string.h before it. */
#include <linux/cec-funcs.h>

#define OSD_NAME "kmsprite" /* as a television lists its sources */

static bool fail_call(const char *path, struct error *error)
{
    if (errno == EACCES || errno == EPERM)
        return fail_system(error,
                           "no permission to use %s; type \"sudo usermod -aG video $USER\" and "
                           "log in again",
                           path);
    return fail_system(error, "cannot use %s: %s", path, strerror(errno));
}

static bool claim_address(const struct cec_adapter *adapter, struct error *error)
{
    struct cec_log_addrs current;
    if (ioctl(adapter->fd, CEC_ADAP_G_LOG_ADDRS, &current) != 0)
        return fail_call(adapter->path, error);
    /* An address outlives its process, so one named OSD_NAME is from a killed player: use it. */
    if (current.num_log_addrs > 0 && strcmp(current.osd_name, OSD_NAME) != 0)
        return fail_system(error,
                           "another program has set up %s; stop it and type \"cec-ctl -d %s "
                           "--clear\"",
                           adapter->path, adapter->path);
    struct cec_log_addrs wanted = {
        .cec_version = CEC_OP_CEC_VERSION_1_4,
        .num_log_addrs = 1,
        .vendor_id = CEC_VENDOR_ID_NONE,
        .flags = CEC_LOG_ADDRS_FL_ALLOW_RC_PASSTHRU,
        .osd_name = OSD_NAME,
        .primary_device_type = {CEC_OP_PRIM_DEVTYPE_PLAYBACK},
        .log_addr_type = {CEC_LOG_ADDR_TYPE_PLAYBACK},
    };
    uint32_t mode = CEC_MODE_INITIATOR | CEC_MODE_FOLLOWER;
    if (ioctl(adapter->fd, CEC_S_MODE, &mode) != 0 ||
        (current.num_log_addrs == 0 && ioctl(adapter->fd, CEC_ADAP_S_LOG_ADDRS, &wanted) != 0))
        return fail_call(adapter->path, error);
    return true;
}

bool cec_adapter_init(struct cec_adapter *adapter, const char *path, struct error *error)
{
    *adapter = (struct cec_adapter){.fd = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC),
                                    .logical_address = CEC_LOG_ADDR_INVALID};
    snprintf(adapter->path, sizeof adapter->path, "%s", path);
    if (adapter->fd < 0)
        return fail_call(path, error);
    if (claim_address(adapter, error))
        return true;
    close(adapter->fd);
    return false;
}

void cec_adapter_finish(struct cec_adapter *adapter)
{
    ioctl(adapter->fd, CEC_ADAP_S_LOG_ADDRS, &(struct cec_log_addrs){0});
    close(adapter->fd);
}

static bool announce_active_source(struct cec_adapter *adapter)
{
    struct cec_msg message;
    cec_msg_init(&message, adapter->logical_address, CEC_LOG_ADDR_BROADCAST);
    cec_msg_active_source(&message, adapter->physical_address);
    adapter->is_active_source = true;
    return ioctl(adapter->fd, CEC_TRANSMIT, &message) == 0;
}

static bool tell_television(const struct cec_adapter *adapter, uint8_t sender, uint8_t opcode)
{
    struct cec_msg message;
    cec_msg_init(&message, sender, CEC_LOG_ADDR_TV);
    message.msg[message.len++] = opcode;
    return ioctl(adapter->fd, CEC_TRANSMIT, &message) == 0;
}

/* Some televisions drop the hot-plug line in standby, which takes both addresses away. */
static bool has_hot_plug(const struct cec_adapter *adapter)
{
    return adapter->physical_address != CEC_PHYS_ADDR_INVALID;
}

static bool send_request(struct cec_adapter *adapter, enum tv_request request)
{
    if (request == TV_STANDBY) {
        adapter->is_active_source = false;
        return tell_television(adapter, adapter->logical_address, CEC_MSG_STANDBY);
    }
    if (request == TV_WAKE &&
        !tell_television(adapter, adapter->logical_address, CEC_MSG_IMAGE_VIEW_ON))
        return false;
    return announce_active_source(adapter);
}

/* A request is sent only once. Some televisions toggle the hot-plug line when the viewer chooses
 * another input, and a second announcement would take the screen back. */
static void send_pending(struct cec_adapter *adapter)
{
    if (adapter->pending == TV_NOTHING)
        return;
    if (adapter->logical_address != CEC_LOG_ADDR_INVALID) {
        if (send_request(adapter, adapter->pending))
            adapter->pending = TV_NOTHING;
    } else if (adapter->pending == TV_WAKE && !has_hot_plug(adapter)) {
        /* The kernel sends this message even with no address. */
        tell_television(adapter, CEC_LOG_ADDR_UNREGISTERED, CEC_MSG_IMAGE_VIEW_ON);
    }
}

void cec_adapter_request(struct cec_adapter *adapter, enum tv_request request)
{
    /* A standby that waited for such a television would undo the viewer's switching it on. */
    bool is_off = !has_hot_plug(adapter) && adapter->pending != TV_WAKE;
    adapter->pending = request == TV_STANDBY && is_off ? TV_NOTHING : request;
    send_pending(adapter);
}

static void handle_state_change(struct cec_adapter *adapter,
                                const struct cec_event_state_change *state)
{
    adapter->physical_address = state->phys_addr;
    adapter->logical_address =
        state->log_addr_mask ? __builtin_ctz(state->log_addr_mask) : CEC_LOG_ADDR_INVALID;
    send_pending(adapter);
}

/* Follows which input is chosen, and tells a television that has just woken and asks. */
static void handle_broadcast(struct cec_adapter *adapter, const struct cec_msg *message)
{
    __u16 previous, chosen;
    switch (cec_msg_opcode(message)) {
    case CEC_MSG_SET_STREAM_PATH:
        cec_ops_set_stream_path(message, &chosen);
        break;
    case CEC_MSG_ROUTING_CHANGE:
        cec_ops_routing_change(message, &previous, &chosen);
        break;
    case CEC_MSG_ACTIVE_SOURCE:
        adapter->is_active_source = false;
        return;
    case CEC_MSG_REQUEST_ACTIVE_SOURCE:
        if (adapter->is_active_source)
            announce_active_source(adapter);
        return;
    default:
        return;
    }
    adapter->is_active_source = has_hot_plug(adapter) && chosen == adapter->physical_address;
    if (adapter->is_active_source)
        announce_active_source(adapter);
}

static void reply_to(const struct cec_adapter *adapter, const struct cec_msg *message)
{
    struct cec_msg reply;
    cec_msg_init(&reply, cec_msg_destination(message), cec_msg_initiator(message));
    switch (cec_msg_opcode(message)) {
    case CEC_MSG_GIVE_DEVICE_POWER_STATUS:
        cec_msg_report_power_status(&reply, CEC_OP_POWER_STATUS_ON);
        break;
    case CEC_MSG_MENU_REQUEST: /* some televisions send keys only while a menu is active */
        cec_msg_menu_status(&reply, CEC_OP_MENU_STATE_ACTIVATED);
        break;
    case CEC_MSG_USER_CONTROL_PRESSED: /* the kernel has made these two into evdev events */
    case CEC_MSG_USER_CONTROL_RELEASED:
    case CEC_MSG_FEATURE_ABORT:
        return;
    default:
        cec_msg_feature_abort(&reply, cec_msg_opcode(message), CEC_OP_ABORT_UNRECOGNIZED_OP);
    }
    ioctl(adapter->fd, CEC_TRANSMIT, &reply);
}

static void handle_message(struct cec_adapter *adapter, const struct cec_msg *message)
{
    /* The result of each transmission also arrives here, with its sequence number. */
    if (message->sequence != 0 || message->len < 2)
        return;
    if (cec_msg_is_broadcast(message))
        handle_broadcast(adapter, message);
    else if (cec_msg_initiator(message) != CEC_LOG_ADDR_UNREGISTERED)
        reply_to(adapter, message);
}

bool cec_adapter_dispatch(struct cec_adapter *adapter)
{
    for (struct cec_event event; ioctl(adapter->fd, CEC_DQEVENT, &event) == 0;) {
        if (event.event == CEC_EVENT_STATE_CHANGE)
            handle_state_change(adapter, &event.state_change);
    }
    for (;;) {
        struct cec_msg message = {0};
        if (ioctl(adapter->fd, CEC_RECEIVE, &message) != 0)
            return errno == EAGAIN;
        handle_message(adapter, &message);
    }
}
