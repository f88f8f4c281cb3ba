/* Draws what a move's answer tells of the unit: its facings, its body and its turns. */
#ifndef TOOL_RENDER_UNIT_H
#define TOOL_RENDER_UNIT_H

#include "tool/render/picture.h"

/* The places of a unit. Its `facings` and `turns` may be NULL. */
typedef struct unit_places {
    const hexmap_hex *hexes;
    const int *facings;
    size_t count;
    const int64_t *turns; /* for the first `turn_count` of them */
    size_t turn_count;
} unit_places;

/* An arrowhead inside each hex, at the side that the unit faces. */
void draw_facings(picture *canvas, const unit_places *places);

/* Outlines the body at the first and last places of a move. */
void draw_bodies(picture *canvas, const unit_places *move, const hexmap_profile *profile);

/* Writes the turn's number at the last place that a move reaches in each turn. */
void draw_turn_ends(picture *canvas, const unit_places *move);

#endif
