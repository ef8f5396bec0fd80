#include "engine/text_content.h"

bool builder_add_text(struct list_builder *builder, const struct rendered_text *rendered,
                      struct point corner)
{
    size_t count = rendered ? rendered->pictures.count : 0;
    if (count == 0)
        return true;
    if (!builder_begin(builder, rendered->pictures.items, count, count))
        return false;
    struct rect visible = builder_visible(builder);
    for (size_t i = 0; i < count; i++) {
        struct point place = rendered->places.items[i];
        struct point at = {corner.x + place.x, corner.y + place.y};
        if (!rect_is_empty(
                rect_intersect(rect_moved(rendered->pictures.items[i]->box, at.x, at.y), visible)))
            builder_add(builder, i, at, builder->opacity);
    }
    builder_end(builder);
    return true;
}
