#include "scene/content_batch.h"

#include <stdlib.h>

#include "base/random.h"
#include "scene/content_job.h"

struct batch_item {
    struct content_slot *slot; /* only for the world's thread */
    const struct content_maker *maker;
    uint64_t serial, error_hash;
    size_t request_offset, request_size;
    struct content *content;
    bool is_answered; /* false if it was cancelled */
};

static bool add_item(struct content_batch *batch, struct content_slot *slot)
{
    size_t offset = batch->requests.count, size = slot->request.count;
    if (!array_reserve(&batch->requests, offset + size) ||
        !array_push(&batch->items,
                    (struct batch_item){slot, slot->maker, slot->serial, slot->error_hash, offset,
                                        .request_size = size - 1}))
        return false;
    memcpy(batch->requests.items + offset, slot->request.items, size);
    batch->requests.count += size;
    return true;
}

bool content_batch_take(struct content_batch *batch, struct world *world,
                        enum content_choice choice)
{
    struct content_slots *slots = world_content_slots(world);
    if (batch->queue == QUEUE_FILE) {
        batch->retired = slots->retired;
        slots->retired = NULL;
    }
    if (slots->pending_count == 0)
        return true;
    for (struct content_slot *slot = slots->first; slot; slot = slot->next)
        if ((choice == CONTENT_ALL ? slot->is_pending : slot->is_urgent) &&
            slot->maker->queue == batch->queue && !add_item(batch, slot))
            return false;
    return true;
}

static uint64_t hash_of_error(const struct error *error)
{
    uint64_t hash = 0;
    for (const char *at = error->message; *at; at++)
        hash = mix_bits(hash + (uint8_t)*at);
    return hash;
}

static void make_item(struct batch_item *item, const uint8_t *requests, struct scene *scene,
                      struct cancel cancel)
{
    uint64_t used_before = scene->budget.used_bytes;
    struct content_job job = {
        {.limit_bytes = scene->budget.limit_bytes, .used_bytes = used_before, .cancel = cancel},
        scene};
    struct error error = {0};
    struct bytes request = {requests + item->request_offset, item->request_size};
    struct content *content = item->content = item->maker->make(item->maker, request, &job, &error);
    if (content) {
        content->bytes = job.budget.used_bytes - used_before;
        content->account = &scene->budget.used_bytes;
        *content->account += content->bytes;
    } else if (!cancel_check(cancel, &error)) {
        return;
    }
    uint64_t error_hash = content ? 0 : hash_of_error(&error);
    if (error_hash && error_hash != item->error_hash)
        log_line(&scene->log, "%s", error.message);
    item->error_hash = error_hash;
    item->is_answered = true;
}

void content_batch_make(struct content_batch *batch, struct scene *scene, struct cancel cancel)
{
    struct error error;
    content_destroy(batch->retired);
    batch->retired = NULL;
    if (batch->queue == QUEUE_TEXT)
        scene->budget.cancel = cancel;
    for (size_t i = 0; i < batch->items.count && cancel_check(cancel, &error); i++)
        make_item(&batch->items.items[i], batch->requests.items, scene, cancel);
    if (batch->queue == QUEUE_TEXT)
        scene->budget.cancel = (struct cancel){0};
}

/* Every slot has its answer before any layer is told, so a layer never sees half of a change. */
void content_batch_deliver(struct content_batch *batch, struct world *world)
{
    struct batch_item *items = batch->items.items;
    for (size_t i = 0; i < batch->items.count; i++) {
        struct batch_item *item = &items[i];
        item->slot->error_hash = item->error_hash;
        item->is_answered =
            item->is_answered && content_slot_answer(item->slot, item->serial, item->content);
    }
    for (size_t i = 0; i < batch->items.count; i++)
        if (items[i].is_answered)
            world_content_arrived(world, items[i].slot);
    batch->items.count = batch->requests.count = 0;
}

void content_batch_finish(struct content_batch *batch)
{
    for (size_t i = 0; i < batch->items.count; i++)
        content_destroy(batch->items.items[i].content);
    content_destroy(batch->retired);
    free(batch->items.items);
    free(batch->requests.items);
}

bool content_make_pending(struct scene *scene, struct world *world, enum content_choice choice,
                          struct cancel cancel)
{
    struct content_batch batch = {0};
    struct error error;
    bool done = true;
    size_t count;
    do {
        if (choice == CONTENT_ALL)
            world_update(world);
        count = 0;
        for (batch.queue = 0; done && batch.queue < QUEUE_COUNT; batch.queue++) {
            done = content_batch_take(&batch, world, choice);
            count += batch.items.count;
            content_batch_make(&batch, scene, cancel);
            content_batch_deliver(&batch, world);
        }
    } while (done && count > 0 && cancel_check(cancel, &error));
    content_batch_finish(&batch);
    return done;
}
