#include "input/us_layout.h"

#include <linux/input-event-codes.h>
#include <string.h>

/* Keys with consecutive codes. */
static const struct {
    int first_code;
    const char *plain, *shifted;
} rows[] = {
    {KEY_1, "1234567890-=", "!@#$%^&*()_+"},
    {KEY_Q, "qwertyuiop[]", "QWERTYUIOP{}"},
    {KEY_A, "asdfghjkl;'`", "ASDFGHJKL:\"~"},
    {KEY_BACKSLASH, "\\zxcvbnm,./", "|ZXCVBNM<>?"},
    {KEY_SPACE, " ", " "},
    {KEY_KP7, "789-456+1230.", "789-456+1230."},
    {KEY_KPASTERISK, "*", "*"},
    {KEY_KPSLASH, "/", "/"},
    {KEY_KPEQUAL, "=", "="},
    {KEY_KPCOMMA, ",", ","},
    {KEY_NUMERIC_0, "0123456789*#", "0123456789*#"},
};

char us_layout_character(struct key_press press)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        size_t place = press.code - rows[i].first_code;
        if (place >= strlen(rows[i].plain))
            continue;
        char plain = rows[i].plain[place];
        bool is_letter = plain >= 'a' && plain <= 'z';
        return (press.shift != (is_letter && press.caps_lock) ? rows[i].shifted
                                                              : rows[i].plain)[place];
    }
    return '\0';
}

bool key_is_enter(int code)
{
    return code == KEY_KPENTER || code == KEY_ENTER || code == KEY_OK;
}
