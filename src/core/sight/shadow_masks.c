/* Builds the masks by walking each line once, and casts light through a sextant with them. */
#include "core/sight/shadow_masks.h"

#include "core/sight/walk.h"

#include <stdlib.h>

/* This works in the sextant from hextor 0 to hextor 1, where a hex's ring is q and its place -r. */
static void add_side(shadow_masks *masks, hexmap_hex vector, hexmap_side shift, uint64_t bit)
{
    hexmap_hex hex = {0, 0};
    walk chain;
    walk_start(&chain, vector, hexmap_hextor(hex, vector).hextor, shift);
    for (; hex.q <= MASKS_RADIUS_MAX; hex = hexmap_add(hex, walk_on(&chain)->offset))
        masks->of[hex.q][-hex.r].shadow |= bit;
}

/* The directions are the fractions of a Farey sequence, each of which follows from the last two. */
shadow_masks *hexmap_masks_new(void)
{
    shadow_masks *masks = calloc(1, sizeof *masks);
    if (!masks)
        return NULL;
    hexmap_hex vector = {1, 0};
    hexmap_hex next = {MASKS_RADIUS_MAX, -1};
    for (uint64_t bit = 1; bit != 0; bit <<= 2) {
        add_side(masks, vector, HEXMAP_SIDE_RIGHT, bit);
        add_side(masks, vector, HEXMAP_SIDE_LEFT, bit << 1);
        for (hexmap_hex hex = vector; hex.q <= MASKS_RADIUS_MAX; hex = hexmap_add(hex, vector))
            masks->of[hex.q][-hex.r].center = bit;
        int32_t times = (MASKS_RADIUS_MAX + vector.q) / next.q;
        hexmap_hex after = {times * next.q - vector.q, times * next.r - vector.r};
        vector = next;
        next = after;
    }
    return masks;
}

/* A cone's edges are at the ends of a sextant, or in its middle. */
static uint64_t lines_between(const shadow_masks *masks, const sextant *part)
{
    const uint64_t first = masks->of[1][0].center;
    const uint64_t middle = masks->of[2][1].center;
    uint64_t from = part->low < 0 ? first : middle;
    uint64_t past = part->high < 0.25 ? first << 2 : middle << 2;
    return part->high > 0.75 ? 0 - from : past - from;
}

typedef struct beam {
    const shadow_masks *masks;
    const sextant *part;
    const hexmap_map *map;
    int32_t clear_height;
    uint64_t dark;  /* the sides that are blocked */
    uint64_t clear; /* the first bit of each line that reaches the current ring */
    hexmap_hex *seen;
} beam;

/*
 * Lists some places of a ring, and adds their shadows. A place beyond the frame's rim gets the data
 * of some other hex. That does no harm, since the rim has blocked every line that goes there.
 */
FOR_ANY_CUTS void cast_run(beam *light, const plane cells, int32_t ring, int32_t first,
                           sextant_run run)
{
    const sextant *part = light->part;
    const int32_t *heights = light->map->obstacle_heights;
    const hexmap_hex along = part->along;
    const uint32_t along_step = part->along_step;
    hexmap_hex hex = hexmap_add(sextant_hex(part, ring, first), run.shift);
    uint32_t index = sextant_index(part, ring, first) + run.index_shift;
    const hex_masks *masks = light->masks->of[ring];
    for (const hex_masks *own = masks + first; own <= masks + run.last; own++) {
        const hexmap_cell *cell = plane_at(&cells, index < cells.count ? index : 0, sizeof *cell);
        const int64_t blocks = (int64_t)(light->clear_height - heights[cell->terrain]) >> 63;
        const uint64_t listed = cell->terrain != HEXMAP_NONE ? light->clear : 0;
        light->dark |= own->shadow & (uint64_t)blocks;
        *light->seen = hex;
        light->seen += (own->center & listed) != 0;
        hex = hexmap_add(hex, along);
        index += along_step;
    }
}

FOR_ANY_CUTS hexmap_hex *cast_rings(beam light, const plane cells, int cuts, int32_t ring,
                                    bool strict)
{
    for (; light.dark != UINT64_MAX && ring <= light.part->radius; ring++) {
        light.clear = ~(strict ? light.dark | light.dark >> 1 : light.dark & light.dark >> 1);
        int32_t first = 0;
        do {
            sextant_run run = sextant_run_from(light.part, cuts, ring, first, ring);
            cast_run(&light, cells, ring, first, run);
            first = run.last + 1;
        } while (first <= ring);
    }
    return light.seen;
}

hexmap_hex *hexmap_masks_cast(const shadow_masks *masks, const hexmap_map *map, const sextant *part,
                              int32_t ring, int32_t clear_height, bool strict, hexmap_hex *seen)
{
    const beam light = {.masks = masks,
                        .part = part,
                        .map = map,
                        .clear_height = clear_height,
                        .dark = ~lines_between(masks, part),
                        .seen = seen};
    if (map->cells.directory || part->cut_count == 2)
        return cast_rings(light, map->cells, part->cut_count, ring, strict);

    /* This spares each read the test for a page table. */
    const plane dense = {.dense = map->cells.dense, .count = map->cells.count};
    return part->cut_count == 0 ? cast_rings(light, dense, 0, ring, strict)
                                : cast_rings(light, dense, 1, ring, strict);
}
