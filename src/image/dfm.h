/* Reads Delphi's binary component streams, the format of binary .dfm files. */
#pragma once

#include "base/file.h"
#include "image/budget.h"

/* Holds a short string of 255 characters as UTF-8. Longer texts are cut to fit. */
#define DFM_TEXT_BYTES 768

/* The byte that starts a value. */
enum dfm_type {
    DFM_NULL,
    DFM_LIST,
    DFM_INT8,
    DFM_INT16,
    DFM_INT32,
    DFM_EXTENDED,
    DFM_STRING,
    DFM_IDENTIFIER,
    DFM_FALSE,
    DFM_TRUE,
    DFM_BINARY,
    DFM_SET,
    DFM_LONG_STRING,
    DFM_NIL,
    DFM_COLLECTION,
    DFM_SINGLE,
    DFM_CURRENCY,
    DFM_DATE,
    DFM_WIDE_STRING,
    DFM_INT64,
    DFM_UTF8_STRING,
    DFM_DOUBLE,
};

struct dfm_reader {
    struct bytes rest;
    struct budget *budget;
    struct error *error;
};

struct dfm_property {
    struct bytes name;
    enum dfm_type type;
    struct bytes data; /* without its length; for a collection, its items and their end mark */
};

/* Whether the file starts as a stream does, with or without a resource header. */
bool dfm_has_signature(struct bytes start);

/* Moves from the start of a file to the first property of its component, and gives its class. */
bool dfm_read_header(struct dfm_reader *reader, struct bytes *class_name);

/* Consumes the mark that ends a list of properties or items, if that comes next. */
bool dfm_read_end(struct dfm_reader *reader);

/* Reads a property. Whatever is nested in it is checked, so reading that later cannot run over. */
bool dfm_read_property(struct dfm_reader *reader, struct dfm_property *property);

/* Moves to the first property of a collection's next item. */
bool dfm_read_item_start(struct dfm_reader *reader);

/* Reads a length byte and that many bytes. */
bool dfm_read_short_string(struct dfm_reader *reader, struct bytes *text);

/* Compares in any letter case, as Delphi does. */
bool dfm_name_is(struct bytes name, const char *text);

/* These return false if the property has another type. 8-bit strings are taken as Latin-1. */
bool dfm_integer(const struct dfm_property *property, int32_t *value);
bool dfm_text(const struct dfm_property *property, char text[DFM_TEXT_BYTES]);
