#include "value_fixture.h"

#include "unit.h"

#include <stdio.h>
#include <string.h>

#include "input/input.h"
#include "player/effects.h"

struct scene_fixture played;
static char record[1 << 16];
static struct text_buffer source;

static bool note_link(void *context, const char *path, struct error *error)
{
    (void)context;
    (void)error;
    text_list_add(record, sizeof record, path);
    return true;
}

static struct scene *load(struct size screen)
{
    const struct scene_request request = {
        .path = "assets/builtin/t.ini",
        .text = {(uint8_t *)source.bytes, source.length},
        .screen = screen,
        .sprites = -1,
        .find_key = input_find_key,
        .effects = effect_types,
        .follow_link = note_link,
    };
    struct diagnostics diagnostics = {0};
    *record = '\0';
    struct scene *scene = scene_load(&request, &diagnostics);
    const diagnostic_list *list = scene ? &diagnostics.warnings : &diagnostics.listed;
    for (size_t i = 0; i < list->count; i++)
        text_list_add(record, sizeof record, list->items[i].message + strlen("assets/builtin/"));
    diagnostics_finish(&diagnostics);
    return scene;
}

static void set_source(const char *text)
{
    assert_true(text_buffer_set(&source, text));
    for (char *bar = source.bytes; (bar = strchr(bar, '|'));)
        *bar = '\n';
}

const char *messages_of(const char *text)
{
    set_source(text);
    scene_destroy(load((struct size){400, 200}));
    return record;
}

static void open_played(struct size screen)
{
    played = (struct scene_fixture){.scene = load(screen)};
    if (!played.scene)
        fail_msg("%s", record);
    played.world = world_create(&played.scene->plan, (struct ratio){1, 60});
    assert_non_null(played.world);
}

void play(const char *text)
{
    scene_fixture_finish(&played);
    set_source(text);
    open_played((struct size){400, 200});
    world_report_events(played.world, true);
}

void resize_played(void)
{
    struct scene_fixture old = played;
    open_played((struct size){300, 300});
    world_copy_state(played.world, old.world);
    scene_fixture_finish(&old);
}

static void record_effects(void)
{
    for (struct effect effect; world_next_effect(played.world, &effect);) {
        char line[400];
        if (effect.action)
            snprintf(line, sizeof line, "%s %s", effect.action->type->name,
                     effect.action->path     ? effect.action->path
                     : effect.action->amount ? "1"
                                             : "0");
        else if (effect.variable)
            snprintf(line, sizeof line, "%s=%s", effect.variable, effect.text);
        else
            snprintf(line, sizeof line, "%s %s", effect.kind == EFFECT_EMIT ? "emit" : "log",
                     effect.text);
        text_list_add(record, sizeof record, line);
    }
}

const char *effects_until(flicks clock_time)
{
    *record = '\0';
    while (!world_advance(played.world, clock_time))
        record_effects();
    scene_fixture_draw_at(&played, clock_time);
    return record;
}

const char *effects_of(const char *action)
{
    *record = '\0';
    scene_fixture_do(&played, action);
    record_effects();
    return record;
}

static uint32_t index_of(enum name_space space, const char *text)
{
    const struct name *name = names_find(&played.scene->names, space, text);
    assert_non_null(name);
    return name->index;
}

struct provider *provider_named(const char *name)
{
    return world_provider(played.world, index_of(NAMES_PROVIDER, name));
}

struct layer *layer_named(const char *name)
{
    return world_layer(played.world, index_of(NAMES_LAYER, name));
}

int finish_played(void **state)
{
    (void)state;
    scene_fixture_finish(&played);
    played = (struct scene_fixture){0};
    text_buffer_finish(&source);
    return 0;
}
