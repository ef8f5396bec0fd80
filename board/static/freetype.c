/*
 * FreeType's start-up, for the static program. The library's own names every module that it has,
 * and so links them all. This one takes its place, and names those that TTF, OTF and TTC need.
 */
#include <ft2build.h>
#include <stdint.h>
#include <stdlib.h>
#include FT_FREETYPE_H
#include FT_MODULE_H

#include "base/array.h"

extern const FT_Module_Class tt_driver_class, cff_driver_class, sfnt_module_class,
    autofit_module_class, pshinter_module_class, ft_smooth_renderer_class, psaux_module_class,
    psnames_module_class;

static void *allocate(FT_Memory memory, long size)
{
    (void)memory;
    return malloc((size_t)size);
}

static void release(FT_Memory memory, void *block)
{
    (void)memory;
    free(block);
}

static void *resize(FT_Memory memory, long old_size, long size, void *block)
{
    (void)memory, (void)old_size;
    return realloc(block, (size_t)size);
}

FT_Error FT_Init_FreeType(FT_Library *alibrary)
{
    static struct FT_MemoryRec_ heap = {.alloc = allocate, .free = release, .realloc = resize};
    static const FT_Module_Class *const modules[] = {
        &tt_driver_class,      &cff_driver_class,      &sfnt_module_class,
        &autofit_module_class, &pshinter_module_class, &ft_smooth_renderer_class,
        &psaux_module_class,   &psnames_module_class,
    };
    FT_Error status = FT_New_Library(&heap, alibrary);
    for (size_t i = 0; i < COUNT_OF(modules) && status == 0; i++)
        status = FT_Add_Module(*alibrary, modules[i]);
    return status;
}

FT_Error FT_Done_FreeType(FT_Library library)
{
    return FT_Done_Library(library);
}

/* Likewise for the one function that would bring in Brotli and its dictionary: WOFF2 is refused. */
int BrotliDecoderDecompress(size_t size, const uint8_t *packed, size_t *room, uint8_t *unpacked);
int BrotliDecoderDecompress(size_t size, const uint8_t *packed, size_t *room, uint8_t *unpacked)
{
    (void)size, (void)packed, (void)unpacked;
    *room = 0;
    return 0; /* BROTLI_DECODER_RESULT_ERROR */
}
