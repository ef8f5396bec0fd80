#include "image/color_key.h"

void color_key_set_corner(struct color_key *key, color corner)
{
    if (key->kind == KEY_IS_CORNER)
        *key = (struct color_key){corner >> 24 ? KEY_IS_COLOR : KEY_IS_NONE, corner};
}

bool color_key_apply(struct color_key *key, struct bitmap *bitmap, struct budget *budget,
                     struct error *error)
{
    color_key_set_corner(key, bitmap->pixels[0]);
    const struct color_key fixed = *key;
    for (int y = 0; fixed.kind == KEY_IS_COLOR && y < bitmap->height; y++) {
        if (!budget_poll(budget, bitmap->width, error))
            return false;
        color *row = bitmap_row(bitmap, y);
        for (int x = 0, width = bitmap->width; x < width; x++)
            if (color_key_matches(fixed, row[x]))
                row[x] = 0;
    }
    return true;
}
