#include "image/file_format.h"

#include <ctype.h>
#include <string.h>

#include "base/array.h"
#include "base/integer.h"
#include "image/bmp.h"
#include "image/dfm.h"
#include "image/gif.h"
#include "image/jpeg.h"
#include "image/png_codec.h"
#include "image/webp.h"

#define AT(offset, text) offset, text, sizeof(text) - 1
#define AS_PNG "save it as PNG"
#define AS_PHOTO "save it as JPEG or PNG"
#define AS_VIDEO "only a [video] or a [slideshow] plays it"
#define AS_SHEET "export the sheet as JSON Hash, JSON Array or Starling XML"

/* How far into a text file a word that tells its format is looked for. */
#define HEAD_BYTES 4096

struct signature {
    size_t offset;
    const char *text;
    size_t length;
    const struct codec *codec;
    const char *name, *advice; /* for a format that has no codec */
    enum file_format format;
};

/* The first match wins. A new picture format needs a codec, and a row here. */
static const struct signature signatures[] = {
    {AT(0, "\x89PNG"), .codec = &png_codec},
    {AT(0, "\xff\xd8\xff"), .codec = &jpeg_codec},
    {AT(0, "GIF8"), .codec = &gif_codec},
    {AT(0, "BM"), .codec = &bmp_codec},
    {AT(8, "WEBPVP8"), .codec = &webp_codec},
    {AT(0, "II*\0"), .name = "TIFF", .advice = AS_PNG},
    {AT(0, "MM\0*"), .name = "TIFF", .advice = AS_PNG},
    {AT(4, "ftypavi"), .name = "AVIF", .advice = AS_PHOTO},
    {AT(4, "ftyphei"), .name = "HEIC", .advice = AS_PHOTO},
    {AT(4, "ftypmif1"), .name = "HEIF", .advice = AS_PHOTO},
    {AT(4, "ftyp"), .name = "MP4 or QuickTime video", .advice = AS_VIDEO},
    {AT(0, "\x1a\x45\xdf\xa3"), .name = "WebM or Matroska video", .advice = AS_VIDEO},
    {AT(0, "\xff\x0a"), .name = "JPEG XL", .advice = AS_PHOTO},
    {AT(3, "\x0cJXL "), .name = "JPEG XL", .advice = AS_PHOTO},
    {AT(3, "\x0cjP  "), .name = "JPEG 2000", .advice = AS_PHOTO},
    {AT(0, "8BPS"), .name = "Photoshop (PSD)", .advice = AS_PNG},
    {AT(0, "gimp xcf"), .name = "GIMP (XCF)", .advice = AS_PNG},
    {AT(0, "%PDF-"), .name = "PDF", .advice = AS_PNG},
    {AT(0, "qoif"), .name = "QOI", .advice = AS_PNG},
    {AT(0, "DDS |"), .name = "DDS", .advice = AS_PNG},
    {AT(0, "P5\n"), .name = "PGM", .advice = AS_PNG},
    {AT(0, "P6\n"), .name = "PPM", .advice = AS_PNG},
    {AT(3, "\0\xe0\xa5"), .name = "Aseprite's own format",
     .advice = "use File > Export Sprite Sheet with JSON Data, and name the .json"},
    {AT(0, "bplist00"), .name = "a Cocos property list (.plist)", .advice = AS_SHEET},
    {AT(0, "\0\0\1\0"), .name = "ICO", .advice = AS_PNG},
};

/* XML formats, each known by a tag within the first HEAD_BYTES. The first match wins. */
static const struct signature xml_signatures[] = {
    {AT(0, "<svg"), .name = "SVG", .advice = AS_PNG},
    {AT(0, "<TextureAtlas"), .format = FILE_XML_SHEET},
    {AT(0, "<\0T\0e\0x\0t\0u\0r\0e\0A"), .format = FILE_XML_SHEET}, /* in UTF-16 */
    {AT(0, "<plist"), .name = "a Cocos property list (.plist)", .advice = AS_SHEET},
    {AT(0, "<struct type=\"Settings\""), .name = "a TexturePacker project (.tps)",
     .advice = AS_SHEET},
};

static const struct signature text_atlas = {.name = "a libGDX or Spine atlas", .advice = AS_SHEET};
static const struct signature json = {.format = FILE_JSON};
static const struct signature dxg = {.format = FILE_DXG};
static const struct signature unknown = {.format = FILE_UNKNOWN};

static bool has_bytes_at(struct bytes file, size_t offset, const char *text, size_t length)
{
    return offset + length <= file.size && memcmp(file.data + offset, text, length) == 0;
}

struct bytes without_byte_order_mark(struct bytes text)
{
    return has_bytes_at(text, AT(0, "\xef\xbb\xbf")) ? (struct bytes){text.data + 3, text.size - 3}
                                                     : text;
}

static struct bytes without_leading_space(struct bytes text)
{
    while (text.size > 0 && isspace(text.data[0]))
        text = (struct bytes){text.data + 1, text.size - 1};
    return text;
}

/* Such an atlas starts with a line that names a PNG, and then the picture's size or format. */
static bool is_text_atlas(struct bytes text)
{
    const uint8_t *end = text.size > 0 ? memchr(text.data, '\n', text.size) : NULL;
    if (!end || !memmem(text.data, end - text.data, ".png", 4))
        return false;
    text = without_leading_space((struct bytes){end, text.data + text.size - end});
    return has_bytes_at(text, AT(0, "size:")) || has_bytes_at(text, AT(0, "format:"));
}

static const struct signature *identify_text(struct bytes text)
{
    bool may_be_xml = has_bytes_at(text, AT(0, "<")) || has_bytes_at(text, AT(0, "\xff\xfe<")) ||
                      has_bytes_at(text, AT(0, "\xfe\xff\0<"));
    for (size_t i = 0; may_be_xml && i < COUNT_OF(xml_signatures); i++) {
        const struct signature *it = &xml_signatures[i];
        if (memmem(text.data, min64(text.size, HEAD_BYTES), it->text, it->length))
            return it;
    }
    if (has_bytes_at(text, AT(0, "{")))
        return &json;
    return is_text_atlas(text) ? &text_atlas : &unknown;
}

static const struct signature *identify(struct bytes start)
{
    if (dfm_has_signature(start))
        return &dxg;
    for (const struct signature *it = signatures; it < signatures + COUNT_OF(signatures); it++)
        if (has_bytes_at(start, it->offset, it->text, it->length))
            return it;
    return identify_text(without_leading_space(without_byte_order_mark(start)));
}

enum file_format file_format_of(struct bytes start)
{
    return identify(start)->format;
}

const struct codec *file_format_codec(struct bytes start)
{
    return identify(start)->codec;
}

bool file_format_fail(struct bytes start, struct error *error)
{
    const struct signature *signature = identify(start);
    if (signature->name)
        return fail_input(error, "this is %s, which is not read; %s", signature->name,
                          signature->advice);
    if (start.size == 0)
        return fail_input(error, "the file is empty; copy or export it again");
    if (has_bytes_at(start, AT(0, "\xff\xfe")) || has_bytes_at(start, AT(0, "\xfe\xff")))
        return fail_input(error, "this is UTF-16 text; save a sheet's JSON as UTF-8");
    if (has_bytes_at(start, AT(0, "version https://git-lfs")))
        return fail_input(error, "this is a Git LFS pointer; fetch the picture with git lfs pull");
    if (memmem(start.data, min64(start.size, HEAD_BYTES), "\"frames\":", 9))
        return fail_input(error, "this is a sheet's JSON with other text before it, such as a "
                                 "comment; remove what stands before the first {");
    return fail_input(error, "not a PNG, JPEG, GIF, WebP or BMP picture; save it as one");
}
