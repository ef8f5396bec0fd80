#include "image/qr_code.h"

#ifdef HAVE_QR

#include <qrcodegen.h>
#include <string.h>

#include "base/array.h"
#include "image/to_picture.h"

#define QUIET_MODULES 4 /* on each side */
#define MIN_MODULES 21
#define MAX_TEXT_BYTES 2953
#define ECI_UTF8 26

static bool is_ascii(const char *text)
{
    while (*text && (unsigned char)*text < 0x80)
        text++;
    return !*text;
}

/* A reader takes bytes for Latin-1, or guesses, unless an ECI segment says that they are UTF-8. */
static bool try_encode(const char *text, uint8_t *code)
{
    /* The lowest level of error correction gives the largest modules. It is raised if there is
     * room. */
    const enum qrcodegen_Ecc level = qrcodegen_Ecc_LOW;
    uint8_t scratch[qrcodegen_BUFFER_LEN_MAX], eci[3], bytes[MAX_TEXT_BYTES];
    if (is_ascii(text))
        return qrcodegen_encodeText(text, scratch, code, level, qrcodegen_VERSION_MIN,
                                    qrcodegen_VERSION_MAX, qrcodegen_Mask_AUTO, true);
    if (strlen(text) > sizeof bytes)
        return false;
    const struct qrcodegen_Segment segments[] = {
        qrcodegen_makeEci(ECI_UTF8, eci),
        qrcodegen_makeBytes((const uint8_t *)text, strlen(text), bytes),
    };
    return qrcodegen_encodeSegments(segments, COUNT_OF(segments), level, scratch, code);
}

/* The pixels of a module's side. 0 if the code does not fit. */
static int module_pixels(int modules, struct size size)
{
    return min64(size.width, size.height) / (modules + 2 * QUIET_MODULES);
}

static bool check_fit(int modules, struct size size, struct error *error)
{
    int least = modules + 2 * QUIET_MODULES;
    return module_pixels(modules, size) > 0 ||
           fail_input(error,
                      "%dx%d is too small for this QR code, which needs at least %dx%d pixels; "
                      "give it a size such as %dx%d%s",
                      size.width, size.height, least, least, 4 * least, 4 * least,
                      modules > MIN_MODULES ? ", or shorten the text" : "");
}

static bool encode(const char *text, uint8_t *code, struct error *error)
{
    return try_encode(text, code) ||
           fail_input(error,
                      "the text is over the %d bytes that a QR code holds; shorten it, or give a "
                      "link to it",
                      is_ascii(text) ? MAX_TEXT_BYTES : MAX_TEXT_BYTES - 1);
}

bool qr_code_check(struct size size, struct error *error)
{
    return check_fit(MIN_MODULES, size, error);
}

struct picture *qr_code_draw(const char *text, const struct qr_style *style, struct budget *budget,
                             struct error *error)
{
    uint8_t code[qrcodegen_BUFFER_LEN_MAX];
    struct size size = style->size;
    struct bitmap bitmap;
    if (!encode(text, code, error) || !check_fit(qrcodegen_getSize(code), size, error) ||
        !bitmap_init(&bitmap, size.width, size.height, budget, error))
        return NULL;
    int modules = qrcodegen_getSize(code), pixels = module_pixels(modules, size);
    struct point corner = {(size.width - modules * pixels) / 2,
                           (size.height - modules * pixels) / 2};
    for (int y = 0; y < size.height; y++) {
        if (!budget_poll(budget, size.width, error)) {
            bitmap_finish(&bitmap, budget);
            return NULL;
        }
        color *row = bitmap_row(&bitmap, y);
        for (int x = 0; x < size.width; x++)
            row[x] = style->background;
        int module_y = floor_div(y - corner.y, pixels);
        for (int module_x = 0; module_x < modules; module_x++)
            if (qrcodegen_getModule(code, module_x, module_y))
                for (int x = 0; x < pixels; x++)
                    row[corner.x + module_x * pixels + x] = style->color;
    }
    return bitmap_move_to_picture(&bitmap, rect_of_size(size), (struct point){0}, budget, error);
}

#else

bool qr_code_check(struct size size, struct error *error)
{
    (void)size;
    return fail_input(error, "this kmsprite was built without libqrcodegen; show a picture of the "
                             "QR code, or build with QR=yes");
}

struct picture *qr_code_draw(const char *text, const struct qr_style *style, struct budget *budget,
                             struct error *error)
{
    (void)text, (void)budget;
    qr_code_check(style->size, error);
    return NULL;
}

#endif
