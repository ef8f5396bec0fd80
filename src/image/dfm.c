#include "image/dfm.h"

#include <string.h>
#include <strings.h>

#include "base/integer.h"

#define SIGNATURE "TPF0"
#define MAX_DEPTH 32

/* A 16-bit Windows resource of type RCDATA: this mark, a name, 2 bytes of flags and 4 of size. */
#define RESOURCE_MARK "\xff\x0a\x00"
#define RESOURCE_FIELD_BYTES 6

/* A byte from 0xf0 up before a class name holds flags. With this one, a position follows. */
#define FLAGS_MARK 0xf0
#define FLAG_HAS_POSITION 2

static bool fail_damaged(struct dfm_reader *reader, const char *cause)
{
    return fail_input(reader->error, "the Delphi file is damaged (%s); copy or save it again",
                      cause);
}

static bool read_bytes(struct dfm_reader *reader, uint64_t count, struct bytes *bytes)
{
    if (count > reader->rest.size)
        return fail_input(reader->error, "the Delphi file is cut off; copy or save it again");
    *bytes = (struct bytes){reader->rest.data, count};
    reader->rest = (struct bytes){reader->rest.data + count, reader->rest.size - count};
    return true;
}

/* Reads a count of `count_bytes` bytes, and that many units of `unit_bytes`. */
static bool read_counted(struct dfm_reader *reader, size_t count_bytes, uint64_t unit_bytes,
                         struct bytes *bytes)
{
    return read_bytes(reader, count_bytes, bytes) &&
           read_bytes(reader, little_endian(bytes->data, count_bytes) * unit_bytes, bytes);
}

bool dfm_read_short_string(struct dfm_reader *reader, struct bytes *text)
{
    return read_counted(reader, 1, 1, text);
}

bool dfm_read_end(struct dfm_reader *reader)
{
    struct bytes mark;
    return reader->rest.size > 0 && reader->rest.data[0] == DFM_NULL &&
           read_bytes(reader, 1, &mark);
}

static bool read_value(struct dfm_reader *reader, int depth, struct dfm_property *value);

static bool read_property(struct dfm_reader *reader, int depth, struct dfm_property *property)
{
    return dfm_read_short_string(reader, &property->name) && read_value(reader, depth, property);
}

bool dfm_read_property(struct dfm_reader *reader, struct dfm_property *property)
{
    return read_property(reader, 0, property);
}

bool dfm_read_item_start(struct dfm_reader *reader)
{
    struct dfm_property index;
    struct bytes mark;
    bool has_index = reader->rest.size > 0 && reader->rest.data[0] >= DFM_INT8 &&
                     reader->rest.data[0] <= DFM_INT32;
    return (!has_index || read_value(reader, 0, &index)) && read_bytes(reader, 1, &mark) &&
           (mark.data[0] == DFM_LIST || fail_damaged(reader, "an item has no start mark"));
}

/* Skips one member of a list, a set or a collection. */
static bool skip_member(struct dfm_reader *reader, enum dfm_type container, int depth)
{
    struct dfm_property member;
    if (container == DFM_LIST)
        return read_value(reader, depth, &member);
    if (container == DFM_SET)
        return dfm_read_short_string(reader, &member.name);
    bool done = dfm_read_item_start(reader);
    while (done && !dfm_read_end(reader))
        done = read_property(reader, depth, &member);
    return done;
}

static bool read_container(struct dfm_reader *reader, int depth, struct dfm_property *value)
{
    if (depth == MAX_DEPTH)
        return fail_damaged(reader, "its lists are nested too deeply");
    const uint8_t *start = reader->rest.data;
    while (!dfm_read_end(reader))
        if (!budget_poll(reader->budget, 1, reader->error) ||
            !skip_member(reader, value->type, depth + 1))
            return false;
    value->data = (struct bytes){start, reader->rest.data - start};
    return true;
}

static bool read_value(struct dfm_reader *reader, int depth, struct dfm_property *value)
{
    static const uint8_t fixed_bytes[DFM_DOUBLE + 1] = {
        [DFM_INT8] = 1,     [DFM_INT16] = 2,     [DFM_INT32] = 4,
        [DFM_INT64] = 8,    [DFM_SINGLE] = 4,    [DFM_DOUBLE] = 8,
        [DFM_CURRENCY] = 8, [DFM_EXTENDED] = 10, [DFM_DATE] = 8,
    };
    struct bytes type;
    if (!budget_poll(reader->budget, 1, reader->error) || !read_bytes(reader, 1, &type))
        return false;
    if (type.data[0] > DFM_DOUBLE)
        return fail_damaged(reader, "a value has an unknown type");
    value->type = type.data[0];
    switch (value->type) {
    case DFM_LIST:
    case DFM_SET:
    case DFM_COLLECTION:
        return read_container(reader, depth, value);
    case DFM_STRING:
    case DFM_IDENTIFIER:
        return dfm_read_short_string(reader, &value->data);
    case DFM_BINARY:
    case DFM_LONG_STRING:
    case DFM_UTF8_STRING:
        return read_counted(reader, 4, 1, &value->data);
    case DFM_WIDE_STRING:
        return read_counted(reader, 4, 2, &value->data);
    default:
        return read_bytes(reader, fixed_bytes[value->type], &value->data);
    }
}

static bool starts_with(struct bytes bytes, const char *text, size_t length)
{
    return bytes.size >= length && memcmp(bytes.data, text, length) == 0;
}

/* The length of the resource header that the file starts with, or 0. The name may be cut off. */
static size_t resource_header_bytes(struct bytes file)
{
    size_t at = sizeof RESOURCE_MARK - 1;
    if (!starts_with(file, RESOURCE_MARK, at))
        return 0;
    while (at < file.size && file.data[at] >= ' ')
        at++;
    return at + 1 + RESOURCE_FIELD_BYTES;
}

bool dfm_has_signature(struct bytes start)
{
    /* JPEG XL can start with the bytes of RESOURCE_MARK too. */
    size_t at = min64(resource_header_bytes(start), start.size);
    return starts_with(start, RESOURCE_MARK "DELPHI", 9) ||
           starts_with((struct bytes){start.data + at, start.size - at}, SIGNATURE, 4);
}

bool dfm_read_header(struct dfm_reader *reader, struct bytes *class_name)
{
    struct bytes bytes;
    if (!read_bytes(reader, resource_header_bytes(reader->rest), &bytes) ||
        !read_bytes(reader, 4, &bytes))
        return false;
    if (!starts_with(bytes, SIGNATURE, 4))
        return fail_damaged(reader, "it lacks the mark " SIGNATURE);
    struct dfm_property position;
    if (reader->rest.size > 0 && reader->rest.data[0] >= FLAGS_MARK &&
        (!read_bytes(reader, 1, &bytes) ||
         (bytes.data[0] & FLAG_HAS_POSITION && !read_value(reader, 0, &position))))
        return false;
    struct bytes component_name;
    return dfm_read_short_string(reader, class_name) &&
           dfm_read_short_string(reader, &component_name);
}

bool dfm_name_is(struct bytes name, const char *text)
{
    return name.size == strlen(text) && strncasecmp((const char *)name.data, text, name.size) == 0;
}

bool dfm_integer(const struct dfm_property *property, int32_t *value)
{
    if (property->type < DFM_INT8 || property->type > DFM_INT32)
        return false;
    int64_t sign = INT64_C(1) << (8 * property->data.size - 1);
    *value = (little_endian(property->data.data, property->data.size) ^ sign) - sign;
    return true;
}

bool dfm_text(const struct dfm_property *property, char text[DFM_TEXT_BYTES])
{
    enum dfm_type type = property->type;
    if (type != DFM_STRING && type != DFM_LONG_STRING && type != DFM_IDENTIFIER &&
        type != DFM_WIDE_STRING && type != DFM_UTF8_STRING)
        return false;
    size_t unit_bytes = type == DFM_WIDE_STRING ? 2 : 1, length = 0;
    for (size_t i = 0; i < property->data.size && length + 3 < DFM_TEXT_BYTES; i += unit_bytes) {
        uint32_t unit = little_endian(property->data.data + i, unit_bytes);
        if (unit < 0x80 || type == DFM_UTF8_STRING) {
            text[length++] = (char)unit;
            continue;
        }
        if (unit >= 0x800)
            text[length++] = (char)(0xe0 | unit >> 12);
        text[length++] = (char)((unit >= 0x800 ? 0x80 : 0xc0) | (unit >> 6 & 0x3f));
        text[length++] = (char)(0x80 | (unit & 0x3f));
    }
    text[length] = '\0';
    return true;
}
