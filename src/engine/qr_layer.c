#include "engine/qr_layer.h"

#include "engine/list_builder.h"

struct qr_layer {
    struct layer layer;
    struct content_slot slot;
    struct text_buffer text;
    bool is_requested; /* the slot has the text of `version` */
    uint64_t version;
};

static const struct qr_plan *plan_of(const struct layer *layer)
{
    return layer->plan->data;
}

static bool init(struct layer *layer)
{
    content_slot_init(&((struct qr_layer *)layer)->slot, layer, plan_of(layer)->maker);
    return true;
}

static void finish(struct layer *layer)
{
    struct qr_layer *qr = (struct qr_layer *)layer;
    content_slot_finish(&qr->slot);
    text_buffer_finish(&qr->text);
}

/* If memory runs out, the next frame tries again. */
static void update(struct layer *layer)
{
    struct qr_layer *qr = (struct qr_layer *)layer;
    const struct qr_plan *plan = plan_of(layer);
    uint64_t version = template_version(plan->text, layer->context);
    if (plan->picture || (qr->is_requested && qr->version == version))
        return;
    qr->version = version;
    qr->is_requested =
        template_expand(plan->text, (struct scope){.context = layer->context}, NULL, &qr->text);
    if (qr->is_requested && qr->text.length == 0)
        content_slot_clear(&qr->slot);
    else if (qr->is_requested)
        qr->is_requested = content_slot_request(&qr->slot, bytes_of_text(qr->text.bytes));
}

static bool draw(struct layer *layer, struct list_builder *builder, flicks *steady_until)
{
    (void)steady_until;
    const struct qr_plan *plan = plan_of(layer);
    const struct qr_content *content =
        (struct qr_content *)((struct qr_layer *)layer)->slot.content;
    struct picture *const *picture = content ? &content->picture : &plan->picture;
    if (!*picture)
        return true;
    struct instance instance =
        layer_instance(layer, layer_instance_position(layer, plan->size), plan->size);
    if (!builder_enter_instance(builder, &instance) || !builder_begin(builder, picture, 1, 1))
        return false;
    builder_add(builder, 0, (struct point){0, 0}, builder->opacity);
    builder_end(builder);
    return true;
}

const struct layer_ops qr_layer_ops = {
    .struct_size = sizeof(struct qr_layer),
    .init = init,
    .finish = finish,
    .update = update,
    .draw = draw,
};
