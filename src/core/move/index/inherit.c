/*
 * An edited map keeps an index if few of its steps are cheaper than on the map that the index was
 * built for. Those are recorded as shortcuts, for which the index will be repaired. The steps from
 * before the edit were recorded already, so only the hexes that it touched are compared.
 */
#include "core/move/index/inherit.h"

#include "core/move/index/repair.h"

enum {
    EDIT_SHORTCUTS_MAX = 1024 /* a larger edit loses the index */
};

/*
 * Compares the costs of the terrains or barriers that both maps define. The others do not matter: a
 * removed one is on no hex, and a new one can only be on hexes that the edit touched.
 */
static bool has_lower_cost(const step_cost *now, const step_cost *then, size_t count)
{
    for (size_t id = 1; id <= count; id++)
        if (now[id] < then[id])
            return true;
    return false;
}

static size_t common_count(const move_rules *now, const move_rules *then, hexmap_kind kind)
{
    size_t ours = hexmap_map_count(now->map, kind);
    size_t theirs = hexmap_map_count(then->map, kind);
    return ours < theirs ? ours : theirs;
}

static bool is_more_lenient(const move_rules *now, const move_rules *then)
{
    if (now->profile == HEXMAP_NONE)
        return false;
    hexmap_profile ours =
        hexmap_profile_resolve(now->map, hexmap_map_profile(now->map, now->profile));
    hexmap_profile theirs =
        hexmap_profile_resolve(then->map, hexmap_map_profile(then->map, then->profile));
    return hexmap_profile_is_more_lenient(&ours, &theirs);
}

static bool is_more_permissive(const move_rules *now, const move_rules *then)
{
    return is_more_lenient(now, then) ||
           has_lower_cost(now->terrain_costs, then->terrain_costs,
                          common_count(now, then, HEXMAP_TERRAINS)) ||
           has_lower_cost(now->barrier_costs, then->barrier_costs,
                          common_count(now, then, HEXMAP_BARRIERS));
}

/* The steps of an edited map that are cheaper than on the index's original. */
typedef struct shortcut_list {
    uint32_t count;
    shortcut items[EDIT_SHORTCUTS_MAX];
} shortcut_list;

/*
 * Lists a step if it is cheaper than it was. False if no repair can allow for it. A jump is not
 * repaired either, since it would weaken the bounds all over the maps that share the index.
 */
static bool note_step(const step_list *step, const move_rules *then, shortcut_list *found)
{
    uint32_t from = step->way == FORWARD ? step->index : step->other;
    uint32_t to = step->way == FORWARD ? step->other : step->index;
    if (map_cell_at(then->map, from).terrain == HEXMAP_NONE ||
        map_cell_at(then->map, to).terrain == HEXMAP_NONE)
        return false;
    if (step->cost >= rules_step(then, from, to, rules_hextor(then, from, to)))
        return true;
    if (step->hextor == HEXMAP_NO_HEXTOR || found->count == EDIT_SHORTCUTS_MAX ||
        (rules_are_reversible(then) && !rules_are_reversible(step->rules)))
        return false;
    uint32_t cost = step->cost < UINT32_MAX ? (uint32_t)step->cost : UINT32_MAX;
    found->items[found->count++] = (shortcut){from, to, cost};
    return true;
}

static bool note_steps_at(const move_rules *now, const move_rules *then, uint32_t index,
                          shortcut_list *found)
{
    if (map_cell_at(now->map, index).terrain == HEXMAP_NONE)
        return true;
    step_list steps;
    for (int way = FORWARD; way <= BACKWARD; way++)
        for (steps_start(&steps, now, index, (direction)way); steps_next(&steps);)
            if (!note_step(&steps, then, found))
                return false;
    return true;
}

static bool note_road_steps(const move_rules *now, const move_rules *then, shortcut_list *found)
{
    for (hexmap_id id = 1; now->roads && id <= hexmap_map_count(now->map, HEXMAP_ROADS); id++) {
        const hexmap_road *road = hexmap_map_road(now->map, id);
        for (size_t i = 0; i < road->hex_count; i++)
            if (!note_steps_at(now, then, frame_index(&now->map->frame, road->hexes[i]), found))
                return false;
    }
    return true;
}

static const hexmap_profile *parent_of(const hexmap_map *map, const hexmap_profile *profile)
{
    return hexmap_map_profile(map, profile_parent_id(map, profile));
}

/* Whether the profile has begun to use roads, or was redefined and gives or gave them costs. */
static bool may_value_roads_anew(const move_rules *now, const move_rules *before)
{
    if (!before->roads)
        return true;
    if (!now->road_costs && !before->road_costs)
        return false;
    const hexmap_profile *ours = hexmap_map_profile(now->map, now->profile);
    const hexmap_profile *theirs = hexmap_map_profile(before->map, before->profile);
    return ours != theirs || parent_of(now->map, ours) != parent_of(before->map, theirs);
}

static bool note_touched_steps(const map_edit *edit, const move_rules *now, const move_rules *then,
                               shortcut_list *found)
{
    for (size_t i = 0; i < edit->touched_count; i++)
        if (!note_steps_at(now, then, edit->touched[i], found))
            return false;
    return true;
}

/* Running out of memory here only loses the index. */
static bool find_shortcuts(const map_edit *edit, hexmap_id profile, hexmap_id source_profile,
                           const path_index *index, shortcut_list *found)
{
    rules_memory memory[3] = {0};
    move_rules now;
    move_rules before;
    move_rules then;
    bool holds = hexmap_rules_for_id(&now, edit->map, profile, &memory[0]) &&
                 hexmap_rules_for_id(&then, index->original, index->profile, &memory[1]) &&
                 note_touched_steps(edit, &now, &then, found);

    /*
     * A changed definition affects hexes that this edit did not touch, and some of those may differ
     * from the original's. So it must not be cheaper than in the previous version.
     */
    if (holds && edit->changes_costs)
        holds = hexmap_rules_for_id(&before, edit->source, source_profile, &memory[2]) &&
                !is_more_permissive(&now, &before) &&
                (!may_value_roads_anew(&now, &before) || note_road_steps(&now, &then, found));
    for (size_t i = 0; i < sizeof memory / sizeof *memory; i++)
        hexmap_rules_memory_free(&memory[i]);
    return holds;
}

/* The edited map's slot for one of the source's profiles; NULL if the edit removed the profile. */
static index_slot *slot_for(const map_edit *edit, hexmap_id source_profile, hexmap_id *profile)
{
    *profile = HEXMAP_NONE;
    if (source_profile != HEXMAP_NONE) {
        const char *name = hexmap_map_profile(edit->source, source_profile)->label.name;
        *profile = hexmap_map_find(edit->map, HEXMAP_PROFILES, name);
        if (*profile == HEXMAP_NONE)
            return NULL;
    }
    return &edit->map->indexes->slots[*profile];
}

/* If the edit makes the index invalid, the count of unindexed work starts again from zero. */
static void inherit(const map_edit *edit, hexmap_id source_profile)
{
    index_slot *source = &edit->source->indexes->slots[source_profile];
    path_index *index = hexmap_index_in(source);
    size_t unindexed_work = atomic_load(&source->unindexed_work);
    unsigned evictions = hexmap_index_evictions(source);
    hexmap_id profile;
    index_slot *slot = index || unindexed_work > 0 || evictions > 0
                           ? slot_for(edit, source_profile, &profile)
                           : NULL;
    if (!slot)
        return;
    slot->earlier_evictions = evictions;
    index_pin pin = hexmap_index_pin(index, INDEX_BUILDING, &(unsigned){0});
    shortcut_list found;
    found.count = 0;
    if (!pin.index || !index_serves(pin.index, source)) {
        atomic_store(&slot->unindexed_work, unindexed_work);
    } else if (find_shortcuts(edit, profile, source_profile, pin.index, &found) &&
               (found.count == 0 || hexmap_shortcuts_add(pin.index, found.items, found.count))) {
        slot->inherited = hexmap_index_hold(pin.index);
        if (found.count > 0 || (pin.index == source->inherited && source->generation != 0))
            slot->generation = atomic_load(&pin.index->generation);
    }
    index_unpin(pin);
}

bool hexmap_index_inherit(const map_edit *edit)
{
    if (!hexmap_index_slots_attach(edit->map))
        return false;
    if (edit->source)
        for (hexmap_id profile = 0; profile < edit->source->indexes->count; profile++)
            inherit(edit, profile);
    return true;
}
