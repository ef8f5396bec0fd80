/* The static program has board/static/builtin_font.c in place of this file. */
#include "text/builtin_font.h"

#include "base/embed.h"

EMBED(font_file, "assets/builtin/sans.ttf")

struct bytes builtin_font(void)
{
    return font_file();
}
