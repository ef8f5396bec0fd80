#include "base/draw_list.h"

#include <stdlib.h>

void draw_list_clear(struct draw_list *list)
{
    list->batches.count = 0;
    list->items.count = 0;
    list->transforms.count = 0;
    list->masks.count = 0;
}

void draw_list_finish(struct draw_list *list)
{
    free(list->batches.items);
    free(list->items.items);
    free(list->transforms.items);
    free(list->masks.items);
    *list = (struct draw_list){0};
}

struct draw_item *draw_list_begin_batch(struct draw_list *list, struct draw_batch batch,
                                        size_t max_items)
{
    batch.first = list->items.count;
    batch.count = 0;
    if (!array_reserve(&list->items, batch.first + max_items + 1) ||
        !array_push(&list->batches, batch))
        return NULL;
    return list->items.items + batch.first;
}

void draw_list_end_batch(struct draw_list *list, size_t count)
{
    list->batches.items[list->batches.count - 1].count = count;
    list->items.count += count;
}

struct transform *draw_list_add_transforms(struct draw_list *list, size_t batch, size_t max_items)
{
    size_t first = list->transforms.count;
    if (!array_reserve(&list->transforms, first + max_items + 1))
        return NULL;
    list->transforms.count += max_items;
    list->batches.items[batch].transformed = true;
    list->batches.items[batch].first_transform = first;
    return list->transforms.items + first;
}

uint32_t draw_list_add_mask(struct draw_list *list, struct draw_mask mask)
{
    return array_push(&list->masks, mask) ? list->masks.count : 0;
}
