/*
 * alsa-lib looks up a group and a user. glibc would load shared libraries to answer, which this
 * program cannot do.
 */
#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>

/* For the group that may share a card through dmix. Only /etc/group is read. */
int getgrnam_r(const char *name, struct group *resultbuf, char *buffer, size_t buflen,
               struct group **result)
{
    *result = NULL;
    FILE *file = fopen("/etc/group", "re");
    if (!file)
        return errno;
    int code;
    do {
        code = fgetgrent_r(file, resultbuf, buffer, buflen, result);
    } while (code == 0 && strcmp(resultbuf->gr_name, name) != 0);
    fclose(file);
    return code == ENOENT ? 0 : code;
}

/* For the folder of ".asoundrc" where $HOME is not set. There is then none. */
// NOLINTNEXTLINE(readability-non-const-parameter)
int getpwuid_r(uid_t uid, struct passwd *resultbuf, char *buffer, size_t buflen,
               struct passwd **result)
{
    (void)uid, (void)resultbuf, (void)buffer, (void)buflen;
    *result = NULL;
    return ENOENT;
}
