/*
 * A plane is a copy-on-write array, such as the cells of a map. Versions of a map share it, and
 * changing one element copies only one page.
 *
 * It starts as one dense block, written in place while it has one owner. The first write to a
 * shared plane lays a two-level page table over the block, and from then on each write copies only
 * the page and the table that it touches.
 */
#ifndef CORE_STORAGE_PLANE_H
#define CORE_STORAGE_PLANE_H

#include "core/storage/trie.h"

enum {
    PLANE_PAGE_ELEMENTS = 256,
    PLANE_TABLE_PAGES = 256,
    PLANE_TABLE_ELEMENTS = PLANE_PAGE_ELEMENTS * PLANE_TABLE_PAGES,
    PLANE_ELEMENT_SIZE_MAX = 24
};

typedef struct plane_table {
    const unsigned char *pages[PLANE_TABLE_PAGES];
} plane_table;

/*
 * The top level of the page table. Reads use the plain pointers in `tables`, which are quick to
 * copy because they count no references. The two tries, keyed by number, hold the references to the
 * tables and pages that writes have made.
 */
typedef struct plane_directory {
    trie *held_tables, *held_pages;
    const plane_table *tables[];
} plane_directory;

/* A plane with no block and no directory is unused. It stands for zeros, but cannot be read. */
typedef struct plane {
    unsigned char *dense;
    plane_directory *directory;
    uint32_t count;
    uint32_t element_size;
} plane;

static inline plane plane_unused(uint32_t count, size_t element_size)
{
    return (plane){.count = count, .element_size = (uint32_t)element_size};
}

static inline bool plane_is_used(const plane *values)
{
    return values->dense || values->directory;
}

/* The caller passes the element size so that it is a constant here. */
static inline const void *plane_at(const plane *values, uint32_t index, size_t element_size)
{
    if (!values->directory)
        return values->dense + index * element_size;
    const plane_table *table = values->directory->tables[index / PLANE_TABLE_ELEMENTS];
    return table->pages[index / PLANE_PAGE_ELEMENTS % PLANE_TABLE_PAGES] +
           index % PLANE_PAGE_ELEMENTS * element_size;
}

/* For a plane of bytes, which may be unused. */
static inline uint8_t plane_byte(const plane *values, uint32_t index)
{
    return plane_is_used(values) ? *(const uint8_t *)plane_at(values, index, 1) : 0;
}

/* Gives an unused plane a dense block. Without one it is sparse: only written pages take memory. */
bool hexmap_plane_allocate(plane *values);

/* An element to write, of a plane that has only a dense block, and shares that with no other. */
static inline void *plane_in_place(plane *values, uint32_t index)
{
    return values->dense + (size_t)index * values->element_size;
}

/* The element, to write until the plane is next shared; NULL when out of memory. */
void *hexmap_plane_edit(plane *values, uint32_t index);

/* The work of the next edit: the number of pages if it must build the page table, or else 0. */
size_t hexmap_plane_edit_work(const plane *values);

/* The memory that `values` does not share with `other`. */
size_t hexmap_plane_bytes(const plane *values, const plane *other);

plane hexmap_plane_share(const plane *values);

/* Leaves the plane unused. */
void hexmap_plane_release(plane *values);

#endif
