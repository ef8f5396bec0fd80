#include "player/layout.h"

struct size layout_arrange(enum layout layout, const struct size *sizes, int count,
                           struct rect *places)
{
    struct rect whole = {0};
    for (int i = 0; i < count; i++) {
        places[i] = rect_moved(rect_of_size(sizes[i]), layout == LAYOUT_ROW ? whole.width : 0,
                               layout == LAYOUT_COLUMN ? whole.height : 0);
        if (layout != LAYOUT_MIRROR || rect_is_empty(whole))
            whole = rect_union(whole, places[i]);
    }
    return rect_size(whole);
}
