#include "image/frame_names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* What may stand between a stem and its number. */
#define SEPARATORS " _-./\\(#"

/* Adobe Animate appends this many digits with no separator, even to a name that ends in a digit. */
#define ANIMATE_DIGITS 4

/* For each name: malloc()'s header, and its pointer in a growing array. */
#define OVERHEAD_BYTES 48

bool frame_names_add(struct frame_names *names, const char *name, struct budget *budget,
                     struct error *error)
{
    if (!budget_reserve(budget, strlen(name) + OVERHEAD_BYTES, error))
        return false;
    char *copy = strdup(name);
    if (copy && array_push(&names->list, copy))
        return true;
    free(copy);
    return fail_memory(error);
}

void frame_names_finish(struct frame_names *names)
{
    for (size_t i = 0; i < names->list.count; i++)
        free(names->list.items[i]);
    free(names->list.items);
}

/* The digits at the end of a name, before any extension and closing bracket. */
struct digits {
    size_t start, count;
};

static struct digits find_digits(const char *name)
{
    const char *dot = strrchr(name, '.');
    bool has_extension = dot && isalpha((unsigned char)dot[1]) && !strpbrk(dot, "0123456789");
    size_t end = has_extension ? (size_t)(dot - name) : strlen(name);
    if (end > 0 && name[end - 1] == ')')
        end--;
    size_t start = end;
    while (start > 0 && isdigit((unsigned char)name[start - 1]))
        start--;
    return (struct digits){start, end - start};
}

bool frame_name_split(const char *name, struct numbered_name *split)
{
    struct digits digits = find_digits(name);
    *split = (struct numbered_name){digits.start, strtoull(name + digits.start, NULL, 10)};
    while (split->stem_length > 0 && strchr(SEPARATORS, name[split->stem_length - 1]))
        split->stem_length--;
    return digits.count > 0 && split->stem_length > 0;
}

static bool has_stem(const char *name, const char *stem, bool any_case)
{
    size_t length = strlen(stem);
    if ((any_case ? strncasecmp : strncmp)(name, stem, length) != 0)
        return false;
    struct digits digits = find_digits(name);
    if (length > digits.start)
        return length + ANIMATE_DIGITS == digits.start + digits.count;
    return digits.count > 0 && length + strspn(name + length, SEPARATORS) == digits.start;
}

static uint64_t number_of(const char *name)
{
    return strtoull(name + find_digits(name).start, NULL, 10);
}

/* Frames with the same number keep the file's order. */
static int compare_frames(const void *first, const void *second, void *names)
{
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    uint64_t number_a = number_of(((char **)names)[a]), number_b = number_of(((char **)names)[b]);
    if (number_a != number_b)
        return number_a < number_b ? -1 : 1;
    return (a > b) - (a < b);
}

size_t frame_names_select(const struct frame_names *names, const char *stem, uint32_t *frames)
{
    size_t count = 0;
    for (int any_case = 0; count == 0 && any_case < 2; any_case++) {
        for (size_t i = 0; i < names->list.count; i++) {
            if (!has_stem(names->list.items[i], stem, any_case))
                continue;
            if (frames)
                frames[count] = i;
            count++;
        }
    }
    if (frames)
        qsort_r(frames, count, sizeof *frames, compare_frames, names->list.items);
    return count;
}

bool frame_names_descend(const struct frame_names *names, uint32_t first, uint32_t second)
{
    char *const *list = names->list.items;
    struct numbered_name a, b;
    return list && frame_name_split(list[first], &a) && frame_name_split(list[second], &b) &&
           a.stem_length == b.stem_length && b.number < a.number &&
           strncmp(list[first], list[second], a.stem_length) == 0;
}
