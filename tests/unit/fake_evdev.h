/*
 * Input devices for tests. The nodes are FIFOs. The real libevdev keeps each device's capabilities
 * and state, and only its calls that need the kernel are replaced.
 */
#pragma once

#include <libevdev/libevdev.h>

#include "input/input.h"

struct node {
    struct libevdev *evdev;
    bool denied, busy, unplugged, open, grabbed;
    int fd, writer;
    char path[64];
};

struct input_rig {
    struct node nodes[3]; /* each starts with no capabilities */
    struct input *input;
    struct input_report report;
    int64_t now_ms; /* the time that events carry */
    char root[32], directory[48];
};

extern struct input_rig rig;

int rig_set_up(void **state);
int rig_tear_down(void **state);
void rig_start(void);

/* Expects the descriptor to be readable, no report to follow, and the descriptor to be idle then.
 */
void rig_expect_no_report(void);

void rig_expect_press(int code, bool repeat);

#define node_enable(node, type, ...) node_enable_codes(node, type, (const int[]){__VA_ARGS__, -1})

/* Absolute axes run from 100 to 199, except hats, slots and tracking ids. */
void node_enable_codes(struct node *node, int type, const int *codes);
void node_plug(struct node *node);
void node_unplug(struct node *node);

/* Events between SYN_DROPPED and the next SYN_REPORT are returned as libevdev's sync events. */
void node_emit(struct node *node, int type, int code, int value);
