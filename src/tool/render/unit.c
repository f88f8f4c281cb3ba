/* Draws a unit's facings as arrowheads, its body as an outline, and its turns as numbered disks. */
#include "tool/render/unit.h"

#include "tool/render/svg.h"

/* A point that is `ahead` of the way to a neighbour's centre, and `aside` as much to one side. */
static hexmap_point toward(hexmap_point at, hexmap_point neighbor, double ahead, double aside)
{
    double x = neighbor.x - at.x;
    double y = neighbor.y - at.y;
    return (hexmap_point){at.x + ahead * x - aside * y, at.y + ahead * y + aside * x};
}

void draw_facings(picture *canvas, const unit_places *places)
{
    if (!places->facings)
        return;
    path_begin(canvas, "id='facings' fill='#35095f' stroke='#fff' stroke-width='4'");
    for (size_t i = 0; i < places->count; i++) {
        hexmap_hex faced = hexmap_neighbor(places->hexes[i], places->facings[i]);
        hexmap_point at = hexmap_layout_center(&canvas->hex_layout, places->hexes[i]);
        hexmap_point to = hexmap_layout_center(&canvas->hex_layout, faced);
        path_move(canvas, toward(at, to, 0.49, 0));
        path_line(canvas, toward(at, to, 0.33, 0.12));
        path_line(canvas, toward(at, to, 0.33, -0.12));
        path_line(canvas, toward(at, to, 0.49, 0));
    }
    path_end(canvas, NULL);
}

static void draw_body(picture *canvas, const unit_places *move, size_t index,
                      const hexmap_profile *profile)
{
    hexmap_hex anchor = move->hexes[index];
    int facing = move->facings ? move->facings[index] : 0;
    hexmap_hex body[HEXMAP_FOOTPRINT_MAX + 1] = {anchor};
    for (size_t i = 0; i < profile->footprint_count; i++) {
        hexmap_hex part = hexmap_rotate(hexmap_add(anchor, profile->footprint[i]), anchor, facing);
        body[i + 1] = hexmap_wrap_hex(canvas->map, part);
    }
    path_begin(canvas, "class='body' fill='#f3e6ff' fill-opacity='.6' stroke-width='14'");
    path_region(canvas, body, profile->footprint_count + 1);
    path_end(canvas, NULL);
}

void draw_bodies(picture *canvas, const unit_places *move, const hexmap_profile *profile)
{
    if (profile->footprint_count == 0 || move->count == 0)
        return;
    draw_body(canvas, move, 0, profile);
    if (move->count > 1)
        draw_body(canvas, move, move->count - 1, profile);
}

void draw_turn_ends(picture *canvas, const unit_places *move)
{
    if (!move->turns)
        return;
    fputs("<g id='turns' stroke-width='8' font-size='56' font-weight='bold'>\n", canvas->out);
    for (size_t i = 0; i < move->turn_count; i++) {
        if (i + 1 < move->turn_count && move->turns[i + 1] == move->turns[i])
            continue;
        hexmap_point at = hexmap_layout_center(&canvas->hex_layout, move->hexes[i]);
        fprintf(canvas->out,
                "<circle cx='%.0f' cy='%.0f' r='40' fill='#fff'/>"
                "<text x='%.0f' y='%.0f' fill='#35095f' stroke='none'>%.0f</text>\n",
                at.x, at.y, at.x, at.y + 20, (double)move->turns[i]);
    }
    fputs("</g>\n", canvas->out);
}
