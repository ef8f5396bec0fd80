#include <stdlib.h>
#include <string.h>

#include "allocations.h"
#include "base/embed.h"
#include "image/map/map.h"
#include "temp_folder.h"
#include "unit.h"
#include "world_fixture.h"

EMBED(ball, "assets/builtin/ball.png")

static const char *const texts[] = {
    "<map width='2' height='1' tilewidth='8' tileheight='8' backgroundcolor='#123456'>"
    "<tileset tilewidth='8' tileheight='8'><image source='tiles.png'/></tileset>"
    "<layer width='2' height='1'><data encoding='base64'>AQAAAAIAAAA=</data></layer>"
    "<objectgroup><object gid='2' y='8' rotation='30'/>"
    "<object width='9' height='9' rotation='10'><text>Hi</text></object></objectgroup>"
    "<imagelayer repeatx='1' repeaty='1' parallaxx='0.3'><image source='tiles.png'/></imagelayer>"
    "<layer width='2' height='1' parallaxy='-2'><data encoding='base64' compression='zstd'>"
    "KLUv/QRYQQAAAQAAAAIAAAA6GOQe</data></layer></map>",
    "{\"width\":2, \"height\":1, \"tilewidth\":8, \"tileheight\":8,"
    "\"tilesets\":[{\"tilewidth\":8, \"tileheight\":8, \"image\":\"tiles.png\"}],"
    "\"layers\":[{\"type\":\"tilelayer\", \"width\":2, \"height\":1, \"data\":[1,2]}]}",
};

static int enter_folder(void **state)
{
    if (temp_folder_enter(state) != 0)
        return -1;
    write_file("tiles.png", ball());
    return 0;
}

/* Stands in for the text renderer: every text is one opaque pixel. */
static struct rendered_text *render_dot(void *account, const struct map_text *text,
                                        struct error *error)
{
    struct rendered_text *rendered = malloc(sizeof *rendered);
    if (rendered) {
        *rendered = (struct rendered_text){.size = {1, 1}, .refcount = 1, .account = account};
        struct picture *dot = picture_create(&(struct bitmap){1, 1, &(color){text->color}},
                                             (struct rect){0, 0, 1, 1}, (struct point){0});
        if (dot && array_push(&rendered->places, (struct point){0}) &&
            array_push(&rendered->pictures, dot))
            return rendered;
        picture_destroy(dot);
    }
    rendered_text_unref(rendered);
    (void)fail_memory(error);
    return NULL;
}

static bool load(const char *text, struct tile_map *map, struct error *error)
{
    write_file("map", (struct bytes){(const uint8_t *)text, strlen(text)});
    struct budget budget = {.limit_bytes = 1 << 24};
    const struct map_request request = {.path = "map",
                                        .size = {37, 21},
                                        .background = true,
                                        .text = {render_dot, &budget.used_bytes}};
    return map_load(map, &request, &budget, error);
}

TEST(any_allocation_may_fail_while_a_map_loads)
{
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        bool loaded = false;
        for (size_t nth = 1; !loaded; nth++) {
            struct tile_map map;
            struct error error = {0};
            allocations_fail_nth(nth);
            loaded = load(texts[i], &map, &error);
            assert_int_equal(loaded, !allocations_failed());
            assert_int_equal(error.fault, loaded ? FAULT_NONE : FAULT_SYSTEM);
            allocations_reset();
            map_finish(&map);
        }
    }
}

TEST(a_scrolling_map_allocates_nothing)
{
    struct tile_map map;
    struct error error;
    assert_true(load(texts[0], &map, &error));
    struct world_fixture fixture;
    world_fixture_init(&fixture);
    struct layer_plan *layer = world_fixture_add_group(&fixture);
    layer->ops = &map_layer_ops;
    layer->data = &fixture.map;
    fixture.map = (struct map_plan){&map, map.cells, map.size, {{-70, 31}, {.divisor = 1}}};
    world_fixture_start(&fixture, (struct ratio){60, 1});
    world_fixture_draw_at(&fixture, 0);
    allocations_reset();
    for (int frame = 1; frame < 300; frame++)
        world_fixture_draw_at(&fixture, frame * SECOND / 60);
    assert_int_equal(allocations_count(), 0);
    assert_true(fixture.list.items.count > 0);
    world_fixture_finish(&fixture);
    map_finish(&map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_may_fail_while_a_map_loads),
        cmocka_unit_test(a_scrolling_map_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, enter_folder, temp_folder_leave);
}
