/* Any bytes as a sheet's JSON. Frames that fit a picture are cut from it, scaled or not. */
#include "image/sheet.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct frame_set_request request = {.size = size % 2 ? (struct size){9, 7}
                                                               : (struct size){0}};
    struct budget budget = {.limit_bytes = 2 << 20};
    struct error error;
    struct frame_set frame_set = {0};
    struct cutter cutter = {
        .frame_set = &frame_set, .request = &request, .budget = &budget, .error = &error};
    struct sheet sheet;
    struct bitmap bitmap = {0};
    bool good =
        sheet_read(&sheet, (struct bytes){data, size}, "a.json", &frame_set, &budget, &error) &&
        bitmap_init(&bitmap, 256, 128, &budget, &error) && sheet_check_fit(&sheet, &bitmap, &error);
    cutter_aim(&cutter, sheet.largest);
    for (size_t i = 0; good && i < sheet.cuts.count; i++)
        good = cutter_add(&cutter, &bitmap, &sheet.cuts.items[i]);
    bitmap_finish(&bitmap, &budget);
    sheet_finish(&sheet);
    frame_set_finish(&frame_set);
    return 0;
}
