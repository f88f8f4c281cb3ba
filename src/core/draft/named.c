/*
 * Setting and removing a draft's named things: terrains, barriers, roads, markers and profiles.
 * Each is checked, and then copied into one block with all that it points to.
 */
#include "core/draft/draft.h"

#include "core/map/profile.h"
#include "core/reserved.h"
#include "core/shared.h"

#include <string.h>

static size_t text_size(const char *text)
{
    return text ? strlen(text) + 1 : 0;
}

/* Copies to *cursor, moves that on, and returns the copy. */
static void *append(char **cursor, const void *data, size_t size)
{
    if (size == 0)
        return NULL;
    void *copy = memcpy(*cursor, data, size);
    *cursor += size;
    return copy;
}

static const char *append_text(char **cursor, const char *text)
{
    return append(cursor, text, text_size(text));
}

/*
 * Copies a thing of `size` bytes that starts with `label`, and the label's text. Leaves `extra`
 * bytes right after the thing, where they are aligned as it is.
 */
static void *copy_thing(const hexmap_label *label, size_t size, size_t extra)
{
    size_t text = text_size(label->name) + text_size(label->description) +
                  text_size(label->symbol) + text_size(label->color) + text_size(label->properties);
    hexmap_label *copy = hexmap_shared_new(size + extra + text);
    if (!copy)
        return NULL;
    memcpy(copy, label, size);
    char *cursor = (char *)copy + size + extra;
    copy->name = append_text(&cursor, label->name);
    copy->description = append_text(&cursor, label->description);
    copy->symbol = append_text(&cursor, label->symbol);
    copy->color = append_text(&cursor, label->color);
    copy->properties = append_text(&cursor, label->properties);
    return copy;
}

/* Makes room to note a thing that goes and one that comes, so that noting cannot fail. */
static bool reserve_changes(hexmap_draft *draft)
{
    return array_reserve(&draft->changes, draft->changes.count + 2);
}

static void note_change(hexmap_draft *draft, hexmap_kind kind, const hexmap_label *thing)
{
    draft->changes.items[draft->changes.count++] =
        (change){kind, hexmap_shared_retain((void *)thing)};
}

static hexmap_status put_copy(hexmap_draft *draft, hexmap_kind kind, hexmap_label *copy,
                              hexmap_id *id)
{
    catalog **things = &draft->map->catalogs[kind];
    const hexmap_label *replaced = draft->source ? hexmap_catalog_named(*things, copy->name) : NULL;
    if (!replaced && !draft_spend(draft, hexmap_catalog_add_work(*things)))
        return HEXMAP_INTERRUPTED;
    if (!reserve_changes(draft))
        return HEXMAP_NO_MEMORY;
    /* The source or an earlier change keeps what is replaced alive. */
    hexmap_id given = hexmap_catalog_put(things, copy);
    if (given == HEXMAP_NONE)
        return HEXMAP_NO_MEMORY;
    if (replaced)
        note_change(draft, kind, replaced);
    if (draft->source)
        note_change(draft, kind, copy);
    draft->changed[kind] = true;
    if (id)
        *id = given;
    return HEXMAP_OK;
}

/* Puts a copy in its catalog, and releases it. The copy is NULL if there was no memory for it. */
static hexmap_status put(hexmap_draft *draft, hexmap_kind kind, void *copy, hexmap_id *id)
{
    hexmap_status status = copy ? put_copy(draft, kind, copy, id) : HEXMAP_NO_MEMORY;
    hexmap_shared_release(copy, NULL);
    return status;
}

/* For terrains and barriers, whose ids must fit 16 bits. */
static hexmap_status put_numbered(hexmap_draft *draft, hexmap_kind kind, const hexmap_label *label,
                                  size_t size, hexmap_id *id)
{
    if (hexmap_map_count(draft->map, kind) >= HEXMAP_KINDS_MAX &&
        hexmap_map_find(draft->map, kind, label->name) == HEXMAP_NONE)
        return HEXMAP_TOO_LARGE;
    return put(draft, kind, copy_thing(label, size, 0), id);
}

static bool is_valid_screen(int32_t height, int32_t cover)
{
    return height >= 0 && height <= HEXMAP_HEIGHT_MAX && cover >= 0 && cover <= HEXMAP_COVER_MAX;
}

hexmap_status hexmap_draft_set_terrain(hexmap_draft *draft, const hexmap_terrain *terrain,
                                       hexmap_id *id)
{
    if (HAS_UNKNOWN_FIELD(terrain))
        return HEXMAP_UNKNOWN_FIELD;
    if (!terrain->label.name || !is_valid_cost(terrain->cost, HEXMAP_TERRAINS) ||
        !is_valid_screen(terrain->height, terrain->cover))
        return HEXMAP_BAD_VALUE;
    return put_numbered(draft, HEXMAP_TERRAINS, &terrain->label, sizeof *terrain, id);
}

hexmap_status hexmap_draft_set_barrier(hexmap_draft *draft, const hexmap_barrier *barrier,
                                       hexmap_id *id)
{
    if (HAS_UNKNOWN_FIELD(barrier))
        return HEXMAP_UNKNOWN_FIELD;
    if (!barrier->label.name || !is_valid_cost(barrier->cost, HEXMAP_BARRIERS) ||
        !is_valid_screen(barrier->height, barrier->cover))
        return HEXMAP_BAD_VALUE;
    return put_numbered(draft, HEXMAP_BARRIERS, &barrier->label, sizeof *barrier, id);
}

hexmap_status hexmap_draft_set_road(hexmap_draft *draft, const hexmap_road *road)
{
    if (HAS_UNKNOWN_FIELD(road))
        return HEXMAP_UNKNOWN_FIELD;
    if (!road->label.name || road->hex_count == 0 || road->cost < 1 || road->cost > HEXMAP_COST_MAX)
        return HEXMAP_BAD_VALUE;
    size_t size = road->hex_count * sizeof(hexmap_hex);
    hexmap_road *copy = copy_thing(&road->label, sizeof *road, size + text_size(road->kind));
    if (copy) {
        hexmap_hex *hexes = (hexmap_hex *)(copy + 1);
        for (size_t i = 0; i < road->hex_count; i++)
            hexes[i] = map_own_hex(draft->map, road->hexes[i]);
        char *cursor = (char *)hexes + size;
        copy->hexes = hexes;
        copy->kind = append_text(&cursor, road->kind);
    }
    return put(draft, HEXMAP_ROADS, copy, NULL);
}

hexmap_status hexmap_draft_set_marker(hexmap_draft *draft, const hexmap_marker *marker)
{
    if (HAS_UNKNOWN_FIELD(marker))
        return HEXMAP_UNKNOWN_FIELD;
    if (!marker->label.name)
        return HEXMAP_BAD_VALUE;
    hexmap_marker *copy = copy_thing(&marker->label, sizeof *marker, 0);
    if (copy)
        copy->hex = map_own_hex(draft->map, marker->hex);
    return put(draft, HEXMAP_MARKERS, copy, NULL);
}

/* A profile's copy holds its lists first, where they are aligned, and then all their text. */
typedef struct profile_size {
    size_t lists, text;
} profile_size;

typedef struct profile_cursor {
    char *lists, *text;
} profile_cursor;

static void measure_overrides(profile_size *size, const hexmap_override *overrides, size_t count)
{
    size->lists += count * sizeof *overrides;
    for (size_t i = 0; i < count; i++)
        size->text += text_size(overrides[i].name);
}

static void measure_names(profile_size *size, const char *const *names, size_t count)
{
    size->lists += count * sizeof *names;
    for (size_t i = 0; i < count; i++)
        size->text += text_size(names[i]);
}

static profile_size measure_profile(const hexmap_profile *profile)
{
    profile_size size = {.lists = profile->transition_count * sizeof(hexmap_transition) +
                                  profile->footprint_count * sizeof(hexmap_hex),
                         .text = text_size(profile->extends)};
    measure_overrides(&size, profile->costs, profile->cost_count);
    measure_overrides(&size, profile->barriers, profile->barrier_count);
    measure_overrides(&size, profile->road_costs, profile->road_cost_count);
    for (size_t i = 0; i < profile->transition_count; i++) {
        measure_names(&size, profile->transitions[i].from, profile->transitions[i].from_count);
        measure_names(&size, profile->transitions[i].to, profile->transitions[i].to_count);
    }
    return size;
}

static const hexmap_override *copy_overrides(profile_cursor *cursor,
                                             const hexmap_override *overrides, size_t count)
{
    hexmap_override *copy = append(&cursor->lists, overrides, count * sizeof *overrides);
    for (size_t i = 0; copy && i < count; i++)
        copy[i].name = append_text(&cursor->text, overrides[i].name);
    return copy;
}

static const char *const *copy_names(profile_cursor *cursor, const char *const *names, size_t count)
{
    const char **copy = append(&cursor->lists, names, count * sizeof *names);
    for (size_t i = 0; copy && i < count; i++)
        copy[i] = append_text(&cursor->text, names[i]);
    return copy;
}

static const hexmap_transition *copy_transitions(profile_cursor *cursor,
                                                 const hexmap_transition *transitions, size_t count)
{
    hexmap_transition *copy = append(&cursor->lists, transitions, count * sizeof *transitions);
    for (size_t i = 0; copy && i < count; i++) {
        copy[i].from = copy_names(cursor, transitions[i].from, transitions[i].from_count);
        copy[i].to = copy_names(cursor, transitions[i].to, transitions[i].to_count);
    }
    return copy;
}

static hexmap_profile *copy_profile(const hexmap_profile *profile)
{
    profile_size size = measure_profile(profile);
    hexmap_profile *copy = copy_thing(&profile->label, sizeof *profile, size.lists + size.text);
    if (!copy)
        return NULL;
    profile_cursor cursor = {(char *)(copy + 1), (char *)(copy + 1) + size.lists};
    copy->extends = append_text(&cursor.text, profile->extends);
    copy->costs = copy_overrides(&cursor, profile->costs, profile->cost_count);
    copy->barriers = copy_overrides(&cursor, profile->barriers, profile->barrier_count);
    copy->road_costs = copy_overrides(&cursor, profile->road_costs, profile->road_cost_count);
    copy->transitions = copy_transitions(&cursor, profile->transitions, profile->transition_count);
    copy->footprint =
        append(&cursor.lists, profile->footprint, profile->footprint_count * sizeof(hexmap_hex));
    return copy;
}

hexmap_status hexmap_draft_set_profile(hexmap_draft *draft, const hexmap_profile *profile)
{
    hexmap_status status =
        profile->label.name ? hexmap_profile_check(draft->map, profile) : HEXMAP_BAD_VALUE;
    if (status != HEXMAP_OK)
        return status;
    return put(draft, HEXMAP_PROFILES, copy_profile(profile), NULL);
}

hexmap_status hexmap_draft_remove(hexmap_draft *draft, hexmap_kind kind, const char *name)
{
    hexmap_id id = hexmap_map_find(draft->map, kind, name);
    if (id == HEXMAP_NONE)
        return HEXMAP_UNKNOWN_NAME;
    if (!reserve_changes(draft) || !array_reserve(&draft->removals, draft->removals.count + 1))
        return HEXMAP_NO_MEMORY;
    catalog **things = &draft->map->catalogs[kind];
    uint32_t place = catalog_place(*things, id);
    hexmap_label *thing = hexmap_shared_retain((void *)catalog_get(*things, id));
    bool is_removed = hexmap_catalog_remove(things, place);
    if (is_removed) {
        note_change(draft, kind, thing);
        draft->removals.items[draft->removals.count++] = (removal){kind, id, place, thing->name};
        draft->changed[kind] = true;
    }
    hexmap_shared_release(thing, NULL);
    return is_removed ? HEXMAP_OK : HEXMAP_NO_MEMORY;
}
