/* The overlays in drawing order, as owners for draw_batch_id(). */
#pragma once

enum overlay {
    OVERLAY_HUD,
    OVERLAY_ERROR_BANNER,
    OVERLAY_CURSOR,
    OVERLAY_DIMMER,
};
