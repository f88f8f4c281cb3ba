/* Prints the tables of a document's fields as JSON, for scripts/write-schema. */
#include "format/document/fields.h"

#include <stdio.h>

static void write_spec(writer *out, const field_spec *spec)
{
    write_key(out, spec->key);
    write_open(out, '{');
    write_key(out, "type");
    write_string(out, spec->type->name);
    write_key(out, "items");
    write_string(out, spec->items ? spec->items->name : NULL);
    write_key(out, "range");
    write_reals(out, (double[]){spec->min, spec->max}, spec->max > spec->min ? 2 : 0);
    write_key(out, "required");
    write_boolean(out, spec->required);
    write_key(out, "nullable");
    write_boolean(out, !spec->required || spec->type->reads_null);
    write_key(out, "description");
    write_string(out, spec->description);
    write_close(out, '}');
}

static void write_table(writer *out, const field_table *table)
{
    write_key(out, table->name);
    write_open(out, '{');
    for (size_t i = 0; i < table->count; i++)
        write_spec(out, &table->fields[i]);
    write_close(out, '}');
}

int main(void)
{
    const field_table *tables[] = {&document_table, &patch_table, &layout_table,
                                   &cell_table,     &edge_table,  &transition_table};
    writer out = {0};
    write_open(&out, '{');
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        write_table(&out, tables[i]);
    for (hexmap_kind kind = 0; kind < HEXMAP_KIND_COUNT; kind++)
        write_table(&out, definition_kinds[kind].table);
    write_close(&out, '}');
    writer_finish(&out);
    bool written = !out.failed && fwrite(out.data, 1, out.length, stdout) == out.length;
    writer_free(&out);
    return written ? 0 : 1;
}
