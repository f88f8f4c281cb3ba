/* Draws what stands on the ground: barriers, roads, markers, and hexes' numbers. */
#include "tool/common/cli.h"
#include "tool/render/svg.h"

#include <stdlib.h>

enum {
    ROAD_STRIDE_MAX = 4, /* in a coarser overview, roads would hide the land */
    MARKERS_MAX = 2000,  /* and so would more markers than this */
    NAMES_MAX = 200
};

static void begin_barrier(picture *canvas, const hexmap_barrier *barrier)
{
    bool solid = barrier->cost == HEXMAP_IMPASSABLE;
    path_begin(
        canvas, "stroke='%s' stroke-width='%d'",
        svg_color(&barrier->label, palette_color(&canvas->colors, solid ? "impassable_barrier"
                                                                        : "passable_barrier")),
        solid ? 28 : 22);
}

/* Each edge is drawn by one of its hexes, but one on the seam shows on both sides of the map. */
static bool draws_side(const picture *canvas, hexmap_hex hex, int hextor)
{
    hexmap_hex beyond = hexmap_neighbor(hex, hextor);
    return hextor < HEXMAP_HEXTORS / 2 ||
           !hexmap_equal(beyond, hexmap_wrap_hex(canvas->map, beyond));
}

void draw_barriers(picture *canvas)
{
    if (canvas->stride > 1)
        return;
    keyed_tile *edges =
        require_memory(calloc(2 * hexmap_map_edge_count(canvas->map) + 1, sizeof *edges));
    size_t count = 0;
    for (size_t i = 0; i < canvas->tile_count; i++) {
        for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
            hexmap_id barrier = hexmap_map_edge(canvas->map, canvas->tiles[i], hextor);
            if (barrier != HEXMAP_NONE && draws_side(canvas, canvas->tiles[i], hextor))
                edges[count++] = (keyed_tile){canvas->tiles[i], (int32_t)barrier, hextor};
        }
    }
    sort_by_key(edges, count);

    fputs("<g id='barriers'>\n", canvas->out);
    for (size_t i = 0; i < count; i++) {
        const hexmap_barrier *barrier = hexmap_map_barrier(canvas->map, (hexmap_id)edges[i].key);
        if (i == 0 || edges[i - 1].key != edges[i].key)
            begin_barrier(canvas, barrier);
        path_edge(canvas, edges[i].tile, edges[i].hextor);
        if (i + 1 == count || edges[i + 1].key != edges[i].key)
            path_end(canvas, barrier->label.name);
    }
    fputs("</g>\n", canvas->out);
    free(edges);
}

static bool shows_road(const picture *canvas, const hexmap_road *road)
{
    for (size_t i = 0; i < road->hex_count; i++) {
        if (picture_shows(canvas, road->hexes[i]))
            return true;
    }
    return false;
}

/* Adds a curve to the open path. Gives false if the road's nodes cannot be joined by one. */
static bool path_join(picture *canvas, hexmap_join join)
{
    hexmap_curve curve;
    if (hexmap_curve_join(&join, &curve) != HEXMAP_OK)
        return false;
    path_curve(canvas, &curve);
    hexmap_curve_free(&curve);
    return true;
}

static void path_road(picture *canvas, const hexmap_road *road)
{
    hexmap_join join = {
        picture_point(canvas, road->join.from1), picture_point(canvas, road->join.node1),
        picture_point(canvas, road->join.node2), picture_point(canvas, road->join.from2)};
    if (!road->has_join || !path_join(canvas, join))
        path_route(canvas, road->hexes, road->hex_count);
}

static hexmap_point halfway(hexmap_point a, hexmap_point b)
{
    return (hexmap_point){(a.x + b.x) / 2, (a.y + b.y) / 2};
}

/* Adds the parts of a bridge that lie over impassable hexes to the open path. */
static void path_decks(picture *canvas, const hexmap_road *road)
{
    for (size_t i = 1; road->bridge && !road->has_join && i + 1 < road->hex_count; i++) {
        hexmap_id terrain = hexmap_map_cell(canvas->map, road->hexes[i]).terrain;
        if (hexmap_map_terrain(canvas->map, terrain)->cost != HEXMAP_IMPASSABLE)
            continue;
        hexmap_point before = picture_center_near(canvas, road->hexes[i], road->hexes[i - 1]);
        hexmap_point here = hexmap_layout_center(&canvas->hex_layout, road->hexes[i]);
        hexmap_point after = picture_center_near(canvas, road->hexes[i], road->hexes[i + 1]);
        path_join(canvas,
                  (hexmap_join){before, halfway(before, here), halfway(here, after), after});
    }
}

static void path_every_road(picture *canvas, void (*path_one)(picture *, const hexmap_road *))
{
    for (hexmap_id id = 1; id <= hexmap_map_count(canvas->map, HEXMAP_ROADS); id++) {
        const hexmap_road *road = hexmap_map_road(canvas->map, id);
        if (shows_road(canvas, road))
            path_one(canvas, road);
    }
}

/* Every road's border goes under every road's surface, so that junctions merge. */
void draw_roads(picture *canvas)
{
    if (canvas->stride > ROAD_STRIDE_MAX)
        return;
    bool detailed = canvas->stride == 1;
    fputs("<g id='roads'>\n", canvas->out);
    if (detailed) {
        path_begin(canvas, "stroke='%s' stroke-width='%.0f' stroke-linecap='butt'",
                   palette_color(&canvas->colors, "bridge"), 72 * canvas->zoom);
        path_every_road(canvas, path_decks);
        path_end(canvas, NULL);
        path_begin(canvas, "stroke='%s' stroke-opacity='.75' stroke-width='%.0f'",
                   palette_color(&canvas->colors, "road_edge"), 42 * canvas->zoom);
        path_every_road(canvas, path_road);
        path_end(canvas, NULL);
    }
    for (hexmap_id id = 1; id <= hexmap_map_count(canvas->map, HEXMAP_ROADS); id++) {
        const hexmap_road *road = hexmap_map_road(canvas->map, id);
        if (!shows_road(canvas, road))
            continue;
        path_begin(canvas, "stroke='%s' stroke-width='%.0f'",
                   svg_color(&road->label,
                             palette_color(&canvas->colors, detailed ? "road" : "road_edge")),
                   detailed ? 26 * canvas->zoom : 26);
        path_road(canvas, road);
        path_end(canvas, road->label.name);
    }
    fputs("</g>\n", canvas->out);
}

void draw_numbers(picture *canvas)
{
    hexmap_coords coords = hexmap_map_settings(canvas->map)->coords;
    bool is_triple = hexmap_coords_dimensions(coords) == 3;
    fprintf(canvas->out, "<g id='numbers' fill='#10202c' fill-opacity='.8' font-size='%d'>\n",
            is_triple ? 26 : 36);
    for (size_t i = 0; i < canvas->tile_count; i++) {
        hexmap_point at = hexmap_layout_center(&canvas->tile_layout, canvas->tiles[i]);
        hexmap_position numbers = hexmap_to_coords(tile_hex(canvas, canvas->tiles[i]), coords);
        fprintf(canvas->out, "<text x='%.0f' y='%.0f'>%d,%d", at.x,
                at.y - canvas->tile_layout.height / 5, numbers.x, numbers.y);
        if (is_triple)
            fprintf(canvas->out, ",%d", numbers.z);
        fputs("</text>\n", canvas->out);
    }
    fputs("</g>\n", canvas->out);
}

/* A name is written twice, its halo first, since some viewers cannot put a stroke under a fill. */
static void draw_name(picture *canvas, const char *name, hexmap_point at)
{
    static const char *const styles[] = {"stroke='#fffaf0' stroke-opacity='.85' stroke-width='22'",
                                         "fill='#2b2118'"};
    /* A name near the picture's edge is aligned to run inwards, so that it is not cut off. */
    hexmap_point size = picture_point(canvas, canvas->frame.max);
    double half_width = 27 * canvas->zoom * (double)strlen(name);
    const char *anchor = at.x < half_width            ? "start"
                         : size.x - at.x < half_width ? "end"
                                                      : "middle";
    int rise = at.y < 140 * canvas->zoom ? 112 : -56;
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        fprintf(canvas->out, "<text y='%d' text-anchor='%s' %s>", rise, anchor, styles[i]);
        svg_text(canvas, name);
        fputs("</text>", canvas->out);
    }
}

void draw_markers(picture *canvas)
{
    size_t count = hexmap_map_count(canvas->map, HEXMAP_MARKERS);
    size_t shown = 0;
    for (hexmap_id id = 1; id <= count; id++)
        shown += picture_shows(canvas, hexmap_map_marker(canvas->map, id)->hex);
    if (shown > MARKERS_MAX && canvas->stride > 1)
        return;

    fputs("<g id='markers' font-size='88' font-weight='bold'>\n", canvas->out);
    for (hexmap_id id = 1; id <= count; id++) {
        const hexmap_marker *marker = hexmap_map_marker(canvas->map, id);
        if (!picture_shows(canvas, marker->hex))
            continue;
        hexmap_point at = hexmap_layout_center(&canvas->hex_layout, marker->hex);
        fprintf(canvas->out, "<g transform='translate(%.0f %.0f) scale(%.3g)'>", at.x, at.y,
                canvas->zoom);
        svg_title(canvas, marker->label.name);
        fprintf(canvas->out, "<circle r='28' fill='%s' stroke='#fffaf0' stroke-width='12'/>",
                svg_color(&marker->label, palette_color(&canvas->colors, "marker")));
        if (shown <= NAMES_MAX)
            draw_name(canvas, marker->label.name, at);
        fputs("</g>\n", canvas->out);
    }
    fputs("</g>\n", canvas->out);
}
