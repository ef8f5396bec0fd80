/* [scene] */
#include "scene/scan.h"
#include "scene/section_type.h"

struct fields {
    struct scene_settings settings;
    color background;
    struct seed seed;
    struct ratio time_scale;
    int64_t version;
    const char *font;
};

static bool parse_time_scale(const char *text, void *value, struct error *error)
{
    const char *at = text;
    struct ratio scale;
    if (!scan_number(&at, &scale) || !scan_end(&at) || scale.num <= 0 ||
        scale.num > 1000 * scale.den || scale.num * 1000 < scale.den)
        return fail_value(error, text, "a factor from 1/1000 to 1000, such as 1/2 or 2");
    *(struct ratio *)value = scale;
    return true;
}

static bool parse_fps(const char *text, void *value, struct error *error)
{
    return is_word(text, "off") || parse_rate(text, value, error);
}

static bool parse_max_lag(const char *text, void *value, struct error *error)
{
    bool on = true;
    *(flicks *)value = NEVER;
    return (!is_word(text, "0") && parse_switch(text, &on, error) && !on) ||
           parse_time(text, value, error);
}

static bool parse_version(const char *text, void *value, struct error *error)
{
    return parse_integer(text, 1, SCENE_FORMAT_VERSION, value, error);
}

/* An `include` of [scene] itself has been read and removed, so this one is from a style. */
static bool parse_include(const char *text, void *value, struct error *error)
{
    (void)text;
    (void)value;
    return fail_input(error, "a style cannot include a file; move this line to [scene]");
}

static const struct key keys[] = {
    {"size", parse_size, offsetof(struct fields, settings.size)},
    {"fit", parse_fit, offsetof(struct fields, settings.fit)},
    {"filter", parse_filter, offsetof(struct fields, settings.filter)},
    {"background", parse_color, offsetof(struct fields, background)},
    {"font", parse_file_name, offsetof(struct fields, font)},
    {"fps", parse_fps, offsetof(struct fields, settings.fps)},
    {"max-lag", parse_max_lag, offsetof(struct fields, settings.max_lag)},
    {"time-scale", parse_time_scale, offsetof(struct fields, time_scale)},
    {"transition", parse_transition, offsetof(struct fields, settings.transition)},
    {"default-keys", parse_switch, offsetof(struct fields, settings.default_keys)},
    {"hud", parse_hud, offsetof(struct fields, settings.hud)},
    {"seed", parse_seed, offsetof(struct fields, seed)},
    {"include", parse_include, 0},
    {"version", parse_version, offsetof(struct fields, version)},
    {0},
};

/* Opens the font at once, so that an error is reported once and at its own line. */
static void set_font(struct scene_parser *parser, const struct section *section, const char *font)
{
    struct scene *scene = parser->scene;
    parser->font_file = parser_file_of(parser, section, "font");
    struct font_request request = {.names = font, .relative_to = parser->font_file};
    struct error error;
    parser->font = font;
    parser->font_failed = !text_cache_fonts(&scene->text_cache, &request, &scene->budget, &error);
    if (parser->font_failed)
        parser_add_error(parser, section, "font", error);
}

static void read_scene(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    (void)self;
    const struct scene_request *request = parser->request;
    struct fields fields = {
        .settings = {.fps = {0, 1},
                     .max_lag = 100 * FLICKS_PER_MS,
                     .hud = HUD_OFF,
                     .default_keys = true},
        .time_scale = {1, 1},
        .background = COLOR_BLACK,
        .seed = {.value = request->fallback_seed},
    };
    read_keys(parser, section, (struct key_table[]){{keys, &fields}, {0}});

    /*
     * `fit = integer` is for sharp pixels, so it scales the scene with the nearest filter by
     * default.
     */
    parser->filter = fields.settings.filter;
    if (fields.settings.fit == FIT_INTEGER && !find_entry(section, "filter"))
        fields.settings.filter = FILTER_NEAREST;

    if (fields.font)
        set_font(parser, section, fields.font);

    struct plan *plan = &parser->scene->plan;
    parser->scene->settings = fields.settings;
    plan->size = fields.settings.size.width ? fields.settings.size : request->screen;
    plan->background = premultiply(fields.background) | COLOR_BLACK;
    plan->time_scale = fields.time_scale;
    plan->seed = request->seed.given ? request->seed.value : fields.seed.value;
}

static void warn_scene(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    (void)self;
    const struct scene_settings *settings = &parser->scene->settings;
    if (!settings->size.width)
        warn_no_effect(parser, section, "fit", "a scene with no size takes the screen's",
                       "add a size");
    if ((!settings->size.width || settings->fit == FIT_CENTER) && !parser->filter_is_used)
        warn_no_effect(parser, section, "filter", "nothing is scaled with it", NULL);
    if (!parser->font_is_used)
        warn_no_effect(parser, section, "font", "no text uses it", NULL);
}

const struct section_type scene_section = {
    .name = "scene",
    .space = NAMES_NONE,
    .read = read_scene,
    .warn = warn_scene,
};
