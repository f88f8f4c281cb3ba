/* Keeps a key table's entries in an array that doubles, and finds them through a JSON object. */
#include "format/parsing/key_table.h"

#include "base/arena.h"
#include "json/build.h"

static bool make_room(key_table *table)
{
    if (table->count + 1 < table->capacity)
        return true;
    uint32_t capacity = table->capacity ? 2 * table->capacity : 16;
    key_entry *entries = arena_allocate(current_arena, capacity, sizeof *entries);
    if (!entries)
        return false;
    if (table->entries) {
        memcpy(entries, table->entries, table->capacity * sizeof *entries);
    } else {
        entries[0] = (key_entry){0};
        table->numbers = new_object();
    }
    table->entries = entries;
    table->capacity = capacity;
    return true;
}

uint32_t key_number_uncached(key_table *table, text_span key, problem *error)
{
    json_node *known = node_member_by_span(table->numbers, key);
    if (known)
        return (uint32_t)node_number(known);
    if (table->count == KEY_TABLE_MAX)
        return problem_set(error, PROBLEM_BAD_MAP, NULL,
                           "there are more than the limit of %d different %s; remove some",
                           KEY_TABLE_MAX, table->contents);
    json_node *copy = new_text_from_span(key);
    if (!copy || !make_room(table) ||
        !node_put_by_span(table->numbers, key, new_integer(table->count + 1)))
        return problem_out_of_memory(error);
    table->entries[++table->count] = (key_entry){.key = node_span(copy), .hash = key_hash(key)};
    return table->count;
}

bool key_table_put_by_span(key_table *table, text_span key, void *item, problem *error)
{
    uint32_t number = key_number_uncached(table, key, error);
    if (number > 0)
        table->entries[number].item = item;
    return number > 0;
}

bool key_table_put(key_table *table, const char *key, void *item, problem *error)
{
    return key_table_put_by_span(table, (text_span){key, strlen(key)}, item, error);
}

void *key_table_item_by_span(const key_table *table, text_span key)
{
    json_node *number = node_member_by_span(table->numbers, key);
    return number ? table->entries[(size_t)node_number(number)].item : NULL;
}

void *key_table_item(const key_table *table, const char *key)
{
    return key_table_item_by_span(table, (text_span){key, strlen(key)});
}
