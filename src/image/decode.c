#include "image/decode.h"

#include "image/png.h"

bool bitmap_load(const char *path, struct bitmap *bitmap, struct budget *budget,
                 struct error *error)
{
    struct bytes file;
    *bitmap = (struct bitmap){0};
    if (!file_read(path, budget->limit_bytes, &file, error))
        return false;
    bool done = png_decode(file, bitmap, budget, error);
    bytes_free(&file);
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
