#include "engine/data_provider.h"

#include "engine/world.h"

static bool init(struct provider *provider)
{
    const struct data_plan *plan = provider->plan->data;
    provider->value.root = plan->first_root;
    return true;
}

/* The new world has been given the old one's content, unless that had none. */
static void copy_state(struct provider *provider, struct provider *old)
{
    if (provider->value.root && !old->value.root)
        live_value_changed(provider->context, &provider->value);
}

const struct provider_ops data_provider_ops = {
    .struct_size = sizeof(struct provider),
    .init = init,
    .copy_state = copy_state,
};

void data_provider_set(struct world *world, size_t index, const struct data_node *root)
{
    struct provider *provider = world_provider(world, index);
    provider->value.root = root;
    live_value_changed(provider->context, &provider->value);
    world_handle_changes(world);
}
