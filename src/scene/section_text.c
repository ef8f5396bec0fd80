/* [text NAME] */
#include "scene/loader.h"
#include "scene/scan.h"

#define DEFAULT_FONT_SIZE 24

struct wording {
    const char *text, *font;
    struct lettering lettering;
};

static bool parse_font_size(const char *text, void *value, struct error *error)
{
    const char *at = text;
    int64_t size;
    bool sound = scan_integer(&at, &size);
    scan_word(&at, "px");
    if (!sound || !scan_end(&at) || size < 1 || size > MAX_FONT_SIZE)
        return fail_value(error, text, "a whole number of pixels from 1 to 4096");
    *(int *)value = size;
    return true;
}

static const struct key wording_keys[] = {
    {"text", parse_text, offsetof(struct wording, text)},
    {"font", parse_file_name, offsetof(struct wording, font)},
    {"font-size", parse_font_size, offsetof(struct wording, lettering.size)},
    {"color", parse_color, offsetof(struct wording, lettering.color)},
    {0},
};

static const struct key motion_keys[] = {
    {"velocity", parse_velocity, offsetof(struct text_plan, velocity)},
    {"edge", parse_edge, offsetof(struct text_plan, edge)},
    {"area", parse_area, offsetof(struct text_plan, area)},
    {0},
};

static struct font *open_font(struct loader *loader, const char *name, struct error *error)
{
    char path[PATH_MAX];
    if (name && !path_beside(loader->file, name, path, error))
        return NULL;
    return texts_font(&loader->scene->texts, name ? path : NULL, &loader->scene->budget, error);
}

void read_text_section(struct loader *loader, const struct section *section, size_t index)
{
    struct scene *scene = loader->scene;
    struct texts *texts = &scene->texts;
    struct layer_plan *layer = &loader->layers[index];
    struct text_plan *plan = &layer->text;
    struct wording wording = {"", NULL, {.size = DEFAULT_FONT_SIZE, .color = COLOR_WHITE}};
    *plan = (struct text_plan){.velocity.pace.divisor = 1, .edge = EDGE_WRAP};
    read_keys(loader, section,
              (struct key_table[]){{wording_keys, &wording},
                                   {motion_keys, plan},
                                   start_layer(layer, LAYER_TEXT, section),
                                   {0}});

    if (!texts->letterings)
        texts->letterings = loader_take(loader, scene->plan.layer_count, sizeof(struct lettering));
    if (!texts->letterings)
        return;
    struct error error;
    wording.lettering.align = layer->placement.anchor[0];
    wording.lettering.font = open_font(loader, wording.font, &error);
    texts->letterings[index] = wording.lettering;
    if (!wording.lettering.font) {
        blame(loader, section, "font", error);
        return;
    }
    plan->words = texts_draw(&wording.lettering, wording.text, &scene->budget, &error);
    if (!plan->words || !texts_keep(texts, plan->words, &error))
        blame(loader, section, "text", error);
}
