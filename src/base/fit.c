#include "base/fit.h"

static struct size fit_size(enum fit fit, struct size scene, struct size screen)
{
    int factor = min64(screen.width / scene.width, screen.height / scene.height);
    if (fit == FIT_CENTER || fit == FIT_STRETCH)
        return fit == FIT_CENTER ? scene : screen;
    if (fit == FIT_INTEGER && factor > 0)
        return (struct size){scene.width * factor, scene.height * factor};

    bool scene_is_wider = scene.width * screen.height > screen.width * scene.height;
    struct size size = screen;
    if (scene_is_wider == (fit == FIT_COVER))
        size.width = max64(mul_div_round(scene.width, screen.height, scene.height), 1);
    else
        size.height = max64(mul_div_round(scene.height, screen.width, scene.width), 1);
    return size;
}

struct rect fit_place(enum fit fit, struct size scene, struct size screen)
{
    struct size size = fit_size(fit, scene, screen);
    return (struct rect){floor_div(screen.width - size.width, 2),
                         floor_div(screen.height - size.height, 2), size.width, size.height};
}
