/*
 * Builds the trie by walking both sides of the line to each hex. It works in the wedge from hextor
 * 0 towards hextor 1, where a hex's ring is q and its place is -r.
 */
#include "core/sight/visibility_trie.h"

#include "core/sight/walk.h"

static uint16_t find_or_add(trie_ring *ring, int32_t radius, branch wanted)
{
    uint16_t *child = &ring->children[wanted.parent][wanted.route % PASSAGE_COUNT];
    if (*child == 0) {
        ring->branches[ring->needed[radius]++] = wanted;
        *child = ring->needed[radius];
    }
    return *child - 1;
}

/* Adds one side of the line to a target, and returns its last branch. */
static uint16_t add_side(visibility_trie *lines, hexmap_hex target, hexmap_side shift)
{
    walk chain;
    walk_start(&chain, target, 0, shift);
    uint16_t parent = 0;
    int32_t place = 0;
    for (int32_t range = 0; range < target.q; range++) {
        const step *taken = walk_on(&chain);
        bool back = taken == &chain.right;
        bool slant = (back ? walk_on(&chain) : taken) == &chain.left;
        int32_t route = place * PASSAGE_COUNT + back * PASSAGE_BACK_THEN_OUT + slant;
        parent = find_or_add(&lines->rings[range], target.q, (branch){parent, (uint16_t)route});
        place += slant - back;
    }
    return parent;
}

void hexmap_visibility_trie_grow(visibility_trie *lines, int32_t radius)
{
    while (lines->radius < radius) {
        int32_t range = ++lines->radius;
        for (int32_t inner = 0; inner < range; inner++)
            lines->rings[inner].needed[range] = lines->rings[inner].needed[range - 1];
        for (int32_t place = 0; place <= range / 2; place++) {
            arrival *sides = &lines->rings[range].arrivals[place];
            sides->left = add_side(lines, (hexmap_hex){range, -place}, HEXMAP_SIDE_LEFT);
            sides->right = add_side(lines, (hexmap_hex){range, -place}, HEXMAP_SIDE_RIGHT);
        }
    }
}
