#include "image/decode.h"

#include "image/bmp.h"
#include "image/file_format.h"
#include "image/gif.h"
#include "image/jpeg.h"
#include "image/png.h"

bool bitmap_decode(struct bytes file, struct bitmap *bitmap, struct budget *budget,
                   struct error *error)
{
    *bitmap = (struct bitmap){0};
    switch (file_format_of(file)) {
    case FILE_PNG:
        return png_decode(file, bitmap, budget, error);
    case FILE_JPEG:
        return jpeg_decode(file, (struct size){0}, bitmap, budget, error);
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

void bitmap_apply_key(struct bitmap *bitmap, color key)
{
    size_t count = (size_t)bitmap->width * bitmap->height;
    for (size_t i = 0; i < count; i++)
        if (((bitmap->pixels[i] ^ key) & 0xffffff) == 0)
            bitmap->pixels[i] = 0;
}
