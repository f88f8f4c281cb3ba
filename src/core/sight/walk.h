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

static inline step step_along(hexmap_hex vector, int hextor)
{
    hexmap_hex offset = hexmap_neighbor((hexmap_hex){0, 0}, hextor);
    int64_t leftward = (int64_t)vector.r * offset.q - (int64_t)vector.q * offset.r;
    return (step){(hextor + HEXMAP_HEXTORS) % HEXMAP_HEXTORS, offset, leftward};
}

/*
 * How far left of the line a hex is, times 6, if the side runs through its corner between two
 * steps. A corner is a third of their sum, and doubling makes the shift less than any real
 * distance.
 */
static inline int64_t corner_limit(step first, step second, hexmap_side shift)
{
    return shift - 2 * (first.leftward + second.leftward);
}

/* `hextor` is a facing nearest to the vector. */
static inline walk walk_start(hexmap_hex vector, int hextor, hexmap_side shift)
{
    walk chain = {.left = step_along(vector, hextor + 1),
                  .ahead = step_along(vector, hextor),
                  .right = step_along(vector, hextor - 1)};
    chain.least = corner_limit(chain.ahead, chain.left, shift);
    chain.most = corner_limit(chain.ahead, chain.right, shift);
    return chain;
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
