#include "image/slides/file_ends.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/integer.h"
#include "image/bmp.h"
#include "image/file_format.h"
#include "image/gif.h"
#include "image/jpeg.h"
#include "image/png_codec.h"
#include "image/webp.h"

#define HEAD_BYTES 512
#define TAIL_BYTES 8

static bool ends_with(const uint8_t tail[TAIL_BYTES], const char *text, size_t length)
{
    return memcmp(tail + TAIL_BYTES - length, text, length) == 0;
}

/* `head` has at least TAIL_BYTES. WebP and BMP have no end marker, but state their size. */
static bool is_whole(struct bytes head, const uint8_t tail[TAIL_BYTES], off_t size)
{
    const struct codec *codec = file_format_codec(head);
    if (codec == &jpeg_codec)
        return ends_with(tail, "\xff\xd9", 2);
    if (codec == &png_codec)
        return ends_with(tail, "IEND\xae\x42\x60\x82", 8);
    if (codec == &gif_codec)
        return ends_with(tail, "\0;", 2);
    if (codec == &webp_codec)
        return (int64_t)little_endian(head.data + 4, 4) + 8 == size;
    return codec == &bmp_codec && (int64_t)little_endian(head.data + 2, 4) == size;
}

static bool has_whole_end(const char *path, struct bytes head)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return false;
    uint8_t tail[TAIL_BYTES];
    off_t tail_at = lseek(fd, -TAIL_BYTES, SEEK_END);
    bool has_tail = tail_at >= 0 && read(fd, tail, TAIL_BYTES) == TAIL_BYTES;
    close(fd);
    return has_tail && head.size >= TAIL_BYTES && is_whole(head, tail, tail_at + TAIL_BYTES);
}

bool file_ends_check(const char *path, bool *looks_whole, struct error *error)
{
    struct bytes head;
    if (!file_read_start(path, HEAD_BYTES, &head, error))
        return false;
    bool is_picture = file_format_codec(head) || file_format_fail(head, error);
    if (is_picture)
        *looks_whole = has_whole_end(path, head);
    else
        error_locate(error, "%s", path);
    bytes_free(&head);
    return is_picture;
}
