#include "engine/text_input.h"

#include <string.h>

#define MAX_CHARACTER_BYTES 4

/* How many inputs may be running `on-enter` at once, each entered by the one before. */
#define MAX_ENTER_DEPTH 4

enum input_defect {
    INPUT_COMPLETE,
    INPUT_TOO_LONG,
    INPUT_LOST_KEYS,
};

struct text_input {
    struct provider provider;
    struct data_node node;
    struct text_buffer text; /* with room for the longest text */
    int characters;
    enum input_defect defect;
    flicks clears_at;
    bool is_entering;
    bool has_warned_of_length, has_warned_of_depth;
};

static struct text_input *input_of(const struct world *world, uint32_t index)
{
    return (struct text_input *)world_provider(world, index);
}

static const struct text_input_plan *plan_of(const struct text_input *input)
{
    return input->provider.plan->data;
}

static bool is_continuation(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* Publishes the text, and starts the timeout afresh. */
static void finish_edit(struct text_input *input)
{
    struct provider *provider = &input->provider;
    bool has_state = input->characters > 0 || input->defect != INPUT_COMPLETE;
    input->clears_at =
        has_state ? add_saturated(provider_now(provider), plan_of(input)->timeout) : NEVER;
    live_value_changed(provider->context, &provider->value);
}

static void clear(struct text_input *input)
{
    text_buffer_truncate(&input->text, 0);
    input->characters = 0;
    input->defect = INPUT_COMPLETE;
    finish_edit(input);
}

void text_input_type(struct world *world, uint32_t index, const char *text)
{
    struct text_input *input = input_of(world, index);
    const struct text_input_plan *plan = plan_of(input);
    for (size_t bytes; *text; text += bytes) {
        for (bytes = 1; bytes < MAX_CHARACTER_BYTES && is_continuation(text[bytes]);)
            bytes++;
        if (plan->accepted && !strchr(plan->accepted, *text))
            continue;
        if (input->characters < plan->length)
            input->characters += text_buffer_append(&input->text, text, bytes);
        else
            input->defect = INPUT_TOO_LONG;
    }
    finish_edit(input);
    world_schedule_provider(world, &input->provider);
}

void text_input_erase(struct world *world, uint32_t index)
{
    struct text_input *input = input_of(world, index);
    size_t length = input->text.length;
    while (length > 0 && is_continuation(input->text.bytes[--length]))
        continue;
    text_buffer_truncate(&input->text, length);
    input->characters = max64(input->characters - 1, 0);
    input->defect = INPUT_COMPLETE;
    finish_edit(input);
    world_schedule_provider(world, &input->provider);
}

void text_input_note_loss(struct world *world, uint32_t index)
{
    input_of(world, index)->defect = INPUT_LOST_KEYS;
    text_input_type(world, index, "");
}

/* The text may be a PIN, so it stays out of the log. */
static void warn_incomplete(struct text_input *input)
{
    struct effect_queue *effects = &input->provider.context->effects;
    const char *name = input->provider.plan->name;
    if (input->defect == INPUT_TOO_LONG)
        effect_queue_warn(effects, &input->has_warned_of_length,
                          "[input %.60s] ignores what has more than %d characters; raise its "
                          "length to take longer codes",
                          name, plan_of(input)->length);
    else
        effect_queue_warn(effects, &(bool){false},
                          "[input %.60s] ignores a code of which the kernel dropped keys; set the "
                          "scanner to type more slowly",
                          name);
}

static bool run_on_enter(struct world *world, struct text_input *input)
{
    struct layer_context *context = input->provider.context;
    if (context->enter_depth == MAX_ENTER_DEPTH) {
        effect_queue_warn(&context->effects, &input->has_warned_of_depth,
                          "[input %.60s] is cleared without its on-enter, because %d inputs have "
                          "entered each other already",
                          input->provider.plan->name, MAX_ENTER_DEPTH);
        return true;
    }
    input->is_entering = true;
    context->enter_depth++;
    struct action_list actions = plan_of(input)->on_enter;
    bool done = true;
    for (size_t i = 0; i < actions.count; i++)
        done &= world_run_action(world, &actions.items[i]);
    context->enter_depth--;
    input->is_entering = false;
    return done;
}

bool text_input_enter(struct world *world, uint32_t index)
{
    struct text_input *input = input_of(world, index);
    if (input->is_entering)
        return true;
    bool done = true;
    if (input->defect != INPUT_COMPLETE)
        warn_incomplete(input);
    else if (input->characters > 0)
        done = run_on_enter(world, input);
    clear(input);
    world_schedule_provider(world, &input->provider);
    return done;
}

static bool init(struct provider *provider)
{
    struct text_input *input = (struct text_input *)provider;
    if (!text_buffer_reserve(&input->text, (size_t)plan_of(input)->length * MAX_CHARACTER_BYTES))
        return false;
    input->node = (struct data_node){.kind = DATA_TEXT, .text = input->text.bytes};
    input->clears_at = NEVER;
    provider->value.root = &input->node;
    return true;
}

static void finish(struct provider *provider)
{
    text_buffer_finish(&((struct text_input *)provider)->text);
}

static flicks next_event(const struct provider *provider)
{
    return ((const struct text_input *)provider)->clears_at;
}

static struct action_list fire(struct provider *provider)
{
    clear((struct text_input *)provider);
    return (struct action_list){0};
}

static void copy_state(struct provider *provider, struct provider *old_provider)
{
    struct text_input *input = (struct text_input *)provider;
    const struct text_input *old = (struct text_input *)old_provider;
    (void)text_buffer_set(&input->text, old->text.bytes); /* it has the same room */
    input->characters = old->characters;
    input->defect = old->defect;
    input->clears_at = old->clears_at;
}

const struct provider_ops text_input_ops = {
    .struct_size = sizeof(struct text_input),
    .in_clock_time = true,
    .init = init,
    .finish = finish,
    .next_event = next_event,
    .fire = fire,
    .copy_state = copy_state,
};
