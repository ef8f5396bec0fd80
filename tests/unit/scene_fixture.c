#include "scene_fixture.h"

#include "unit.h"

#include <stdlib.h>
#include <string.h>

#include "scene/actions.h"
#include "scene/content_batch.h"

struct scene *scene_of_text(const char *text, struct size screen, struct error *error)
{
    char *lines = strdup(text);
    assert_non_null(lines);
    for (char *bar = lines; (bar = strchr(bar, '|'));)
        *bar = '\n';
    struct scene *scene =
        scene_open(&(struct scene_request){.path = "assets/builtin/test.ini",
                                           .text = {(uint8_t *)lines, strlen(lines)},
                                           .screen = screen,
                                           .sprites = -1},
                   error);
    free(lines);
    return scene;
}

static void open_on(struct scene_fixture *fixture, const char *text, struct size screen,
                    int refresh_hz)
{
    struct error error;
    *fixture = (struct scene_fixture){.scene = scene_of_text(text, screen, &error)};
    if (!fixture->scene)
        fail_msg("%s", error.message);
    fixture->world = world_create(&fixture->scene->plan, (struct ratio){1, refresh_hz});
    assert_non_null(fixture->world);
}

void scene_fixture_init(struct scene_fixture *fixture, const char *text, int refresh_hz)
{
    open_on(fixture, text, (struct size){400, 200}, refresh_hz);
}

void scene_fixture_finish(struct scene_fixture *fixture)
{
    draw_list_finish(&fixture->list);
    world_destroy(fixture->world);
    scene_destroy(fixture->scene);
}

void scene_fixture_resize(struct scene_fixture *fixture, const char *text, struct size screen)
{
    struct scene_fixture old = *fixture;
    open_on(fixture, text, screen, 60); /* the refresh rate is copied with the clock */
    world_copy_state(fixture->world, old.world);
    scene_fixture_finish(&old);
}

static void make_content(struct scene_fixture *fixture, enum content_choice choice)
{
    assert_true(content_make_pending(fixture->scene, fixture->world, choice, (struct cancel){0}));
}

void scene_fixture_draw_at(struct scene_fixture *fixture, flicks clock_time)
{
    do
        make_content(fixture, CONTENT_URGENT);
    while (!world_advance(fixture->world, clock_time));
    make_content(fixture, CONTENT_ALL);
    assert_true(world_draw(fixture->world, &fixture->list));
}

void scene_fixture_restart(struct scene_fixture *fixture, const char *text, flicks clock_time)
{
    scene_fixture_finish(fixture);
    scene_fixture_init(fixture, text, 60);
    scene_fixture_draw_at(fixture, clock_time);
}

void scene_fixture_do(struct scene_fixture *fixture, const char *text)
{
    struct action action;
    struct error error;
    if (!action_parse(fixture->scene, text, FROM_CALLER, &action, &error))
        fail_msg("%s", error.message);
    assert_true(world_run_action(fixture->world, &action));
    action_release(&action);
}
