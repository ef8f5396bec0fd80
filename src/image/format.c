#include "image/format.h"

#include <ctype.h>
#include <string.h>

#include "base/array.h"
#include "base/integer.h"

#define AT(offset, text) offset, text, sizeof(text) - 1
#define AS_PNG "save it as PNG"
#define AS_PHOTO "save it as JPEG or PNG"
#define AS_FRAMES "save its frames as numbered PNGs, or as a GIF"

struct signature {
    size_t offset;
    const char *text;
    size_t length;
    enum format format;
    const char *name, *cure;
};

/* The first that matches counts. */
static const struct signature signatures[] = {
    {AT(0, "\x89PNG"), FORMAT_PNG, NULL, NULL},
    {AT(0, "\xff\xd8\xff"), FORMAT_JPEG, NULL, NULL},
    {AT(0, "GIF8"), FORMAT_GIF, NULL, NULL},
    {AT(0, "BM"), FORMAT_BMP, NULL, NULL},
    {AT(8, "WEBPVP8"), FORMAT_FOREIGN, "WebP", AS_PNG},
    {AT(0, "II*\0"), FORMAT_FOREIGN, "TIFF", AS_PNG},
    {AT(0, "MM\0*"), FORMAT_FOREIGN, "TIFF", AS_PNG},
    {AT(4, "ftypavi"), FORMAT_FOREIGN, "AVIF", AS_PHOTO},
    {AT(4, "ftyphei"), FORMAT_FOREIGN, "HEIC", AS_PHOTO},
    {AT(4, "ftypmif1"), FORMAT_FOREIGN, "HEIF", AS_PHOTO},
    {AT(4, "ftyp"), FORMAT_FOREIGN, "MP4 or QuickTime video", AS_FRAMES},
    {AT(0, "\x1a\x45\xdf\xa3"), FORMAT_FOREIGN, "WebM or Matroska video", AS_FRAMES},
    {AT(0, "\xff\x0a"), FORMAT_FOREIGN, "JPEG XL", AS_PHOTO},
    {AT(3, "\x0cJXL "), FORMAT_FOREIGN, "JPEG XL", AS_PHOTO},
    {AT(3, "\x0cjP  "), FORMAT_FOREIGN, "JPEG 2000", AS_PHOTO},
    {AT(0, "8BPS"), FORMAT_FOREIGN, "Photoshop (PSD)", AS_PNG},
    {AT(0, "gimp xcf"), FORMAT_FOREIGN, "GIMP (XCF)", AS_PNG},
    {AT(0, "%PDF-"), FORMAT_FOREIGN, "PDF", AS_PNG},
    {AT(0, "qoif"), FORMAT_FOREIGN, "QOI", AS_PNG},
    {AT(0, "DDS |"), FORMAT_FOREIGN, "DDS", AS_PNG},
    {AT(0, "P5\n"), FORMAT_FOREIGN, "PGM", AS_PNG},
    {AT(0, "P6\n"), FORMAT_FOREIGN, "PPM", AS_PNG},
    {AT(3, "\0\xe0\xa5"), FORMAT_FOREIGN, "Aseprite's own format",
     "use File > Export Sprite Sheet with JSON Data, and name the .json"},
    {AT(0, "\0\0\1\0"), FORMAT_FOREIGN, "ICO", AS_PNG},
};

static const struct signature svg = {.format = FORMAT_FOREIGN, .name = "SVG", .cure = AS_PNG};
static const struct signature json = {.format = FORMAT_JSON};
static const struct signature unknown = {.format = FORMAT_UNKNOWN};

static bool holds(struct bytes file, size_t offset, const char *text, size_t length)
{
    return offset + length <= file.size && memcmp(file.data + offset, text, length) == 0;
}

struct bytes without_byte_order_mark(struct bytes text)
{
    return holds(text, AT(0, "\xef\xbb\xbf")) ? (struct bytes){text.data + 3, text.size - 3} : text;
}

static const struct signature *identify(struct bytes start)
{
    for (const struct signature *it = signatures; it < signatures + COUNT_OF(signatures); it++)
        if (holds(start, it->offset, it->text, it->length))
            return it;
    struct bytes text = without_byte_order_mark(start);
    while (text.size > 0 && isspace(text.data[0]))
        text = (struct bytes){text.data + 1, text.size - 1};
    if (holds(text, AT(0, "<")) && memmem(text.data, min64(text.size, 4096), "<svg", 4))
        return &svg;
    return holds(text, AT(0, "{")) ? &json : &unknown;
}

enum format format_of(struct bytes start)
{
    return identify(start)->format;
}

bool format_refuse(struct bytes start, struct error *error)
{
    const struct signature *signature = identify(start);
    if (signature->name)
        return fail_input(error, "this is %s, which is not read; %s", signature->name,
                          signature->cure);
    if (start.size == 0)
        return fail_input(error, "the file is empty; copy or export it again");
    if (holds(start, AT(0, "\xff\xfe")) || holds(start, AT(0, "\xfe\xff")))
        return fail_input(error, "this is UTF-16 text; save a sheet's JSON as UTF-8");
    if (holds(start, AT(0, "version https://git-lfs")))
        return fail_input(error, "this is a Git LFS pointer; fetch the picture with git lfs pull");
    return fail_input(error, "not a PNG, JPEG, GIF or BMP picture; save it as one");
}
