#include "render/placement.h"

/* The place of the whole scene, if its `part` is at `fitted`. */
static struct rect place_around(struct size scene, struct rect part, struct rect fitted)
{
    return (struct rect){
        fitted.x - mul_div_round(part.x, fitted.width, part.width),
        fitted.y - mul_div_round(part.y, fitted.height, part.height),
        max64(mul_div_round(scene.width, fitted.width, part.width), 1),
        max64(mul_div_round(scene.height, fitted.height, part.height), 1),
    };
}

static struct rect fit_into(enum fit fit, struct size size, struct rect area)
{
    return rect_moved(fit_place(fit, size, rect_size(area)), area.x, area.y);
}

struct placement placement_of(const struct renderer_config *config)
{
    const struct rect output = rect_of_size(size_rotated(config->output, config->rotation));
    struct rect whole = output;
    if (config->whole.width > 0)
        whole = rect_moved(rect_of_size(config->whole), -config->origin.x, -config->origin.y);
    if (rect_is_empty(config->part))
        return (struct placement){fit_into(config->fit, config->scene, whole), output, whole};

    const struct rect fitted = fit_into(config->fit, rect_size(config->part), whole);
    const struct rect scene = place_around(config->scene, config->part, fitted);
    return (struct placement){scene, rect_intersect(fitted, output), scene};
}

struct placement placement_moved(struct placement placement, struct point corner)
{
    return (struct placement){rect_moved(placement.scene, corner.x, corner.y),
                              rect_moved(placement.window, corner.x, corner.y),
                              rect_moved(placement.wall, corner.x, corner.y)};
}
