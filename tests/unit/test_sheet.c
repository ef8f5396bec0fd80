/* Sheets and picture lists when memory runs out, and when they are cut off. */
#include "unit.h"

#include <string.h>

#include "allocations.h"
#include "image/frame_set.h"
#include "temp_folder.h"

#define BYTES(text) ((struct bytes){(const uint8_t *)(text), sizeof(text) - 1})

/* 2x1 pixels of 24 bits, after an OS/2 header. */
#define DIB "\x0c\0\0\0\2\0\1\0\1\0\x18\0\1\2\3\4\5\6\0\0"

#define DXG                                                                                        \
    "\xff\x0a\0DELPHIXPICTURECOLLECTION\0\x30\x10\0\0\0\0"                                         \
    "TPF0\x1bTPictureCollectionComponent\0"                                                        \
    "\4List\x0e\1"                                                                                 \
    "\x0cPatternWidth\2\1"                                                                         \
    "\x0cPicture.Data\x0a\x19\0\0\0\4TDIB" DIB "\0\0\0"

#define SUB_TEXTURE "<SubTexture name='a1' x='0' y='0' width='2' height='1' rotated='true'/>"
#define XML "<TextureAtlas imagePath='a.bmp'>" SUB_TEXTURE SUB_TEXTURE "</TextureAtlas>"

#define JSON(other)                                                                                \
    "{\"frames\": {\"a1\": {\"frame\": {\"x\": 0, \"y\": 0, \"w\": 2, \"h\": 1},"                  \
    "\"vertices\": [[0, 0], [2, 0], [0, 1]], \"triangles\": [[0, 1, 2]]}},"                        \
    "\"animations\": {\"b\": [\"a1\"]},"                                                           \
    "\"meta\": {\"image\": \"a.bmp\", \"related_multi_packs\": [\"" other "\"]}}"

/* Each of these files has two frames. */
static const struct bytes files[] = {
    {(const uint8_t *)DXG, sizeof DXG - 1},
    {(const uint8_t *)XML, sizeof XML - 1},
    {(const uint8_t *)JSON("b.json"), sizeof JSON("b.json") - 1},
};

static bool load(struct bytes file, struct error *error)
{
    write_file("a.bmp", BYTES("BM\0\0\0\0\0\0\0\0\x1a\0\0\0" DIB));
    write_file("b.json", BYTES(JSON("b.json")));
    const struct frame_set_request request = {
        .name = "a", .contents = file, .whole_pack = true, .size = {7, 5}};
    struct budget budget = {.limit_bytes = 1 << 24};
    struct frame_set frame_set;
    bool done = frame_set_load(&frame_set, &request, &budget, error);
    if (done)
        assert_int_equal(frame_set.pictures.count, 2);
    frame_set_finish(&frame_set);
    return done;
}

TEST(any_allocation_may_fail)
{
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        for (size_t n = 1, done = false; !done; n++) {
            struct error error = {0};
            allocations_fail_nth(n);
            done = load(files[i], &error);
            assert_int_equal(done, !allocations_failed());
            assert_int_equal(error.fault, done ? FAULT_NONE : FAULT_SYSTEM);
            allocations_reset();
        }
    }
}

TEST(a_file_that_is_cut_anywhere_after_its_signature_is_called_cut_off)
{
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        for (size_t size = strlen("<TextureAtlas"); size < files[i].size; size++) {
            struct error error;
            assert_false(load((struct bytes){files[i].data, size}, &error));
            assert_int_equal(error.fault, FAULT_INPUT);
            if (!strstr(error.message, "cut off"))
                fail_msg("%zu bytes: %s", size, error.message);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(a_file_that_is_cut_anywhere_after_its_signature_is_called_cut_off),
    };
    return cmocka_run_group_tests(tests, temp_folder_enter, temp_folder_leave);
}
