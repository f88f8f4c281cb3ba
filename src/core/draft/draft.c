/* Making and freeing a draft, and changing its settings, cells, normals and edges. */
#include "core/draft/draft.h"

#include "core/reserved.h"
#include "core/shared.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

hexmap_status hexmap_draft_new(const hexmap_settings *settings, hexmap_draft **draft)
{
    hexmap_draft *made = calloc(1, sizeof *made);
    if (!made || !(made->map = hexmap_shared_new(sizeof(hexmap_map)))) {
        free(made);
        return HEXMAP_NO_MEMORY;
    }
    made->work_left = SIZE_MAX;
    made->map->extent = hexmap_extent_empty();
    hexmap_status status = hexmap_draft_set_settings(made, settings);
    if (status == HEXMAP_OK && !hexmap_map_wraps(made->map))
        status = hexmap_draft_reframe(made, (hexmap_box){0}, (renumbering){0});
    if (status == HEXMAP_OK)
        *draft = made;
    else
        hexmap_draft_free(made);
    return status;
}

hexmap_status hexmap_draft_from(hexmap_map *map, hexmap_draft **draft)
{
    hexmap_draft *made = calloc(1, sizeof *made);
    if (!made || !(made->map = hexmap_map_clone(map))) {
        free(made);
        return HEXMAP_NO_MEMORY;
    }
    made->work_left = SIZE_MAX;
    made->source = hexmap_map_retain(map);
    *draft = made;
    return HEXMAP_OK;
}

void hexmap_draft_free(hexmap_draft *draft)
{
    if (!draft)
        return;
    for (size_t i = 0; i < draft->changes.count; i++)
        hexmap_shared_release((void *)draft->changes.items[i].thing, NULL);
    free(draft->changes.items);
    free(draft->removals.items);
    free(draft->touched.items);
    hexmap_map_release(draft->map);
    hexmap_map_release(draft->source);
    free(draft);
}

void hexmap_draft_limit_work(hexmap_draft *draft, size_t max_work)
{
    draft->work_left = max_work;
    draft->is_interrupted = false;
}

const hexmap_map *hexmap_draft_peek(const hexmap_draft *draft)
{
    return draft->map;
}

static bool same_run(int32_t first, int32_t count, int32_t other_first, int32_t other_count)
{
    return count == other_count && (count == 0 || first == other_first);
}

static hexmap_status set_wrap(hexmap_draft *draft, hexmap_wrap wrap, hexmap_coords coords)
{
    if (hexmap_wrap_check(wrap, coords) != HEXMAP_WRAP_OK)
        return HEXMAP_BAD_VALUE;
    const periods *old = &draft->map->periods;
    if (old->count == 0) {
        periods world = hexmap_periods_of(wrap, coords);
        return world.count > 0 ? hexmap_draft_wrap(draft, world) : HEXMAP_OK;
    }
    bool is_same = same_run(wrap.column, wrap.columns, old->wrap.column, old->wrap.columns) &&
                   same_run(wrap.row, wrap.rows, old->wrap.row, old->wrap.rows) &&
                   wrap.radius == old->wrap.radius && (wrap.radius > 0 || coords == old->coords);
    return is_same ? HEXMAP_OK : HEXMAP_BAD_VALUE;
}

static char *share_text(const char *text)
{
    return text ? hexmap_shared_copy(text, strlen(text) + 1) : NULL;
}

hexmap_status hexmap_draft_set_settings(hexmap_draft *draft, const hexmap_settings *settings)
{
    if (HAS_UNKNOWN_FIELD(settings) || settings->wrap.reserved != 0)
        return HEXMAP_UNKNOWN_FIELD;
    if (!hexmap_coords_name(settings->coords) || !hexmap_layout_is_valid(&settings->layout) ||
        settings->eye < 1 || settings->eye > HEXMAP_HEIGHT_MAX || settings->max_cover < 0)
        return HEXMAP_BAD_VALUE;

    char *description = share_text(settings->description);
    char *hidden = share_text(settings->hidden);
    bool is_copied = (description || !settings->description) && (hidden || !settings->hidden);
    hexmap_status status =
        is_copied ? set_wrap(draft, settings->wrap, settings->coords) : HEXMAP_NO_MEMORY;
    if (status != HEXMAP_OK) {
        hexmap_shared_release(description, NULL);
        hexmap_shared_release(hidden, NULL);
        return status;
    }
    hexmap_shared_release((char *)draft->map->settings.description, NULL);
    hexmap_shared_release((char *)draft->map->settings.hidden, NULL);
    draft->map->settings = *settings;
    draft->map->settings.description = description;
    draft->map->settings.hidden = hidden;
    draft->settings_changed = true;
    return HEXMAP_OK;
}

void *hexmap_draft_edit_plane(hexmap_draft *draft, plane *values, uint32_t index)
{
    /* With no source, nothing is shared. With one, new planes are sparse, to keep edits small. */
    if (!draft->source)
        return values->dense || hexmap_plane_allocate(values) ? plane_in_place(values, index)
                                                              : NULL;
    if (draft->work_left != SIZE_MAX && !draft_spend(draft, hexmap_plane_edit_work(values)))
        return NULL;
    return hexmap_plane_edit(values, index);
}

bool hexmap_draft_touch(hexmap_draft *draft, uint32_t index)
{
    if (!draft->source || draft->reframed)
        return true;
    if (!array_reserve(&draft->touched, draft->touched.count + 1))
        return false;
    draft->touched.items[draft->touched.count++] = index;
    return true;
}

static bool write_normal(hexmap_draft *draft, uint32_t index, hexmap_normal normal)
{
    hexmap_map *map = draft->map;
    bool had_one = normal_is_set(map_normal_at(map, index));
    if (!had_one && !normal_is_set(normal))
        return true;
    hexmap_normal *stored = hexmap_draft_edit_plane(draft, &map->normals, index);
    if (!stored)
        return false;
    *stored = normal;
    map->normal_count = map->normal_count - had_one + normal_is_set(normal);
    return true;
}

static hexmap_status remove_hex(hexmap_draft *draft, hexmap_hex hex)
{
    hexmap_map *map = draft->map;
    uint32_t index;
    if (!map_find_hex(map, hex, &index))
        return HEXMAP_OK;
    hexmap_cell *stored = hexmap_draft_edit_plane(draft, &map->cells, index);
    if (!stored || !write_normal(draft, index, (hexmap_normal){0, 0, 0}))
        return draft_failure(draft);
    map->elevated_count -= stored->elevation != 0;
    *stored = (hexmap_cell){HEXMAP_NONE, 0};
    map->hex_count--;
    draft->hexes_removed = true;
    draft->removed_marks |= map_marks_at(map, index);
    draft->extent_is_loose |= hexmap_extent_touches(&map->extent, hex);
    return HEXMAP_OK;
}

static bool within(int32_t a, int32_t b, int32_t c, int32_t limit)
{
    return a >= -limit && a <= limit && b >= -limit && b <= limit && c >= -limit && c <= limit;
}

static bool can_be_named(hexmap_hex hex, hexmap_coords coords)
{
    if (!within(hex.q, hex.r, 0, 3 * HEXMAP_COORD_MAX))
        return false;
    hexmap_position at = hexmap_to_coords(hex, coords);
    return within(at.x, at.y, at.z, HEXMAP_COORD_MAX);
}

hexmap_status hexmap_draft_set_cell(hexmap_draft *draft, hexmap_hex hex, hexmap_cell cell)
{
    hexmap_map *map = draft->map;
    if (map->frame.seam && within(hex.q, hex.r, 0, 16 * HEXMAP_COORD_MAX))
        hex = map_own_hex(map, hex);
    if (!can_be_named(hex, map->settings.coords))
        return HEXMAP_TOO_LARGE;
    if (cell.terrain == HEXMAP_NONE)
        return remove_hex(draft, hex);
    if (!catalog_has(map->catalogs[HEXMAP_TERRAINS], cell.terrain))
        return HEXMAP_BAD_VALUE;
    if (!frame_contains(&map->frame, hex)) {
        hexmap_status status = hexmap_draft_grow(draft, hex);
        if (status != HEXMAP_OK)
            return status;
    }

    uint32_t index = frame_index(&map->frame, hex);
    hexmap_cell *stored = hexmap_draft_touch(draft, index)
                              ? hexmap_draft_edit_plane(draft, &map->cells, index)
                              : NULL;
    if (!stored)
        return draft_failure(draft);
    if (stored->terrain == HEXMAP_NONE) {
        map->hex_count++;
        hexmap_extent_add(&map->extent, hex);
    }
    map->elevated_count = map->elevated_count - (stored->elevation != 0) + (cell.elevation != 0);
    *stored = cell;
    if (cell.elevation > map->elevation_bound)
        map->elevation_bound = cell.elevation;
    return HEXMAP_OK;
}

hexmap_status hexmap_draft_set_normal(hexmap_draft *draft, hexmap_hex hex, hexmap_normal normal)
{
    uint32_t index;
    if (!isfinite(normal.x) || !isfinite(normal.y) || !isfinite(normal.up))
        return HEXMAP_BAD_VALUE;
    if (!map_find_wrapped(draft->map, hex, &index))
        return HEXMAP_OFF_MAP;
    return write_normal(draft, index, normal) ? HEXMAP_OK : draft_failure(draft);
}

static void mark_side(uint8_t *sides, int hextor, bool is_set)
{
    *sides = (uint8_t)((*sides & ~(1U << hextor)) | (unsigned)is_set << hextor);
}

/* The bytes on either side of an edge, to write. False when out of memory. */
static bool edit_sides(hexmap_draft *draft, plane *values, uint32_t index, int hextor,
                       uint8_t *sides[2])
{
    uint32_t beyond = frame_wrapped_neighbor(&draft->map->frame, index, hextor);
    sides[0] = hexmap_draft_edit_plane(draft, values, index);
    sides[1] = sides[0] ? hexmap_draft_edit_plane(draft, values, beyond) : NULL;
    return sides[1] != NULL;
}

static void mark_edge(uint8_t *sides[2], int hextor, bool is_set)
{
    mark_side(sides[0], hextor, is_set);
    mark_side(sides[1], (hextor + 3) % HEXMAP_HEXTORS, is_set);
}

bool hexmap_draft_write_edge(hexmap_draft *draft, uint32_t index, int hextor, hexmap_id barrier)
{
    hexmap_map *map = draft->map;
    bool is_wall = barrier != HEXMAP_NONE && barrier_is_wall(hexmap_map_barrier(map, barrier));
    bool changes_wall =
        map_has_wall_plane(map) && is_wall != (map_walls_at(map, index) >> hextor & 1);
    uint8_t *marks[2];
    uint8_t *walls[2] = {0};
    if (!edit_sides(draft, &map->marks, index, hextor, marks) ||
        (changes_wall && !edit_sides(draft, &map->walls, index, hextor, walls)))
        return false;
    if (map_barrier_at(map, index, hextor) != barrier &&
        !hexmap_edge_table_set(&map->edges, edge_key(&map->frame, index, hextor), barrier))
        return false;
    mark_edge(marks, hextor, barrier != HEXMAP_NONE);
    if (changes_wall)
        mark_edge(walls, hextor, is_wall);
    return true;
}

hexmap_status hexmap_draft_set_edge(hexmap_draft *draft, hexmap_hex hex, int hextor,
                                    hexmap_id barrier)
{
    hexmap_map *map = draft->map;
    if (hextor < 0 || hextor >= HEXMAP_HEXTORS ||
        (barrier != HEXMAP_NONE && !hexmap_map_barrier(map, barrier)))
        return HEXMAP_BAD_VALUE;
    if (barrier != HEXMAP_NONE &&
        !(hexmap_map_contains(map, hex) && hexmap_map_contains(map, hexmap_neighbor(hex, hextor))))
        return HEXMAP_OFF_MAP;
    if (hexmap_map_edge(map, hex, hextor) == barrier)
        return HEXMAP_OK;
    const plane *slots = &map->edges.slots;
    if (!draft_spend(draft, edge_table_is_full(&map->edges) ? slots->count
                                                            : hexmap_plane_edit_work(slots)))
        return HEXMAP_INTERRUPTED;
    uint32_t index = frame_index(&map->frame, map_own_hex(map, hex));
    bool written =
        hexmap_draft_touch(draft, index) && hexmap_draft_write_edge(draft, index, hextor, barrier);
    return written ? HEXMAP_OK : draft_failure(draft);
}
