#include "engine/table_widths.h"

#include "base/integer.h"
#include "base/text.h"

/* From here on are Chinese, Japanese, Korean and emoji. */
#define FIRST_WIDE_CHARACTER 0x2e80

/* A longer text counts as this many hundredths of the font size. */
#define MAX_ESTIMATE 4000

/* In hundredths of the font size. These are a little above those of common fonts. */
static int estimate_character(int32_t character)
{
    if (character >= FIRST_WIDE_CHARACTER || character == 'M' || character == 'W' ||
        character == 'm' || character == 'w')
        return 105;
    if (character > 0 && character < 0x80 && strchr(" .,:;'!ijlI", character))
        return 35;
    return (character >= 'A' && character <= 'Z') || character >= 0x80 ? 78 : 66;
}

int table_estimate_width(const char *text, int font_size)
{
    int longest = 0;
    for (int line = 0; *text && longest < MAX_ESTIMATE;) {
        int32_t character = utf8_next(&text);
        line = character == '\n' ? 0 : line + estimate_character(character);
        longest = max64(longest, line);
    }
    return (int)((int64_t)longest * font_size / 100);
}

static int64_t sum_of_shared(const struct table_plan *plan, const int needs[], int count, int cap)
{
    int64_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += plan->columns[i].width ? 0 : clamp64(needs[i], 1, cap);
    return sum;
}

/* The most that a need can count for, so that all of them fit in `room`. At least 1. */
static int find_cap(const struct table_plan *plan, const int needs[], int count, int room)
{
    int low = 1;
    for (int high = room; low < high;) {
        int cap = (low + high + 1) / 2;
        if (sum_of_shared(plan, needs, count, cap) <= room)
            low = cap;
        else
            high = cap - 1;
    }
    return low;
}

void table_share_width(const struct table_plan *plan, int widths[], int count)
{
    int room = plan->width;
    for (int i = 0; i < count; i++)
        room = max64(room - plan->columns[i].width, 0);
    int cap = find_cap(plan, widths, count, room);
    int64_t needs_left = sum_of_shared(plan, widths, count, cap);
    for (int i = 0; i < count; i++) {
        int64_t need = clamp64(widths[i], 1, cap);
        if (plan->columns[i].width) {
            widths[i] = plan->columns[i].width;
            continue;
        }
        widths[i] = (int)(room * need / needs_left);
        room -= widths[i];
        needs_left -= need;
    }
}
