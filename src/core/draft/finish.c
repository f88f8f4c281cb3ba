/*
 * Turns a draft into a map, in three steps: check that nothing refers to what is missing, close the
 * gaps that removals left, and rebuild the lookup tables that the edits affect.
 */
#include "core/draft/draft.h"

#include "core/map/profile.h"
#include "core/move/index/inherit.h"
#include "core/shared.h"

#include <stdlib.h>
#include <string.h>

static hexmap_status off_map(hexmap_kind kind, const hexmap_label *label, hexmap_hex hex,
                             hexmap_fault *fault)
{
    *fault = (hexmap_fault){.kind = kind, .name = label->name, .hex = hex};
    return HEXMAP_OFF_MAP;
}

static hexmap_status still_placed(const hexmap_draft *draft, hexmap_kind kind, hexmap_id id,
                                  hexmap_hex hex, hexmap_fault *fault)
{
    const removal *removals = draft->removals.items;
    *fault = (hexmap_fault){.kind = kind, .hex = hex};
    for (size_t i = 0; i < draft->removals.count; i++)
        if (removals[i].kind == kind && removals[i].id == id)
            fault->name = removals[i].name;
    return HEXMAP_IN_USE;
}

static bool has_gaps(const hexmap_map *map, hexmap_kind kind)
{
    return map->catalogs[kind] && map->catalogs[kind]->removed > 0;
}

static hexmap_status check_cells(hexmap_draft *draft, hexmap_fault *fault)
{
    const hexmap_map *map = draft->map;
    if (!has_gaps(map, HEXMAP_TERRAINS))
        return HEXMAP_OK;
    if (!draft_spend(draft, map->frame.size))
        return HEXMAP_INTERRUPTED;
    for (uint32_t index = 0; index < map->frame.size; index++) {
        hexmap_id id = map_cell_at(map, index).terrain;
        if (id != HEXMAP_NONE && !hexmap_map_terrain(map, id))
            return still_placed(draft, HEXMAP_TERRAINS, id, frame_hex(&map->frame, index), fault);
    }
    return HEXMAP_OK;
}

static hexmap_status check_edges(hexmap_draft *draft, hexmap_fault *fault)
{
    const hexmap_map *map = draft->map;
    if (!(draft->removed_marks & MARKS_OF_BARRIERS) && !has_gaps(map, HEXMAP_BARRIERS))
        return HEXMAP_OK;
    if (!draft_spend(draft, map->edges.slots.count))
        return HEXMAP_INTERRUPTED;
    hexmap_edge edge;
    for (uint32_t slot = 0; edge_table_next(&map->edges, &map->frame, &slot, &edge);) {
        const hexmap_barrier *barrier = hexmap_map_barrier(map, edge.barrier);
        if (!barrier)
            return still_placed(draft, HEXMAP_BARRIERS, edge.barrier, edge.hex, fault);
        const hexmap_hex sides[2] = {edge.hex,
                                     map_own_hex(map, hexmap_neighbor(edge.hex, edge.hextor))};
        for (int i = 0; i < 2; i++)
            if (!hexmap_map_contains(map, sides[i]))
                return off_map(HEXMAP_BARRIERS, &barrier->label, sides[i], fault);
    }
    return HEXMAP_OK;
}

/* For a road or a marker. */
static hexmap_status check_placed(const hexmap_map *map, hexmap_kind kind,
                                  const hexmap_label *thing, hexmap_fault *fault)
{
    const hexmap_road *road = kind == HEXMAP_ROADS ? (const hexmap_road *)thing : NULL;
    const hexmap_hex *hexes = road ? road->hexes : &((const hexmap_marker *)thing)->hex;
    uint32_t index;
    for (size_t i = 0; i < (road ? road->hex_count : 1); i++)
        if (!map_find_hex(map, hexes[i], &index))
            return off_map(kind, thing, hexes[i], fault);
    return HEXMAP_OK;
}

static hexmap_status check_all_placed(const hexmap_map *map, hexmap_kind kind, hexmap_fault *fault)
{
    hexmap_status status = HEXMAP_OK;
    for (hexmap_id id = 1; status == HEXMAP_OK && id <= hexmap_map_count(map, kind); id++) {
        const hexmap_label *thing = hexmap_map_label(map, kind, id);
        if (thing)
            status = check_placed(map, kind, thing, fault);
    }
    return status;
}

static hexmap_status check_new_placed(const hexmap_draft *draft, hexmap_kind kind,
                                      hexmap_fault *fault)
{
    const change *changes = draft->changes.items;
    hexmap_status status = HEXMAP_OK;
    for (size_t i = 0; status == HEXMAP_OK && i < draft->changes.count; i++)
        if (changes[i].kind == kind && map_has_thing(draft->map, changes[i]))
            status = check_placed(draft->map, kind, changes[i].thing, fault);
    return status;
}

static hexmap_status check_roads(hexmap_draft *draft, hexmap_fault *fault)
{
    /* A new frame has lost the marks that tell whether a removed hex had a road. */
    bool may_have_lost_hex =
        (draft->removed_marks & MARK_ROAD) || (draft->hexes_removed && draft->reframed);
    if (draft->source && !may_have_lost_hex)
        return check_new_placed(draft, HEXMAP_ROADS, fault);
    if (!draft_spend(draft, draft_road_work(draft)))
        return HEXMAP_INTERRUPTED;
    return check_all_placed(draft->map, HEXMAP_ROADS, fault);
}

static hexmap_status check_markers(hexmap_draft *draft, hexmap_fault *fault)
{
    if (draft->source && !draft->hexes_removed)
        return check_new_placed(draft, HEXMAP_MARKERS, fault);
    if (!draft_spend(draft, hexmap_map_count(draft->map, HEXMAP_MARKERS)))
        return HEXMAP_INTERRUPTED;
    return check_all_placed(draft->map, HEXMAP_MARKERS, fault);
}

static bool names_something_removed(const hexmap_map *map, const hexmap_profile *profile,
                                    hexmap_kind kind, hexmap_fault *fault)
{
    const char *name = has_gaps(map, kind) ? hexmap_profile_missing_name(map, profile, kind) : NULL;
    if (name)
        *fault = (hexmap_fault){kind, name, profile->label.name, {0, 0}};
    return name != NULL;
}

static hexmap_status check_parent(const hexmap_draft *draft, const hexmap_profile *profile,
                                  hexmap_fault *fault)
{
    hexmap_status status = hexmap_profile_check_parent(draft->map, profile);
    if (status == HEXMAP_OK)
        return status;
    *fault = (hexmap_fault){HEXMAP_PROFILES, profile->extends, profile->label.name, {0, 0}};
    const removal *removals = draft->removals.items;
    for (size_t i = 0; status == HEXMAP_UNKNOWN_NAME && i < draft->removals.count; i++)
        if (removals[i].kind == HEXMAP_PROFILES && strcmp(removals[i].name, profile->extends) == 0)
            status = HEXMAP_IN_USE;
    return status;
}

/* Every finish visits the profiles. If a definition changed, it also rebuilds the tables. */
static size_t definition_work(const hexmap_draft *draft)
{
    const hexmap_map *map = draft->map;
    size_t profiles = hexmap_map_count(map, HEXMAP_PROFILES);
    if (!draft_changes_costs(draft) && !draft->settings_changed)
        return profiles;
    size_t overrides = map->costs ? map->costs->change_count : 0;
    return profiles + overrides + hexmap_map_count(map, HEXMAP_TERRAINS) +
           hexmap_map_count(map, HEXMAP_BARRIERS);
}

static hexmap_status check_profiles(hexmap_draft *draft, hexmap_fault *fault)
{
    const hexmap_map *map = draft->map;
    if (!draft_spend(draft, definition_work(draft)))
        return HEXMAP_INTERRUPTED;
    for (hexmap_id id = 1; id <= hexmap_map_count(map, HEXMAP_PROFILES); id++) {
        const hexmap_profile *profile = hexmap_map_profile(map, id);
        if (!profile)
            continue;
        if (names_something_removed(map, profile, HEXMAP_TERRAINS, fault) ||
            names_something_removed(map, profile, HEXMAP_BARRIERS, fault))
            return HEXMAP_IN_USE;
        hexmap_status status = check_parent(draft, profile, fault);
        if (status != HEXMAP_OK)
            return status;
    }
    return HEXMAP_OK;
}

static hexmap_status check(hexmap_draft *draft, hexmap_fault *fault)
{
    static hexmap_status (*const checks[])(hexmap_draft *, hexmap_fault *) = {
        check_cells, check_edges, check_roads, check_markers, check_profiles};
    hexmap_status status = HEXMAP_OK;
    for (size_t i = 0; i < sizeof checks / sizeof *checks && status == HEXMAP_OK; i++)
        status = checks[i](draft, fault);
    return status;
}

/* The id that each thing will have once the gaps are closed; NULL when out of memory. */
static uint16_t *compact_ids(const catalog *things)
{
    uint16_t *ids = calloc((size_t)catalog_count(things) + 1, sizeof *ids);
    uint16_t kept = 0;
    for (hexmap_id id = 1; ids && id <= catalog_count(things); id++)
        ids[id] = catalog_get(things, id) ? ++kept : HEXMAP_NONE;
    return ids;
}

/*
 * Whether a cell or an edge holds an id that is to change. The checks have already charged the work
 * limit for a pass like this.
 */
static bool renumbers_any(const hexmap_map *map, renumbering ids)
{
    for (uint32_t index = 0; has_gaps(map, HEXMAP_TERRAINS) && index < map->frame.size; index++) {
        hexmap_id id = map_cell_at(map, index).terrain;
        if (ids.terrains[id] != id)
            return true;
    }
    for (uint32_t slot = 0; has_gaps(map, HEXMAP_BARRIERS) && slot < map->edges.slots.count;
         slot++) {
        hexmap_id id = edge_table_entry(&map->edges, slot).barrier;
        if (ids.barriers[id] != id)
            return true;
    }
    return false;
}

/* Renumbers cells and edges, and gives up a box that is much larger than the map. */
static hexmap_status pack_planes(hexmap_draft *draft)
{
    hexmap_map *map = draft->map;
    if (!hexmap_draft_tighten_extent(draft))
        return HEXMAP_INTERRUPTED;
    hexmap_box box = hexmap_draft_box(&map->periods, &map->extent);
    bool wasteful = box_area(map->frame.box) > box_area(box) * 7 / 4 + 1024;
    if (!wasteful && !has_gaps(map, HEXMAP_TERRAINS) && !has_gaps(map, HEXMAP_BARRIERS))
        return HEXMAP_OK;

    uint16_t *terrains = compact_ids(map->catalogs[HEXMAP_TERRAINS]);
    uint16_t *barriers = compact_ids(map->catalogs[HEXMAP_BARRIERS]);
    renumbering ids = {terrains, barriers};
    hexmap_status status = terrains && barriers ? HEXMAP_OK : HEXMAP_NO_MEMORY;
    if (status == HEXMAP_OK && (wasteful || renumbers_any(map, ids)))
        status = hexmap_draft_reframe(draft, box, ids);
    free(terrains);
    free(barriers);
    return status;
}

/* The gaps close before anything can fail, since the planes already hold the new ids. */
static bool pack_catalogs(hexmap_draft *draft)
{
    catalog **catalogs = draft->map->catalogs;
    const removal *removals = draft->removals.items;
    for (size_t i = 0; i < draft->removals.count; i++)
        hexmap_catalog_close_gap(catalogs[removals[i].kind], removals[i].place);
    draft->removals.count = 0;

    for (int kind = 0; kind < HEXMAP_KIND_COUNT; kind++)
        if (catalog_is_sparse(catalogs[kind]) &&
            !(draft_spend(draft, catalog_count(catalogs[kind])) &&
              hexmap_catalog_compact(&catalogs[kind])))
            return false;
    return true;
}

/* A barrier that was redefined may have become a wall, or ceased to be one. */
static bool refresh_walls(hexmap_draft *draft)
{
    hexmap_map *map = draft->map;
    if (!draft_spend(draft, map->edges.slots.count))
        return false;
    hexmap_edge edge;
    for (uint32_t slot = 0; edge_table_next(&map->edges, &map->frame, &slot, &edge);) {
        uint32_t index = frame_index(&map->frame, edge.hex);
        bool marked = map_walls_at(map, index) >> edge.hextor & 1;
        if (marked != barrier_is_wall(hexmap_map_barrier(map, edge.barrier)) &&
            !hexmap_draft_write_edge(draft, index, edge.hextor, edge.barrier))
            return false;
    }
    return true;
}

static bool derive_costs(hexmap_map *map)
{
    cost_table *costs = hexmap_cost_table_new(map);
    if (!costs)
        return false;
    hexmap_shared_release(map->costs, NULL);
    map->costs = costs;
    return true;
}

static bool derive(hexmap_draft *draft)
{
    hexmap_map *map = draft->map;
    if (draft->changed[HEXMAP_BARRIERS] && !refresh_walls(draft))
        return false;
    if ((draft->changed[HEXMAP_TERRAINS] || draft->changed[HEXMAP_BARRIERS] ||
         draft->settings_changed) &&
        !hexmap_map_derive_obstacles(map))
        return false;
    if ((!map->costs || draft_changes_costs(draft)) && !derive_costs(map))
        return false;
    if ((draft->changed[HEXMAP_ROADS] || draft->reframed) && !hexmap_draft_derive_roads(draft))
        return false;
    /* If a profile has begun to use roads, every road must be checked against its index. */
    if (draft->changed[HEXMAP_PROFILES] && !draft_spend(draft, draft_road_work(draft)))
        return false;
    return hexmap_index_inherit(&(map_edit){.source = draft->reframed ? NULL : draft->source,
                                            .map = map,
                                            .touched = draft->touched.items,
                                            .touched_count = draft->touched.count,
                                            .changes_costs = draft_changes_costs(draft)});
}

hexmap_status hexmap_draft_finish(hexmap_draft *draft, hexmap_map **map, hexmap_fault *fault)
{
    if (draft->is_interrupted)
        return HEXMAP_INTERRUPTED;
    hexmap_fault unwanted;
    hexmap_status status = check(draft, fault ? fault : &unwanted);
    if (status == HEXMAP_OK)
        status = pack_planes(draft);
    if (status == HEXMAP_OK && !(pack_catalogs(draft) && derive(draft)))
        status = draft_failure(draft);
    if (status != HEXMAP_OK)
        return status;
    *map = hexmap_map_retain(draft->map);
    hexmap_draft_free(draft);
    return HEXMAP_OK;
}

hexmap_status hexmap_draft_conclude(hexmap_draft *draft, hexmap_status status, hexmap_map **map)
{
    if (status == HEXMAP_OK)
        status = hexmap_draft_finish(draft, map, NULL);
    if (status != HEXMAP_OK)
        hexmap_draft_free(draft);
    return status;
}
