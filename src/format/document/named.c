/* Reading terrains, barriers, roads, markers and profiles. */
#include "format/document/edit.h"
#include "format/document/symbols.h"
#include "json/rewrite.h"

suggestion suggest_name(const hexmap_map *map, hexmap_kind kind, const char *name)
{
    suggestion best = suggestion_for(name);
    for (hexmap_id other = 1; other <= hexmap_map_count(map, kind); other++) {
        const hexmap_label *label = hexmap_map_label(map, kind, other);
        if (label)
            suggestion_consider(&best, label->name);
    }
    return best;
}

static bool find_named(const field *value, const char *name, const hexmap_map *map,
                       hexmap_kind kind, size_t max_work, hexmap_id *id)
{
    const kind_words *words = &kind_names[kind];
    *id = hexmap_map_find(map, kind, name);
    if (*id != HEXMAP_NONE)
        return true;

    if (!check_work(hexmap_map_count(map, kind), max_work, value->error))
        return false;
    suggestion best = suggest_name(map, kind, name);
    if (best.count == 0)
        return field_fail(value, PROBLEM_BAD_VALUE,
                          "there is no %s \"%.100s\"; the map has none until \"%s\" defines one",
                          words->one, name, words->many);
    return field_fail(value, PROBLEM_BAD_VALUE, "there is no %s \"%.100s\" in the map's \"%s\"; %s",
                      words->one, name, words->many,
                      suggestion_advice(&best, "none of them has a name like it").text);
}

static bool read_name_within(const field *value, const hexmap_map *map, hexmap_kind kind,
                             size_t max_work, hexmap_id *id)
{
    const char *name = json_string_value(value->json);
    return name ? find_named(value, name, map, kind, max_work, id)
                : field_expected(value, "the name of a %s", kind_names[kind].one);
}

bool read_name(const field *value, const hexmap_map *map, hexmap_kind kind, hexmap_id *id)
{
    return read_name_within(value, map, kind, 0, id);
}

bool read_edited_name(const editor *edit, const field *value, hexmap_kind kind, hexmap_id *id)
{
    return read_name_within(value, edited_map(edit), kind, edit->max_work, id);
}

/* The object's fields have been checked, so one that its kind lacks is absent. */
static bool read_label(const field *thing, arena *pool, hexmap_label *label)
{
    label->name = thing->key;
    if (!optional_text(thing, "description", &label->description) ||
        !optional_text(thing, "color", &label->color) ||
        !optional_text(thing, "symbol", &label->symbol))
        return false;
    field symbol = field_member(thing, "symbol");
    if (label->symbol && !symbol_code(label->symbol))
        return field_expected(&symbol,
                              "one character other than a space, and not an emoji made of several");
    field properties = field_member(thing, "properties");
    if (field_is_absent(&properties))
        return true;
    label->properties = json_as_text(properties.json, pool);
    return label->properties || problem_out_of_memory(thing->error);
}

/* Leaves the cost as it is if the field is missing. */
static bool read_cost(const field *value, hexmap_kind kind, int32_t *cost)
{
    int32_t least = kind == HEXMAP_BARRIERS ? 0 : 1;
    if (json_is_null(value->json))
        *cost = HEXMAP_IMPASSABLE;
    return field_is_absent(value) || read_int32(value, least, HEXMAP_COST_MAX, cost) ||
           field_expected(value, "a whole number from %d to %d, or null for impassable", least,
                          HEXMAP_COST_MAX);
}

static bool check_added(const field *thing, hexmap_status status)
{
    if (status == HEXMAP_TOO_LARGE)
        return field_fail(thing, PROBLEM_OVER_LIMIT, "a map has at most %d %s; merge some",
                          HEXMAP_KINDS_MAX, thing->parent->key);
    return check_status(thing, status);
}

static bool apply_terrain(const editor *edit, const field *thing)
{
    static const char *const known[] = {"cost",  "height",     "opaque", "symbol",
                                        "color", "properties", NULL};
    const hexmap_map *map = edited_map(edit);
    const hexmap_terrain *imported =
        hexmap_map_terrain(map, hexmap_map_find(map, HEXMAP_TERRAINS, thing->key));
    hexmap_terrain terrain = imported && !edit->patched ? *imported : (hexmap_terrain){.cost = 1};
    field cost = field_member(thing, "cost");
    return read_object(thing, known) && read_label(thing, edit->pool, &terrain.label) &&
           read_cost(&cost, HEXMAP_TERRAINS, &terrain.cost) &&
           optional_int32(thing, "height", 0, HEXMAP_HEIGHT_MAX, &terrain.height) &&
           optional_boolean(thing, "opaque", &terrain.opaque) &&
           check_added(thing, hexmap_draft_set_terrain(edit->draft, &terrain, NULL));
}

static bool apply_barrier(const editor *edit, const field *thing)
{
    static const char *const known[] = {"cost", "opaque", "color", "properties", NULL};
    hexmap_barrier barrier = {0};
    field cost = field_member(thing, "cost");
    return read_object(thing, known) && read_label(thing, edit->pool, &barrier.label) &&
           read_cost(&cost, HEXMAP_BARRIERS, &barrier.cost) &&
           optional_boolean(thing, "opaque", &barrier.opaque) &&
           check_added(thing, hexmap_draft_set_barrier(edit->draft, &barrier, NULL));
}

static bool read_road_hexes(const editor *edit, const field *thing, hexmap_road *road)
{
    field list = field_member(thing, "hexes");
    road->hex_count = json_array_size(list.json);
    if (road->hex_count == 0)
        return field_expected(&list, "a list of one or more hexes");
    hexmap_hex *hexes = arena_allocate(edit->pool, road->hex_count, sizeof *hexes);
    if (!hexes)
        return problem_out_of_memory(thing->error);
    road->hexes = hexes;
    for (size_t i = 0; i < road->hex_count; i++) {
        field hex = field_element(&list, i);
        if (!read_hex_on_map(edit, &hex, &hexes[i]))
            return false;
    }
    return true;
}

static bool read_road_join(const field *thing, hexmap_road *road)
{
    hexmap_join *join = &road->join;
    hexmap_point *points[] = {&join->from1, &join->node1, &join->node2, &join->from2};
    field list = field_member(thing, "join");
    road->has_join = !field_is_absent(&list);
    if (road->has_join && json_array_size(list.json) != COUNT_OF(points))
        return field_expected(&list, "four points, [from1, node1, node2, from2]");
    for (size_t i = 0; road->has_join && i < COUNT_OF(points); i++) {
        field point = field_element(&list, i);
        if (!read_point(&point, points[i]))
            return false;
    }
    return true;
}

static bool apply_road(const editor *edit, const field *thing)
{
    static const char *const known[] = {"hexes", "cost",  "one_way",    "bridge",
                                        "join",  "color", "properties", NULL};
    hexmap_road road = {.cost = 1};
    field cost = field_member(thing, "cost");
    if (json_is_null(cost.json))
        return field_fail(&cost, PROBLEM_BAD_VALUE,
                          "a road cannot be impassable; give a cost from 1 to %d, or remove it",
                          HEXMAP_COST_MAX);
    return read_object(thing, known) && read_label(thing, edit->pool, &road.label) &&
           read_road_hexes(edit, thing, &road) && read_road_join(thing, &road) &&
           optional_int32(thing, "cost", 1, HEXMAP_COST_MAX, &road.cost) &&
           optional_boolean(thing, "one_way", &road.one_way) &&
           optional_boolean(thing, "bridge", &road.bridge) &&
           check_status(thing, hexmap_draft_set_road(edit->draft, &road));
}

static bool apply_marker(const editor *edit, const field *thing)
{
    static const char *const known[] = {"hex", "color", "properties", NULL};
    hexmap_marker marker = {0};
    field hex = field_member(thing, "hex");
    return read_object(thing, known) && read_label(thing, edit->pool, &marker.label) &&
           read_hex_on_map(edit, &hex, &marker.hex) &&
           check_status(thing, hexmap_draft_set_marker(edit->draft, &marker));
}

static bool read_overrides(const field *costs, const hexmap_map *map, hexmap_kind kind, arena *pool,
                           size_t max_work, const hexmap_override **overrides, size_t *count)
{
    if (field_is_absent(costs))
        return true;
    if (!read_object(costs, NULL))
        return false;
    hexmap_override *list = arena_allocate(pool, json_object_size(costs->json), sizeof *list);
    if (!list)
        return problem_out_of_memory(costs->error);
    *overrides = list;
    const char *name;
    json_t *json;
    json_object_foreach (costs->json, name, json) {
        field cost = field_child(costs, name, json);
        hexmap_override *override = &list[(*count)++];
        hexmap_id id;
        override->name = name;
        if (!find_named(&cost, name, map, kind, max_work, &id) ||
            !read_cost(&cost, kind, &override->cost))
            return false;
    }
    return true;
}

static bool read_profile_within(const field *value, const hexmap_map *map, arena *pool,
                                size_t max_work, hexmap_profile *profile)
{
    static const char *const known[] = {"costs",    "barriers", "climb",      "max_up",
                                        "max_down", "roads",    "properties", NULL};
    field costs = field_member(value, "costs");
    field barriers = field_member(value, "barriers");
    *profile = hexmap_profile_defaults();
    return read_object(value, known) && read_label(value, pool, &profile->label) &&
           read_overrides(&costs, map, HEXMAP_TERRAINS, pool, max_work, &profile->costs,
                          &profile->cost_count) &&
           read_overrides(&barriers, map, HEXMAP_BARRIERS, pool, max_work, &profile->barriers,
                          &profile->barrier_count) &&
           optional_int32(value, "climb", 0, HEXMAP_COST_MAX, &profile->climb) &&
           optional_int32(value, "max_up", 0, HEXMAP_NO_LIMIT, &profile->max_up) &&
           optional_int32(value, "max_down", 0, HEXMAP_NO_LIMIT, &profile->max_down) &&
           optional_boolean(value, "roads", &profile->roads);
}

bool read_profile(const field *value, const hexmap_map *map, arena *pool, hexmap_profile *profile)
{
    return read_profile_within(value, map, pool, 0, profile);
}

static bool apply_profile(const editor *edit, const field *thing)
{
    hexmap_profile profile;
    return read_profile_within(thing, edited_map(edit), edit->pool, edit->max_work, &profile) &&
           check_status(thing, hexmap_draft_set_profile(edit->draft, &profile));
}

bool apply_thing(const editor *edit, const field *thing, hexmap_kind kind)
{
    static bool (*const appliers[HEXMAP_KIND_COUNT])(const editor *, const field *) = {
        [HEXMAP_TERRAINS] = apply_terrain, [HEXMAP_BARRIERS] = apply_barrier,
        [HEXMAP_ROADS] = apply_road,       [HEXMAP_MARKERS] = apply_marker,
        [HEXMAP_PROFILES] = apply_profile,
    };
    return appliers[kind](edit, thing);
}

bool apply_named(const editor *edit, const field *document, hexmap_kind kind)
{
    field things = field_member(document, kind_names[kind].many);
    if (field_is_absent(&things))
        return true;
    if (!json_is_object(things.json))
        return field_expected(&things, "an object that gives each %s by its name",
                              kind_names[kind].one);
    const char *name;
    json_t *json;
    json_object_foreach (things.json, name, json) {
        field thing = field_child(&things, name, json);
        bool is_removal = edit->patched && json_is_null(json);
        if (!is_removal && !apply_thing(edit, &thing, kind))
            return false;
    }
    return true;
}

/* Removing what is not there does nothing, so that a patch can safely be sent again. */
bool apply_removals(const editor *edit, const field *patch)
{
    for (hexmap_kind kind = 0; kind < HEXMAP_KIND_COUNT; kind++) {
        field things = field_member(patch, kind_names[kind].many);
        const char *name;
        json_t *json;
        json_object_foreach (things.json, name, json) {
            bool is_there = hexmap_map_find(edited_map(edit), kind, name) != HEXMAP_NONE;
            if (json_is_null(json) && is_there &&
                !check_status(&things, hexmap_draft_remove(edit->draft, kind, name)))
                return false;
        }
    }
    return true;
}
