#include "engine/reference.h"

#include <string.h>

#include "base/decimal.h"
#include "base/text.h"
#include "engine/layer.h"

static const struct data_node *root_of(const struct reference *reference, struct scope scope)
{
    if (reference->is_row)
        return scope.row;
    const struct live_value *value = live_value_read(scope.context, reference->value);
    return value ? value->root : NULL;
}

static const struct data_node *child_at(const struct data_node *node, const struct path_step *step,
                                        struct scope scope)
{
    if (step->kind != STEP_INDIRECT)
        return step->kind == STEP_ALL ? NULL : data_node_find(node, step->key);
    const struct data_node *key = reference_node(step->indirect, scope);
    return key && *key->text ? data_node_find(node, key->text) : NULL;
}

const struct data_node *reference_node(const struct reference *reference, struct scope scope)
{
    const struct data_node *node = root_of(reference, scope);
    for (const struct path_step *step = reference->steps; node && step; step = step->next)
        node = child_at(node, step, scope);
    return node;
}

/* The state of one call of reference_append(). */
struct writer {
    struct scope scope;
    struct value_format format;
    const char *separator;
    struct text_buffer *out;
    size_t start; /* the length of `out` before the first item */
};

static bool pad_with_spaces(struct text_buffer *out, size_t start, int width)
{
    size_t missing = width;
    for (const char *at = out->bytes + start; *at && missing > 0; missing--)
        utf8_next(&at);
    if (!text_buffer_reserve(out, out->length + missing))
        return false;
    memmove(out->bytes + start + missing, out->bytes + start, out->length - start);
    memset(out->bytes + start, ' ', missing);
    text_buffer_truncate(out, out->length + missing);
    return true;
}

static bool write_item(const struct writer *writer, const char *text)
{
    struct text_buffer *out = writer->out;
    struct value_format format = writer->format;
    if (!*text)
        return true;
    if (out->length > writer->start &&
        !text_buffer_append(out, writer->separator, strlen(writer->separator)))
        return false;
    size_t start = out->length;
    int zero_width = format.pads_with_zeros ? format.width : 0;
    bool is_written = (zero_width > 0 || format.places >= 0) && decimal_is_number(text)
                          ? decimal_append(out, text, format.places, zero_width)
                          : text_buffer_append(out, text, strlen(text));
    return is_written && pad_with_spaces(out, start, format.width - zero_width);
}

static bool write_path(const struct writer *writer, const struct data_node *node,
                       const struct path_step *step)
{
    if (!node || !step)
        return !node || write_item(writer, node->text);
    if (step->kind == STEP_ALL) {
        for (uint32_t i = 0; i < node->count && writer->out->length <= MAX_VALUE_BYTES; i++)
            if (!write_path(writer, &node->children[i], step->next))
                return false;
        return true;
    }
    const struct data_node *child = child_at(node, step, writer->scope);
    if (child || step->kind != STEP_COUNT || step->next || node->kind == DATA_TEXT)
        return write_path(writer, child, step->next);
    char count[DECIMAL_BYTES];
    decimal_format(node->count * DECIMAL_ONE, count);
    return write_item(writer, count);
}

bool reference_append(const struct reference *reference, struct scope scope, const char *separator,
                      struct text_buffer *out)
{
    const struct writer writer = {scope, reference->format, separator, out, out->length};
    return write_path(&writer, root_of(reference, scope), reference->steps);
}
