#include "render/rotation.h"

struct rotation rotation_of_output(struct size output, int degrees)
{
    struct size upright = size_rotated(output, degrees), grid = size_in_tiles(upright);
    struct size frame = {
        degrees == 180 || degrees == 270 ? grid.width * TILE_WIDTH : upright.width,
        degrees == 90 || degrees == 180 ? grid.height * TILE_HEIGHT : upright.height,
    };
    struct rect visible = {frame.width - upright.width, frame.height - upright.height,
                           upright.width, upright.height};
    return (struct rotation){degrees, frame, visible};
}

void rotation_transform_damage(const struct rotation *rotation, struct damage *damage)
{
    int kept = 0;
    for (int i = 0; i < damage->count; i++) {
        struct rect part = rect_intersect(damage->rects[i], rotation->visible);
        if (!rect_is_empty(part))
            damage->rects[kept++] = rect_rotated(part, rotation->frame, rotation->degrees);
    }
    damage->count = kept;
}
