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
    hexmap_side shift;
    int64_t leftward; /* of the hex that it has reached */
} walk;

static inline step step_along(hexmap_hex vector, int hextor)
{
    hexmap_hex offset = hexmap_neighbor((hexmap_hex){0, 0}, hextor);
    int64_t leftward = (int64_t)vector.r * offset.q - (int64_t)vector.q * offset.r;
    return (step){(hextor + HEXMAP_HEXTORS) % HEXMAP_HEXTORS, offset, leftward};
}

/* `hextor` is a facing nearest to the vector. */
static inline walk walk_start(hexmap_hex vector, int hextor, hexmap_side shift)
{
    return (walk){.left = step_along(vector, hextor + 1),
                  .ahead = step_along(vector, hextor),
                  .right = step_along(vector, hextor - 1),
                  .shift = shift};
}

/* Takes the next step, and returns it. */
static inline const step *walk_on(walk *chain)
{
    /*
     * How far left of the line the two corners are, times 3: a corner is a third of the sum of the
     * two steps beside it. Doubling them below makes the shift smaller than any real distance.
     */
    int64_t left_corner = 3 * chain->leftward + chain->ahead.leftward + chain->left.leftward;
    int64_t right_corner = 3 * chain->leftward + chain->ahead.leftward + chain->right.leftward;
    const step *taken = &chain->ahead;
    if (2 * left_corner < chain->shift)
        taken = &chain->left;
    else if (2 * right_corner > chain->shift)
        taken = &chain->right;
    chain->leftward += taken->leftward;
    return taken;
}

#endif
