/* Checks and converts a profile, a list of extra costs, and a goal's options of sight. */
#include "query/object_arguments.h"

#include "format/document/document.h"
#include "query/arguments.h"

/* Counts the work of a misspelt name, which is compared with all the others to suggest one. */
static bool count_lookup(const query_call *call, hexmap_kind kind, const char *name)
{
    const uint64_t work_of_a_comparison = 64;
    return !name || hexmap_map_find(call->map, kind, name) != HEXMAP_NONE ||
           job_work(call->job, work_of_a_comparison * hexmap_map_count(call->map, kind));
}

static bool count_key_lookups(const query_call *call, hexmap_kind kind, field costs)
{
    FOR_EACH_MEMBER (cost, &costs)
        if (!count_lookup(call, kind, cost.key))
            return false;
    return true;
}

static bool count_terrain_lookups(const query_call *call, field names)
{
    FOR_EACH_ELEMENT (name, &names)
        if (!count_lookup(call, HEXMAP_TERRAINS, node_text(name.json)))
            return false;
    return true;
}

static bool count_member_lookups(const query_call *call, const field *member)
{
    if (is_same_name(member->key, "extends"))
        return count_lookup(call, HEXMAP_PROFILES, node_text(member->json));
    if (is_same_name(member->key, "costs"))
        return count_key_lookups(call, HEXMAP_TERRAINS, *member);
    if (is_same_name(member->key, "barriers"))
        return count_key_lookups(call, HEXMAP_BARRIERS, *member);
    if (!is_same_name(member->key, "transitions"))
        return true;
    FOR_EACH_ELEMENT (transition, member)
        if (!count_terrain_lookups(call, field_member(&transition, "from")) ||
            !count_terrain_lookups(call, field_member(&transition, "to")))
            return false;
    return true;
}

static bool count_profile_lookups(const query_call *call, const field *profile)
{
    FOR_EACH_MEMBER (member, profile)
        if (!count_member_lookups(call, &member))
            return false;
    return true;
}

bool read_counted_name(const query_call *call, const field *value, hexmap_kind kind, hexmap_id *id)
{
    return count_lookup(call, kind, node_text(value->json)) &&
           read_name(value, call->map, kind, id);
}

bool read_profile_argument(query_call *call, const field *value, argument *result)
{
    if (field_is(value, NODE_OBJECT)) {
        hexmap_profile *written = call_allocate(call, 1, sizeof *written);
        result->profile = written;
        return written && count_profile_lookups(call, value) &&
               read_profile(value, call->map, call->job->memory, written);
    }
    hexmap_id id;
    if (!read_counted_name(call, value, HEXMAP_PROFILES, &id))
        return false;
    result->profile = hexmap_map_profile(call->map, id);
    return true;
}

/* The hexes need not be on the map. */
static bool read_any_hexes(query_call *call, const field *value, const hexmap_hex **hexes,
                           size_t *count)
{
    static const parameter anywhere = {.type = PARAMETER_HEXES};
    argument list = {0};
    if (!read_list_argument(call, &anywhere, value, &list))
        return false;
    *hexes = list.hexes;
    *count = list.count;
    return true;
}

static bool read_extra_entry(query_call *call, const field *entry, hexmap_extra *extra)
{
    static const char *const known[] = {"hexes", "from", "cost", NULL};
    field hexes = field_member(entry, "hexes");
    field from = field_member(entry, "from");
    field cost = field_member(entry, "cost");
    *extra = (hexmap_extra){.has_from = !field_is_absent(&from)};
    return read_object(entry, known) &&
           read_any_hexes(call, &hexes, &extra->hexes, &extra->hex_count) &&
           (!extra->has_from || read_any_hexes(call, &from, &extra->from, &extra->from_count)) &&
           read_added_cost(&cost, &extra->cost);
}

bool read_extra_argument(query_call *call, const field *value, argument *result)
{
    /* One entry may be given without a list around it. */
    bool is_single = field_is(value, NODE_OBJECT);
    result->count = 1;
    if (!is_single && !read_array(value, &result->count))
        return false;
    if (result->count > HEXMAP_EXTRA_MAX)
        return field_fail(value, PROBLEM_OVER_LIMIT,
                          "%zu entries is over the limit of %d; merge those with the same cost",
                          result->count, HEXMAP_EXTRA_MAX);
    result->extra = call_allocate(call, result->count, sizeof *result->extra);
    for (size_t i = 0; result->extra && i < result->count; i++) {
        field entry = is_single ? *value : field_element(value, i);
        if (!read_extra_entry(call, &entry, &result->extra[i]))
            return false;
    }
    return result->extra != NULL;
}

static bool read_sight_options(query_call *call, const field *options, hexmap_sight *sight)
{
    static const char *const known[] = {"eye", "target", "opaque", "strict", "max_cover", NULL};
    field opaque = field_member(options, "opaque");
    field max_cover = field_member(options, "max_cover");
    sight->has_max_cover |= !field_is_absent(&max_cover);
    if (!read_object(options, known) ||
        !optional_int32(options, "eye", 0, HEXMAP_HEIGHT_MAX, &sight->eye) ||
        !optional_int32(options, "target", 0, HEXMAP_HEIGHT_MAX, &sight->target) ||
        !optional_boolean(options, "strict", &sight->strict) ||
        !optional_int32(options, "max_cover", 0, INT32_MAX, &sight->max_cover) ||
        !(field_is_absent(&opaque) ||
          read_any_hexes(call, &opaque, &sight->opaque, &sight->opaque_count)))
        return false;
    return sight->eye > 0 || sight->target > 0 ||
           field_fail(options, PROBLEM_BAD_VALUE,
                      "with eye and target both 0 the ground hides everything; raise one of them");
}

bool read_sight_argument(query_call *call, const field *value, argument *result)
{
    bool is_boolean = field_is(value, NODE_BOOLEAN);
    if (!is_boolean && !field_is(value, NODE_OBJECT))
        return field_expected(value, "true, or an object of options such as {\"eye\": 2}");
    if (is_boolean && !node_is_true(value->json))
        return true;
    result->sight = call_allocate(call, 1, sizeof *result->sight);
    if (!result->sight)
        return false;
    *result->sight = hexmap_sight_defaults(call->map);
    return is_boolean || read_sight_options(call, value, result->sight);
}
