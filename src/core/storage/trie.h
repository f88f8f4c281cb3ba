/*
 * A sparse array of shared blocks that is itself cheap to share: a persistent radix tree. A change
 * copies only the nodes on its path. Nodes count their leaves, so those can be found by rank too.
 */
#ifndef CORE_STORAGE_TRIE_H
#define CORE_STORAGE_TRIE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TRIE_BITS = 4, /* copying a node retains each child, so nodes are small */
    TRIE_CHILDREN = 1 << TRIE_BITS
};

/* A node, which is a shared block. NULL is the empty trie. Leaves hold no references. */
typedef struct trie {
    uint32_t shift; /* the bits of a key that lower nodes use; 0 if the children are leaves */
    uint32_t count; /* of the leaves below */
    void *children[TRIE_CHILDREN];
} trie;

static inline uint32_t trie_count(const trie *root)
{
    return root ? root->count : 0;
}

static inline uint32_t trie_branch(const trie *node, uint32_t key)
{
    return (key >> node->shift) % TRIE_CHILDREN;
}

/* For a key that has a leaf. */
static inline const void *trie_at(const trie *node, uint32_t key)
{
    for (uint32_t shift = node->shift; shift > 0; shift -= TRIE_BITS)
        node = node->children[(key >> shift) % TRIE_CHILDREN];
    return node->children[key % TRIE_CHILDREN];
}

/* NULL if the key has no leaf. */
const void *hexmap_trie_get(const trie *root, uint32_t key);

/* The leaf, if there is one and no other trie shares it, so that the caller may write to it. */
void *hexmap_trie_get_unique(trie *root, uint32_t key);

/*
 * Sets a key's leaf, and takes over the caller's reference to it; NULL removes the key. False when
 * out of memory, which cannot happen if the key's leaf was set since the trie was last shared.
 */
bool hexmap_trie_set(trie **root, uint32_t key, void *leaf);

/* Rank gives the number of leaves before a key, and select the key of the leaf of a given rank. */
uint32_t hexmap_trie_rank(const trie *root, uint32_t key);
uint32_t hexmap_trie_select(const trie *root, uint32_t rank);

typedef size_t trie_leaf_bytes(const void *leaf, const void *context);

/* The memory of the nodes that `other` lacks, plus what `leaf_bytes` says of such leaves. */
size_t hexmap_trie_bytes(const trie *root, const trie *other, trie_leaf_bytes *leaf_bytes,
                         const void *context);

void hexmap_trie_release(trie *root);

#endif
