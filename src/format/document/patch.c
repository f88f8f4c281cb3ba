/* Applies a patch to a draft of the map, and echoes it for the map's listeners. */
#include "format/document/edit.h"
#include "format/document/symbols.h"

bool patch_has_edits(const field *patch)
{
    FOR_EACH_MEMBER (part, patch) {
        bool is_note = strcmp(part.key, "description") == 0 || strcmp(part.key, "$schema") == 0;
        if (!is_note && node_element_count(part.json) + node_member_count(part.json) > 0)
            return true;
    }
    return false;
}

/* With no edits, `description` or `coords` can only be an attempt to change the map's own. */
static bool check_purpose(const editor *edit, const field *patch)
{
    if (patch_has_edits(patch))
        return true;
    field description = field_member(patch, "description");
    field coords = field_member(patch, "coords");
    if (!field_is_absent(&description))
        return field_fail(&description, PROBLEM_BAD_VALUE,
                          "in a patch this is only a note on its edits, and there are none; to "
                          "change the map's description, PUT the map's export with the new one");
    if (node_member_count(patch->json) == 1 &&
        edit->coords != hexmap_map_settings(edit->original)->coords)
        return field_fail(
            &coords, PROBLEM_BAD_VALUE,
            "in a patch this only says how its hexes are written, and there are none; "
            "to change the map's coords, PUT a document in the new ones");
    return true;
}

/* A "wrap" is unknown like any other of a document's settings, but is likelier to be tried. */
static bool check_patch_fields(const field *patch)
{
    if (check_fields(patch, &patch_table))
        return true;
    field wrap = field_member(patch, "wrap");
    return wrap.json &&
           field_fail(
               &wrap, PROBLEM_BAD_VALUE,
               "a patch cannot change how a map wraps; PUT its export with the new \"wrap\"");
}

static bool check_no_reveal(const field *patch)
{
    field reveal = field_member(patch, "reveal");
    return field_is_absent(&reveal) ||
           field_fail(&reveal, PROBLEM_BAD_VALUE,
                      "only hexmapd can reveal, since no other map is known here; send this patch "
                      "there, and apply the patch that its listeners get");
}

static bool check_new_symbols(const editor *edit, const field *patch)
{
    const hexmap_map *map = edited_map(edit);
    field terrains = field_member(patch, "terrains");
    FOR_EACH_MEMBER (terrain, &terrains) {
        if (node_member(terrain.json, "symbol"))
            return check_work(hexmap_map_count(map, HEXMAP_TERRAINS), edit->max_work,
                              patch->error) &&
                   check_symbols(patch, map);
    }
    return true;
}

hexmap_map *document_patch(hexmap_map *map, const field *patch, arena *memory, size_t max_work,
                           writer *echo)
{
    hexmap_coords own = hexmap_map_settings(map)->coords;
    editor edit = {.coords = own,
                   .memory = memory,
                   .original = map,
                   .max_work = max_work,
                   .is_new_patch = echo != NULL};
    field coords = field_member(patch, "coords");
    if (!check_patch_fields(patch) || !check_no_reveal(patch) ||
        !(field_is_absent(&coords) || read_coords(&coords, &edit.coords)) ||
        (edit.is_new_patch && !check_purpose(&edit, patch)) ||
        !check_status(patch, hexmap_draft_from(map, &edit.draft)))
        return NULL;
    if (max_work > 0)
        hexmap_draft_limit_work(edit.draft, max_work);

    bool valid = apply_definitions(&edit, patch, HEXMAP_TERRAINS) && apply_contents(&edit, patch) &&
                 apply_removals(&edit, patch) && check_new_symbols(&edit, patch);
    if (valid && echo) {
        echo_fields(&(echo_context){echo, edit.coords, own, map}, &patch_table, patch);
        valid = !echo->failed || problem_out_of_memory(patch->error);
    }
    return finish_edit(&edit, valid, patch->error);
}
