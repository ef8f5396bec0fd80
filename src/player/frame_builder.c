#include "player/frame_builder.h"

#include "base/monotonic.h"

/* A frame waits at most this long for the texts that it has asked for. */
#define TEXT_WAIT_NS (5 * NS_PER_MS)

static struct playback *playback_of(const struct frame_builder *builder)
{
    return switcher_playback(builder->switcher);
}

void frame_builder_finish(struct frame_builder *builder)
{
    for (int i = 0; i < MAX_SCENES; i++)
        draw_list_finish(&builder->lists[i]);
}

static bool describe(struct frame_builder *builder, int64_t deadline_ns,
                     struct frame_content *content, struct error *error)
{
    const struct player_hooks *hooks = &builder->setup->hooks;
    const struct playback_stack *stack = switcher_stack(builder->switcher);
    const struct scene *scene = playback_scene(playback_of(builder));
    output_add_video_dropped(builder->output, playback_stack_prepare_frame(stack, deadline_ns));
    *content = (struct frame_content){
        .sprites = world_stats(playback_world(playback_of(builder))).sprites,
        .typed = keymap_typed(builder->keymap, monotonic_ns()),
    };
    for (int i = 0; i < MAX_SCENES; i++)
        builder->lists[i].runner = output_task_runner(builder->output);
    if (!playback_stack_draw(stack, builder->lists, content->scenes) ||
        (hooks->draw && !hooks->draw(hooks->context, scene->plan.size, scene->settings.filter,
                                     &builder->lists[0])))
        return fail_memory(error);
    content->steady_until = stack->count > 1 ? 0 : playback_steady_until(playback_of(builder));
    return true;
}

bool frame_builder_describe(struct frame_builder *builder, struct frame_content *content,
                            struct error *error)
{
    int64_t deadline_ns =
        min64(monotonic_ns() + TEXT_WAIT_NS, output_latest_draw_start_ns(builder->output));
    return describe(builder, deadline_ns, content, error);
}

bool frame_builder_take_screenshot(struct frame_builder *builder, struct screenshot *screenshot,
                                   struct error *error)
{
    struct frame_content content;
    struct event_budget budget =
        event_budget_start(builder->setup->output.time_source, builder->stop);
    switcher_advance_transitions(builder->switcher, &budget);
    /* The screen then gets the content that arrives for the screenshot. */
    if (content_loader_is_busy(playback_content(playback_of(builder))))
        output_request_frame(builder->output);
    return describe(builder, NEVER, &content, error) &&
           output_capture(builder->output, &content, screenshot, error);
}
