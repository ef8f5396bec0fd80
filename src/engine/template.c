#include "engine/template.h"

#include <string.h>

#include "base/text.h"

/* Checks the value that is in `text` from `start` to the end. `following` comes after it. */
typedef bool value_check(const char *text, size_t start, const char *following,
                         struct error *error);

static bool expand(const struct text_template *template, struct scope scope, const char *separator,
                   value_check *check, struct text_buffer *out, struct error *error)
{
    text_buffer_truncate(out, 0);
    for (const struct template_part *part = &template->first;; part = part->next) {
        if (!text_buffer_append(out, part->text, strlen(part->text)))
            return fail_memory(error);
        if (!part->reference || out->length > MAX_VALUE_BYTES)
            return true;
        size_t start = out->length;
        if (!reference_append(part->reference, scope, separator, out))
            return fail_memory(error);
        if (check && !check(out->bytes, start, part->next->text, error))
            return false;
    }
}

bool template_expand(const struct text_template *template, struct scope scope,
                     const char *separator, struct text_buffer *out)
{
    struct error ignored;
    return expand(template, scope, separator ? separator : DEFAULT_SEPARATOR, NULL, out, &ignored);
}

static bool check_in_path(const char *text, size_t start, const char *following,
                          struct error *error)
{
    const char *value = text + start, *end = strchr(value, '\0');
    if (strpbrk(value, "/\\") || strstr(start > 0 ? value - 1 : value, "..") ||
        (end > text && end[-1] == '.' && *following == '.'))
        return fail_input(error, "the value \"%.60s\" would put /, \\ or .. into a path", value);
    if (end == text && (*following == '/' || *following == '\\'))
        return fail_input(error, "an empty value would make the path start with /");
    return true;
}

bool template_expand_path(const struct text_template *template, struct scope scope,
                          struct text_buffer *out, struct error *error)
{
    return expand(template, scope, DEFAULT_SEPARATOR, check_in_path, out, error);
}

static bool check_word(const char *text, size_t start, const char *following, struct error *error)
{
    (void)following;
    const char *value = text + start;
    if (!*value)
        return fail_input(error, "a value is empty");
    if (strpbrk(value, " \t\r\n,\"") || *value == '\'' || strstr(value, NO_BREAK_SPACE))
        return fail_input(error, "the value \"%.60s\" is not one word or number", value);
    return true;
}

bool template_expand_words(const struct text_template *template, struct scope scope,
                           struct text_buffer *out, struct error *error)
{
    return expand(template, scope, DEFAULT_SEPARATOR, check_word, out, error);
}
