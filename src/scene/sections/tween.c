/* [tween NAME] */
#include <stdio.h>
#include <string.h>

#include "scene/section_type.h"
#include "scene/sections/tween.h"
#include "scene/stops.h"

static const struct {
    const char *key;
    value_parser *parse; /* for one stop */
    const char *example[2];
} properties[PROPERTY_COUNT] = {
    [PROPERTY_POSITION] = {"position", parse_offset, {"0, 0", "100, 0"}},
    [PROPERTY_SCALE] = {"scale", parse_scale, {"1", "1.2"}},
    [PROPERTY_ANGLE] = {"angle", parse_angle, {"0", "360"}},
    [PROPERTY_OPACITY] = {"opacity", parse_opacity, {"0%", "100%"}},
    [PROPERTY_TINT] = {"tint", parse_color, {"white", "red"}},
};

/* The keys that are read after read_keys(), because they need the scene. */
struct texts {
    const char *layers;
    const char *stops[PROPERTY_COUNT];
    const char *offsets; /* another way to give the stops of the position */
};

static const struct key text_keys[] = {
    {"layer", parse_text, offsetof(struct texts, layers)},
    {"position", parse_text, offsetof(struct texts, stops[PROPERTY_POSITION])},
    {"offset", parse_text, offsetof(struct texts, offsets)},
    {"scale", parse_text, offsetof(struct texts, stops[PROPERTY_SCALE])},
    {"angle", parse_text, offsetof(struct texts, stops[PROPERTY_ANGLE])},
    {"opacity", parse_text, offsetof(struct texts, stops[PROPERTY_OPACITY])},
    {"tint", parse_text, offsetof(struct texts, stops[PROPERTY_TINT])},
    {0},
};

static bool parse_tween_loop(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {
        [TWEEN_LOOP_OFF] = "off", [TWEEN_LOOP_ON] = "on", [TWEEN_LOOP_PINGPONG] = "pingpong", NULL};
    bool on;
    if (!parse_switch(text, &on, error))
        return parse_choice(is_word(text, "ping-pong") ? "pingpong" : text, words, value, error);
    *(int *)value = on ? TWEEN_LOOP_ON : TWEEN_LOOP_OFF;
    return true;
}

static const struct key keys[] = {
    {"time", parse_exact_time, offsetof(struct tween_plan, timing.pass_time)},
    {"delay", parse_time, offsetof(struct tween_plan, delay)},
    {"stagger", parse_time, offsetof(struct tween_plan, stagger)},
    {"ease", parse_ease, offsetof(struct tween_plan, timing.ease)},
    {"loop", parse_tween_loop, offsetof(struct tween_plan, timing.loop)},
    {"running", parse_switch, offsetof(struct tween_plan, running)},
    ACTIONS_KEY("on-end"),
    {0},
};

static bool parse_stops(struct arena *arena, const char *text, enum property property,
                        struct tween_stops *stops, struct error *error)
{
    const char *const *example = properties[property].example;
    uint32_t count = count_arrows(text) + 1;
    if (count == 1)
        return fail_input(error,
                          "\"%.60s\" has no arrow; write two or more values, as in %s -> %s, or "
                          "start from the present value, as in -> %s",
                          text, example[0], example[1], example[1]);
    char *rest = arena_strndup(arena, text, strlen(text));
    union property_value *values = arena_alloc(arena, count, sizeof *values);
    if (!rest || !values)
        return fail_memory(error);

    *stops = (struct tween_stops){.values = values, .count = count};
    for (uint32_t i = 0; i < count; i++) {
        const char *stop = cut_stop(&rest);
        if (!*stop && i == 0)
            stops->from_present = true;
        else if (!*stop)
            return fail_input(error, "an arrow has no value after it; add one, as in -> %s",
                              example[1]);
        else if (!properties[property].parse(stop, &values[i], error))
            return false;
    }
    return true;
}

static const char *key_of(const struct section *section, enum property property)
{
    bool has_offset = property == PROPERTY_POSITION && find_entry(section, "offset");
    return has_offset ? "offset" : properties[property].key;
}

static void read_stops(struct scene_parser *parser, const struct section *section,
                       const struct texts *texts, struct tween_plan *tween)
{
    bool has_property = false;
    for (enum property property = 0; property < PROPERTY_COUNT; property++) {
        const char *text = texts->stops[property], *key = key_of(section, property);
        struct error error;
        has_property |= text != NULL;
        if (!text ||
            parse_stops(&parser->scene->arena, text, property, &tween->stops[property], &error))
            continue;
        error_locate(&error, "%s", key);
        parser_add_error(parser, section, key, error);
    }
    if (!has_property)
        parser_errorf(parser, section, NULL,
                      "[tween %.60s] changes nothing; add position, scale, angle, opacity or tint, "
                      "as in opacity = 0%% -> 100%%",
                      section->name);
}

/* What the tweens that have been read so far do to one layer. NULL stands for no tween. */
struct layer_tweens {
    const struct name *last;                    /* the last one that names the layer */
    const struct name *winners[PROPERTY_COUNT]; /* the last one with running = on that sets it */
};

static bool add_layer(struct scene_parser *parser, const struct name *self, const char *text,
                      uint32_t *index, struct error *error)
{
    const struct tween_plan *tween = &parser->tweens[self->index];
    const struct name *name = names_need(&parser->scene->names, NAMES_LAYER, NULL, text, error);
    if (!name)
        return false;
    struct layer_tweens *others = &parser->layer_tweens[name->index];
    if (others->last == self)
        return fail_input(error, "\"%.60s\" is named twice; remove one", text);
    others->last = self;
    *index = name->index;
    for (enum property property = 0; property < PROPERTY_COUNT; property++) {
        if (tween->stops[property].count == 0)
            continue;
        parser->layers[name->index].is_tweened[property] = true;
        if (tween->running)
            others->winners[property] = self;
    }
    return true;
}

static void read_layers(struct scene_parser *parser, const struct section *section,
                        const struct name *self, const char *list)
{
    struct tween_plan *tween = &parser->tweens[self->index];
    char name[NAME_BYTES];
    for (const char *rest = list; next_list_item(&rest, name);)
        tween->layer_count++;
    if (tween->layer_count == 0)
        parser_errorf(parser, section, "layer",
                      "layer: name one or more layers, as in logo, title");
    if (!parser->layer_tweens)
        parser->layer_tweens =
            parser_alloc(parser, parser->scene->plan.layer_count, sizeof *parser->layer_tweens);
    uint32_t *layers = parser_alloc(parser, tween->layer_count, sizeof *layers);
    tween->layers = layers;
    for (size_t i = 0; layers && parser->layer_tweens && next_list_item(&list, name); i++) {
        struct error error;
        if (!add_layer(parser, self, name, &layers[i], &error)) {
            parser_add_error(parser, section, "layer", error);
            return;
        }
    }
}

static void read_tween(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    struct tween_plan *tween = &parser->tweens[self->index];
    struct ratio *pass_time = &tween->timing.pass_time;
    struct texts texts = {0};
    *pass_time = (struct ratio){FLICKS_PER_SECOND, 1};
    tween->running = true;
    if (!read_keys(parser, section, (struct key_table[]){{text_keys, &texts}, {keys, tween}, {0}}))
        return;
    if (texts.offsets && texts.stops[PROPERTY_POSITION])
        parser_errorf(parser, section, "offset",
                      "\"position\" already moves the layers; keep one of the two");
    if (texts.offsets)
        texts.stops[PROPERTY_POSITION] = texts.offsets;
    read_stops(parser, section, &texts, tween);
    tween->stops[PROPERTY_POSITION].is_offset = texts.offsets;
    if (require_key(parser, section, "layer", "logo"))
        read_layers(parser, section, self, texts.layers);
    if (tween->timing.loop != TWEEN_LOOP_OFF && pass_time->num / pass_time->den < SHORTEST_INTERVAL)
        parser_errorf(parser, section, "time", "time: too short for a loop; give at least 1ms");
}

static void link_tween(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    parser->tweens[self->index].on_end = read_actions(parser, section, "on-end");
}

/* Warns if, on all its layers, a later tween takes the property over before the first frame. */
static void warn_overridden(struct scene_parser *parser, const struct section *section,
                            const struct name *self, enum property property)
{
    const struct tween_plan *tween = &parser->tweens[self->index];
    const struct name *winner = NULL;
    for (size_t i = 0; i < tween->layer_count; i++) {
        winner = parser->layer_tweens[tween->layers[i]].winners[property];
        if (winner == self || parser->tweens[winner->index].stops[property].from_present)
            return;
    }
    if (!winner)
        return;
    char cause[160], cure[160];
    snprintf(cause, sizeof cause, "[tween %.60s] starts at the same time and wins", winner->text);
    snprintf(cure, sizeof cure, "give that one running = off, and this one on-end = start %.60s",
             winner->text);
    warn_no_effect(parser, section, key_of(section, property), cause, cure);
}

/* Notes a `position` that takes layers from places of their own to a single one. */
static void note_shared_position(struct scene_parser *parser, const struct section *section,
                                 const struct tween_plan *tween)
{
    const struct entry *entry = find_entry(section, "position");
    const struct layer_plan *first = &parser->layers[tween->layers[0]];
    for (size_t i = 1; entry && i < tween->layer_count; i++) {
        const struct layer_plan *layer = &parser->layers[tween->layers[i]];
        const struct placement *a = &first->placement, *b = &layer->placement;
        if (layer->parent == first->parent && memcmp(a->anchor, b->anchor, sizeof a->anchor) == 0 &&
            memcmp(a->offset, b->offset, sizeof a->offset) != 0) {
            diagnostics_note(parser->diagnostics, parser->file, entry->line,
                             "the layers leave their own positions and all go to the same place; "
                             "to move each from its own, write offset = -100, 0 -> 0, 0");
            return;
        }
    }
}

static void warn_tween(struct scene_parser *parser, const struct section *section,
                       const struct name *self)
{
    const struct tween_plan *tween = &parser->tweens[self->index];
    const struct tween_data *data = self->data;
    note_shared_position(parser, section, tween);
    if (tween->timing.loop != TWEEN_LOOP_OFF)
        warn_no_effect(parser, section, "on-end", "a tween that loops never ends",
                       "set loop = off and let a second on-end start it again");
    if (tween->layer_count == 1)
        warn_no_effect(parser, section, "stagger", "the tween has only one layer", "name more");
    if (tween->timing.pass_time.num == 0)
        warn_no_effect(parser, section, "ease", "the time is 0", "give a longer time");
    for (enum property property = 0; property < PROPERTY_COUNT; property++)
        if (tween->stops[property].count > 0 && tween->running && !data->has_start_action)
            warn_overridden(parser, section, self, property);
}

const struct section_type tween_section = {
    .name = "tween",
    .space = NAMES_TWEEN,
    .data_size = sizeof(struct tween_data),
    .read = read_tween,
    .link = link_tween,
    .warn = warn_tween,
};
