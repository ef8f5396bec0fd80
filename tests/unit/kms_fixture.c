#include "kms_fixture.h"

#include <stdio.h>
#include <string.h>

#include "allocations.h"
#include "unit.h"

struct kms_request display_request;
struct display *display;
struct error display_error;
char log_text[1024];
int log_lines;

static void keep_line(void *context, const char *line)
{
    (void)context;
    const size_t length = strlen(log_text);
    snprintf(log_text + length, sizeof log_text - length, "%s\n", line);
    log_lines++;
}

const struct log display_log = {keep_line, NULL};

int kms_set_up(void **state)
{
    (void)state;
    fake_drm_reset();
    allocations_reset();
    display_request = (struct kms_request){0};
    *log_text = '\0';
    log_lines = 0;
    return 0;
}

int kms_tear_down(void **state)
{
    (void)state;
    destroy_display();
    return fake.buffers || fake.framebuffers || fake.blobs || fake.removed_while_on_screen;
}

bool create_display(void)
{
    display = kms_display_create(&display_request, &display_log, &display_error);
    return display != NULL;
}

void destroy_display(void)
{
    if (display)
        display->ops->destroy(display);
    display = NULL;
}

int64_t await_event(enum display_event_kind kind)
{
    for (int wakes = 0; wakes < 1000; wakes++) {
        assert_true(fake_drm_sleep());
        const struct display_event event = display->ops->next_event(display, &display_error);
        if (event.kind != DISPLAY_QUIET) {
            assert_int_equal(event.kind, kind);
            return event.refresh;
        }
    }
    fail_msg("no event came");
    return -1;
}
