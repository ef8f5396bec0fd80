/*
 * Measures the time from an action to its sound, on the kernel's loopback card.
 *
 *     listener SOCKET ACTION COUNT    sends the action COUNT times, and prints each delay in ms
 */
#include <alsa/asoundlib.h>
#include <err.h>
#include <sys/socket.h>
#include <sys/un.h>

#define RATE 48000
#define LOUD 1000

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static long check(long code)
{
    if (code < 0)
        errx(1, "%s", snd_strerror((int)code));
    return code;
}

static int next_is_loud(snd_pcm_t *pcm)
{
    int16_t sample[2];
    check(snd_pcm_readi(pcm, sample, 1));
    return abs(sample[0]) > LOUD;
}

static int send_action(const char *path, const char *action)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    if (fd < 0 || connect(fd, (struct sockaddr *)&address, sizeof address) != 0 ||
        dprintf(fd, "%s\n", action) < 0)
        err(1, "%s", path);
    return fd;
}

int main(int count, char **arguments)
{
    if (count != 4)
        errx(2, "usage: listener SOCKET ACTION COUNT");
    snd_pcm_t *pcm;
    check(snd_pcm_open(&pcm, "hw:Loopback,1", SND_PCM_STREAM_CAPTURE, 0));
    check(snd_pcm_set_params(pcm, SND_PCM_FORMAT_S16, SND_PCM_ACCESS_RW_INTERLEAVED, 2, RATE, 0,
                             64000));
    check(snd_pcm_start(pcm));
    for (long round = strtol(arguments[3], NULL, 10); round > 0; round--) {
        for (long quiet = 0; quiet < RATE / 10;)
            quiet = next_is_loud(pcm) ? 0 : quiet + 1;
        /* So that the actions fall all over a refresh, and over the card's period. */
        usleep((useconds_t)(round % 10 * 1700));

        const double sent_ms = now_ms();
        const int fd = send_action(arguments[1], arguments[2]);
        while (!next_is_loud(pcm))
            if (now_ms() > sent_ms + 1000)
                errx(1, "no sound came");
        const double waiting_ms = (double)check(snd_pcm_avail(pcm)) * 1e3 / RATE;
        printf("%.1f\n", now_ms() - waiting_ms - sent_ms);
        close(fd);
    }
    return 0;
}
