/* Any bytes as a sheet's JSON or XML. Frames that fit a picture are cut from it, scaled or not. */
#include "image/sheet_frames.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct frame_set_request request = {.size = size % 2 ? (struct size){9, 7}
                                                               : (struct size){0}};
    struct budget budget = {.limit_bytes = 2 << 20};
    struct error error;
    struct frame_set frame_set = {0};
    struct frame_builder builder = {
        .frame_set = &frame_set, .request = &request, .budget = &budget, .error = &error};
    struct sheet sheet;
    struct bitmap bitmap = {0};
    if (sheet_read(&sheet, (struct bytes){data, size}, "a.json", &builder) &&
        bitmap_init(&bitmap, 256, 128, &budget, &error)) {
        frame_builder_set_scale(&builder, sheet.largest);
        sheet_cut_frames(&sheet, 0, sheet.regions.count, &bitmap, &builder);
    }
    bitmap_finish(&bitmap, &budget);
    sheet_finish(&sheet);
    frame_set_finish(&frame_set);
    return 0;
}
