/* [clock NAME] */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "engine/clock_source.h"
#include "scene/calendar_values.h"
#include "scene/section_type.h"
#include "scene/sections/text.h"
#include "scene/zones.h"

/* With this, the text of any time fits in CLOCK_TEXT_BYTES unless it is padded beyond reason. */
#define MAX_FORMAT_BYTES 250

struct clock_data {
    struct text_data text;
    struct clock_source source;
};

struct clock_options {
    const char *format, *locale;
    struct date_time until;
};

static const struct key keys[] = {
    {"format", parse_text, offsetof(struct clock_options, format)},
    {"locale", parse_text, offsetof(struct clock_options, locale)},
    {"until", parse_date_time, offsetof(struct clock_options, until)},
    {"zone", parse_elsewhere, 0},
    {0},
};

/* de_DE and de-DE both name de_DE.UTF-8, since a scene's text is UTF-8. */
static locale_t open_locale(struct scene_parser *parser, const struct section *section,
                            const char *typed)
{
    char name[96] = "C";
    if (typed)
        snprintf(name, sizeof name, "%.*s.UTF-8%.20s", (int)min64(strcspn(typed, ".@"), 60), typed,
                 strchrnul(typed, '@'));
    if (name[strcspn(name, "-.")] == '-')
        *strchr(name, '-') = '_';
    locale_t locale = newlocale(LC_TIME_MASK, name, (locale_t)0);
    if (!locale && errno == ENOMEM)
        parser_out_of_memory(parser);
    else if (!locale)
        parser_errorf(parser, section, "locale",
                      "locale: %s is not installed; install the package locales-all, or give one "
                      "that `locale -a` lists",
                      name);
    return locale;
}

static bool check_format(const struct clock_format *format, struct error *error)
{
    if (strlen(format->text) > MAX_FORMAT_BYTES)
        return fail_input(error, "it has over %d bytes; put the rest in a [text]",
                          MAX_FORMAT_BYTES);
    return clock_format_check(format, error);
}

static void read_clock(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    struct clock_source *source = &((struct clock_data *)self->data)->source;
    struct clock_format *format = &source->format;
    struct clock_options options = {.format = "%H:%M"};
    source->source = clock_source_functions;
    parser->scene->plan.uses_wall_time = true;
    text_section_read(parser, section, self, (struct key_table){keys, &options}, &source->source);

    *format = (struct clock_format){
        .text = text_unescaped(&parser->scene->arena, options.format),
        .zone = zones_open(parser, section),
        .locale = open_locale(parser, section, options.locale),
        .counts_down = options.until.is_given,
    };
    if (format->zone && format->counts_down)
        format->until = date_time_resolve(options.until, format->zone) / FLICKS_PER_SECOND;
    struct error error;
    if (!format->text) {
        parser_out_of_memory(parser);
    } else if (!check_format(format, &error)) {
        error_locate(&error, "format");
        parser_add_error(parser, section, "format", error);
    }
}

static void warn_clock(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    const struct clock_format *format = &((struct clock_data *)self->data)->source.format;
    text_section_warn(parser, section, self);
    zones_warn(parser, section);
    warn_no_effect(parser, section, "text", "a clock shows its format", "put the words in that");
    if (!clock_format_has_time(format))
        diagnostics_warn(parser->diagnostics, parser->file, find_entry(section, "format")->line,
                         "the format shows no time; write its parts as in %H:%M");
    else if (!clock_format_has_names(format))
        warn_no_effect(parser, section, "locale", "the format has only numbers",
                       "add a name such as %A");
}

static void finish_clock(void *data)
{
    locale_t locale = ((struct clock_data *)data)->source.format.locale;
    if (locale)
        freelocale(locale);
}

const struct section_type clock_section = {
    .name = "clock",
    .space = NAMES_LAYER,
    .data_size = sizeof(struct clock_data),
    .read = read_clock,
    .warn = warn_clock,
    .finish = finish_clock,
};
