#include "scene/document.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static size_t blank_length(const char *text)
{
    return *text == ' ' || *text == '\t' ? 1 : strncmp(text, NO_BREAK_SPACE, 2) == 0 ? 2 : 0;
}

char *trim_blanks(char *text)
{
    while (blank_length(text))
        text += blank_length(text);
    char *end = text;
    for (char *at = text; *at; at += blank_length(at) ? blank_length(at) : 1)
        if (!blank_length(at))
            end = at + 1;
    *end = '\0';
    return text;
}

char *closing_quote(char *opening, const char *word_ends)
{
    if (*opening != '"' && *opening != '\'')
        return NULL;
    char *at = strchr(opening + 1, *opening);
    while (at && at[1] && !blank_length(at + 1) && !strchr(word_ends, at[1]))
        at = strchr(at + 1, *opening);
    return at;
}

/* `CONDITION: REST`, in which a colon may follow a closing quote. */
static bool has_condition_and_colon(const char *key, const char *value)
{
    return strcasecmp(key, "row-style") == 0 ||
           (strcasecmp(key, "text") != 0 &&
            strncasecmp(value + strspn(value, " \t"), "if ", 3) == 0);
}

static void cut_comment(const char *key, char *value)
{
    const char *word_ends = has_condition_and_colon(key, value) ? ",;:" : ",;";
    bool unclosed[2] = {false,
                        false}; /* for ' and ": no closing quote follows, so do not search again */
    for (char *at = value; *at; at++) {
        bool starts_word = at == value || at[-1] == ' ' || at[-1] == '\t';
        if (*at == ';' && starts_word && at != value) {
            *at = '\0';
            return;
        }
        if (starts_word && (*at == '"' || *at == '\'') && !unclosed[*at == '"']) {
            char *closing = closing_quote(at, word_ends);
            unclosed[*at == '"'] = !closing;
            at = closing ? closing : at;
        }
    }
}

char *unquote(char *text)
{
    char *closing = closing_quote(text, ",;");
    if (!closing || closing[1])
        return text;
    *closing = '\0';
    return text + 1;
}

static bool add_section(struct document *document, char *text, int line, struct error *error)
{
    char *close = strchr(text, ']');
    const char *rest = close ? trim_blanks(close + 1) : "";
    bool valid = close && (*rest == '\0' || *rest == ';' || *rest == '#');
    if (close)
        *close = '\0';
    char *kind = trim_blanks(text + 1), *name = kind;
    while (*name && !blank_length(name))
        name++;
    char *kind_end = name;
    name = unquote(trim_blanks(name));
    *kind_end = '\0';

    /* An invalid heading still starts a section, so that its keys cause no further errors. */
    if (!array_push(&document->sections, (struct section){kind, name, line, NULL, 0}))
        return fail_memory(error);
    if (!close)
        return fail_input(error, "the heading has no closing bracket; close it with ]");
    return valid || fail_input(error, "\"%.40s\" follows a heading; give it its own line", rest);
}

/* The = or : after the key. NULL if there is no key, or if a comment starts first. */
static char *find_separator(char *text)
{
    char *separator = text + strcspn(text, "=:");
    for (const char *at = text + 1; at < separator; at++)
        if (*at == ';' && (at[-1] == ' ' || at[-1] == '\t'))
            return NULL;
    return *separator && separator > text ? separator : NULL;
}

static bool add_entry(struct document *document, char *text, int line, struct error *error)
{
    if (*text == '\0' || *text == ';' || *text == '#')
        return true;
    char *separator = find_separator(text);
    if (!separator)
        return fail_input(
            error, "\"%.40s\" is not a setting; write KEY = VALUE, or start a comment with ;",
            text);

    *separator = '\0';
    const char *key = trim_blanks(text);
    cut_comment(key, separator + 1);
    char *typed = trim_blanks(separator + 1), *value = unquote(typed);
    struct entry entry = {key, value, line, value != typed, NULL};
    if (document->sections.count == 0)
        return fail_input(error,
                          "\"%.40s\" is in no section; put a heading such as [scene] above "
                          "it",
                          entry.key);
    if (!array_push(&document->entries, entry))
        return fail_memory(error);
    document->sections.items[document->sections.count - 1].entry_count++;
    return true;
}

/* Terminates and returns the first line of *rest. A line ends with LF, CR LF or CR. */
static char *cut_line(char **rest)
{
    char *line = *rest, *end = line + strcspn(line, "\r\n");
    *rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
    *end = '\0';
    return line;
}

/* The first line with a NUL or invalid UTF-8, or 0. */
static int first_non_utf8_line(const char *text, size_t size)
{
    int line = 1;
    for (const char *at = text; at < text + size;) {
        int32_t point = utf8_next(&at);
        if (point <= 0)
            return line;
        line += point == '\n' || (point == '\r' && *at != '\n');
    }
    return 0;
}

static bool read_lines(struct document *document, const char *name, struct diagnostics *diagnostics)
{
    char *rest = document->text;
    for (int line = 1; *rest; line++) {
        document->line_count = line;
        char *text = cut_line(&rest);
        if (strncmp(text, BYTE_ORDER_MARK, 3) == 0)
            text += 3;
        text = trim_blanks(text);

        struct error error;
        bool too_many = *text == '[' && document->sections.count == MAX_SECTIONS;
        if (too_many)
            error_set(&error, FAULT_INPUT, "over the limit of %d sections; split the scene",
                      MAX_SECTIONS);
        else if ((*text == '[' ? add_section : add_entry)(document, text, line, &error))
            continue;
        diagnostics_add(diagnostics, name, line, error);
        if (too_many || error.fault == FAULT_SYSTEM)
            return false;
    }
    return true;
}

bool document_read(struct document *document, struct bytes file, const char *name,
                   enum headings headings, struct diagnostics *diagnostics)
{
    struct error error;
    *document = (struct document){.text = calloc(file.size + 1, 1)};
    if (!document->text ||
        (headings == HEADINGS_OPTIONAL &&
         !array_push(&document->sections, (struct section){"", "", 0, NULL, 0}))) {
        (void)fail_memory(&error);
        diagnostics_add(diagnostics, name, 0, error);
        return false;
    }
    memcpy(document->text, file.data, file.size);

    int bad_line = first_non_utf8_line(document->text, file.size);
    if (bad_line) {
        bool is_utf16 = file.size >= 2 && file.data[0] + file.data[1] == 0xff + 0xfe;
        error_set(&error, FAULT_INPUT, "the file is %s; save it with the encoding UTF-8",
                  is_utf16 ? "UTF-16 text, not UTF-8" : "not UTF-8 text");
        diagnostics_add(diagnostics, name, bad_line, error);
        return false;
    }
    if (!read_lines(document, name, diagnostics))
        return false;

    for (size_t i = 0, first = 0; i < document->sections.count; i++) {
        struct section *section = &document->sections.items[i];
        section->entries = section->entry_count ? &document->entries.items[first] : NULL;
        first += section->entry_count;
    }
    return true;
}

void document_finish(struct document *document)
{
    free(document->sections.items);
    free(document->entries.items);
    free(document->text);
}
