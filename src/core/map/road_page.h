/* Making one page of a road network, by merging sorted changes into the page that it replaces. */
#ifndef CORE_MAP_ROAD_PAGE_H
#define CORE_MAP_ROAD_PAGE_H

#include "core/map/roads.h"
#include "core/storage/array.h"

/* A link outside a page, with the hex that it is sorted by. */
typedef struct sortable_link {
    road_link link;
    hexmap_hex there;
    bool is_removed;
} sortable_link;

typedef LIST_OF(sortable_link) link_list;

static inline bool link_is_jump(const road_link *link)
{
    return link->leaves && link->hextor == HEXMAP_NO_HEXTOR;
}

/* The order of a page, for qsort of sortable links. */
int hexmap_compare_links(const void *left, const void *right);

/*
 * A new page, which may have no links; NULL when out of memory. `old` is NULL or a page, and has
 * each link that the changes remove. `buffer` is working memory that calls can share.
 */
road_page *hexmap_road_page_new(const road_page *old, const frame *grid,
                                const sortable_link *changes, size_t change_count,
                                link_list *buffer);

#endif
