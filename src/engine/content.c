#include "engine/content.h"

#include <stdlib.h>

#include "engine/layer.h"

void content_destroy(struct content *content)
{
    for (struct content *next; content; content = next) {
        next = content->next;
        if (content->account)
            *content->account -= content->bytes;
        content->destroy(content);
    }
}

/* Freeing a large picture takes milliseconds. */
static void retire(const struct content_slot *slot, struct content *content)
{
    if (content && slot->maker->queue == QUEUE_FILE) {
        content->next = slot->list->retired;
        slot->list->retired = content;
    } else {
        content_destroy(content);
    }
}

void content_slot_init_shared(struct content_slot *slot, struct content_slots *list,
                              const struct content_maker *maker)
{
    *slot = (struct content_slot){.maker = maker, .list = list, .next = list->first};
    list->first = slot;
}

void content_slot_init(struct content_slot *slot, struct layer *layer,
                       const struct content_maker *maker)
{
    content_slot_init_shared(slot, &layer->context->slots, maker);
    slot->layer = layer;
}

void content_slot_finish(struct content_slot *slot)
{
    content_destroy(slot->content);
    free(slot->request.items);
}

static void set_urgent(struct content_slot *slot, bool urgent)
{
    slot->list->urgent_count += urgent - slot->is_urgent;
    slot->is_urgent = urgent;
}

static void set_pending(struct content_slot *slot, bool pending)
{
    slot->list->pending_count += pending - slot->is_pending;
    slot->is_pending = pending;
    set_urgent(slot, slot->is_urgent && pending);
}

bool content_slot_has_request(const struct content_slot *slot, struct bytes request)
{
    return slot->request.count == request.size + 1 &&
           (request.size == 0 || memcmp(slot->request.items, request.data, request.size) == 0);
}

bool content_slot_request(struct content_slot *slot, struct bytes request)
{
    if (content_slot_has_request(slot, request))
        return true;
    if (!array_reserve(&slot->request, request.size + 1))
        return false;
    if (request.size > 0)
        memcpy(slot->request.items, request.data, request.size);
    slot->request.items[request.size] = '\0';
    slot->request.count = request.size + 1;
    content_slot_refresh(slot);
    return true;
}

bool content_slot_request_now(struct content_slot *slot, struct bytes request)
{
    if (!content_slot_request(slot, request))
        return false;
    slot->list->has_new_urgent |= slot->is_pending && !slot->is_urgent;
    set_urgent(slot, slot->is_pending);
    return true;
}

void content_slot_refresh(struct content_slot *slot)
{
    if (slot->request.count == 0)
        return;
    slot->serial++;
    set_pending(slot, true);
}

void content_slot_abandon(struct content_slot *slot)
{
    slot->cleared_serial = slot->serial;
    set_pending(slot, false);
}

void content_slot_clear(struct content_slot *slot)
{
    retire(slot, slot->content);
    slot->content = NULL;
    slot->has_failed = false;
    slot->request.count = 0;
    content_slot_abandon(slot);
}

void content_slot_move(struct content_slot *slot, struct content_slot *old)
{
    content_slot_clear(slot);
    if (old->request.count > 0 &&
        content_slot_request(slot, (struct bytes){old->request.items, old->request.count - 1})) {
        set_urgent(slot, old->is_urgent);
        set_pending(slot, old->is_pending);
    }
    slot->has_failed = old->has_failed;
    slot->error_hash = old->error_hash;
    struct content *content = slot->content = old->content;
    old->content = NULL;
    if (content && content->account) {
        *content->account -= content->bytes;
        content->account = slot->list->account;
        *content->account += content->bytes;
    }
}

bool content_slot_answer(struct content_slot *slot, uint64_t serial, struct content *content)
{
    if (serial <= slot->cleared_serial) {
        retire(slot, content);
        return false;
    }
    if (content) {
        retire(slot, slot->content);
        slot->content = content;
    }
    slot->has_failed = !content;
    set_pending(slot, serial != slot->serial);
    return true;
}
