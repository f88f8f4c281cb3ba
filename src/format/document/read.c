/* Reads a whole document: its settings, its terrains, its grid or shape, and then the rest. */
#include "format/document/edit.h"
#include "format/document/symbols.h"

const char *const shape_names[] = {[HEXMAP_HEXAGON] = "hexagon",
                                   [HEXMAP_CIRCLE] = "circle",
                                   [HEXMAP_RECTANGLE] = "rectangle",
                                   NULL};

static bool check_hex_source(const field *document, bool importing)
{
    field grid = field_member(document, "grid");
    field shape = field_member(document, "shape");
    field import = field_member(document, "import");
    field fill = field_member(document, "fill");
    field cells = field_member(document, "cells");
    int sources = !field_is_absent(&grid) + !field_is_absent(&shape) + importing;
    if (!field_is_absent(&import) && !importing)
        return field_fail(&import, PROBLEM_BAD_MAP,
                          "only a document in a file can import; send what `hexmap export` makes "
                          "of it instead");
    if (sources > 1)
        return field_fail(field_is_absent(&shape) ? &grid : &shape, PROBLEM_BAD_MAP,
                          "give only one of \"grid\", \"shape\" and \"import\"");
    if (sources == 0 && field_is_absent(&cells))
        return field_fail(&grid, PROBLEM_BAD_MAP,
                          "missing; give the map's hexes as \"grid\", \"shape\", \"import\" or "
                          "\"cells\"");
    if (!field_is_absent(&fill) && field_is_absent(&shape))
        return field_fail(&fill, PROBLEM_BAD_MAP,
                          "only a \"shape\" is filled; add one, or drop this");
    return true;
}

static bool check_format(const field *document)
{
    field format = field_member(document, "format");
    const char *version = node_text(format.json);
    return (version && strcmp(version, DOCUMENT_FORMAT) == 0) ||
           field_expected(&format, "\"" DOCUMENT_FORMAT "\"");
}

static bool check_top_level(const field *document, bool importing)
{
    field terrains = field_member(document, "terrains");
    bool is_public;
    if (!read_object(document, NULL) || !check_format(document) ||
        !check_fields(document, &document_table))
        return false;
    if (!importing && field_is_absent(&terrains))
        return field_expected(&terrains, "the map's terrains, such as {\"grass\": {\"cost\": 1}}");
    return optional_boolean(document, "public", &is_public) &&
           check_hex_source(document, importing);
}

static bool read_settings(const field *document, const hexmap_settings *imported,
                          hexmap_settings *settings)
{
    /* The other settings' defaults depend on the coords. */
    field named = field_member(document, "coords");
    hexmap_coords coords = HEXMAP_AXIAL;
    if (!field_is_absent(&named) && !read_coords(&named, &coords))
        return false;
    *settings = imported ? *imported : hexmap_settings_defaults(coords);
    return read_fields(document, &document_table, NULL, settings) && check_wrap(document, settings);
}

static bool read_shape(const field *value, hexmap_shape *shape)
{
    static const char *const round[] = {"type", "radius", NULL};
    static const char *const square[] = {"type", "width", "height", NULL};
    field type = field_member(value, "type");
    field radius = field_member(value, "radius");
    field width = field_member(value, "width");
    field height = field_member(value, "height");
    int index;
    if (!read_object(value, NULL) || !read_choice(&type, shape_names, &index))
        return false;
    *shape = (hexmap_shape){.type = (hexmap_shape_type)index};
    if (shape->type != HEXMAP_RECTANGLE)
        return read_object(value, round) &&
               read_int32(&radius, 0, HEXMAP_COORD_MAX, &shape->radius);
    return read_object(value, square) &&
           read_int32(&width, 1, 2 * HEXMAP_COORD_MAX + 1, &shape->width) &&
           read_int32(&height, 1, 2 * HEXMAP_COORD_MAX + 1, &shape->height);
}

static bool apply_grid_or_shape(const editor *edit, const field *document)
{
    field grid = field_member(document, "grid");
    field outline = field_member(document, "shape");
    field fill = field_member(document, "fill");
    if (!field_is_absent(&grid))
        return apply_grid(edit, &grid);
    if (field_is_absent(&outline))
        return true;
    hexmap_shape shape;
    hexmap_id terrain;
    return read_shape(&outline, &shape) &&
           read_name(&fill, edited_map(edit), HEXMAP_TERRAINS, &terrain) &&
           check_status(&outline, hexmap_draft_fill(edit->draft, shape, terrain));
}

static bool begin_draft(const field *document, const hexmap_settings *imported, arena *memory,
                        editor *edit)
{
    hexmap_settings settings;
    if (!read_settings(document, imported, &settings))
        return blame_the_map(document->error);
    *edit = (editor){.coords = settings.coords, .memory = memory, .wrap = settings.wrap};
    settings.wrap = (hexmap_wrap){0};
    return check_status(document, hexmap_draft_new(&settings, &edit->draft));
}

bool document_begin(const field *document, const hexmap_settings *imported, arena *memory,
                    editor *edit)
{
    if (!check_top_level(document, imported != NULL))
        return blame_the_map(document->error);
    return begin_draft(document, imported, memory, edit);
}

bool document_begin_export(const field *document, arena *memory, editor *edit)
{
    return check_format(document) && begin_draft(document, NULL, memory, edit);
}

hexmap_map *document_end(const editor *edit, const field *document, bool valid)
{
    valid = valid && apply_definitions(edit, document, HEXMAP_TERRAINS) &&
            check_symbols(document, edited_map(edit)) && apply_grid_or_shape(edit, document) &&
            apply_contents(edit, document);
    hexmap_map *map = finish_edit(edit, valid, document->error);
    if (!map)
        blame_the_map(document->error);
    return map;
}

hexmap_map *document_read(const field *document, arena *memory)
{
    editor edit = {0};
    return document_begin(document, NULL, memory, &edit) ? document_end(&edit, document, true)
                                                         : NULL;
}
