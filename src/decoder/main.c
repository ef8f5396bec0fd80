/* kmsprite-media: decodes one file for the player, which starts it. See media/protocol.h. */
#include <libavutil/log.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "decoder/jobs.h"

/*
 * The player's frames come first: a late video frame is less visible than a ticker that stalls.
 * This is added to the nice value of the player's main thread. The thread that started the process
 * may have a higher value, and unless RLIMIT_NICE allows the change, the process keeps that one.
 */
#define NICENESS 5

static void detach_from_player(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, getppid()) + NICENESS);
    /* A program that uses the library may have descriptors that stay open across exec. */
    syscall(SYS_close_range, MEDIA_FD_LIMIT, ~0U, 0);
    dup2(MEDIA_FILE_FD, STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--version") == 0)
        return puts("kmsprite-media " KMSPRITE_VERSION) < 0;
    if (argc != 2 || strcmp(argv[1], PROTOCOL_ARGUMENT) != 0) {
        fputs("kmsprite-media: only kmsprite " KMSPRITE_VERSION
              " starts this program, to decode video and sound\n",
              stderr);
        return FAULT_INPUT;
    }
    detach_from_player();
    av_log_set_level(AV_LOG_QUIET);

    struct channel channel;
    channel_init(&channel);
    if (channel.job.kind == JOB_VIDEO)
        run_video(&channel);
    if (channel.job.kind == JOB_SOUND)
        run_sound(&channel);
    run_probe();
    _Exit(EXIT_SUCCESS);
}
