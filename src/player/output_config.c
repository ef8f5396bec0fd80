#include "player/output_config.h"

#include "scene/scene.h"

void output_config_set_displays(struct output_config *config, const struct display_list *displays)
{
    config->display = displays->items[0];
    config->others.count = 0;
    for (int i = 1; i < displays->count; i++)
        config->others.items[config->others.count++] = displays->items[i];
}

struct display_list output_config_displays(const struct output_config *config)
{
    struct display_list displays = {{config->display}, config->display ? 1 : 0};
    for (int i = 0; i < config->others.count; i++)
        displays.items[displays.count++] = config->others.items[i];
    return displays;
}

static int rotation_of(const struct output_config *config, const struct display *display)
{
    return config->rotation >= 0 ? config->rotation : display->info.rotation;
}

/* A display keeps the size of its latest screen, so one that is unplugged keeps its place. */
static struct size find_places(const struct output_config *config, struct rect *places)
{
    const struct display_list displays = output_config_displays(config);
    struct size sizes[MAX_DISPLAYS] = {0};
    for (int i = 0; i < displays.count; i++)
        sizes[i] =
            size_rotated(displays.items[i]->info.size, rotation_of(config, displays.items[i]));
    return layout_arrange(config->layout, sizes, displays.count, places);
}

void output_config_arrange(const struct output_config *config,
                           struct renderer_config renderings[MAX_DISPLAYS])
{
    const struct display_list displays = output_config_displays(config);
    struct rect places[MAX_DISPLAYS];
    const struct size whole = find_places(config, places);
    for (int i = 0; i < displays.count; i++) {
        const bool shows_all =
            config->layout == LAYOUT_MIRROR || size_equal(rect_size(places[i]), whole);
        renderings[i] = (struct renderer_config){
            .output = displays.items[i]->info.size,
            .rotation = rotation_of(config, displays.items[i]),
            .cpu = config->cpu,
            .threads = config->threads,
            .part = config->part,
            .whole = shows_all ? (struct size){0} : whole,
            .origin = {places[i].x, places[i].y},
        };
    }
}

struct size output_screen_size(const struct output_config *config)
{
    struct rect places[MAX_DISPLAYS];
    const struct size whole = find_places(config, places);
    if (whole.width == 0)
        return DEFAULT_SCREEN;
    return (struct size){min64(whole.width, MAX_SIDE), min64(whole.height, MAX_SIDE)};
}
