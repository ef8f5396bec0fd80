/* One /dev/cecN, on which the program is a CEC playback device. */
#pragma once

#include <stdint.h>

#include "base/error.h"

enum tv_request {
    TV_NOTHING,
    TV_SWITCH_INPUT, /* to this adapter */
    TV_WAKE,         /* and then switch the input */
    TV_STANDBY,
};

struct cec_adapter {
    char path[32];
    int fd;
    uint16_t physical_address;
    uint8_t logical_address; /* CEC_LOG_ADDR_INVALID until the kernel has claimed one */
    enum tv_request pending; /* it is sent when there is a logical address */
    bool is_active_source;
};

/* Opens the adapter and starts to claim an address. On failure nothing is left open. */
bool cec_adapter_init(struct cec_adapter *adapter, const char *path, struct error *error);

/* Releases the address and closes the adapter. */
void cec_adapter_finish(struct cec_adapter *adapter);

/* Replaces a request that is still pending. */
void cec_adapter_request(struct cec_adapter *adapter, enum tv_request request);

/* Handles all pending events and messages. Returns false if the adapter is gone. */
bool cec_adapter_dispatch(struct cec_adapter *adapter);
