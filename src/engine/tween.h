/* Starts and stops tweens and moves, by setting the tracks of their layers. */
#pragma once

#include "engine/layer.h"

/* A tween has one event, its end. The times are scene times. */
struct tween {
    struct layer_context *context;
    uint32_t index; /* into the plan's tweens */
    flicks end;     /* or NEVER */
    flicks not_before;
};

void tween_start(struct tween *tween);

/* Holds each property that no later tween or move has taken over. */
void tween_stop(struct tween *tween);

/* Handles the end, and returns the actions to run. */
struct action_list tween_fire(struct tween *tween);

/* What tween_start() or tween_stop() costs. */
int64_t tween_work(const struct tween *tween);

/* Takes a layer from its present position to another. */
void tween_move(struct layer *layer, const fixed position[2], flicks time, enum ease ease);
