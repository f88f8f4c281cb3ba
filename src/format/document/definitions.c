/* Reads terrains, barriers, roads, markers and profiles by their tables, into a draft. */
#include "format/document/edit.h"

static uint32_t fields_given(const field *profile)
{
    uint32_t given = 0;
    for (size_t i = 0; i < profile_table.count; i++) {
        field value = field_member(profile, profile_table.fields[i].key);
        if (!field_is_absent(&value))
            given |= profile_table.fields[i].given_bit;
    }
    return given;
}

static bool read_definition(const field *value, hexmap_kind kind, const read_context *context,
                            definition *record)
{
    const field_table *table = definition_kinds[kind].table;
    if (!check_fields(value, table) || !read_fields(value, table, context, record))
        return false;
    if (kind == HEXMAP_PROFILES && record->profile.extends)
        record->profile.given = fields_given(value);
    return true;
}

bool check_extends(const read_context *context, const field *profile, const char *base_name)
{
    field extends = field_child(profile, "extends", NULL);
    hexmap_id id;
    if (!look_up_name(context, &extends, base_name, HEXMAP_PROFILES, &id))
        return false;
    const char *further = hexmap_map_profile(context->map, id)->extends;
    return !further || field_fail(&extends, PROBLEM_BAD_VALUE,
                                  "\"%.100s\" itself extends \"%.100s\"; extend a profile that "
                                  "extends none, and repeat the other's fields here",
                                  base_name, further);
}

bool read_profile(const field *value, const hexmap_map *map, arena *memory, hexmap_profile *profile)
{
    read_context context = {.map = map, .memory = memory};
    definition record = default_definition(HEXMAP_PROFILES, value->key);
    bool valid = read_definition(value, HEXMAP_PROFILES, &context, &record);
    *profile = record.profile;
    return valid && (!profile->extends || check_extends(&context, value, profile->extends));
}

/* A document adjusts a terrain that it has imported. Anything else is replaced whole. */
static definition starting_record(const editor *edit, hexmap_kind kind, const char *name)
{
    const hexmap_map *map = edited_map(edit);
    hexmap_id imported = HEXMAP_NONE;
    if (kind == HEXMAP_TERRAINS && !edit->original)
        imported = hexmap_map_find(map, kind, name);
    if (imported == HEXMAP_NONE)
        return default_definition(kind, name);
    definition record = {.terrain = *hexmap_map_terrain(map, imported)};
    record.terrain.label.name = name;
    return record;
}

hexmap_status set_definition(hexmap_draft *draft, hexmap_kind kind, const void *record)
{
    switch (kind) {
    case HEXMAP_TERRAINS:
        return hexmap_draft_set_terrain(draft, record, NULL);
    case HEXMAP_BARRIERS:
        return hexmap_draft_set_barrier(draft, record, NULL);
    case HEXMAP_ROADS:
        return hexmap_draft_set_road(draft, record);
    case HEXMAP_MARKERS:
        return hexmap_draft_set_marker(draft, record);
    default:
        return hexmap_draft_set_profile(draft, record);
    }
}

bool apply_definition(const editor *edit, const field *value, hexmap_kind kind)
{
    read_context context = context_of(edit);
    definition record = starting_record(edit, kind, value->key);
    if (!read_definition(value, kind, &context, &record))
        return false;
    hexmap_status status = set_definition(edit->draft, kind, &record);
    if (status == HEXMAP_TOO_LARGE && (kind == HEXMAP_TERRAINS || kind == HEXMAP_BARRIERS))
        return field_fail(value, PROBLEM_OVER_LIMIT, "a map has at most %d %s; merge some",
                          HEXMAP_KINDS_MAX, definition_kinds[kind].many);
    return check_status(value, status);
}

bool apply_definitions(const editor *edit, const field *document, hexmap_kind kind)
{
    field all = field_member(document, definition_kinds[kind].many);
    if (field_is_absent(&all))
        return true;
    if (!field_is(&all, NODE_OBJECT))
        return field_expected(&all, "an object that gives each %s by its name",
                              definition_kinds[kind].one);
    FOR_EACH_MEMBER (value, &all) {
        bool is_removal = edit->original && field_is(&value, NODE_NULL);
        if (!is_removal && !apply_definition(edit, &value, kind))
            return false;
    }
    return true;
}

/* Removing what is not there does nothing, so that a patch can safely be sent again. */
static bool remove_nulls(const editor *edit, const field *all, hexmap_kind kind)
{
    FOR_EACH_MEMBER (value, all) {
        if (field_is(&value, NODE_NULL) &&
            hexmap_map_find(edited_map(edit), kind, value.key) != HEXMAP_NONE &&
            !check_status(all, hexmap_draft_remove(edit->draft, kind, value.key)))
            return false;
    }
    return true;
}

bool apply_removals(const editor *edit, const field *patch)
{
    FOR_EACH_MEMBER (part, patch) {
        for (hexmap_kind kind = 0; kind < HEXMAP_KIND_COUNT; kind++)
            if (strcmp(part.key, definition_kinds[kind].many) == 0 &&
                !remove_nulls(edit, &part, kind))
                return false;
    }
    return true;
}
