/* The loops that check, read, write and echo an object by its table of fields. */
#include "format/document/field_table.h"

#include "format/document/value_types.h"
#include "json/rewrite.h"

bool check_fields(const field *object, const field_table *table)
{
    const char *known[TABLE_FIELDS_MAX + 1];
    size_t count = 0;
    /* Any object may have a note, so the message for an unknown field does not list it. */
    for (size_t i = 0; i < table->count; i++)
        if (table->fields[i].type != &note_type)
            known[count++] = table->fields[i].key;
    known[count] = NULL;
    return read_object(object, known);
}

static bool is_given(const field_spec *spec, const field *value)
{
    return value->json && (spec->type->reads_null || !field_is(value, NODE_NULL));
}

bool read_fields(const field *object, const field_table *table, const read_context *context,
                 void *record)
{
    char *bytes = record;
    size_t unread = node_member_count(object->json); /* once none is, nothing need be looked up */
    for (size_t i = 0; i < table->count; i++) {
        const field_spec *spec = &table->fields[i];
        if (spec->member.size == 0)
            continue;
        field value =
            unread > 0 ? field_member(object, spec->key) : field_child(object, spec->key, NULL);
        unread -= value.json != NULL;
        if (!spec->required && !is_given(spec, &value))
            continue;
        field_target target = {context, spec, bytes + spec->member.offset,
                               bytes + spec->count.offset};
        if (!spec->type->read(&value, &target))
            return false;
    }
    return true;
}

/* The compiler turns a memcmp of a constant size into one comparison. */
static inline bool bytes_differ(const char *a, const char *b, size_t size)
{
    if (size == sizeof(size_t))
        return memcmp(a, b, sizeof(size_t)) != 0;
    if (size == sizeof(bool))
        return memcmp(a, b, sizeof(bool)) != 0;
    return memcmp(a, b, size) != 0;
}

static inline bool is_written(const field_spec *spec, const char *record,
                              const write_options *options)
{
    const char *defaults = options->defaults;
    if (spec->member.size == 0 || (spec->written_if && !spec->written_if(record)))
        return false;
    if (options->given && spec->given_bit)
        return *options->given & spec->given_bit;
    if (spec->required || spec->written_always || !defaults)
        return true;
    /* An empty list is the default, wherever its pointer points. */
    record_member compared = spec->count.size > 0 ? spec->count : spec->member;
    return bytes_differ(record + compared.offset, defaults + compared.offset, compared.size);
}

static void write_field(writer *out, const field_spec *spec, const char *record,
                        const write_options *options)
{
    if (out->spaced && options->indent > 0)
        write_line_break(out, options->indent);
    write_key(out, spec->key);
    field_source source = {record + spec->member.offset, record + spec->count.offset,
                           options->coords};
    spec->type->write(out, &source);
}

void write_fields(writer *out, const field_table *table, const void *record, write_options options)
{
    const field_spec *end = table->fields + table->count;
    for (const field_spec *spec = table->fields; spec < end; spec++)
        if (spec->written_first && is_written(spec, record, &options))
            write_field(out, spec, record, &options);
    for (const field_spec *spec = table->fields; spec < end; spec++)
        if (!spec->written_first && is_written(spec, record, &options))
            write_field(out, spec, record, &options);
}

static const field_spec *find_field(const field_table *table, const char *key)
{
    for (size_t i = 0; i < table->count; i++)
        if (strcmp(table->fields[i].key, key) == 0)
            return &table->fields[i];
    return NULL;
}

/*
 * The reader ignores the note of a cell, an edge or a patch, so it may not be text. A patch's
 * `coords` is left out because the echo's hexes are in the map's own.
 */
static bool is_echoed(const field_spec *spec, const field *value)
{
    if (spec->type == &note_type)
        return field_is(value, NODE_TEXT);
    return spec->type != &coords_type && is_given(spec, value);
}

void echo_fields(const echo_context *echo, const field_table *table, const field *object)
{
    write_open(echo->out, '{');
    FOR_EACH_MEMBER (value, object) {
        const field_spec *spec = find_field(table, value.key);
        if (!spec || !is_echoed(spec, &value))
            continue;
        write_key(echo->out, value.key);
        if (spec->type->echo)
            spec->type->echo(echo, spec, &value);
        else
            write_json(echo->out, value.json);
    }
    write_close(echo->out, '}');
}
