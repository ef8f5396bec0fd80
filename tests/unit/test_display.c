/* The parts of src/display that need no card. */
#include <poll.h>
#include <unistd.h>

#include "base/monotonic.h"
#include "display/alarm.h"
#include "display/background_call.h"
#include "display/memory.h"
#include "unit.h"

static const struct damage no_damage;
static struct error error;

static bool is_readable(int fd, int timeout_ms)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, timeout_ms) == 1;
}

TEST(the_grid_is_exact_after_years)
{
    const struct display display = {.info.period_s = {1001, 60000}, .grid = {7, 500}};
    const int64_t refresh = 7 + INT64_C(60000) * 100000, at_ns = 500 + 100100000 * NS_PER_SECOND;
    assert_int_equal(display_time_of(&display, refresh), at_ns);
    for (int64_t i = refresh; i < refresh + 5; i++) {
        assert_int_equal(display_refresh_at(&display, display_time_of(&display, i)), i);
        assert_int_equal(display_refresh_at(&display, display_time_of(&display, i) - 1), i - 1);
    }
    assert_int_equal(display_refresh_at(&display, 499), 6);
}

static bool keep_first_byte(void *context, const struct surface *frame, struct error *unused)
{
    (void)unused;
    *(int *)context = frame->pixels[0];
    return true;
}

TEST(memory_shows_each_frame_at_its_refresh_from_two_buffers)
{
    int seen = 0;
    struct display *display =
        memory_display_create((struct size){33, 7}, (struct ratio){1, 60},
                              (struct frame_sink){keep_first_byte, &seen}, &error);
    for (int frame = 0; frame < 6; frame++) {
        const struct surface *surface = display->ops->acquire(display);
        assert_int_equal(surface->index, frame % 2);
        surface->pixels[0] = 10 + frame;
        assert_true(display->ops->present(display, &no_damage, 3 * frame, &error));
        assert_int_equal(seen, 10 + frame);
        struct display_event event = display->ops->next_event(display, &error);
        assert_int_equal(event.kind, DISPLAY_SHOWN);
        assert_int_equal(event.refresh, 3 * frame);
        assert_int_equal(display->ops->next_event(display, &error).kind, DISPLAY_QUIET);
    }
    display->ops->destroy(display);
}

static int read_byte(void *fd)
{
    char byte = 0;
    return read(*(int *)fd, &byte, 1) == 1 ? byte : -1;
}

TEST(a_background_call_blocks_only_its_own_thread)
{
    int fds[2];
    assert_int_equal(pipe(fds), 0);
    for (int wait = 0; wait <= 1; wait++) {
        struct background_call call;
        background_call_start(&call, read_byte, &fds[0]);
        assert_false(background_call_join(&call, false));
        assert_int_equal(write(fds[1], "x", 1), 1);
        while (!background_call_join(&call, wait))
            assert_false(wait);
        assert_int_equal(call.result, 'x');
    }
    close(fds[0]);
    close(fds[1]);
}

TEST(an_alarm_is_readable_from_its_time_until_it_is_set_again)
{
    struct alarm alarm;
    assert_true(alarm_init(&alarm, &error));
    const int64_t at_ns = monotonic_ns() + 5 * NS_PER_MS;
    alarm_set(&alarm, at_ns);
    assert_true(is_readable(alarm.fd, 10000));
    assert_true(monotonic_ns() >= at_ns);
    alarm_set(&alarm, ALARM_NEVER);
    assert_false(is_readable(alarm.fd, 0));
    alarm_set(&alarm, 0);
    assert_true(is_readable(alarm.fd, 10000));
    alarm_finish(&alarm);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_grid_is_exact_after_years),
        cmocka_unit_test(memory_shows_each_frame_at_its_refresh_from_two_buffers),
        cmocka_unit_test(a_background_call_blocks_only_its_own_thread),
        cmocka_unit_test(an_alarm_is_readable_from_its_time_until_it_is_set_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
