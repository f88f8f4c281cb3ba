/* Copying on write: a plane's directory, then a table, then a page. */
#include "core/storage/plane.h"

#include "core/shared.h"

#include <stdalign.h>

static const alignas(
    max_align_t) unsigned char zero_page[PLANE_PAGE_ELEMENTS * PLANE_ELEMENT_SIZE_MAX];

#define FOUR_TIMES(x) x, x, x, x
static const plane_table zero_table = {{FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(zero_page))))}};
_Static_assert(PLANE_TABLE_PAGES == 4 * 4 * 4 * 4, "the zero table must be full");

static size_t page_count(const plane *values)
{
    return ((size_t)values->count + PLANE_PAGE_ELEMENTS - 1) / PLANE_PAGE_ELEMENTS;
}

static size_t page_size(const plane *values)
{
    return (size_t)PLANE_PAGE_ELEMENTS * values->element_size;
}

static size_t table_count(const plane *values)
{
    return (page_count(values) + PLANE_TABLE_PAGES - 1) / PLANE_TABLE_PAGES;
}

static size_t directory_size(const plane *values)
{
    return sizeof(plane_directory) + table_count(values) * sizeof(plane_table *);
}

static void clear_directory(void *block)
{
    plane_directory *directory = block;
    hexmap_trie_release(directory->held_tables);
    hexmap_trie_release(directory->held_pages);
}

/* A table to write; NULL when out of memory. */
static plane_table *own_table(plane_directory *directory, uint32_t number)
{
    plane_table *table = hexmap_trie_get_unique(directory->held_tables, number);
    if (table)
        return table;
    table = hexmap_shared_copy(directory->tables[number], sizeof *table);
    if (!table || !hexmap_trie_set(&directory->held_tables, number, table))
        return NULL;
    directory->tables[number] = table;
    return table;
}

static bool lay_table_over_block(const plane *values, plane_directory *directory, uint32_t number)
{
    plane_table *table = own_table(directory, number);
    size_t first = (size_t)number * PLANE_TABLE_PAGES;
    for (size_t i = 0; table && i < PLANE_TABLE_PAGES && first + i < page_count(values); i++)
        table->pages[i] = values->dense + (first + i) * page_size(values);
    return table != NULL;
}

static bool add_directory(plane *values)
{
    plane_directory *directory = hexmap_shared_new(directory_size(values));
    if (!directory)
        return false;
    for (uint32_t number = 0; number < table_count(values); number++) {
        directory->tables[number] = &zero_table;
        if (values->dense && !lay_table_over_block(values, directory, number)) {
            hexmap_shared_release(directory, clear_directory);
            return false;
        }
    }
    values->directory = directory;
    return true;
}

static bool own_directory(plane *values)
{
    if (!values->directory)
        return add_directory(values);
    if (hexmap_shared_is_unique(values->directory))
        return true;
    plane_directory *copy = hexmap_shared_copy(values->directory, directory_size(values));
    if (!copy)
        return false;
    hexmap_shared_retain(copy->held_tables);
    hexmap_shared_retain(copy->held_pages);
    hexmap_shared_release(values->directory, clear_directory);
    values->directory = copy;
    return true;
}

static bool own_page(plane *values, uint32_t number)
{
    plane_directory *directory = values->directory;
    if (hexmap_trie_get_unique(directory->held_pages, number))
        return true;
    plane_table *table = own_table(directory, number / PLANE_TABLE_PAGES);
    if (!table)
        return false;
    const unsigned char **page = &table->pages[number % PLANE_TABLE_PAGES];
    unsigned char *copy = hexmap_shared_copy(*page, page_size(values));
    if (!copy || !hexmap_trie_set(&directory->held_pages, number, copy))
        return false;
    *page = copy;
    return true;
}

bool hexmap_plane_allocate(plane *values)
{
    values->dense = hexmap_shared_new(page_count(values) * page_size(values));
    return values->dense != NULL;
}

static bool is_written_in_place(const plane *values)
{
    return !values->directory && values->dense && hexmap_shared_is_unique(values->dense);
}

size_t hexmap_plane_edit_work(const plane *values)
{
    return values->directory || !values->dense || is_written_in_place(values) ? 0
                                                                              : page_count(values);
}

void *hexmap_plane_edit(plane *values, uint32_t index)
{
    if (!is_written_in_place(values) &&
        !(own_directory(values) && own_page(values, index / PLANE_PAGE_ELEMENTS)))
        return NULL;
    return (void *)plane_at(values, index, values->element_size);
}

plane hexmap_plane_share(const plane *values)
{
    hexmap_shared_retain(values->dense);
    hexmap_shared_retain(values->directory);
    return *values;
}

void hexmap_plane_release(plane *values)
{
    hexmap_shared_release(values->directory, clear_directory);
    hexmap_shared_release(values->dense, NULL);
    *values = plane_unused(values->count, values->element_size);
}

size_t hexmap_plane_bytes(const plane *values, const plane *other)
{
    static const plane_directory none;
    const plane_directory *ours = values->directory ? values->directory : &none;
    const plane_directory *theirs = other->directory ? other->directory : &none;
    return hexmap_shared_bytes(values->dense, other->dense) +
           hexmap_shared_bytes(values->directory, other->directory) +
           hexmap_trie_bytes(ours->held_tables, theirs->held_tables, hexmap_shared_bytes, NULL) +
           hexmap_trie_bytes(ours->held_pages, theirs->held_pages, hexmap_shared_bytes, NULL);
}
