#include "display/connector_list.h"

#include <string.h>
#include <strings.h>

bool is_connector_list(const char *text)
{
    return text && (strcasecmp(text, "all") == 0 || strchr(text, ','));
}

static bool add_name(struct connector_list *list, const char *start, size_t length,
                     struct error *error)
{
    while (length > 0 && start[length - 1] == ' ')
        length--;
    if (length == 0)
        return fail_input(error, "--connector has an empty name; write a list as in "
                                 "\"HDMI-A-1,HDMI-A-2\"");
    if (length >= sizeof list->names[0])
        return fail_input(error, "there is no connector \"%.*s\"; \"kmsprite probe\" lists them",
                          (int)length, start);
    if (list->count == MAX_DISPLAYS)
        return fail_input(error, "--connector takes at most %d names", MAX_DISPLAYS);
    const char *name = memcpy(list->names[list->count], start, length);
    for (int i = 0; i < list->count; i++) {
        if (strcasecmp(list->names[i], name) == 0)
            return fail_input(error, "--connector names %s twice", name);
    }
    list->count++;
    return true;
}

bool connector_list_parse(struct connector_list *list, const char *text, struct error *error)
{
    *list = (struct connector_list){.is_all = strcasecmp(text, "all") == 0};
    if (list->is_all)
        return true;
    do {
        text += strspn(text, " ");
        const size_t length = strcspn(text, ",");
        if (!add_name(list, text, length, error))
            return false;
        text += length;
    } while (*text++ == ',');
    return true;
}
