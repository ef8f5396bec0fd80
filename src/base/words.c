#include "base/words.h"

#include <stdlib.h>

struct words *words_hold(struct words *words)
{
    if (words)
        words->holders++;
    return words;
}

void words_recharge(struct words *words, uint64_t *account)
{
    *words->account -= words->bytes;
    words->account = account;
    *account += words->bytes;
}

void words_release(struct words *words)
{
    if (!words || --words->holders > 0)
        return;
    for (size_t i = 0; i < words->pictures.count; i++)
        picture_destroy(words->pictures.items[i]);
    *words->account -= words->bytes;
    free(words->pictures.items);
    free(words->places.items);
    free(words);
}
