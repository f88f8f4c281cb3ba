/* Makes the map that a team starts with. It is built afresh, so nothing hidden can come along. */
#include "format/document/edit.h"
#include "format/fog/fog.h"

static hexmap_status copy_definitions(hexmap_draft *draft, const hexmap_map *source)
{
    static const hexmap_kind kinds[] = {HEXMAP_TERRAINS, HEXMAP_BARRIERS, HEXMAP_PROFILES};
    hexmap_status status = HEXMAP_OK;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        for (hexmap_id id = 1; status == HEXMAP_OK && id <= hexmap_map_count(source, kinds[i]);
             id++)
            status = set_definition(draft, kinds[i], hexmap_map_label(source, kinds[i], id));
    return status;
}

static bool find_or_add_terrain(hexmap_draft *draft, const field *hide, const char *name,
                                hexmap_id *id)
{
    *id = hexmap_map_find(hexmap_draft_peek(draft), HEXMAP_TERRAINS, name);
    if (*id != HEXMAP_NONE)
        return true;
    definition added = default_definition(HEXMAP_TERRAINS, name);
    hexmap_status status = hexmap_draft_set_terrain(draft, &added.terrain, id);
    if (status == HEXMAP_TOO_LARGE)
        return field_fail(hide, PROBLEM_OVER_LIMIT,
                          "a map has at most %d terrains; name one that no hex of the source has",
                          HEXMAP_KINDS_MAX);
    return check_status(hide, status);
}

static bool cover_hexes(hexmap_draft *draft, const hexmap_map *source, const field *hide,
                        const char *name)
{
    hexmap_id hidden;
    hexmap_id in_source = hexmap_map_find(source, HEXMAP_TERRAINS, name);
    hexmap_box box = hexmap_map_box(source, hexmap_map_grid(source));
    if (!find_or_add_terrain(draft, hide, name, &hidden) ||
        (!hexmap_map_wraps(source) && !check_status(hide, hexmap_draft_reserve(draft, box))))
        return false;
    for (int32_t row = box.row; row < box.row + box.rows; row++) {
        for (int32_t column = box.column; column < box.column + box.columns; column++) {
            hexmap_hex hex = hexmap_hex_at(column, row, box.coords);
            hexmap_id terrain = hexmap_map_cell(source, hex).terrain;
            if (terrain == HEXMAP_NONE)
                continue;
            if (terrain == in_source)
                return field_fail(
                    hide, PROBLEM_BAD_VALUE,
                    "the source has \"%.100s\" at %s, which would pass for hidden; name a terrain "
                    "that none of its hexes has, or a new one",
                    name,
                    describe_hex(hexmap_wrap_hex(source, hex), hexmap_map_settings(source)->coords)
                        .text);
            hexmap_cell cell = {(uint16_t)hidden, 0};
            if (!check_status(hide, hexmap_draft_set_cell(draft, hex, cell)))
                return false;
        }
    }
    return true;
}

hexmap_map *fog_blank(const hexmap_map *source, const char *terrain, problem *error)
{
    field root = field_root(NULL, error);
    field hide = field_child(&root, "hide", NULL);
    hexmap_settings settings = *hexmap_map_settings(source);
    settings.hidden = terrain;
    editor edit = {.coords = settings.coords};
    if (!check_status(&hide, hexmap_draft_new(&settings, &edit.draft)))
        return NULL;
    bool valid = check_status(&hide, copy_definitions(edit.draft, source)) &&
                 cover_hexes(edit.draft, source, &hide, terrain);
    return finish_edit(&edit, valid, error);
}
