/*
 * The sight lines of one wedge, as a tree: lines share a branch for as long as they cross the same
 * edges. It is pure geometry, so a scratch grows it once and uses it on every map.
 *
 * A wedge is a twelfth of the turn, from a facing to the diagonal beside it. Its ring k is the
 * hexes at range k, at places 0 (on the facing) to k / 2. Lines graze one more place in odd rings.
 */
#ifndef CORE_SIGHT_VISIBILITY_TRIE_H
#define CORE_SIGHT_VISIBILITY_TRIE_H

#include <stdint.h>

enum {
    TREE_RADIUS_MAX = 64,
    TREE_PLACES_MAX = TREE_RADIUS_MAX / 2 + 1,
    TREE_BRANCHES_MAX = 2 * 631 /* in a ring: two sides for each direction in which a hex lies */
};

/* The ways through a ring, from the hex by which a line enters it. */
typedef enum passage {
    PASSAGE_OUT,           /* to the same place of the next ring */
    PASSAGE_SLANT,         /* to the place after that */
    PASSAGE_BACK_THEN_OUT, /* these two first go back one place in this ring */
    PASSAGE_BACK_THEN_SLANT,
    PASSAGE_COUNT
} passage;

typedef struct branch {
    uint16_t parent; /* in the ring before; 0 in ring 0 */
    uint16_t route;  /* place * PASSAGE_COUNT + passage */
} branch;

/* The branches of the ring before by which the two sides of a line reach a hex. */
typedef struct arrival {
    uint16_t left, right;
} arrival;

typedef struct tree_ring {
    arrival arrivals[TREE_PLACES_MAX];
    uint16_t needed[TREE_RADIUS_MAX + 1]; /* by radius: a view uses only so many first branches */
    branch branches[TREE_BRANCHES_MAX];
    uint16_t forks[TREE_BRANCHES_MAX][PASSAGE_COUNT]; /* by parent: 1 + the branch, or 0 for none */
} tree_ring;

/* It starts as all zeros. */
typedef struct sight_tree {
    int32_t radius;
    tree_ring rings[TREE_RADIUS_MAX + 1];
} sight_tree;

/* Adds the lines that a view of this radius needs, if they are not there yet. */
void hexmap_tree_grow(sight_tree *tree, int32_t radius);

#endif
