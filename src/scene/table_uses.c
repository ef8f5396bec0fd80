#include "scene/table_uses.h"

#include <stdlib.h>
#include <strings.h>

#include "engine/data_provider.h"
#include "engine/table_data.h"
#include "scene/data_warnings.h"
#include "scene/live_options.h"

struct collector {
    struct scene_parser *parser;
    const struct name *self;
    ARRAY(struct column_use) uses;
    struct column_use next; /* but for its name */
};

static void add_use(struct collector *collector, const char *name)
{
    collector->next.name = name;
    if (!array_push(&collector->uses, collector->next))
        parser_out_of_memory(collector->parser);
}

static struct data_use present_use(const struct collector *collector)
{
    const struct table_plan *plan = collector->self->data;
    return (struct data_use){collector->parser, collector->next.line, plan->data};
}

static void add_reference(struct collector *collector, const struct reference *reference)
{
    if (reference->is_row && reference->steps && reference->steps->kind == STEP_KEY)
        add_use(collector, reference->steps->key);
    for (const struct path_step *step = reference->steps; step; step = step->next)
        if (step->kind == STEP_INDIRECT)
            add_reference(collector, step->indirect);
}

static void add_template(struct collector *collector, const struct text_template *text)
{
    if (!text)
        return;
    layer_watch_values(collector->parser, collector->self, text->reads);
    for (const struct template_part *part = &text->first; part->reference; part = part->next) {
        add_reference(collector, part->reference);
        if (part->reference->is_row)
            warn_of_data_in_text(present_use(collector), part->reference);
    }
}

static void add_condition(struct collector *collector, const char *key, const struct entry *entry,
                          const struct condition *condition)
{
    collector->next = (struct column_use){.key = key, .line = entry->line, .is_condition = true};
    layer_watch_values(collector->parser, collector->self, condition->reads);
    warn_of_data_in_condition(present_use(collector), condition);
    for (const struct comparison *part = condition->first; part; part = part->next) {
        add_reference(collector, part->left);
        add_template(collector, part->right);
    }
}

static void collect(struct collector *collector, const struct section *section,
                    const struct table_plan *plan)
{
    const struct entry *columns = find_entry(section, "columns");
    collector->next = (struct column_use){.key = "columns", .line = columns ? columns->line : 0};
    for (int i = 0; i < MAX_TABLE_COLUMNS; i++) {
        const struct table_column *column = &plan->columns[i];
        if (column->name && !column->text)
            add_use(collector, column->name);
        add_template(collector, column->text);
        add_template(collector, column->title);
    }
    if (plan->where)
        add_condition(collector, "where", find_entry(section, "where"), plan->where);
    int count = 0;
    for (size_t i = 0; i < section->entry_count && count < plan->style_condition_count; i++)
        if (strcasecmp(section->entries[i].key, "row-style") == 0)
            add_condition(collector, "row-style", &section->entries[i],
                          plan->style_conditions[count++]);
}

/* A path with a [VAR] in it is checked only while the scene plays. */
static void check_first_data(struct scene_parser *parser, const struct section *section,
                             const struct table_plan *plan)
{
    const struct data_plan *data = parser->providers[plan->data->value].data;
    const struct data_node *rows = data->first_root;
    for (const struct path_step *step = plan->data->steps; step; step = step->next) {
        if (step->kind == STEP_INDIRECT)
            return;
        rows = step->kind == STEP_ALL ? NULL : data_node_find(rows, step->key);
    }
    struct error error;
    if (!table_check_rows(plan, data->first_root, rows, &error)) {
        parser_add_error(parser, section, "data", error);
        return;
    }
    for (size_t i = 0; i < plan->use_count && parser->diagnostics->count <= MAX_DIAGNOSTICS; i++)
        if (!table_check_column(&plan->uses[i], rows, &error))
            diagnostics_add(parser->diagnostics, parser->file, plan->uses[i].line, error);
}

void table_uses_read(struct scene_parser *parser, const struct section *section,
                     const struct name *self)
{
    struct table_plan *plan = self->data;
    if (!plan->data)
        return;
    layer_watch_values(parser, self, plan->data->reads);
    struct collector collector = {.parser = parser, .self = self};
    collect(&collector, section, plan);
    size_t count = collector.uses.count;
    struct column_use *uses = count ? parser_alloc(parser, count, sizeof *uses) : NULL;
    if (uses) {
        plan->uses = memcpy(uses, collector.uses.items, count * sizeof *uses);
        plan->use_count = count;
    }
    free(collector.uses.items);
    if (!parser->request->allows_broken_data)
        check_first_data(parser, section, plan);
}

static bool is_page_count(const struct reference *reference)
{
    return reference->steps && reference->steps->key &&
           strcasecmp(reference->steps->key, "pages") == 0;
}

/* A condition such as `board.pages > 1` does not change as pages turn. */
static bool follows_page(const struct condition *condition, uint32_t id)
{
    size_t reads = 0;
    for (size_t i = 0; condition && i < condition->reads.count; i++)
        reads += condition->reads.items[i] == id;
    for (const struct comparison *part = reads ? condition->first : NULL; part; part = part->next)
        reads -= part->left->value == id && is_page_count(part->left);
    return reads > 0;
}

void table_uses_link(struct scene_parser *parser, const struct section *section,
                     const struct name *self)
{
    (void)section;
    struct table_plan *plan = self->data;
    uint32_t id = parser->scene->plan.provider_count + self->index;
    for (const struct value_watcher *watcher = parser->scene->watchers[id]; watcher;
         watcher = watcher->next)
        plan->turns_are_events |=
            !watcher->is_for_when || follows_page(parser->layers[watcher->layer].when, id);
}
