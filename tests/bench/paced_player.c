#include "paced_player.h"

#include <poll.h>
#include <string.h>

#include "base/monotonic.h"
#include "bench.h"
#include "display/memory.h"

static const struct surface *acquire(struct display *display)
{
    struct display *memory = ((struct paced_display *)display)->memory;
    return memory->ops->acquire(memory);
}

static bool present(struct display *display, const struct damage *damage, int64_t refresh,
                    struct error *error)
{
    struct paced_display *paced = (struct paced_display *)display;
    refresh = max64(refresh, display_refresh_at(display, monotonic_ns()) + 1);
    if (paced->queued > 0)
        refresh = max64(refresh, paced->due[paced->queued - 1] + 1);
    paced->due[paced->queued++] = refresh;
    paced->last_flip_ns = display_time_of(display, refresh);
    return paced->memory->ops->present(paced->memory, damage, refresh, error);
}

static int64_t next_flip_ns(const struct paced_display *paced)
{
    return paced->queued > 0 ? display_time_of(&paced->base, paced->due[0]) : NEVER;
}

static struct display_event next_event(struct display *display, struct error *error)
{
    struct paced_display *paced = (struct paced_display *)display;
    if (monotonic_ns() < next_flip_ns(paced))
        return (struct display_event){.kind = DISPLAY_QUIET};
    memmove(paced->due, paced->due + 1, --paced->queued * sizeof *paced->due);
    return paced->memory->ops->next_event(paced->memory, error);
}

static void paced_display_init(struct paced_display *paced, struct frame_sink sink)
{
    static const struct display_ops ops = {
        .acquire = acquire, .present = present, .next_event = next_event};
    struct display *memory =
        require(memory_display_create(SCREEN_SIZE, (struct ratio){1, 60}, sink, &(struct error){0}),
                "a display");
    *paced = (struct paced_display){.base = *memory, .memory = memory};
    paced->base.ops = &ops;
    paced->base.grid = (struct refresh_grid){0, monotonic_ns()};
}

static bool count_video_frame(void *context, struct size scene, enum filter filter,
                              struct draw_list *list)
{
    (void)scene;
    (void)filter;
    struct paced_player *paced = context;
    if (list->batches.count > 0 && draw_batch_has_video(list, &list->batches.items[0])) {
        uint64_t hash = list->batches.items[0].pictures[0]->hash;
        paced->video_frames += hash != paced->video_hash;
        paced->video_hash = hash;
    }
    return true;
}

void paced_player_init(struct paced_player *paced, const char *scene_text)
{
    struct error error;
    *paced = (struct paced_player){.setup = player_setup_default()};
    paced_display_init(&paced->display, frame_sink_keeping(&paced->frame));
    struct player_setup *setup = &paced->setup;
    setup->output.display = &paced->display.base;
    setup->output.time_source = &paced_time_source;
    setup->output.threads = 1;
    setup->hooks = (struct player_hooks){.context = paced, .draw = count_video_frame};
    setup->request.text = bytes_of_text(scene_text);
    setup->request.screen = SCREEN_SIZE;
    struct scene *scene = require(scene_open(&setup->request, &error), "a scene");
    paced->player = require(player_create(setup, scene, &error), "a player");
}

void paced_player_finish(struct paced_player *paced)
{
    player_destroy(paced->player);
    paced->display.memory->ops->destroy(paced->display.memory);
}

void paced_player_step(struct paced_player *paced)
{
    enum step_result result = player_step(paced->player, &paced->wake_ns, &(struct error){0});
    require(result == STEP_CONTINUE ? paced : NULL, "a frame");
}

void paced_player_sleep(const struct paced_player *paced, int64_t limit_ns)
{
    int64_t until_ns = min64(min64(paced->wake_ns, next_flip_ns(&paced->display)), limit_ns);
    int64_t wait_ns = max64(until_ns - monotonic_ns(), 0);
    ppoll(&(struct pollfd){.fd = player_fd(paced->player), .events = POLLIN}, 1,
          &(struct timespec){wait_ns / NS_PER_SECOND, wait_ns % NS_PER_SECOND}, NULL);
}
