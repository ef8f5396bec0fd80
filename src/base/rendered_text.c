#include "base/rendered_text.h"

#include <stdlib.h>

struct rendered_text *rendered_text_ref(struct rendered_text *rendered)
{
    if (rendered)
        rendered->refcount++;
    return rendered;
}

void rendered_text_move_account(struct rendered_text *rendered, _Atomic uint64_t *account)
{
    *rendered->account -= rendered->bytes;
    rendered->account = account;
    *account += rendered->bytes;
}

void rendered_text_unref(struct rendered_text *rendered)
{
    if (!rendered || --rendered->refcount > 0)
        return;
    for (size_t i = 0; i < rendered->pictures.count; i++)
        picture_destroy(rendered->pictures.items[i]);
    *rendered->account -= rendered->bytes;
    free(rendered->pictures.items);
    free(rendered->places.items);
    free(rendered);
}
