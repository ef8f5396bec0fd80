#include "base/slide_list.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/text.h"

static uint64_t hash_name(const char *name)
{
    uint64_t hash = 0;
    for (; *name; name++)
        hash = mix_bits(hash_add(hash, (unsigned char)*name));
    return hash;
}

bool slide_list_add(struct slide_list *list, const char *name, uint64_t version, flicks duration,
                    const char *caption)
{
    size_t name_bytes = strlen(name) + 1, caption_bytes = strlen(caption) + 1;
    char *texts = arena_alloc(&list->arena, 2 * name_bytes + caption_bytes, 1);
    if (!texts)
        return false;
    char *shown_name = mempcpy(texts, name, name_bytes);
    char *caption_copy = mempcpy(shown_name, name, name_bytes);
    memcpy(caption_copy, caption, caption_bytes);
    text_clean(shown_name);
    return array_push(&list->files, (struct slide_file){texts, shown_name, caption_copy,
                                                        hash_name(name), version, duration});
}

static int compare_hashes(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

bool slide_list_close(struct slide_list *list)
{
    if (list->files.count == 0)
        return true;
    list->sorted_hashes = arena_alloc(&list->arena, list->files.count, sizeof(uint64_t));
    if (!list->sorted_hashes)
        return false;
    for (size_t i = 0; i < list->files.count; i++)
        list->sorted_hashes[i] = list->files.items[i].name_hash;
    qsort(list->sorted_hashes, list->files.count, sizeof(uint64_t), compare_hashes);
    return true;
}

bool slide_list_has(const struct slide_list *list, uint64_t name_hash)
{
    return list->files.count > 0 && bsearch(&name_hash, list->sorted_hashes, list->files.count,
                                            sizeof name_hash, compare_hashes);
}

void slide_list_finish(struct slide_list *list)
{
    free(list->files.items);
    arena_finish(&list->arena);
    *list = (struct slide_list){0};
}
