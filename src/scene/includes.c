#include "scene/includes.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* The kinds of section that each file may have once. */
static const char *const merged_kinds[] = {"scene", "keys"};

struct known_file {
    dev_t device;
    ino_t inode;
    bool is_being_read;
};

struct reader {
    struct scene_parser *parser;
    struct document *merged;
    ARRAY(struct document) documents; /* in the order of parser->sources */
    ARRAY(struct known_file) known;
    size_t bytes;        /* of all the files so far */
    size_t replay_start; /* of the next text in the request's `included_texts` */
    int include_count, line_count, depth;
};

static bool read_document(struct reader *reader, const char *path, struct bytes text);

static bool is_include(const struct section *section, const struct entry *entry)
{
    return strcasecmp(section->kind, "scene") == 0 && strcasecmp(entry->key, "include") == 0;
}

/* Sets *is_new, and lists the file as being read if it is. A missing file is new. */
static bool visit_file(struct reader *reader, const char *path, bool *is_new, struct error *error)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    for (size_t i = 0; exists && i < reader->known.count; i++) {
        const struct known_file *file = &reader->known.items[i];
        if (file->device != status.st_dev || file->inode != status.st_ino)
            continue;
        *is_new = false;
        return !file->is_being_read ||
               fail_input(error, "\"%s\" would include itself; remove this line", path);
    }
    *is_new = true;
    struct known_file file = {exists ? status.st_dev : 0, exists ? status.st_ino : 0, true};
    return array_push(&reader->known, file) || fail_memory(error);
}

/* The text is empty for a file that has been read before. */
static bool read_from_disk(struct reader *reader, const char *path, struct bytes *text,
                           struct error *error)
{
    bool is_new;
    if (!visit_file(reader, path, &is_new, error))
        return false;
    if (!is_new)
        return true;
    budget_notify_file(&reader->parser->scene->budget, path);
    if (!file_read_start(path, MAX_SCENE_BYTES + 1, text, error))
        return false;
    reader->bytes += text->size;
    return reader->bytes <= MAX_SCENE_BYTES ||
           fail_input(error, "with \"%s\" the scene is over the limit of 4 MiB; split it", path);
}

static struct bytes next_given_text(struct reader *reader)
{
    struct bytes given = reader->parser->request->included_texts;
    const uint8_t *start = given.data + reader->replay_start;
    size_t size = strnlen((const char *)start, given.size - reader->replay_start);
    reader->replay_start = min64(reader->replay_start + size + 1, given.size);
    return (struct bytes){start, size};
}

static bool keep_text(struct scene *scene, struct bytes text, struct error *error)
{
    if (!array_reserve(&scene->included_texts, scene->included_texts.count + text.size + 1))
        return fail_memory(error);
    if (text.size)
        memcpy(scene->included_texts.items + scene->included_texts.count, text.data, text.size);
    scene->included_texts.count += text.size;
    return array_push(&scene->included_texts, '\0');
}

/* The path of the file that an entry of the file `from` names. It lasts as long as the scene. */
static const char *include_path(struct reader *reader, const char *from, const struct entry *entry,
                                struct error *error)
{
    const char *name, *kept = NULL;
    char path[PATH_MAX];
    if (reader->depth == MAX_INCLUDE_DEPTH)
        error_set(error, FAULT_INPUT,
                  "over the limit of %d includes inside each other; include it from the scene",
                  MAX_INCLUDE_DEPTH);
    else if (++reader->include_count > MAX_INCLUDES)
        error_set(error, FAULT_INPUT, "over the limit of %d includes; join some of the files",
                  MAX_INCLUDES);
    else if (parse_file_name(entry->value, &name, error) && path_resolve(from, name, path, error) &&
             !(kept = arena_strndup(&reader->parser->scene->arena, path, strlen(path))))
        (void)fail_memory(error);
    return kept;
}

static bool read_include(struct reader *reader, const char *from, const struct entry *entry)
{
    struct scene_parser *parser = reader->parser;
    bool is_given = parser->request->included_texts.data, done = false;
    size_t known_before = reader->known.count;
    struct bytes text = is_given ? next_given_text(reader) : (struct bytes){0};
    struct error error;
    const char *path = include_path(reader, from, entry, &error);
    if (path && (is_given || read_from_disk(reader, path, &text, &error)) &&
        keep_text(parser->scene, text, &error)) {
        reader->depth++;
        done = text.size == 0 || read_document(reader, path, text);
        reader->depth--;
    } else {
        error_locate(&error, "include");
        diagnostics_add(parser->diagnostics, from, entry->line, error);
    }
    if (reader->known.count > known_before)
        reader->known.items[known_before].is_being_read = false;
    if (!is_given)
        bytes_free(&text);
    return done;
}

static bool read_includes(struct reader *reader, const char *path, const struct document *document)
{
    for (size_t i = 0; i < document->sections.count; i++) {
        const struct section *section = &document->sections.items[i];
        for (size_t k = 0; k < section->entry_count; k++)
            if (is_include(section, &section->entries[k]) &&
                !read_include(reader, path, &section->entries[k]))
                return false;
    }
    return true;
}

/* Numbers the document's lines after those of the files so far, and takes it over. */
static bool add_document(struct reader *reader, const char *path, struct document *document)
{
    struct scene_parser *parser = reader->parser;
    for (size_t i = 0; i < document->sections.count; i++)
        document->sections.items[i].line += reader->line_count;
    for (size_t i = 0; i < document->entries.count; i++)
        document->entries.items[i].line += reader->line_count;
    if (!array_push(&parser->sources, (struct source_file){path, reader->line_count}) ||
        !array_push(&parser->scene->arena.blocks, document->text))
        return parser_out_of_memory(parser);
    document->text = NULL; /* the scene frees it */
    reader->line_count += document->line_count;
    return array_push(&reader->documents, *document) || parser_out_of_memory(parser);
}

static bool read_document(struct reader *reader, const char *path, struct bytes text)
{
    struct document document;
    if (document_read(&document, text, path, HEADINGS_NEEDED, reader->parser->diagnostics) &&
        read_includes(reader, path, &document) && add_document(reader, path, &document))
        return true;
    document_finish(&document);
    return false;
}

static struct section *first_of_kind(const struct document *document, const char *kind)
{
    for (size_t i = 0; i < document->sections.count; i++)
        if (strcasecmp(document->sections.items[i].kind, kind) == 0)
            return &document->sections.items[i];
    return NULL;
}

/* Appends a section's entries, but for its includes, to the last section of `merged`. */
static void append_entries(struct document *merged, const struct section *section)
{
    for (size_t i = 0; i < section->entry_count; i++) {
        if (is_include(section, &section->entries[i]))
            continue;
        merged->entries.items[merged->entries.count++] = section->entries[i];
        merged->sections.items[merged->sections.count - 1].entry_count++;
    }
}

static void append_section(struct document *merged, const struct section *section)
{
    merged->sections.items[merged->sections.count++] =
        (struct section){section->kind, section->name, section->line,
                         merged->entries.items + merged->entries.count, 0};
    append_entries(merged, section);
}

/* Joins each file's first section of this kind, and marks it with a `line` of 0. */
static void join_sections(struct reader *reader, const char *kind)
{
    size_t count_before = reader->merged->sections.count;
    for (size_t i = reader->documents.count; i-- > 0;) {
        struct section *section = first_of_kind(&reader->documents.items[i], kind);
        if (!section || *section->name)
            continue;
        if (reader->merged->sections.count == count_before)
            append_section(reader->merged, section);
        else
            append_entries(reader->merged, section);
        section->line = 0;
    }
}

static bool merge_documents(struct reader *reader)
{
    struct scene_parser *parser = reader->parser;
    struct document *merged = reader->merged;
    size_t section_count = 0, entry_count = 0;
    for (size_t i = 0; i < reader->documents.count; i++) {
        section_count += reader->documents.items[i].sections.count;
        entry_count += reader->documents.items[i].entries.count;
    }
    if (section_count > MAX_SECTIONS) {
        parser_errorf(parser, &(struct section){0}, NULL,
                      "with its includes, over the limit of %d sections; split the scene",
                      MAX_SECTIONS);
        return false;
    }
    if (!array_reserve(&merged->sections, section_count + 1) ||
        !array_reserve(&merged->entries, entry_count + 1))
        return parser_out_of_memory(parser);

    for (size_t i = 0; i < COUNT_OF(merged_kinds); i++)
        join_sections(reader, merged_kinds[i]);
    for (size_t i = 0; i < reader->documents.count; i++) {
        const struct document *document = &reader->documents.items[i];
        for (size_t k = 0; k < document->sections.count; k++)
            if (document->sections.items[k].line)
                append_section(merged, &document->sections.items[k]);
    }
    return true;
}

bool includes_read(struct scene_parser *parser, struct bytes text, struct document *merged)
{
    *merged = (struct document){0};
    struct reader reader = {.parser = parser, .merged = merged, .bytes = text.size};
    const char *path = parser->scene->path ? parser->scene->path : parser->file;
    struct error error;
    bool is_new;
    bool done = (visit_file(&reader, path, &is_new, &error) || parser_out_of_memory(parser)) &&
                read_document(&reader, path, text) && merge_documents(&reader);
    for (size_t i = 0; i < reader.documents.count; i++)
        document_finish(&reader.documents.items[i]);
    free(reader.documents.items);
    free(reader.known.items);
    return done;
}
