/* The ways in which the file at a path can change. The kernel queues an event before its call
 * returns. */
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "allocations.h"
#include "player/file_watcher.h"
#include "player/poll_set.h"
#include "temp_folder.h"
#include "unit.h"

static struct file_watcher *watcher;
static struct file_watch *watch;
static int poll_fd, log_lines;

static void count_line(void *context, const char *line)
{
    (void)context;
    (void)line;
    log_lines++;
}

static int set_up(void **state)
{
    struct error error;
    log_lines = 0;
    poll_fd = poll_set_create(NULL, 0, &error);
    watcher = file_watcher_create(poll_fd, (struct log){count_line, NULL}, &error);
    return !watcher || temp_folder_enter(state);
}

static int tear_down(void **state)
{
    file_watch_destroy(watch);
    watch = NULL;
    file_watcher_destroy(watcher);
    close(poll_fd);
    return temp_folder_leave(state);
}

static void save(const char *path)
{
    write_file(path, (struct bytes){(const uint8_t *)"a", 1});
}

static void make_folder(const char *path)
{
    assert_return_code(mkdir(path, 0700), 0);
}

static void move(const char *from, const char *to)
{
    assert_return_code(rename(from, to), 0);
}

static void point_link(const char *path, const char *target)
{
    assert_return_code(symlink(target, "new-link"), 0);
    move("new-link", path);
}

static bool wakes(void)
{
    return poll(&(struct pollfd){.fd = poll_fd, .events = POLLIN}, 1, 0) == 1;
}

static bool has_changed(void)
{
    while (wakes())
        file_watcher_dispatch(watcher);
    return file_watch_take_change(watch);
}

static void start(const char *path)
{
    watch = file_watch_create(watcher, path);
    assert_true(has_changed());
    assert_false(has_changed());
}

/* After the change, the watch must be on the file that the path now leads to. */
static void assert_changed_and_follows(const char *real_path)
{
    assert_true(has_changed());
    assert_false(has_changed());
    save(real_path);
    assert_true(has_changed());
}

TEST(a_write_in_place_is_a_change_only_once_the_file_is_closed)
{
    save("a");
    start("a");
    int fd = open("a", O_WRONLY | O_TRUNC);
    assert_int_equal(write(fd, "b", 1), 1);
    assert_true(file_watch_was_written(watch));
    assert_return_code(fchmod(fd, 0600), 0);
    assert_false(has_changed());
    close(fd);
    assert_true(file_watch_was_written(watch));
    assert_true(has_changed());
    assert_false(file_watch_was_written(watch));
}

TEST(a_rename_is_a_change_and_the_replaced_file_no_longer_counts)
{
    save("a");
    start("a");
    int old = open("a", O_WRONLY);
    assert_int_equal(write(old, "b", 1), 1);
    save("a.new");
    move("a.new", "a");
    assert_true(has_changed());
    assert_int_equal(write(old, "c", 1), 1);
    close(old);
    assert_false(has_changed());
    assert_false(file_watch_was_written(watch));
}

TEST(a_file_may_go_and_return)
{
    save("a");
    start("a");
    unlink("a");
    assert_true(has_changed());
    save("b");
    assert_return_code(link("b", "a"), 0);
    assert_changed_and_follows("b");
    move("a", "c");
    assert_true(has_changed());
}

TEST(a_folder_may_be_replaced_at_any_level)
{
    static const char *const folders[] = {"a", "a/b", "a/b/c"};
    for (int i = 0; i < 3; i++)
        make_folder(folders[i]);
    save("a/b/c/file");
    start("a/b/c/file");
    for (int level = 0; level < 3; level++) {
        move(folders[level], (char[]){'0' + level, '\0'});
        for (int i = level; i < 3; i++)
            make_folder(folders[i]);
        save("a/b/c/file");
        assert_changed_and_follows("a/b/c/file");
    }
}

TEST(a_folder_may_not_exist_yet_or_be_deleted_while_it_is_open)
{
    start("a/b/file");
    for (int round = 0; round < 2; round++) {
        make_folder("a");
        has_changed();
        make_folder("a/b");
        has_changed();
        save("a/b/file");
        assert_changed_and_follows("a/b/file");
        int held[] = {open("a", O_RDONLY), open("a/b", O_RDONLY)};
        unlink("a/b/file");
        assert_true(has_changed());
        assert_false(rmdir("a/b") || rmdir("a"));
        has_changed();
        make_folder("a");
        make_folder("a/b");
        save("a/b/file");
        assert_changed_and_follows("a/b/file");
        assert_false(unlink("a/b/file") || rmdir("a/b") || rmdir("a"));
        close(held[0]);
        close(held[1]);
    }
}

TEST(a_link_to_the_file_or_to_a_folder_on_the_way_may_be_replaced)
{
    make_folder("one");
    make_folder("two");
    save("one/a");
    save("two/a");
    save("two/b");
    point_link("current", "one");
    point_link("file", "current/../current/a");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s//file", (char *)*state);
    start(path);
    move("two/a", "one/a");
    assert_changed_and_follows("one/a");
    save("two/a");
    point_link("current", "two/");
    assert_changed_and_follows("two/a");
    save("one/a");
    assert_false(has_changed());
    snprintf(path, sizeof path, "%s/two/b", (char *)*state);
    point_link("file", path);
    assert_changed_and_follows("two/b");
    point_link("file", "file");
    assert_true(has_changed());
    point_link("file", "one/a");
    assert_changed_and_follows("one/a");
}

TEST(reading_the_file_and_changes_further_up_wake_nobody)
{
    make_folder("a");
    save("a/file");
    start("a/file");
    close(open("a/file", O_RDONLY));
    save("other");
    assert_false(wakes());
    save("a/neighbour");
    assert_false(has_changed());
}

TEST(a_watch_outlasts_another_in_the_same_folder)
{
    save("a");
    start("a");
    file_watch_destroy(file_watch_create(watcher, "a"));
    file_watch_destroy(file_watch_create(watcher, "b"));
    assert_false(has_changed());
    unlink("a");
    assert_true(has_changed());
}

TEST(a_change_that_the_kernels_full_queue_drops_is_noticed)
{
    FILE *file = fopen("/proc/sys/fs/inotify/max_queued_events", "re");
    char text[32] = "";
    assert_true(file && fgets(text, sizeof text, file) && fclose(file) == 0);
    make_folder("a");
    save("a/file");
    start("a/file");
    /* The kernel merges equal events in a row, so two files take turns. */
    int fds[] = {creat("a/x", 0600), creat("a/y", 0600)};
    for (long i = strtol(text, NULL, 10); i >= 0; i--)
        assert_int_equal(write(fds[i % 2], "a", 1), 1);
    close(fds[0]);
    close(fds[1]);
    move("a", "old");
    make_folder("a");
    save("a/file");
    assert_changed_and_follows("a/file");
}

TEST(a_watch_that_lacks_memory_says_so_once)
{
    save("a");
    start("a");
    allocations_fail_nth(1);
    file_watch_renew(watch);
    allocations_reset();
    assert_int_equal(log_lines, 1);
    assert_changed_and_follows("a");
}

#define WATCH_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WATCH_TEST(a_write_in_place_is_a_change_only_once_the_file_is_closed),
        WATCH_TEST(a_rename_is_a_change_and_the_replaced_file_no_longer_counts),
        WATCH_TEST(a_file_may_go_and_return),
        WATCH_TEST(a_folder_may_be_replaced_at_any_level),
        WATCH_TEST(a_folder_may_not_exist_yet_or_be_deleted_while_it_is_open),
        WATCH_TEST(a_link_to_the_file_or_to_a_folder_on_the_way_may_be_replaced),
        WATCH_TEST(reading_the_file_and_changes_further_up_wake_nobody),
        WATCH_TEST(a_watch_outlasts_another_in_the_same_folder),
        WATCH_TEST(a_change_that_the_kernels_full_queue_drops_is_noticed),
        WATCH_TEST(a_watch_that_lacks_memory_says_so_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
