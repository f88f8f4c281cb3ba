/* The steps that documents and patches share: applying cells and edges, and finishing a draft. */
#include "format/document/edit.h"

bool check_status(const field *value, hexmap_status status)
{
    if (status == HEXMAP_OK)
        return true;
    if (status == HEXMAP_NO_MEMORY)
        return problem_out_of_memory(value->error);
    if (status == HEXMAP_INTERRUPTED)
        return fail_over_work(value->error);
    if (status != HEXMAP_TOO_LARGE)
        return field_fail(value, PROBLEM_BAD_VALUE, "%s", hexmap_status_text(status));
    return field_fail(value, PROBLEM_OVER_LIMIT,
                      "the map would be too large: its bounding box holds at most %d hexes (4096 x "
                      "4096), numbered within %d of zero; shrink or split it",
                      HEXMAP_BOX_MAX, HEXMAP_COORD_MAX);
}

bool blame_the_map(problem *error)
{
    if (error->code != PROBLEM_OVERLOADED)
        error->code = PROBLEM_BAD_MAP;
    return false;
}

static bool apply_normal(const editor *edit, const field *value, hexmap_hex hex)
{
    double parts[3] = {0, 0, 0};
    if (!field_is_absent(value) && !read_reals(value, 3, "a normal, [x, y, up]", parts))
        return false;
    hexmap_normal normal = {parts[0], parts[1], parts[2]};
    return check_status(value, hexmap_draft_set_normal(edit->draft, hex, normal));
}

bool apply_cell(const editor *edit, const field *item)
{
    read_context context = context_of(edit);
    field place = field_member(item, "hex");
    field terrain = field_member(item, "terrain");
    field elevation = field_member(item, "elevation");
    field normal = field_member(item, "normal");
    hexmap_hex hex;
    if (!check_fields(item, &cell_table))
        return false;
    /* Only a cell that gives its terrain can add a hex. */
    if (terrain.json ? !read_hex(&place, edit->coords, &hex)
                     : !read_hex_on_map(&context, &place, &hex))
        return false;

    hexmap_cell cell = hexmap_map_cell(context.map, hex);
    hexmap_id id = field_is(&terrain, NODE_NULL) ? HEXMAP_NONE : cell.terrain;
    int32_t level = cell.elevation;
    if (!(field_is_absent(&terrain) ||
          read_name_on_map(&context, &terrain, HEXMAP_TERRAINS, &id)) ||
        !(field_is_absent(&elevation) || read_int32(&elevation, INT16_MIN, INT16_MAX, &level)))
        return false;
    bool gives_more = (!field_is_absent(&elevation) && level != 0) || !field_is_absent(&normal);
    if (edit->is_new_patch && id == HEXMAP_NONE && gives_more)
        return field_fail(&terrain, PROBLEM_BAD_VALUE,
                          "null removes the hex, which then has no elevation or normal; leave out "
                          "\"terrain\" to keep the hex, or the other fields to remove it");
    cell = (hexmap_cell){(uint16_t)id, (int16_t)level};
    return check_status(&place, hexmap_draft_set_cell(edit->draft, hex, cell)) &&
           (!normal.json || id == HEXMAP_NONE || apply_normal(edit, &normal, hex));
}

/* A patch may clear the edge of a hex that it also removes. */
static bool read_edge_side(const editor *edit, const field *side, bool clearing, hexmap_hex *hex)
{
    if (!read_hex(side, edit->coords, hex))
        return false;
    bool was_there = clearing && edit->original && hexmap_map_contains(edit->original, *hex);
    return was_there || hexmap_map_contains(edited_map(edit), *hex) ||
           fail_off_map(side, *hex, edit->coords);
}

bool apply_edge(const editor *edit, const field *item)
{
    read_context context = context_of(edit);
    field between = field_member(item, "between");
    field barrier = field_member(item, "barrier");
    if (!check_fields(item, &edge_table))
        return false;
    if (node_element_count(between.json) != 2)
        return field_expected(&between, "a list of two neighbouring hexes");

    bool clearing = field_is(&barrier, NODE_NULL);
    hexmap_hex sides[2];
    for (size_t i = 0; i < 2; i++) {
        field side = field_element(&between, i);
        if (!read_edge_side(edit, &side, clearing, &sides[i]))
            return false;
    }
    hexmap_hex beyond = hexmap_wrap_nearest(context.map, sides[0], sides[1]);
    if (hexmap_range(sides[0], beyond) != 1)
        return field_fail(&between, PROBLEM_BAD_VALUE,
                          "%s and %s are not neighbours in %s; give two hexes that share an edge",
                          describe_hex(sides[0], edit->coords).text,
                          describe_hex(sides[1], edit->coords).text,
                          hexmap_coords_name(edit->coords));
    hexmap_id id = HEXMAP_NONE;
    int hextor = hexmap_hextor(sides[0], beyond).hextor;
    return (clearing || read_name_on_map(&context, &barrier, HEXMAP_BARRIERS, &id)) &&
           check_status(item, hexmap_draft_set_edge(edit->draft, sides[0], hextor, id));
}

static bool apply_list(const editor *edit, const field *document, const char *key,
                       bool (*apply)(const editor *, const field *))
{
    field list = field_member(document, key);
    size_t count = 0;
    bool valid = field_is_absent(&list) || read_array(&list, &count);
    for (size_t i = 0; valid && i < count; i++) {
        field item = field_element(&list, i);
        valid = apply(edit, &item);
    }
    return valid;
}

bool apply_contents(const editor *edit, const field *document)
{
    return apply_list(edit, document, "cells", apply_cell) && apply_wrap(edit, document) &&
           apply_definitions(edit, document, HEXMAP_BARRIERS) &&
           apply_list(edit, document, "edges", apply_edge) &&
           apply_definitions(edit, document, HEXMAP_ROADS) &&
           apply_definitions(edit, document, HEXMAP_MARKERS) &&
           apply_definitions(edit, document, HEXMAP_PROFILES);
}

static void explain_fault(const editor *edit, hexmap_status status, const hexmap_fault *fault,
                          problem *error)
{
    field root = field_root(NULL, error);
    if (fault->profile && (status == HEXMAP_UNKNOWN_NAME || status == HEXMAP_BAD_VALUE)) {
        read_context context = context_of(edit);
        field profiles = field_child(&root, "profiles", NULL);
        field profile = field_child(&profiles, fault->profile, NULL);
        check_extends(&context, &profile, fault->name);
        return;
    }
    if (status != HEXMAP_OFF_MAP && status != HEXMAP_IN_USE) {
        check_status(&root, status);
        return;
    }
    const definition_kind *kind = &definition_kinds[fault->kind];
    hex_text hex = describe_hex(fault->hex, edit->coords);
    field cells = field_child(&root, "cells", NULL);
    field things = field_child(&root, kind->many, NULL);
    field thing = field_child(&things, fault->name, NULL);
    if (status == HEXMAP_OFF_MAP)
        field_fail(&cells, PROBLEM_BAD_MAP,
                   "%s cannot be removed while the %s \"%s\" uses it; move or remove that too",
                   hex.text, kind->one, fault->name);
    else if (fault->profile)
        field_fail(&thing, PROBLEM_BAD_MAP,
                   "cannot be removed while the profile \"%s\" names it; replace that too",
                   fault->profile);
    else
        field_fail(&thing, PROBLEM_BAD_MAP,
                   "cannot be removed while it is in use, as at %s; change those %s too", hex.text,
                   fault->kind == HEXMAP_TERRAINS ? "cells" : "edges");
}

static bool check_hidden(const editor *edit, problem *error)
{
    const hexmap_map *map = edited_map(edit);
    const char *hidden = hexmap_map_settings(map)->hidden;
    if (!hidden || hexmap_map_find(map, HEXMAP_TERRAINS, hidden) != HEXMAP_NONE)
        return true;
    field root = field_root(NULL, error);
    field terrains = field_child(&root, "terrains", NULL);
    field removed = field_child(&terrains, hidden, NULL);
    field setting = field_child(&root, "hidden", NULL);
    if (edit->original)
        return field_fail(&removed, PROBLEM_BAD_MAP,
                          "cannot be removed while it is the map's \"hidden\" terrain; PUT the "
                          "map's export without either");
    return field_fail(&setting, PROBLEM_BAD_MAP,
                      "there is no terrain \"%.100s\"; add it to \"terrains\"", hidden);
}

hexmap_map *finish_edit(const editor *edit, bool valid, problem *error)
{
    if (valid && check_hidden(edit, error)) {
        hexmap_map *map;
        hexmap_fault fault = {0};
        hexmap_status status = hexmap_draft_finish(edit->draft, &map, &fault);
        if (status == HEXMAP_OK)
            return map;
        explain_fault(edit, status, &fault, error);
    }
    hexmap_draft_free(edit->draft);
    return NULL;
}
