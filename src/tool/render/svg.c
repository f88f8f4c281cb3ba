/* Writes SVG text and paths. */
#include "tool/render/svg.h"

#include "tool/common/cli.h"

#include <math.h>
#include <stdlib.h>

/* XML has no way to write most control characters, U+FFFE or U+FFFF. */
void svg_text(picture *canvas, const char *text)
{
    for (const char *at = text; *at; at++) {
        if (strncmp(at, "\uFFFE", 3) == 0 || strncmp(at, "\uFFFF", 3) == 0)
            at += 2;
        else if (strchr("<>&", *at))
            fprintf(canvas->out, "&#%d;", *at);
        else
            putc((unsigned char)*at < ' ' ? ' ' : *at, canvas->out);
    }
}

void svg_title(picture *canvas, const char *text)
{
    fputs("<title>", canvas->out);
    svg_text(canvas, text);
    fputs("</title>", canvas->out);
}

const char *svg_color(const hexmap_label *label, const char *fallback)
{
    static const char plain[] =
        "#0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ(),.% ";
    const char *color = label->color;
    bool is_plain = color && *color && !color[strspn(color, plain)] && !strcasestr(color, "url");
    return is_plain ? color : fallback;
}

void path_begin(picture *canvas, const char *format, ...)
{
    fputs("<path ", canvas->out);
    va_list values;
    va_start(values, format);
    vfprintf(canvas->out, format, values);
    va_end(values);
    fputs(" d='", canvas->out);
}

void path_end(picture *canvas, const char *title)
{
    if (!title) {
        fputs("'/>\n", canvas->out);
        return;
    }
    fputs("'>", canvas->out);
    svg_title(canvas, title);
    fputs("</path>\n", canvas->out);
}

void path_move(picture *canvas, hexmap_point to)
{
    canvas->pen = (hexmap_point){round(to.x), round(to.y)};
    fprintf(canvas->out, "M%lld %lld", llround(to.x), llround(to.y));
}

/* Relative steps make a shorter file. They join rounded points, so that errors do not add up. */
static void step_to(picture *canvas, hexmap_point to)
{
    to = (hexmap_point){round(to.x), round(to.y)};
    fprintf(canvas->out, "%lld% lld", llround(to.x - canvas->pen.x), llround(to.y - canvas->pen.y));
    canvas->pen = to;
}

void path_line(picture *canvas, hexmap_point to)
{
    putc('l', canvas->out);
    step_to(canvas, to);
}

void path_curve(picture *canvas, const hexmap_curve *curve)
{
    path_move(canvas, curve->start);
    for (size_t i = 0; i < curve->piece_count; i++) {
        const hexmap_piece *piece = &curve->pieces[i];
        if (piece->kind == HEXMAP_PIECE_LINE) {
            path_line(canvas, piece->to);
            continue;
        }
        fprintf(canvas->out, "a%.0f %.0f 0 %d %d ", piece->radius, piece->radius,
                fabs(piece->sweep) > 180, piece->sweep < 0);
        step_to(canvas, piece->to);
    }
}

/* An overview is too coarse for curves to show, so its routes are straight lines. */
static void path_rough_route(picture *canvas, const hexmap_hex *hexes, size_t count)
{
    path_move(canvas, hexmap_layout_center(&canvas->hex_layout, hexes[0]));
    hexmap_hex last = hexes[0];
    for (size_t i = 1; i < count; i++) {
        if (i + 1 == count || hexmap_range(last, hexes[i]) >= canvas->stride) {
            last = hexes[i];
            path_line(canvas, hexmap_layout_center(&canvas->hex_layout, last));
        }
    }
}

static void path_unbroken_route(picture *canvas, const hexmap_hex *hexes, size_t count)
{
    hexmap_curve curve;
    if (canvas->stride > 1 ||
        hexmap_curve_route(&canvas->hex_layout, hexes, count, &curve) != HEXMAP_OK) {
        path_rough_route(canvas, hexes, count);
        return;
    }
    path_curve(canvas, &curve);
    hexmap_curve_free(&curve);
}

static bool crosses_seam(const picture *canvas, hexmap_hex from, hexmap_hex to)
{
    return !hexmap_equal(hexmap_wrap_nearest(canvas->map, from, to), to);
}

/* A route is cut where it crosses the seam, and each part runs on by a step, off the map's edge. */
void path_route(picture *canvas, const hexmap_hex *hexes, size_t count)
{
    hexmap_hex *part = require_memory(calloc(count + 2, sizeof *part));
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && crosses_seam(canvas, hexes[i - 1], hexes[i])) {
            part[length++] = hexmap_wrap_nearest(canvas->map, hexes[i - 1], hexes[i]);
            path_unbroken_route(canvas, part, length);
            part[0] = hexmap_wrap_nearest(canvas->map, hexes[i], hexes[i - 1]);
            length = 1;
        }
        part[length++] = hexes[i];
    }
    path_unbroken_route(canvas, part, length);
    free(part);
}

void path_shot(picture *canvas, hexmap_hex from, hexmap_hex aimed_at)
{
    hexmap_hex to = hexmap_wrap_hex(canvas->map, aimed_at);
    path_unbroken_route(canvas, (hexmap_hex[]){from, aimed_at}, 2);
    if (!hexmap_equal(to, aimed_at))
        path_unbroken_route(canvas,
                            (hexmap_hex[]){hexmap_add(from, hexmap_subtract(to, aimed_at)), to}, 2);
}

void path_edge(picture *canvas, hexmap_hex tile, int hextor)
{
    int first = (hextor + HEXMAP_HEXTORS - 1) % HEXMAP_HEXTORS;
    path_move(canvas, hexmap_layout_corner(&canvas->tile_layout, tile, first));
    path_line(canvas, hexmap_layout_corner(&canvas->tile_layout, tile, hextor));
}

void path_region(picture *canvas, const hexmap_hex *tiles, size_t count)
{
    hexmap_outline outline;
    require_ok(hexmap_outline_trace(&canvas->tile_layout, tiles, count, &outline));
    for (size_t ring = 0; ring < outline.ring_count; ring++) {
        path_move(canvas, outline.corners[outline.starts[ring]]);
        for (size_t i = outline.starts[ring] + 1; i < outline.starts[ring + 1]; i++)
            path_line(canvas, outline.corners[i]);
        fputs("z\n", canvas->out);
    }
    hexmap_outline_free(&outline);
}

/* A total order, so that the picture is the same with any qsort. */
static int compare_items(const void *left, const void *right)
{
    const keyed_tile *a = left;
    const keyed_tile *b = right;
    if (a->key != b->key)
        return a->key - b->key;
    if (a->tile.r != b->tile.r)
        return a->tile.r - b->tile.r;
    return a->tile.q != b->tile.q ? a->tile.q - b->tile.q : a->hextor - b->hextor;
}

void sort_by_key(keyed_tile *items, size_t count)
{
    qsort(items, count, sizeof *items, compare_items);
}

void draw_regions(picture *canvas, keyed_tile *items, size_t count,
                  const char *(*begin)(picture *canvas, int32_t key))
{
    sort_by_key(items, count);
    hexmap_hex *tiles = require_memory(calloc(count + 1, sizeof *tiles));
    size_t gathered = 0;
    for (size_t i = 0; i < count; i++) {
        tiles[gathered++] = items[i].tile;
        if (i + 1 < count && items[i + 1].key == items[i].key)
            continue;
        const char *title = begin(canvas, items[i].key);
        path_region(canvas, tiles, gathered);
        path_end(canvas, title);
        gathered = 0;
    }
    free(tiles);
}
