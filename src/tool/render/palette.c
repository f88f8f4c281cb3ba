/* Reads the palette that is compiled into the tool, and chooses each terrain's look by its name. */
#include "tool/render/palette.h"

#include "base/embedded.h"
#include "tool/common/cli.h"
#include "json/field.h"

#include <limits.h>
#include <regex.h>
#include <stdlib.h>

/* These and the strides below are the same in src/web/draw/palette.js. */
enum {
    DISTINCT = 36, /* the distance in RGB at which two colours are easy to tell apart */
    TRIES = 48,
    MOST_COMPARED = 128
};

typedef struct rgb {
    int channels[3];
} rgb;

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
    const char *hidden = hexmap_map_settings(map)->hidden;
    terrain_look look = {.symbol = family->index,
                         .one_in = node_member(family->json, "symbol") ? 1 : 0};
    snprintf(look.color, sizeof look.color, "%s", text_of(field_member(family, "color")));
    require(optional_int32(family, "one_in", 1, INT32_MAX, &look.one_in));
    const char *pattern = text_of(field_member(family, "names"));
    regex_t names;
    if (regcomp(&names, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
        fail("palette.json: cannot compile the regular expression %s", pattern);
    for (size_t id = 1; id <= hexmap_map_count(map, HEXMAP_TERRAINS); id++) {
        const char *name = hexmap_map_terrain(map, (hexmap_id)id)->label.name;
        if (hidden && strcmp(name, hidden) == 0)
            name = "fog";
        if (!*terrains[id].color && regexec(&names, name, 0, NULL, 0) == 0)
            terrains[id] = look;
    }
    regfree(&names);
}

static int compare_names(const void *a, const void *b, void *map)
{
    return strcmp(hexmap_map_terrain(map, *(const hexmap_id *)a)->label.name,
                  hexmap_map_terrain(map, *(const hexmap_id *)b)->label.name);
}

/* False unless the colour is written as #rrggbb. */
static bool read_rgb(const char *color, rgb *read)
{
    if (!color || *color != '#' || strspn(color + 1, "0123456789abcdefABCDEF") != 6 || color[7])
        return false;
    long bits = strtol(color + 1, NULL, 16);
    *read = (rgb){{(int)(bits >> 16), (int)(bits >> 8 & 255), (int)(bits & 255)}};
    return true;
}

/* The squared distance to the nearest of the colours that were taken last. */
static int gap_to(rgb color, const rgb *taken, size_t count)
{
    int gap = INT_MAX;
    for (size_t i = count > MOST_COMPARED ? count - MOST_COMPARED : 0; i < count; i++) {
        int sum = 0;
        for (int channel = 0; channel < 3; channel++) {
            int difference = color.channels[channel] - taken[i].channels[channel];
            sum += difference * difference;
        }
        gap = sum < gap ? sum : gap;
    }
    return gap;
}

/*
 * Tries colours ever farther from the wanted one, until one is distinct from those that are taken.
 * If none is, it gives the most distinct.
 */
static rgb distinct_color(rgb wanted, const rgb *taken, size_t count)
{
    static const int strides[] = {73, 127, 181};
    rgb best = wanted;
    int widest = -1;
    for (int attempt = 0; attempt < TRIES && widest < DISTINCT * DISTINCT; attempt++) {
        rgb color;
        for (int channel = 0; channel < 3; channel++) {
            int scatter = ((int)count + attempt) * strides[channel] % 241 - 120;
            int value = wanted.channels[channel] + scatter * attempt / TRIES;
            color.channels[channel] = value < 0 ? 0 : value > 255 ? 255 : value;
        }
        int gap = gap_to(color, taken, count);
        if (gap > widest) {
            best = color;
            widest = gap;
        }
    }
    return best;
}

/* Changes the colours that are too like another's. The terrains choose in the order of `ids`. */
static void separate_colors(const hexmap_map *map, const hexmap_id *ids, terrain_look *terrains)
{
    size_t count = hexmap_map_count(map, HEXMAP_TERRAINS);
    rgb *taken = require_memory(calloc(count + 1, sizeof *taken));
    size_t used = 0;
    for (size_t i = 0; i < count; i++)
        used += read_rgb(hexmap_map_terrain(map, ids[i])->label.color, &taken[used]);
    for (size_t i = 0; i < count; i++) {
        terrain_look *look = &terrains[ids[i]];
        rgb color;
        if (hexmap_map_terrain(map, ids[i])->label.color || !read_rgb(look->color, &color))
            continue;
        color = distinct_color(color, taken, used);
        taken[used++] = color;
        snprintf(look->color, sizeof look->color, "#%02hhx%02hhx%02hhx",
                 (unsigned char)color.channels[0], (unsigned char)color.channels[1],
                 (unsigned char)color.channels[2]);
    }
    free(taken);
}

/* Terrains of no family take the colours of a list in turn, in the order of all terrains' names. */
static void complete_colors(const field *root, const hexmap_map *map, terrain_look *terrains)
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
        terrain_look *look = &terrains[ids[i]];
        if (!*look->color)
            snprintf(look->color, sizeof look->color, "%s",
                     text_of(field_element(&list, i % length)));
    }
    separate_colors(map, ids, terrains);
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
    complete_colors(&root, map, terrains);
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
