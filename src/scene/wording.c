#include "scene/wording.h"

#include "scene/scan.h"

#define DEFAULT_FONT_SIZE 24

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

static const struct key keys[] = {
    {"text", parse_text, offsetof(struct wording, text)},
    {"font", parse_file_name, offsetof(struct wording, font)},
    {"font-size", parse_font_size, offsetof(struct wording, lettering.size)},
    {"color", parse_color, offsetof(struct wording, lettering.color)},
    {0},
};

struct key_table start_wording(struct wording *wording)
{
    *wording = (struct wording){"", NULL, {.size = DEFAULT_FONT_SIZE, .color = COLOR_WHITE}};
    return (struct key_table){keys, wording};
}

static struct font *open_font(struct loader *loader, const char *name, struct error *error)
{
    char path[PATH_MAX];
    if (name && !path_beside(loader->file, name, path, error))
        return NULL;
    return texts_font(&loader->scene->texts, name ? path : NULL, &loader->scene->budget, error);
}

struct words *draw_wording(struct loader *loader, const struct section *section,
                           struct wording *wording)
{
    struct scene *scene = loader->scene;
    struct error error;
    wording->lettering.font = open_font(loader, wording->font, &error);
    if (!wording->lettering.font) {
        blame(loader, section, "font", error);
        return NULL;
    }
    struct words *words = texts_draw(&wording->lettering, wording->text, &scene->budget, &error);
    if (words && texts_keep(&scene->texts, words, &error))
        return words;
    blame(loader, section, "text", error);
    return NULL;
}
