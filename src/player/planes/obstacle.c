#include "player/planes/obstacle.h"

const char *plane_obstacle_text(enum plane_obstacle obstacle)
{
    static const char *const texts[] = {
        [OBSTACLE_NONE] = "",
        [OBSTACLE_PLANES_OFF] = "planes are off",
        [OBSTACLE_NO_OVERLAYS] = "the display offers no overlay planes",
        [OBSTACLE_SCALED_SCENE] = "the scene is scaled to the screen",
        [OBSTACLE_BLEND] = "it has a blend",
        [OBSTACLE_MASK] = "it is faded or cut as part of a larger picture",
        [OBSTACLE_SAMPLED] = "it is turned, between pixels, or scaled with filter = nearest",
        [OBSTACLE_SCALED] = "it is scaled",
        [OBSTACLE_TOO_MANY_ITEMS] = "it has too many sprites or tiles",
        [OBSTACLE_TOO_LARGE] = "it is too large",
        [OBSTACLE_VIDEO] = "planes cannot show this video",
        [OBSTACLE_CHANGES_QUICKLY] = "its picture changes too often",
        [OBSTACLE_AT_REST] = "it is large and at rest",
        [OBSTACLE_NO_PLANE_LEFT] = "no plane is left",
        [OBSTACLE_NO_PLANE_FOR_COVER] = "no plane is left for a layer that it has been behind",
        [OBSTACLE_COVERED] = "it has been behind a layer that cannot go on a plane",
        [OBSTACLE_UNDER_OVERLAY] = "it has been behind the HUD, pointer, error banner or dimming",
        [OBSTACLE_TOO_FAR_BACK] = "too many layers are in front of it",
        [OBSTACLE_BANDWIDTH] = "the planes would read too much memory",
        [OBSTACLE_REFUSED] = "the driver refused it, or display memory is full",
    };
    return texts[obstacle];
}
