/* A map's lifetime and size in memory, and the public functions that read it. */
#include "core/map/map.h"

#include "core/map/wrap.h"
#include "core/shared.h"

#include <stdlib.h>

hexmap_settings hexmap_settings_defaults(hexmap_coords coords)
{
    return (hexmap_settings){.coords = coords,
                             .layout = hexmap_layout_regular(hexmap_coords_orientation(coords), 1),
                             .eye = 1};
}

hexmap_map *hexmap_map_clone(const hexmap_map *map)
{
    hexmap_map *clone = hexmap_shared_copy(map, sizeof *map);
    if (!clone)
        return NULL;
    hexmap_shared_retain((char *)map->settings.description);
    hexmap_shared_retain((char *)map->settings.hidden);
    for (int kind = 0; kind < HEXMAP_KIND_COUNT; kind++)
        hexmap_shared_retain(map->catalogs[kind]);
    hexmap_shared_retain(map->frame.seam);
    clone->cells = hexmap_plane_share(&map->cells);
    clone->marks = hexmap_plane_share(&map->marks);
    clone->walls = hexmap_plane_share(&map->walls);
    clone->normals = hexmap_plane_share(&map->normals);
    clone->edges.slots = hexmap_plane_share(&map->edges.slots);
    hexmap_shared_retain(map->obstacle_heights);
    hexmap_shared_retain(map->costs);
    hexmap_shared_retain(map->roads);
    clone->indexes = NULL;
    return clone;
}

size_t hexmap_map_bytes(const hexmap_map *map, const hexmap_map *other)
{
    static const hexmap_map nothing;
    if (map == other)
        return 0;
    if (!other)
        other = &nothing;
    size_t bytes = hexmap_shared_bytes(map, other) +
                   hexmap_shared_bytes(map->settings.description, other->settings.description) +
                   hexmap_shared_bytes(map->settings.hidden, other->settings.hidden) +
                   hexmap_shared_bytes(map->frame.seam, other->frame.seam) +
                   hexmap_plane_bytes(&map->cells, &other->cells) +
                   hexmap_plane_bytes(&map->marks, &other->marks) +
                   hexmap_plane_bytes(&map->walls, &other->walls) +
                   hexmap_plane_bytes(&map->normals, &other->normals) +
                   hexmap_plane_bytes(&map->edges.slots, &other->edges.slots) +
                   hexmap_shared_bytes(map->obstacle_heights, other->obstacle_heights) +
                   hexmap_shared_bytes(map->costs, other->costs) +
                   hexmap_roads_bytes(map->roads, other->roads);
    for (int kind = 0; kind < HEXMAP_KIND_COUNT; kind++)
        bytes += hexmap_catalog_bytes(map->catalogs[kind], other->catalogs[kind]);
    return bytes + hexmap_shared_bytes(map->indexes, NULL);
}

void hexmap_map_release_planes(hexmap_map *map)
{
    hexmap_shared_release(map->frame.seam, NULL);
    hexmap_plane_release(&map->cells);
    hexmap_plane_release(&map->marks);
    hexmap_plane_release(&map->walls);
    hexmap_plane_release(&map->normals);
    hexmap_plane_release(&map->edges.slots);
    hexmap_roads_release(map->roads);
}

static void clear_map(void *block)
{
    hexmap_map *map = block;
    hexmap_shared_release((char *)map->settings.description, NULL);
    hexmap_shared_release((char *)map->settings.hidden, NULL);
    for (int kind = 0; kind < HEXMAP_KIND_COUNT; kind++)
        hexmap_catalog_release(map->catalogs[kind]);
    hexmap_map_release_planes(map);
    hexmap_shared_release(map->obstacle_heights, NULL);
    hexmap_shared_release(map->costs, NULL);
    hexmap_shared_release(map->indexes, map->clear_indexes);
}

hexmap_map *hexmap_map_retain(hexmap_map *map)
{
    return hexmap_shared_retain(map);
}

void hexmap_map_release(hexmap_map *map)
{
    hexmap_shared_release(map, clear_map);
}

const hexmap_settings *hexmap_map_settings(const hexmap_map *map)
{
    return &map->settings;
}

static const catalog *catalog_of(const hexmap_map *map, hexmap_kind kind)
{
    return (unsigned)kind < HEXMAP_KIND_COUNT ? map->catalogs[kind] : NULL;
}

size_t hexmap_map_count(const hexmap_map *map, hexmap_kind kind)
{
    return catalog_count(catalog_of(map, kind));
}

hexmap_id hexmap_map_find(const hexmap_map *map, hexmap_kind kind, const char *name)
{
    return hexmap_catalog_find(catalog_of(map, kind), name);
}

const hexmap_label *hexmap_map_label(const hexmap_map *map, hexmap_kind kind, hexmap_id id)
{
    return catalog_get(catalog_of(map, kind), id);
}

const hexmap_terrain *hexmap_map_terrain(const hexmap_map *map, hexmap_id id)
{
    return catalog_get(map->catalogs[HEXMAP_TERRAINS], id);
}

const hexmap_barrier *hexmap_map_barrier(const hexmap_map *map, hexmap_id id)
{
    return catalog_get(map->catalogs[HEXMAP_BARRIERS], id);
}

const hexmap_road *hexmap_map_road(const hexmap_map *map, hexmap_id id)
{
    return catalog_get(map->catalogs[HEXMAP_ROADS], id);
}

const hexmap_marker *hexmap_map_marker(const hexmap_map *map, hexmap_id id)
{
    return catalog_get(map->catalogs[HEXMAP_MARKERS], id);
}

const hexmap_profile *hexmap_map_profile(const hexmap_map *map, hexmap_id id)
{
    return catalog_get(map->catalogs[HEXMAP_PROFILES], id);
}

size_t hexmap_map_hex_count(const hexmap_map *map)
{
    return map->hex_count;
}

static inline hexmap_cell cell_of_own(const hexmap_map *map, hexmap_hex hex)
{
    if (!frame_contains(&map->frame, hex))
        return (hexmap_cell){HEXMAP_NONE, 0};
    return map_cell_at(map, frame_index(&map->frame, hex));
}

/* Functions that take a hex round are kept out of line, so that other maps do not pay for them. */
__attribute__((noinline)) static hexmap_cell cell_of_copy(const hexmap_map *map, hexmap_hex hex)
{
    return cell_of_own(map, map_own_hex(map, hex));
}

bool hexmap_map_contains(const hexmap_map *map, hexmap_hex hex)
{
    if (cell_of_own(map, hex).terrain != HEXMAP_NONE)
        return true;
    return map->frame.seam && cell_of_copy(map, hex).terrain != HEXMAP_NONE;
}

hexmap_cell hexmap_map_cell(const hexmap_map *map, hexmap_hex hex)
{
    return map->frame.seam ? cell_of_copy(map, hex) : cell_of_own(map, hex);
}

size_t hexmap_map_filter(const hexmap_map *map, hexmap_hex *hexes, size_t count)
{
    for (size_t i = 0; map->frame.seam && i < count; i++)
        hexes[i] = map_own_hex(map, hexes[i]);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t index;
        if (map_find_hex(map, hexes[i], &index))
            hexes[kept++] = hexes[i];
    }
    return kept;
}

bool hexmap_map_has_normals(const hexmap_map *map)
{
    return map->normal_count > 0;
}

bool hexmap_map_normal(const hexmap_map *map, hexmap_hex hex, hexmap_normal *normal)
{
    uint32_t index;
    if (!map_find_wrapped(map, hex, &index))
        return false;
    *normal = map_normal_at(map, index);
    return normal_is_set(*normal);
}

static inline hexmap_id edge_of_own(const hexmap_map *map, hexmap_hex hex, int hextor)
{
    if (hextor < 0 || hextor >= HEXMAP_HEXTORS || !frame_contains(&map->frame, hex))
        return HEXMAP_NONE;
    return map_barrier_at(map, frame_index(&map->frame, hex), hextor);
}

__attribute__((noinline)) static hexmap_id edge_of_copy(const hexmap_map *map, hexmap_hex hex,
                                                        int hextor)
{
    return edge_of_own(map, map_own_hex(map, hex), hextor);
}

hexmap_id hexmap_map_edge(const hexmap_map *map, hexmap_hex hex, int hextor)
{
    return map->frame.seam ? edge_of_copy(map, hex, hextor) : edge_of_own(map, hex, hextor);
}

uint8_t hexmap_map_look_up_walls(const hexmap_map *map, uint32_t index)
{
    unsigned walls = 0;
    for (unsigned sides = map_marks_at(map, index) & MARKS_OF_BARRIERS; sides; sides &= sides - 1) {
        int hextor = __builtin_ctz(sides);
        const hexmap_barrier *barrier = hexmap_map_barrier(map, map_barrier_at(map, index, hextor));
        /* A draft may have removed it. */
        walls |= (unsigned)(barrier && barrier_is_wall(barrier)) << hextor;
    }
    return (uint8_t)walls;
}

size_t hexmap_map_edge_count(const hexmap_map *map)
{
    return map->edges.count;
}

static int compare_edges(const void *left, const void *right)
{
    const hexmap_edge *a = left;
    const hexmap_edge *b = right;
    if (a->hex.r != b->hex.r)
        return a->hex.r - b->hex.r;
    return a->hex.q != b->hex.q ? a->hex.q - b->hex.q : a->hextor - b->hextor;
}

void hexmap_map_edges(const hexmap_map *map, hexmap_edge *edges)
{
    size_t count = 0;
    hexmap_edge edge;
    for (uint32_t slot = 0; edge_table_next(&map->edges, &map->frame, &slot, &edge);)
        edges[count++] = edge;
    if (count > 0)
        qsort(edges, count, sizeof *edges, compare_edges);
}
