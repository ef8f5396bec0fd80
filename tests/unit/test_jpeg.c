/* JPEG decoding with the defaults of IJG's libjpeg, which differ from libjpeg-turbo's. */
#include <stdio.h>

#include <jpeglib.h>

#include "encode.h"
#include "image/decode.h"
#include "unit.h"

/* The linker sends our calls here: see rules.mk. */
__typeof__(jpeg_read_header) real_read_header __asm__("__real_jpeg_read_header");
__typeof__(jpeg_read_header) wrap_read_header __asm__("__wrap_jpeg_read_header");

/* IJG's library starts the scale at 8/8, where libjpeg-turbo has 1/1. */
int wrap_read_header(j_decompress_ptr jpeg, boolean require_image)
{
    int result = real_read_header(jpeg, require_image);
    jpeg->scale_num = jpeg->scale_denom = DCTSIZE;
    return result;
}

TEST(a_jpeg_is_decoded_at_the_size_that_was_measured_or_a_fraction_of_it)
{
    static const struct size expected[] = {{203, 97}, {102, 49}, {51, 25}, {26, 13}};
    struct bytes file = encode_jpeg(expected[0], false);
    struct budget budget = {.limit_bytes = 1 << 24};
    struct error error;
    struct decoder decoder;
    assert_true(decoder_init(&decoder, file, &budget, &error));
    for (int shift = 0; shift < 4; shift++) {
        struct bitmap bitmap;
        assert_true(decoder_read(&decoder, 1 << shift, &(struct color_key){0}, &bitmap, &error));
        assert_true(size_equal(bitmap_size(&bitmap), expected[shift]));
        assert_true(size_equal(decoder_reduced_size(&decoder, 1 << shift), expected[shift]));
        bitmap_finish(&bitmap, &budget);
    }
    decoder_finish(&decoder);
    bytes_free(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jpeg_is_decoded_at_the_size_that_was_measured_or_a_fraction_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
