#include "engine/slide_cursor.h"

#include "base/random.h"
#include "engine/slide_order.h"

const struct slide_file *slide_cursor_file(const struct slide_cursor *cursor)
{
    uint32_t count = cursor->list->files.count, index = cursor->position;
    if (count == 0)
        return NULL;
    if (cursor->is_random)
        index = slide_order_random(cursor->seed, cursor->round, count, index);
    return &cursor->list->files.items[index];
}

/* False if the round has no more slides in that direction. */
static bool step_in_round(struct slide_cursor *cursor, int direction,
                          const struct slide_list *newest)
{
    for (int64_t at = (int64_t)cursor->position + direction;
         at >= 0 && at < (int64_t)cursor->list->files.count; at += direction) {
        cursor->position = at;
        if (cursor->list == newest || slide_list_has(newest, slide_cursor_file(cursor)->name_hash))
            return true;
    }
    return false;
}

/* After the files have changed, a random round may start with the last slide. Another seed is
 * taken. */
static void step(struct slide_cursor *cursor, int direction, const struct slide_list *newest)
{
    const struct slide_file *from = slide_cursor_file(cursor);
    if (step_in_round(cursor, direction, newest))
        return;
    cursor->list = newest;
    cursor->round += from ? direction : 0;
    cursor->position = direction > 0 ? 0 : newest->files.count - 1;
    while (from && cursor->is_random && newest->files.count > 1 &&
           slide_cursor_file(cursor)->name_hash == from->name_hash)
        cursor->seed = mix_bits(cursor->seed + 1);
}

bool slide_cursor_move(struct slide_cursor *cursor, int64_t steps, const struct slide_list *newest)
{
    if (newest->files.count == 0)
        return false;
    for (int direction = steps > 0 ? 1 : -1; steps != 0; steps -= direction)
        step(cursor, direction, newest);
    return true;
}

void slide_cursor_change_list(struct slide_cursor *cursor, const struct slide_list *list)
{
    const struct slide_file *file = slide_cursor_file(cursor);
    uint32_t position = cursor->position, count = list->files.count;
    cursor->list = list;
    for (cursor->position = 0; file && cursor->position < count; cursor->position++)
        if (slide_cursor_file(cursor)->name_hash == file->name_hash)
            return;
    cursor->position = position < count ? position : 0;
}
