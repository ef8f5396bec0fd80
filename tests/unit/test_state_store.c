/* The state file on a real file system, with the time passed in by hand. */
#include "unit.h"

#include <glob.h>
#include <jansson.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "allocations.h"
#include "base/array.h"
#include "base/flicks.h"
#include "base/random.h"
#include "player/state_store.h"
#include "temp_folder.h"

#define PATH "state.json"

static char logged[4096];
static struct error error;

/* While `holds_syncs` is set, each fsync() of another thread waits until the test lets it end. */
static bool holds_syncs;
static pthread_t test_thread;
static sem_t sync_began, sync_may_end;

/* The linker sends our calls here: see rules.mk. */
int real_fsync(int fd) __asm__("__real_fsync");
int wrap_fsync(int fd) __asm__("__wrap_fsync");

int wrap_fsync(int fd)
{
    if (holds_syncs) {
        assert_false(pthread_equal(pthread_self(), test_thread));
        sem_post(&sync_began);
        sem_wait(&sync_may_end);
    }
    return real_fsync(fd);
}

static void keep_line(void *context, const char *line)
{
    (void)context;
    snprintf(logged + strlen(logged), sizeof logged - strlen(logged), "%s\n", line);
}

static struct state_store *try_open(const char *path)
{
    return state_store_open(path, (struct log){keep_line, NULL}, &error);
}

static size_t count_files(bool removes)
{
    glob_t files = {0};
    glob("*", 0, NULL, &files);
    size_t count = files.gl_pathc;
    for (size_t i = 0; removes && i < count; i++)
        unlink(files.gl_pathv[i]);
    globfree(&files);
    return count;
}

static void write_text(const char *path, const char *text)
{
    write_file(path, (struct bytes){(const uint8_t *)text, strlen(text)});
}

/* Empties the folder and the log, and writes the state file unless the text is NULL. */
static void start_with(const char *text)
{
    count_files(true);
    logged[0] = '\0';
    if (text)
        write_text(PATH, text);
}

static void assert_file_is(const char *path, const char *text)
{
    struct bytes contents;
    assert_true(file_read(path, 1000, &contents, &error));
    assert_string_equal(contents.data, text);
    bytes_free(&contents);
}

static const char *value_of(const struct state_store *store, const char *name)
{
    const char *text;
    assert_true(state_store_get(store, name, &text));
    return text ? text : "(none)";
}

/* The variable n in the file, or -1 if there is no sound file. */
static long n_on_disk(void)
{
    json_t *root = json_load_file(PATH, 0, NULL);
    const char *text = "-1";
    json_unpack(root, "{s{ss}}", "variables", "n", &text);
    long n = strtol(text, NULL, 10);
    json_decref(root);
    return n;
}

/* Dispatches until no write is in progress. Returns the time of the next call. */
static int64_t settle(struct state_store *store, int64_t now_ms)
{
    int64_t now_ns = now_ms * NS_PER_MS, wake_ns;
    while ((wake_ns = state_store_dispatch(store, now_ns)) < now_ns + NS_PER_SECOND)
        usleep(200);
    return wake_ns;
}

static void set_and_close(struct state_store *store, const char *name, const char *text)
{
    assert_true(store && state_store_set(store, name, text) && state_store_flush(store, &error));
    state_store_close(store);
}

TEST(any_text_comes_back_under_a_name_in_any_case_beside_the_other_values)
{
    const char *text = "  \"007\"\t\\n {x}\n\x01 żółw 😀 ";
    start_with(NULL);
    set_and_close(try_open(PATH), "Title", text);
    set_and_close(try_open(PATH), "empty", "");
    struct state_store *store = try_open(PATH);
    assert_string_equal(value_of(store, "TITLE"), text);
    assert_string_equal(value_of(store, "empty"), "");
    assert_string_equal(value_of(store, "other"), "(none)");
    state_store_close(store);
    assert_string_equal(logged, "");
    assert_int_equal(count_files(false), 1);
}

TEST(a_file_from_a_text_editor_is_read)
{
    start_with("\xef\xbb\xbf{\"version\": 1,\r\n\"variables\": {\"N\": 12, \"price\": 0.1}}\r\n");
    struct state_store *store = try_open(PATH);
    assert_string_equal(value_of(store, "n"), "12");
    assert_string_equal(value_of(store, "price"), "0.1");
    state_store_close(store);
    start_with("");
    set_and_close(try_open(PATH), "n", "1");
    assert_string_equal(logged, "");
}

TEST(the_first_change_is_written_at_once_and_later_ones_share_a_write_5_s_on)
{
    start_with(NULL);
    struct state_store *store = try_open(PATH);
    assert_int_equal(settle(store, 0), NEVER);
    assert_int_equal(count_files(false), 0);
    state_store_set(store, "n", "1");
    assert_int_equal(settle(store, 100), NEVER);
    assert_int_equal(n_on_disk(), 1);
    state_store_set(store, "n", "2");
    assert_int_equal(settle(store, 200), 5100 * NS_PER_MS);
    state_store_set(store, "n", "3");
    settle(store, 4000);
    assert_int_equal(n_on_disk(), 1);
    assert_int_equal(settle(store, 5100), NEVER);
    assert_int_equal(n_on_disk(), 3);

    unlink(PATH); /* any further write would bring it back */
    state_store_set(store, "n", "4");
    state_store_set(store, "n", "3");
    assert_int_equal(settle(store, 20000), NEVER);
    set_and_close(store, "n", "3");
    assert_int_equal(count_files(false), 0);
}

TEST(a_slow_disk_holds_up_no_caller_and_the_file_is_replaced_between_two_syncs)
{
    start_with(NULL);
    set_and_close(try_open(PATH), "n", "1");
    test_thread = pthread_self();
    sem_init(&sync_began, 0, 0);
    sem_init(&sync_may_end, 0, 0);
    holds_syncs = true;
    struct state_store *store = try_open(PATH);
    state_store_set(store, "n", "2");
    state_store_dispatch(store, 0);

    sem_wait(&sync_began); /* of the temporary file */
    state_store_set(store, "n", "3");
    state_store_dispatch(store, 60 * NS_PER_SECOND);
    assert_int_equal(n_on_disk(), 1);
    sem_post(&sync_may_end);

    sem_wait(&sync_began); /* of the folder */
    assert_int_equal(n_on_disk(), 2);
    holds_syncs = false;
    sem_post(&sync_may_end);
    assert_int_equal(settle(store, 60000), NEVER);
    assert_int_equal(n_on_disk(), 3);
    state_store_close(store);
}

TEST(a_disk_that_takes_no_more_keeps_the_old_file_is_logged_once_and_is_tried_again)
{
    start_with(NULL);
    set_and_close(try_open(PATH), "n", "1");
    struct state_store *store = try_open(PATH);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, usual.rlim_max});
    state_store_set(store, "n", "2");
    int64_t first_wake_ns = settle(store, 0);
    settle(store, 5000);
    bool flushed = state_store_flush(store, &error);
    setrlimit(RLIMIT_FSIZE, &usual);

    assert_int_equal(first_wake_ns, STATE_WRITE_INTERVAL_NS);
    assert_false(flushed);
    assert_non_null(strstr(error.message, "File too large"));
    assert_string_equal(strstr(logged, ": File"), ": File too large; trying again every 5 s\n");
    assert_int_equal(n_on_disk(), 1);
    assert_int_equal(count_files(false), 1);
    assert_int_equal(settle(store, 10000), NEVER);
    assert_int_equal(n_on_disk(), 2);
    assert_non_null(strstr(logged, "up to date again"));
    state_store_close(store);
}

TEST(a_later_version_is_refused_and_left_as_it_is)
{
    const char *text = "{\"version\": 2, \"anything\": []}";
    start_with(text);
    assert_null(try_open(PATH));
    assert_int_equal(error.fault, FAULT_INPUT);
    assert_non_null(strstr(error.message, "format version 2"));
    assert_file_is(PATH, text);
}

TEST(each_damaged_file_is_set_aside_under_a_name_of_its_own)
{
    static const char *const cases[][2] = {
        {"{\"version\": 1, \"variab", PATH ".damaged"},
        {"[1]", PATH ".damaged-2"},
        {"{\"version\": 1}", PATH ".damaged-3"},
        {"{\"version\": 1, \"variables\": {\"n\": \"5\", \"m\": []}}", PATH ".damaged-4"},
    };
    start_with(NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text(PATH, cases[i][0]);
        struct state_store *store = try_open(PATH);
        assert_string_equal(value_of(store, "n"), "(none)");
        assert_non_null(strstr(logged, cases[i][1]));
        set_and_close(store, "n", "1");
    }
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_file_is(cases[i][1], cases[i][0]);
}

TEST(a_second_player_is_refused_by_any_path_until_the_first_has_ended)
{
    start_with(NULL);
    assert_int_equal(symlink(PATH, "link"), 0);
    struct state_store *first = try_open(PATH);
    assert_null(try_open("./" PATH));
    assert_true(state_store_set(first, "n", "1") && state_store_flush(first, &error));
    assert_null(try_open("link"));
    assert_non_null(strstr(error.message, "another player"));
    set_and_close(try_open("other.json"), "n", "7");
    state_store_close(first);

    struct stat status;
    chmod(PATH, 0640);
    set_and_close(try_open("link"), "n", "2");
    assert_int_equal(n_on_disk(), 2);
    assert_true(stat(PATH, &status) == 0 && (status.st_mode & 0777) == 0640);
}

TEST(a_folder_and_a_file_in_no_folder_are_refused)
{
    assert_null(try_open("."));
    assert_non_null(strstr(error.message, "not a regular file"));
    assert_null(try_open("none/" PATH));
    assert_non_null(strstr(error.message, "No such file"));
}

TEST(a_failed_allocation_never_loses_a_value)
{
    size_t n = 0;
    do {
        start_with("{\"version\": 1, \"variables\": {\"n\": \"1\"}}");
        allocations_fail_nth(++n);
        struct state_store *store = try_open(PATH);
        assert_true(!store || !state_store_set(store, "m", "2") ||
                    state_store_flush(store, &error));
        state_store_close(store);
        assert_int_equal(n_on_disk(), 1);
    } while (allocations_failed());
    allocations_reset();
}

/* Counts up from the value on disk, and sends each value once it is written. */
static void count_for_ever(int pipe_fd)
{
    struct state_store *store = try_open(PATH);
    for (long n = n_on_disk() + 1; store; n++) {
        char text[32];
        snprintf(text, sizeof text, "%ld", n);
        if (!state_store_set(store, "n", text) || !state_store_flush(store, &error) ||
            write(pipe_fd, &n, sizeof n) < 0)
            break;
    }
    _exit(1);
}

TEST(a_writer_that_is_killed_at_random_moments_loses_nothing_and_leaves_one_spare_file_at_most)
{
    static char padding[50001];
    start_with(NULL);
    set_and_close(try_open(PATH), "padding", memset(padding, 'x', sizeof padding - 1));
    for (uint64_t seed = 1; seed <= 40; seed++) {
        int ends[2], status;
        long written;
        assert_int_equal(pipe(ends), 0);
        pid_t child = fork();
        if (child == 0)
            count_for_ever(ends[1]);
        close(ends[1]);
        assert_int_equal(read(ends[0], &written, sizeof written), sizeof written);
        usleep(mix_bits(seed) % 3000);
        kill(child, SIGKILL);
        assert_true(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
        while (read(ends[0], &written, sizeof written) > 0)
            continue;
        close(ends[0]);
        assert_in_range(n_on_disk(), written, written + 1);
        assert_in_range(count_files(false), 1, 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_text_comes_back_under_a_name_in_any_case_beside_the_other_values),
        cmocka_unit_test(a_file_from_a_text_editor_is_read),
        cmocka_unit_test(the_first_change_is_written_at_once_and_later_ones_share_a_write_5_s_on),
        cmocka_unit_test(a_slow_disk_holds_up_no_caller_and_the_file_is_replaced_between_two_syncs),
        cmocka_unit_test(
            a_disk_that_takes_no_more_keeps_the_old_file_is_logged_once_and_is_tried_again),
        cmocka_unit_test(a_later_version_is_refused_and_left_as_it_is),
        cmocka_unit_test(each_damaged_file_is_set_aside_under_a_name_of_its_own),
        cmocka_unit_test(a_second_player_is_refused_by_any_path_until_the_first_has_ended),
        cmocka_unit_test(a_folder_and_a_file_in_no_folder_are_refused),
        cmocka_unit_test(a_failed_allocation_never_loses_a_value),
        cmocka_unit_test(
            a_writer_that_is_killed_at_random_moments_loses_nothing_and_leaves_one_spare_file_at_most),
    };
    return cmocka_run_group_tests(tests, temp_folder_enter, temp_folder_leave);
}
