#include "image/decode.h"

#include "image/bmp.h"
#include "image/file_format.h"
#include "image/gif.h"
#include "image/jpeg.h"
#include "image/png.h"

bool bitmap_measure(struct bytes file, struct size *size, struct error *error)
{
    switch (file_format_of(file)) {
    case FILE_PNG:
        return png_measure(file, size, error);
    case FILE_JPEG:
        return jpeg_measure(file, size, error);
    case FILE_GIF:
        return gif_measure(file, size, error);
    case FILE_BMP:
        return bmp_measure(file, size, error);
    default:
        return file_format_fail(file, error);
    }
}

bool bitmap_decode(struct bytes file, struct bitmap *bitmap, struct budget *budget,
                   struct error *error)
{
    *bitmap = (struct bitmap){0};
    switch (file_format_of(file)) {
    case FILE_PNG:
        return png_decode(file, bitmap, budget, error);
    case FILE_JPEG:
        return jpeg_decode(file, 1, bitmap, budget, error);
    case FILE_GIF:
        return gif_decode(file, bitmap, budget, error);
    case FILE_BMP:
        return bmp_decode(file, bitmap, budget, error);
    default:
        return file_format_fail(file, error);
    }
}

bool bitmap_load(const char *path, struct bitmap *bitmap, struct budget *budget,
                 struct error *error)
{
    struct bytes file;
    *bitmap = (struct bitmap){0};
    if (!budget_read_file(budget, path, &file, error))
        return false;
    bool done = bitmap_decode(file, bitmap, budget, error);
    budget_release_file(budget, &file);
    if (!done)
        error_locate(error, "%s", path);
    return done;
}

bool bitmap_apply_key(struct bitmap *bitmap, color key, struct budget *budget, struct error *error)
{
    for (int y = 0; y < bitmap->height; y++) {
        if (!budget_poll(budget, bitmap->width, error))
            return false;
        color *row = bitmap_row(bitmap, y);
        for (int x = 0, width = bitmap->width; x < width; x++)
            if (((row[x] ^ key) & 0xffffff) == 0)
                row[x] = 0;
    }
    return true;
}
