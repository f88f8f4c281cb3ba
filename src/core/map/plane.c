#include "core/map/plane.h"

#include "core/shared.h"

#include <stdalign.h>
#include <string.h>

static const alignas(
    max_align_t) unsigned char zero_page[PLANE_PAGE_ELEMENTS * PLANE_ELEMENT_SIZE_MAX];

static size_t page_count(const plane *values)
{
    return ((size_t)values->count + PLANE_PAGE_ELEMENTS - 1) / PLANE_PAGE_ELEMENTS;
}

static size_t page_size(const plane *values)
{
    return (size_t)PLANE_PAGE_ELEMENTS * values->element_size;
}

static void clear_table(void *block)
{
    plane_table *table = block;
    for (size_t i = 0; i < PLANE_TABLE_PAGES; i++)
        if (table->copied[i])
            hexmap_shared_release(table->pages[i], NULL);
}

static void clear_directory(void *block)
{
    plane_directory *directory = block;
    for (size_t i = 0; i < directory->count; i++)
        hexmap_shared_release(directory->tables[i], clear_table);
}

static plane_directory *new_directory(const plane *values)
{
    size_t count = (page_count(values) + PLANE_TABLE_PAGES - 1) / PLANE_TABLE_PAGES;
    plane_directory *directory =
        hexmap_shared_new(sizeof(plane_directory) + count * sizeof(plane_table *));
    if (directory)
        directory->count = count;
    return directory;
}

static bool add_directory(plane *values)
{
    plane_directory *directory = new_directory(values);
    if (!directory)
        return false;
    for (size_t page = 0; page < page_count(values); page++) {
        plane_table **table = &directory->tables[page / PLANE_TABLE_PAGES];
        if (!*table && !(*table = hexmap_shared_new(sizeof(plane_table)))) {
            hexmap_shared_release(directory, clear_directory);
            return false;
        }
        (*table)->pages[page % PLANE_TABLE_PAGES] =
            values->dense ? values->dense + page * page_size(values) : (unsigned char *)zero_page;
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
    plane_directory *copy = new_directory(values);
    if (!copy)
        return false;
    for (size_t i = 0; i < copy->count; i++)
        copy->tables[i] = hexmap_shared_retain(values->directory->tables[i]);
    hexmap_shared_release(values->directory, clear_directory);
    values->directory = copy;
    return true;
}

static bool own_table(plane_table **table)
{
    if (hexmap_shared_is_unique(*table))
        return true;
    plane_table *copy = hexmap_shared_new(sizeof *copy);
    if (!copy)
        return false;
    *copy = **table;
    for (size_t i = 0; i < PLANE_TABLE_PAGES; i++)
        if (copy->copied[i])
            hexmap_shared_retain(copy->pages[i]);
    hexmap_shared_release(*table, clear_table);
    *table = copy;
    return true;
}

static bool own_page(plane_table *table, size_t page, size_t size)
{
    if (table->copied[page] && hexmap_shared_is_unique(table->pages[page]))
        return true;
    unsigned char *copy = hexmap_shared_new(size);
    if (!copy)
        return false;
    memcpy(copy, table->pages[page], size);
    if (table->copied[page])
        hexmap_shared_release(table->pages[page], NULL);
    table->pages[page] = copy;
    table->copied[page] = true;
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
    return values->directory || is_written_in_place(values) ? 0 : page_count(values);
}

void *hexmap_plane_edit(plane *values, uint32_t index)
{
    if (!is_written_in_place(values)) {
        if (!own_directory(values))
            return NULL;
        plane_table **table = &values->directory->tables[index / PLANE_TABLE_ELEMENTS];
        size_t page = index / PLANE_PAGE_ELEMENTS % PLANE_TABLE_PAGES;
        if (!own_table(table) || !own_page(*table, page, page_size(values)))
            return NULL;
    }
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

static size_t table_bytes(const plane_table *table, const plane_table *other)
{
    size_t bytes = hexmap_shared_bytes(table, other);
    for (size_t i = 0; table != other && i < PLANE_TABLE_PAGES; i++)
        if (table->copied[i])
            bytes += hexmap_shared_bytes(table->pages[i], other ? other->pages[i] : NULL);
    return bytes;
}

size_t hexmap_plane_bytes(const plane *values, const plane *other)
{
    const plane_directory *ours = values->directory;
    const plane_directory *theirs = other->directory;
    size_t bytes =
        hexmap_shared_bytes(values->dense, other->dense) + hexmap_shared_bytes(ours, theirs);
    for (size_t i = 0; ours && ours != theirs && i < ours->count; i++)
        bytes +=
            table_bytes(ours->tables[i], theirs && i < theirs->count ? theirs->tables[i] : NULL);
    return bytes;
}
