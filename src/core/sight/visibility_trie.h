/*
 * A precomputed visibility trie: all the sight lines of one wedge, in which lines share a branch
 * for as long as they cross the same edges. It depends on no map, so a scratch builds it once.
 *
 * A wedge is a twelfth of a turn, from a facing to the diagonal beside it. Its ring k is the hexes
 * at range k, whose places along the ring are numbered 0 (on the facing) to k / 2. In odd rings,
 * lines also cut the corner of the hex at the next place.
 */
#ifndef CORE_SIGHT_VISIBILITY_TRIE_H
#define CORE_SIGHT_VISIBILITY_TRIE_H

#include <stdint.h>

enum {
    TRIE_RADIUS_MAX = 64,
    TRIE_PLACES_MAX = TRIE_RADIUS_MAX / 2 + 1,
    TRIE_BRANCHES_MAX = 2 * 631 /* in a ring: two sides for each direction in which a hex lies */
};

/* The ways in which a line can go from the hex by which it enters a ring to the next ring. */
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

typedef struct trie_ring {
    arrival arrivals[TRIE_PLACES_MAX];
    uint16_t needed[TRIE_RADIUS_MAX + 1]; /* by radius: how many of the first branches it needs */
    branch branches[TRIE_BRANCHES_MAX];
    uint16_t children[TRIE_BRANCHES_MAX]
                     [PASSAGE_COUNT]; /* by parent: 1 + the branch, or 0 for none */
} trie_ring;

/* It starts as all zeros. */
typedef struct visibility_trie {
    int32_t radius;
    trie_ring rings[TRIE_RADIUS_MAX + 1];
} visibility_trie;

/* Adds the lines that a view of this radius needs, if they are not there yet. */
void hexmap_visibility_trie_grow(visibility_trie *lines, int32_t radius);

#endif
