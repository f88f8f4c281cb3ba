/* Reading, changing and measuring a persistent radix tree. */
#include "core/storage/trie.h"

#include "core/shared.h"

static void clear_node(void *block)
{
    trie *node = block;
    hexmap_shared_release_all(node->children, TRIE_CHILDREN, node->shift > 0 ? clear_node : NULL);
}

void hexmap_trie_release(trie *root)
{
    hexmap_shared_release(root, clear_node);
}

static bool covers(const trie *root, uint32_t key)
{
    return root && key >> root->shift < TRIE_CHILDREN;
}

const void *hexmap_trie_get(const trie *root, uint32_t key)
{
    const trie *node = covers(root, key) ? root : NULL;
    while (node && node->shift > 0)
        node = node->children[trie_branch(node, key)];
    return node ? node->children[trie_branch(node, key)] : NULL;
}

void *hexmap_trie_get_unique(trie *root, uint32_t key)
{
    for (trie *node = covers(root, key) ? root : NULL; node && hexmap_shared_is_unique(node);) {
        void *child = node->children[trie_branch(node, key)];
        if (node->shift == 0)
            return child && hexmap_shared_is_unique(child) ? child : NULL;
        node = child;
    }
    return NULL;
}

static trie *new_node(uint32_t shift)
{
    trie *node = hexmap_shared_new(sizeof *node);
    if (node)
        node->shift = shift;
    return node;
}

/* Gives a node to write in place of this one, which may be NULL. NULL when out of memory. */
static trie *own_node(trie *node, uint32_t shift)
{
    if (!node)
        return new_node(shift);
    if (hexmap_shared_is_unique(node))
        return node;
    trie *copy = hexmap_shared_copy(node, sizeof *node);
    if (!copy)
        return NULL;
    hexmap_shared_retain_all(copy->children, TRIE_CHILDREN);
    hexmap_trie_release(node);
    return copy;
}

static bool grow_to_cover(trie **root, uint32_t key)
{
    while (!covers(*root, key)) {
        trie *above = new_node(*root ? (*root)->shift + TRIE_BITS : 0);
        if (!above)
            return false;
        above->children[0] = *root;
        above->count = trie_count(*root);
        *root = above;
    }
    return true;
}

/* Lists the nodes from the root down to a key, all to write. Returns 0 when out of memory. */
static size_t own_path(trie **root, uint32_t key, trie **path)
{
    trie *node = grow_to_cover(root, key) ? own_node(*root, 0) : NULL;
    if (!node)
        return 0;
    size_t length = 0;
    path[length++] = *root = node;
    while (node->shift > 0) {
        void **child = &node->children[trie_branch(node, key)];
        node = own_node(*child, node->shift - TRIE_BITS);
        if (!node)
            return 0;
        path[length++] = *child = node;
    }
    return length;
}

bool hexmap_trie_set(trie **root, uint32_t key, void *leaf)
{
    trie *path[32 / TRIE_BITS + 1];
    size_t length = own_path(root, key, path);
    if (length == 0) {
        hexmap_shared_release(leaf, NULL);
        return false;
    }
    void **slot = &path[length - 1]->children[key % TRIE_CHILDREN];
    for (size_t i = 0; i < length; i++)
        path[i]->count = path[i]->count - (*slot != NULL) + (leaf != NULL);
    hexmap_shared_release(*slot, NULL);
    *slot = leaf;

    for (size_t i = length - 1; i > 0 && path[i]->count == 0; i--) {
        path[i - 1]->children[trie_branch(path[i - 1], key)] = NULL;
        hexmap_trie_release(path[i]);
    }
    return true;
}

static uint32_t leaves_in(const trie *node, uint32_t branch)
{
    return node->shift > 0 ? trie_count(node->children[branch]) : node->children[branch] != NULL;
}

uint32_t hexmap_trie_rank(const trie *root, uint32_t key)
{
    uint32_t rank = 0;
    for (const trie *node = root;; node = node->children[trie_branch(node, key)]) {
        for (uint32_t branch = 0; branch < trie_branch(node, key); branch++)
            rank += leaves_in(node, branch);
        if (node->shift == 0)
            return rank;
    }
}

uint32_t hexmap_trie_select(const trie *root, uint32_t rank)
{
    uint32_t key = 0;
    for (const trie *node = root;; node = node->children[trie_branch(node, key)]) {
        uint32_t branch = 0;
        for (; rank >= leaves_in(node, branch); branch++)
            rank -= leaves_in(node, branch);
        key |= branch << node->shift;
        if (node->shift == 0)
            return key;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than a key has digits. */
size_t hexmap_trie_bytes(const trie *root, const trie *other, trie_leaf_bytes *leaf_bytes,
                         const void *context)
{
    /* A trie that has grown taller keeps its old root as its first child. */
    while (root && other && other->shift > root->shift)
        other = other->children[0];
    if (!root || root == other)
        return 0;
    size_t bytes = hexmap_shared_bytes(root, NULL);
    bool is_same_height = other && other->shift == root->shift;
    for (uint32_t branch = 0; branch < TRIE_CHILDREN; branch++) {
        const void *ours = root->children[branch];
        const void *theirs = is_same_height ? other->children[branch] : branch == 0 ? other : NULL;
        if (ours && ours != theirs)
            bytes += root->shift > 0 ? hexmap_trie_bytes(ours, theirs, leaf_bytes, context)
                                     : leaf_bytes(ours, context);
    }
    return bytes;
}
