#include "engine/provider.h"

#include <stdlib.h>
#include <string.h>

struct provider *provider_create(const struct provider_plan *plan, struct layer_context *context)
{
    const struct provider_ops *ops = plan->ops;
    struct provider *provider = calloc(1, ops->struct_size);
    if (!provider)
        return NULL;
    *provider = (struct provider){.ops = ops, .plan = plan, .context = context};
    if ((ops->init && !ops->init(provider)) ||
        !text_buffer_set(&provider->handled_text, provider_text(provider))) {
        provider_destroy(provider);
        return NULL;
    }
    return provider;
}

void provider_destroy(struct provider *provider)
{
    if (!provider)
        return;
    if (provider->ops->finish)
        provider->ops->finish(provider);
    text_buffer_finish(&provider->handled_text);
    free(provider);
}

flicks provider_now(const struct provider *provider)
{
    const struct world_clock *clock = &provider->context->clock;
    return provider->ops->in_clock_time ? clock->clock_time : clock->now.time;
}

const char *provider_text(const struct provider *provider)
{
    return provider->value.root ? provider->value.root->text : "";
}

bool provider_take_change(struct provider *provider)
{
    const struct data_node *root = provider->value.root;
    if (root && root->kind == DATA_TEXT &&
        strcmp(root->text, text_buffer_text(&provider->handled_text)) == 0)
        return false;
    (void)text_buffer_set(&provider->handled_text, provider_text(provider));
    return true;
}
