/* Reads the palette that is compiled into the tool, and chooses each terrain's look by its name. */
#include "tool/render/palette.h"

#include "base/embedded.h"
#include "tool/common/cli.h"
#include "json/field.h"

#include <regex.h>
#include <stdlib.h>

static problem error;

/* Exits if the palette could not be read. */
static void require(bool was_read)
{
    if (!was_read)
        fail("palette.json: %s", error.detail);
}

static const char *text_of(field value)
{
    const char *text = NULL;
    require(read_text(&value, &text));
    return text;
}

/* Gives the family's look to each terrain that has none yet, and whose name matches. */
static void apply_family(const field *family, const hexmap_map *map, terrain_look *terrains)
{
    terrain_look look = {text_of(field_member(family, "color")), family->index,
                         node_member(family->json, "symbol") ? 1 : 0};
    require(optional_int32(family, "one_in", 1, INT32_MAX, &look.one_in));
    const char *pattern = text_of(field_member(family, "names"));
    regex_t names;
    if (regcomp(&names, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
        fail("palette.json: cannot compile the regular expression %s", pattern);
    for (size_t id = 1; id <= hexmap_map_count(map, HEXMAP_TERRAINS); id++) {
        const char *name = hexmap_map_terrain(map, (hexmap_id)id)->label.name;
        if (!terrains[id].color && regexec(&names, name, 0, NULL, 0) == 0)
            terrains[id] = look;
    }
    regfree(&names);
}

static int compare_names(const void *a, const void *b, void *map)
{
    return strcmp(hexmap_map_terrain(map, *(const hexmap_id *)a)->label.name,
                  hexmap_map_terrain(map, *(const hexmap_id *)b)->label.name);
}

/* Terrains of no family take the colours of a list in turn, in the order of all terrains' names. */
static void apply_spare_colors(const field *root, const hexmap_map *map, terrain_look *terrains)
{
    size_t count = hexmap_map_count(map, HEXMAP_TERRAINS);
    hexmap_id *ids = require_memory(calloc(count + 1, sizeof *ids));
    for (size_t i = 0; i < count; i++)
        ids[i] = (hexmap_id)(i + 1);
    qsort_r(ids, count, sizeof *ids, compare_names, (void *)map);
    for (size_t i = 0; i < count; i++) {
        bool is_impassable = hexmap_map_terrain(map, ids[i])->cost == HEXMAP_IMPASSABLE;
        field list = field_member(root, is_impassable ? "impassable" : "passable");
        size_t length = 0;
        require(read_array(&list, &length) && length > 0);
        if (!terrains[ids[i]].color)
            terrains[ids[i]].color = text_of(field_element(&list, i % length));
    }
    free(ids);
}

palette palette_for(const hexmap_map *map)
{
    const embedded_file *file = embedded_find("src/web/draw/palette.json");
    field root = field_root(parse_json(file->bytes, file->size, &error), &error);
    require(root.json);
    size_t count = hexmap_map_count(map, HEXMAP_TERRAINS);
    terrain_look *terrains = require_memory(calloc(count + 1, sizeof *terrains));
    field families = field_member(&root, "families");
    FOR_EACH_ELEMENT (family, &families)
        apply_family(&family, map, terrains);
    apply_spare_colors(&root, map, terrains);
    return (palette){root.json, terrains};
}

const char *palette_color(const palette *colors, const char *name)
{
    field named = field_root(node_member(colors->json, "colors"), &error);
    return text_of(field_member(&named, name));
}

/* A mark's colour is #rrggbbaa. Not every SVG viewer reads that, so the opacity is split off. */
static void write_mark(const field *mark, FILE *out)
{
    const char *color = text_of(field_member(mark, "color"));
    double opacity = (double)strtol(color + strlen("#rrggbb"), NULL, 16) / 255;
    double width = 0;
    require(optional_real(mark, "width", 0, 100, &width));
    fprintf(out, "<path %s='%.7s' opacity='%.2f' stroke-width='%g' d='%s'/>",
            width > 0 ? "stroke" : "fill", color, opacity, width,
            text_of(field_member(mark, "path")));
}

void palette_write_symbols(const palette *colors, FILE *out)
{
    field families = field_root(node_member(colors->json, "families"), &error);
    FOR_EACH_ELEMENT (family, &families) {
        field symbol = field_member(&family, "symbol");
        if (field_is_absent(&symbol))
            continue;
        /* Symbols are made for a hex 100 wide, and a tile is 173 wide. */
        fprintf(out, "<g id='symbol%zu' transform='scale(1.73)'>", family.index);
        FOR_EACH_ELEMENT (mark, &symbol)
            write_mark(&mark, out);
        fputs("</g>\n", out);
    }
}
