#include "display/node.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"

bool node_list(glob_t *paths)
{
    *paths = (glob_t){0};
    return glob("/dev/dri/card[0-9]*", 0, NULL, paths) != GLOB_NOSPACE;
}

int node_open(const char *path)
{
    return open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

bool node_is_at(int fd, const char *path)
{
    struct stat opened, named;
    return fstat(fd, &opened) == 0 && stat(path, &named) == 0 && opened.st_dev == named.st_dev &&
           opened.st_ino == named.st_ino;
}

void *node_map(int fd, uint64_t offset, size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)offset);
    return memory == MAP_FAILED ? NULL : memory;
}

/* Seat managers keep a card open for a desktop. An error must not advise stopping them. */
static bool is_seat_manager(const char *name)
{
    static const char *const managers[] = {"systemd", "systemd-logind", "elogind", "seatd"};
    for (size_t i = 0; i < COUNT_OF(managers); i++) {
        if (strcmp(name, managers[i]) == 0)
            return true;
    }
    return false;
}

static bool describe_process(long pid, char *description, size_t size)
{
    char path[64], name[32] = "";
    snprintf(path, sizeof path, "/proc/%ld/comm", pid);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool named = fgets(name, sizeof name, file) != NULL;
    fclose(file);
    name[strcspn(name, "\n")] = '\0';
    snprintf(description, size, "%s, process %ld", name, pid);
    return named && !is_seat_manager(name);
}

bool node_find_user(const char *path, char *description, size_t size)
{
    struct stat card, other;
    if (stat(path, &card) != 0 || !S_ISCHR(card.st_mode))
        return false;
    glob_t links = {0};
    glob("/proc/[0-9]*/fd/*", 0, NULL, &links);
    bool found = false;
    for (size_t i = 0; i < links.gl_pathc && !found; i++) {
        long pid = strtol(links.gl_pathv[i] + strlen("/proc/"), NULL, 10);
        found = pid != getpid() && stat(links.gl_pathv[i], &other) == 0 && S_ISCHR(other.st_mode) &&
                other.st_rdev == card.st_rdev && describe_process(pid, description, size);
    }
    globfree(&links);
    return found;
}
