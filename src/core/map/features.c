/* Looks up what stands at a hex besides its cell: barriers on its sides, and the steps of roads. */
#include "core/map/map.h"
#include "core/map/wrap.h"

_Static_assert((int)HEXMAP_HAS_BARRIER == MARK_BARRIER && (int)HEXMAP_HAS_ROAD == MARK_ROAD,
               "a hex's features are its marks");

void hexmap_map_features(const hexmap_map *map, const hexmap_hex *hexes, size_t count,
                         uint8_t *features)
{
    for (size_t i = 0; i < count; i++) {
        hexmap_hex hex = map_own_hex(map, hexes[i]);
        bool is_inside = frame_contains(&map->frame, hex);
        uint8_t marks = is_inside ? map_marks_at(map, frame_index(&map->frame, hex)) : 0;
        features[i] = marks & (MARKS_OF_BARRIERS | MARK_ROAD);
    }
}

static hexmap_road_step step_of(const hexmap_map *map, hexmap_hex here, const road_link *link)
{
    hexmap_hex there = frame_hex(&map->frame, link->other);
    const hexmap_label *kind = catalog_get(map->roads->kinds, link->kind);
    return (hexmap_road_step){.from = link->leaves ? here : there,
                              .to = link->leaves ? there : here,
                              .kind = kind->name,
                              .cost = link->cost,
                              .one_way = link->leaves != link->arrives,
                              .bridge = link->bridge};
}

size_t hexmap_map_road_steps(const hexmap_map *map, hexmap_hex hex, hexmap_road_step *steps,
                             size_t capacity)
{
    uint32_t index;
    if (!map->roads || !map_find_wrapped(map, hex, &index) ||
        !(map_marks_at(map, index) & MARK_ROAD))
        return 0;
    hexmap_hex here = map_own_hex(map, hex);
    size_t count = 0;
    for (const road_link *link = road_first_link(map->roads, index); link;
         link = road_next_link(link))
        if (count++ < capacity)
            steps[count - 1] = step_of(map, here, link);

    const road_page *page = trie_at(map->roads->pages, index / ROAD_PAGE_HEXES);
    const road_link *spares = page->links + page->link_count + 1;
    for (uint32_t i = 0; i < page->spare_count; i++)
        if (spares[i].index == index && count++ < capacity)
            steps[count - 1] = step_of(map, here, &spares[i]);
    return count;
}
