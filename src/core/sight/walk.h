/*
 * Grid traversal in integers: the chain of hexes that one side of a line crosses. A side is the
 * line shifted by an infinitesimal to the left or right, so it never runs through a corner.
 *
 * A line leaves each hex by the edge at its nearest facing, or by the edge to the left or right of
 * that one. Which it is depends on how the line passes the two corners of the edge ahead.
 */
#ifndef CORE_SIGHT_WALK_H
#define CORE_SIGHT_WALK_H

#include <hexmap/sight.h>

/* `leftward` is how far a step moves to the left of the line: a cross product with its vector. */
typedef struct step {
    int hextor;
    hexmap_hex offset;
    int64_t leftward;
} step;

typedef struct walk {
    step left, ahead, right;
    int64_t leftward;    /* of the hex that it has reached, times 6 */
    int64_t least, most; /* from a hex within these, it steps ahead */
} walk;

static inline void set_step(step *way, hexmap_hex vector, int hextor, hexmap_hex offset)
{
    way->hextor = hextor;
    way->offset = offset;
    way->leftward = (int64_t)vector.r * offset.q - (int64_t)vector.q * offset.r;
}

/*
 * How far left of the line a hex is, times 6, if the side runs through its corner between two
 * steps. A corner is a third of their sum, and doubling makes the shift less than any real
 * distance.
 */
static inline int64_t corner_limit(const step *first, const step *second, hexmap_side shift)
{
    return shift - 2 * (first->leftward + second->leftward);
}

/* `hextor` is a facing nearest to the vector. */
static inline void walk_start(walk *chain, hexmap_hex vector, int hextor, hexmap_side shift)
{
    const hexmap_hex ahead = hexmap_neighbor((hexmap_hex){0, 0}, hextor);
    const hexmap_hex left = {ahead.q + ahead.r, -ahead.q};
    set_step(&chain->ahead, vector, hextor, ahead);
    set_step(&chain->left, vector, hextor < HEXMAP_HEXTORS - 1 ? hextor + 1 : 0, left);
    set_step(&chain->right, vector, (hextor > 0 ? hextor : HEXMAP_HEXTORS) - 1,
             hexmap_subtract(ahead, left));
    chain->leftward = 0;
    chain->least = corner_limit(&chain->ahead, &chain->left, shift);
    chain->most = corner_limit(&chain->ahead, &chain->right, shift);
}

/* Takes the next step, and returns it. */
static inline const step *walk_on(walk *chain)
{
    const step *taken = &chain->ahead;
    if (chain->leftward < chain->least)
        taken = &chain->left;
    else if (chain->leftward > chain->most)
        taken = &chain->right;
    chain->leftward += 6 * taken->leftward;
    return taken;
}

#endif
