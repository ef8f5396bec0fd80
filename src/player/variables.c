#include "player/variables.h"

#include <string.h>
#include <strings.h>

#include "engine/variable.h"

/* The playback's variable after *index, which starts at 0, or NULL. */
static struct provider *next_variable(const struct playback *playback, size_t *index)
{
    const struct plan *plan = &playback_scene(playback)->plan;
    for (; *index < plan->provider_count; ++*index)
        if (variable_plan_of(&plan->providers[*index]))
            return world_provider(playback_world(playback), (*index)++);
    return NULL;
}

static bool is_kept(const struct provider *variable)
{
    return variable_plan_of(variable->plan)->keep;
}

size_t variables_count(const struct playback *playback)
{
    size_t count = 0;
    for (size_t i = 0; next_variable(playback, &i);)
        count++;
    return count;
}

struct provider *variables_find(struct playback *playback, const char *name, struct error *error)
{
    const struct name *found =
        names_need(&playback_scene(playback)->names, NAMES_PROVIDER, "var", name, error);
    return found ? world_provider(playback_world(playback), found->index) : NULL;
}

static const char *previous_text(struct playback *previous, const char *name)
{
    const struct name *found =
        previous ? names_find(&playback_scene(previous)->names, NAMES_PROVIDER, name) : NULL;
    return found && strcmp(found->kind, "var") == 0
               ? provider_text(world_provider(playback_world(previous), found->index))
               : NULL;
}

static const char *preset_text(const struct variable_config *config, const char *name)
{
    for (size_t i = config->preset_count; i-- > 0;)
        if (strcasecmp(config->presets[i].name, name) == 0)
            return config->presets[i].text;
    return NULL;
}

static bool start_variable(const struct variable_config *config, struct provider *variable,
                           struct playback *previous)
{
    const char *name = variable->plan->name, *text = previous_text(previous, name);
    if (!text)
        text = preset_text(config, name);
    if (!text && is_kept(variable) && config->store && !state_store_get(config->store, name, &text))
        return false;
    return !text || variable_set(variable, text);
}

static void warn_of_no_store(struct variables *variables, const struct provider *variable)
{
    struct variable_config *config = &variables->config;
    if (config->store || !config->warns_of_no_store || !is_kept(variable))
        return;
    config->warns_of_no_store = false;
    log_line(&variables->log,
             "[var %.60s] has keep = on, but its value is lost when the player ends; add --state "
             "FILE",
             variable->plan->name);
}

bool variables_start(struct variables *variables, struct playback *playback,
                     struct playback *previous, struct error *error)
{
    if (previous && !variables_store(variables, previous))
        return fail_memory(error);
    struct provider *variable;
    for (size_t i = 0; (variable = next_variable(playback, &i));) {
        if (!start_variable(&variables->config, variable, previous))
            return fail_memory(error);
        warn_of_no_store(variables, variable);
    }
    world_handle_changes(playback_world(playback));
    return true;
}

/* A variable enters the file when it first differs from its `value`, so a start writes nothing. */
static bool store_variable(struct state_store *store, const struct provider *variable)
{
    const char *name = variable->plan->name, *text = provider_text(variable), *stored;
    if (!state_store_get(store, name, &stored))
        return false;
    return strcmp(text, stored ? stored : variable_plan_of(variable->plan)->value) == 0 ||
           state_store_set(store, name, text);
}

/* A number that differs after any kept variable has changed. */
static uint64_t kept_version(const struct playback *playback)
{
    uint64_t sum = 0;
    const struct provider *variable;
    for (size_t i = 0; (variable = next_variable(playback, &i));)
        if (is_kept(variable))
            sum += variable->value.version;
    return sum;
}

bool variables_store(struct variables *variables, struct playback *playback)
{
    if (!variables->config.store)
        return true;
    uint64_t version = kept_version(playback);
    if (variables->is_stored && version == variables->stored_version)
        return true;
    bool done = true;
    const struct provider *variable;
    for (size_t i = 0; (variable = next_variable(playback, &i));)
        if (is_kept(variable))
            done &= store_variable(variables->config.store, variable);
    variables->stored_version = version;
    return variables->is_stored = done;
}

void variables_forget_playback(struct variables *variables)
{
    variables->is_stored = false;
}
