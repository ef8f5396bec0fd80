/* Loading pictures when memory runs out, and what loading costs. */
#include "unit.h"

#include "allocations.h"
#include "image/frame_set.h"
#include "random_art.h"

/* Two frames of one white pixel. The second restores what it covered. */
#define GIF_FRAME(disposal) "\x21\xf9\4" disposal "\5\0\0\0\x2c\0\0\0\0\1\0\1\0\0\2\2\x44\1\0"
static const char gif[] =
    "GIF89a\1\0\1\0\x80\0\0\xff\xff\xff\0\0\0" GIF_FRAME("\4") GIF_FRAME("\14") ";";

/* 3x1 in 4-bit runs: red and blue by turns. */
static const char bmp[] = "BM\0\0\0\0\0\0\0\0\x2a\0\0\0"
                          "\x14\0\0\0\3\0\0\0\1\0\0\0\1\0\4\0\2\0\0\0"
                          "\0\0\xff\0\xff\0\0\0"
                          "\3\1\0\1";

static const char sheet[] =
    "{\"frames\": {\"a\": {\"frame\": {\"x\": 0, \"y\": 0, \"w\": 4, \"h\": 2}, \"rotated\": true,"
    "\"duration\": 5}}, \"animations\": {\"b\": [\"a\"]},"
    "\"meta\": {\"image\": \"assets/builtin/ball.png\"}}";

#define REQUEST(file)                                                                              \
    ((struct frame_set_request){.name = "a",                                                       \
                                .contents = {(const uint8_t *)(file), sizeof(file) - 1}})

static void fail_each_allocation(struct frame_set_request request)
{
    request.size = (struct size){7, 5};
    for (size_t n = 1;; n++) {
        struct budget budget = {.limit_bytes = 1 << 24};
        struct frame_set frame_set;
        struct error error;
        allocations_fail_nth(n);
        bool done = frame_set_load(&frame_set, &request, &budget, &error),
             reached = allocations_failed();
        allocations_reset();
        frame_set_finish(&frame_set);
        assert_int_equal(done, !reached);
        if (done)
            return;
        assert_int_equal(error.fault, FAULT_SYSTEM);
        assert_int_equal(budget.used_bytes, 0);
    }
}

TEST(any_allocation_may_fail)
{
    fail_each_allocation(REQUEST(gif));
    fail_each_allocation(REQUEST(bmp));
    fail_each_allocation(REQUEST(sheet));
    fail_each_allocation((struct frame_set_request){.name = "docs/figures/sun.png"});
#ifdef HAVE_WEBP
    fail_each_allocation((struct frame_set_request){.name = "docs/figures/sun.webp"});
#endif
}

TEST(a_run_of_nibbles_may_have_an_odd_length)
{
    struct frame_set frame_set;
    assert_true(frame_set_load(&frame_set, &REQUEST(bmp), &(struct budget){.limit_bytes = 1 << 20},
                               &(struct error){0}));
    const uint32_t expected[] = {0xffff0000, 0xff0000ff, 0xffff0000};
    assert_memory_equal(frame_set.pictures.items[0]->pixels, expected, sizeof expected);
    frame_set_finish(&frame_set);
}

static size_t bytes_to_cut(int frame_count)
{
    const struct frame_set_request request = {.name = "assets/builtin/ball.png",
                                              .grid = {.frame = {1, 1}, .frame_count = frame_count},
                                              .size = {8, 8}};
    struct frame_set frame_set;
    allocations_reset();
    assert_true(frame_set_load(&frame_set, &request, &(struct budget){.limit_bytes = 1 << 24},
                               &(struct error){0}));
    frame_set_finish(&frame_set);
    return allocations_bytes();
}

TEST(ten_times_the_frames_ask_for_about_ten_times_the_memory)
{
    assert_true(bytes_to_cut(2000) < 12 * bytes_to_cut(200));
}

TEST(a_picture_made_in_place_equals_one_that_is_copied)
{
    for (uint64_t seed = 0; seed < 500; seed++) {
        struct random *random = &(struct random){seed};
        struct size size = {random_between(random, 1, 40), random_between(random, 1, 12)};
        struct bitmap bitmap = random_bitmap(random, size, seed % ART_KINDS);
        struct rect part = rect_of_size(size);
        if (seed % 3 != 0)
            part = rect_intersect(part, (struct rect){random_between(random, 0, size.width - 1),
                                                      random_between(random, 0, size.height - 1),
                                                      random_between(random, 1, 40),
                                                      random_between(random, 1, 12)});
        struct picture *copied = picture_create(&bitmap, part, (struct point){3, -2});
        struct picture *moved = picture_create_in_place(bitmap, part, (struct point){3, -2},
                                                        (struct cancel){0}, &(struct error){0});
        assert_memory_equal(&moved->box, &copied->box, sizeof copied->box);
        assert_int_equal(moved->hash, copied->hash);
        assert_int_equal(moved->has_opaque, copied->has_opaque);
        assert_int_equal(moved->has_translucent, copied->has_translucent);
        assert_memory_equal(moved + 1, copied + 1,
                            picture_allocated_bytes(rect_size(copied->box)) - sizeof *copied);
        picture_destroy(copied);
        picture_destroy(moved);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(a_run_of_nibbles_may_have_an_odd_length),
        cmocka_unit_test(ten_times_the_frames_ask_for_about_ten_times_the_memory),
        cmocka_unit_test(a_picture_made_in_place_equals_one_that_is_copied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
