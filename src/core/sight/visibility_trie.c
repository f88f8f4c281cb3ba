/* The tree is grown in the wedge from hextor 0 towards hextor 1, where a place is -r. */
#include "core/sight/visibility_trie.h"

#include "core/sight/walk.h"

static uint16_t find_or_add(tree_ring *ring, int32_t radius, branch wanted)
{
    uint16_t *fork = &ring->forks[wanted.parent][wanted.route % PASSAGE_COUNT];
    if (*fork == 0) {
        ring->branches[ring->needed[radius]++] = wanted;
        *fork = ring->needed[radius];
    }
    return *fork - 1;
}

/* Returns the branch by which the side arrives. */
static uint16_t add_side(sight_tree *tree, hexmap_hex target, side shift)
{
    walk chain = walk_start(target, 0, shift);
    uint16_t parent = 0;
    int32_t place = 0;
    for (int32_t range = 0; range < target.q; range++) {
        const step *taken = walk_on(&chain);
        bool back = taken == &chain.right;
        bool slant = (back ? walk_on(&chain) : taken) == &chain.left;
        int32_t route = place * PASSAGE_COUNT + back * PASSAGE_BACK_THEN_OUT + slant;
        parent = find_or_add(&tree->rings[range], target.q, (branch){parent, (uint16_t)route});
        place += slant - back;
    }
    return parent;
}

void hexmap_tree_grow(sight_tree *tree, int32_t radius)
{
    while (tree->radius < radius) {
        int32_t range = ++tree->radius;
        for (int32_t inner = 0; inner < range; inner++)
            tree->rings[inner].needed[range] = tree->rings[inner].needed[range - 1];
        for (int32_t place = 0; place <= range / 2; place++) {
            arrival *sides = &tree->rings[range].arrivals[place];
            sides->left = add_side(tree, (hexmap_hex){range, -place}, SIDE_LEFT);
            sides->right = add_side(tree, (hexmap_hex){range, -place}, SIDE_RIGHT);
        }
    }
}
