/* Which files a slideshow lists, in which order they take their turns, and how they are decoded. */
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/natural_order.h"
#include "encode.h"
#include "engine/slide_cursor.h"
#include "image/slides/slide_folder.h"
#include "temp_folder.h"

static int log_lines;

static void count_line(void *context, const char *line)
{
    (void)context;
    (void)line;
    log_lines++;
}

static const struct log log_counter = {count_line, NULL};

static size_t count_slides(struct slide_folder *folder)
{
    struct slide_list list;
    struct budget budget = {.limit_bytes = 1 << 30};
    slide_folder_list(folder, &list, &budget, &log_counter, &(struct error){0});
    size_t count = list.files.count;
    slide_list_finish(&list);
    return count;
}

/* Each letter is the name of a file. */
static struct slide_list list_of(const char *letters)
{
    struct slide_list list = {0};
    for (; *letters; letters++)
        assert_true(slide_list_add(&list, (char[]){*letters, '\0'}, 0, 0, ""));
    assert_true(slide_list_close(&list));
    return list;
}

static char move(struct slide_cursor *cursor, int steps, const struct slide_list *newest)
{
    assert_true(slide_cursor_move(cursor, steps, newest));
    return *slide_cursor_file(cursor)->name;
}

TEST(names_are_in_the_order_of_a_file_manager)
{
    static const char *const names[] = {"02.jpg",
                                        "2.jpg",
                                        "10.jpg",
                                        "99999999999999999999.jpg",
                                        "100000000000000000000.jpg",
                                        "a.jpg",
                                        "a (2).jpg",
                                        "B.jpg",
                                        "b.jpg",
                                        "img9.jpg",
                                        "IMG10",
                                        "IMG10.jpg",
                                        "é.jpg"};
    for (int i = 0; i < (int)COUNT_OF(names); i++) {
        for (int k = 0; k < (int)COUNT_OF(names); k++) {
            int order = natural_compare(names[i], names[k]);
            assert_int_equal((order > 0) - (order < 0), (i > k) - (i < k));
        }
    }
}

TEST(a_random_order_has_no_repeat_in_a_round_or_across_its_turn_and_can_be_retraced)
{
    static const char letters[] = "abcdefghijklmnopqrs";
    for (int count = 2; count < (int)sizeof letters; count++) {
        struct slide_list list = list_of(letters + sizeof letters - 1 - count);
        struct slide_cursor cursor = {.list = &list, .is_random = true, .seed = count};
        char shown[100 * sizeof letters] = {move(&cursor, 0, &list)};
        int total = 100 * count, reordered = 0;
        for (int i = 1; i < total; i++) {
            shown[i] = move(&cursor, 1, &list);
            assert_int_not_equal(shown[i], shown[i - 1]);
            assert_null(memchr(shown + i - i % count, shown[i], i % count));
            reordered += i >= count && shown[i] != shown[i - count];
        }
        assert_true(count == 2 || reordered > total / 3);
        for (int i = total - 2; i >= 0; i--)
            assert_int_equal(move(&cursor, -1, &list), shown[i]);
        slide_list_finish(&list);
    }
}

TEST(a_random_round_of_changed_files_does_not_start_with_the_last_slide)
{
    struct slide_list before = list_of("abc"), after = list_of("ab");
    for (uint64_t seed = 0; seed < 100; seed++) {
        struct slide_cursor cursor = {.list = &before, .is_random = true, .seed = seed};
        char last = move(&cursor, 2, &before);
        assert_int_not_equal(move(&cursor, 1, &after), last);
    }
    slide_list_finish(&before);
    slide_list_finish(&after);
}

TEST(a_file_that_is_being_copied_is_logged_once_and_joins_when_it_is_whole)
{
    struct slide_folder folder = {.path = "copy*"};
    struct bytes file = encode_jpeg((struct size){320, 240}, false);
    log_lines = 0;
    for (size_t size = 0; size < file.size - 100; size += 100) {
        write_file("copy.jpg", (struct bytes){file.data, size});
        assert_int_equal(count_slides(&folder), 0);
    }
    write_file("copy.jpg", file);
    assert_int_equal(count_slides(&folder), 1);
    assert_int_equal(log_lines, 1);
    bytes_free(&file);
    slide_folder_finish(&folder);
}

TEST(photos_with_data_after_their_end_are_listed)
{
    struct slide_folder folder = {.path = "motion*"};
    struct bytes file = encode_jpeg((struct size){32, 24}, false);
    for (int i = 0; i < 10; i++) {
        char name[32];
        snprintf(name, sizeof name, "motion%d.jpg", i);
        write_file(name, file);
        assert_int_equal(truncate(name, file.size + 100), 0);
    }
    assert_int_equal(count_slides(&folder), 10);
    bytes_free(&file);
    slide_folder_finish(&folder);
}

/* Returns the most memory that the load took. */
static uint64_t load(struct bytes file, struct slide_layout layout, struct slide_picture *picture)
{
    struct budget budget = {.limit_bytes = 1 << 30};
    write_file("slide", file);
    bytes_free(&file);
    assert_true(slide_picture_load(picture, "slide", &layout, &budget, &(struct error){0}));
    return budget.peak_bytes;
}

TEST(a_photo_is_decoded_at_a_reduced_size_with_enough_pixels_for_the_zoom)
{
    const struct size photo = {1600, 1200};
    struct slide_picture picture;
    struct slide_layout layout = {.box = {200, 90}, .zoom = FIXED_ONE * 3 / 2};
    assert_true(load(encode_jpeg(photo, false), layout, &picture) < bitmap_bytes(photo) / 16);
    assert_memory_equal(&picture.place, &((struct rect){40, 0, 120, 90}), sizeof(struct rect));
    assert_true(size_equal(picture.frames.size, (struct size){180, 135}));
    frame_set_finish(&picture.frames);

    layout.fit = FIT_COVER;
    load(encode_jpeg(photo, false), layout, &picture);
    assert_memory_equal(&picture.place, &((struct rect){0, 0, 200, 90}), sizeof(struct rect));
    assert_true(size_equal(picture.frames.size, (struct size){300, 135}));
    frame_set_finish(&picture.frames);
}

TEST(an_animation_is_not_enlarged_and_a_huge_one_keeps_its_first_frame)
{
    const struct slide_layout layout = {.box = {1000, 1000}, .zoom = FIXED_ONE};
    struct slide_picture picture;
    assert_true(load(encode_gif((struct size){10, 10}, 50), layout, &picture) < 1 << 20);
    assert_int_equal(picture.frames.pictures.count, 50);
    frame_set_finish(&picture.frames);
    load(encode_gif((struct size){500, 500}, 70), layout, &picture);
    assert_int_equal(picture.frames.pictures.count, 1);
    frame_set_finish(&picture.frames);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_in_the_order_of_a_file_manager),
        cmocka_unit_test(
            a_random_order_has_no_repeat_in_a_round_or_across_its_turn_and_can_be_retraced),
        cmocka_unit_test(a_random_round_of_changed_files_does_not_start_with_the_last_slide),
        cmocka_unit_test(a_file_that_is_being_copied_is_logged_once_and_joins_when_it_is_whole),
        cmocka_unit_test(photos_with_data_after_their_end_are_listed),
        cmocka_unit_test(a_photo_is_decoded_at_a_reduced_size_with_enough_pixels_for_the_zoom),
        cmocka_unit_test(an_animation_is_not_enlarged_and_a_huge_one_keeps_its_first_frame),
    };
    return cmocka_run_group_tests(tests, temp_folder_enter, temp_folder_leave);
}
