#include "media/spawn.h"

#include "media/media.h"

#ifdef HAVE_VIDEO

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "media/protocol.h"

#define PROGRAM "kmsprite-media"
#define DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"
#define PASSED_FDS (MEDIA_FD_LIMIT - MEDIA_FILE_FD)

static bool is_in_folder(const char *folder, size_t length, char program[PATH_MAX])
{
    return length > 0 &&
           snprintf(program, PATH_MAX, "%.*s/" PROGRAM, (int)length, folder) < PATH_MAX &&
           access(program, X_OK) == 0;
}

static bool is_beside_us(char program[PATH_MAX])
{
    char self[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", self, sizeof self);
    const char *slash = length > 0 ? memrchr(self, '/', length) : NULL;
    return slash && is_in_folder(self, slash - self, program);
}

static bool is_in_folders(const char *list, char program[PATH_MAX])
{
    while (list && *list) {
        size_t length = strcspn(list, ":");
        if (is_in_folder(list, length, program))
            return true;
        list += length + (list[length] == ':');
    }
    return false;
}

static bool find_program(char program[PATH_MAX], struct error *error)
{
    const char *named = secure_getenv("KMSPRITE_MEDIA");
    if (named && *named) {
        snprintf(program, PATH_MAX, "%s", named);
        return access(program, X_OK) == 0 ||
               fail_input(error,
                          "KMSPRITE_MEDIA names \"%s\", which is not a program; unset it, and "
                          "install the package " PROGRAM,
                          named);
    }
    const char *path = secure_getenv("PATH");
    return is_beside_us(program) || is_in_folders(path ? path : DEFAULT_PATH, program) ||
           fail_input(error, "video, and sound other than WAV, need the program " PROGRAM
                             "; install the package " PROGRAM);
}

bool media_is_installed(struct error *error)
{
    char program[PATH_MAX];
    return find_program(program, error);
}

/* These two return an errno value, or 0. */
static int spawn_with(const char *program, const posix_spawn_file_actions_t *actions, pid_t *pid)
{
    posix_spawnattr_t attributes;
    int reason = posix_spawnattr_init(&attributes);
    if (reason)
        return reason;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    /* In a group of its own, the process does not get the terminal's Ctrl+C. */
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETPGROUP);
    char *arguments[] = {PROGRAM, PROTOCOL_ARGUMENT, NULL};
    reason = posix_spawn(pid, program, actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    return reason;
}

static int spawn_passing(const char *program, const int fds[PASSED_FDS], pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    int reason = posix_spawn_file_actions_init(&actions);
    if (reason)
        return reason;
    /* The copies have higher numbers than any target, so that no dup2() replaces a source. */
    int copies[PASSED_FDS], count = 0;
    for (; !reason && count < PASSED_FDS && fds[count] >= 0; count++) {
        copies[count] = fcntl(fds[count], F_DUPFD_CLOEXEC, MEDIA_FD_LIMIT);
        reason = copies[count] < 0 ? errno
                                   : posix_spawn_file_actions_adddup2(&actions, copies[count],
                                                                      MEDIA_FILE_FD + count);
    }
    if (!reason)
        reason = spawn_with(program, &actions, pid);
    while (count-- > 0)
        if (copies[count] >= 0)
            close(copies[count]);
    posix_spawn_file_actions_destroy(&actions);
    return reason;
}

bool spawn_decoder(int file, int socket, int memory, pid_t *pid, struct error *error)
{
    char program[PATH_MAX];
    if (!find_program(program, error))
        return false;
    int reason = spawn_passing(program, (int[]){file, socket, memory}, pid);
    return !reason || fail_system(error, "cannot start \"%s\": %s", program, strerror(reason));
}

#else

bool media_is_installed(struct error *error)
{
    return fail_input(error, "this kmsprite was built without kmsprite-media, which decodes video "
                             "and sound other than WAV; build with VIDEO=yes");
}

bool spawn_decoder(int file, int socket, int memory, pid_t *pid, struct error *error)
{
    (void)file, (void)socket, (void)memory, (void)pid;
    return media_is_installed(error);
}

#endif
