/*
 * The outline of a set of hexes, by contour tracing. A radix sort puts the hexes in rows, one pass
 * finds every hex's neighbours, and each border is then walked edge by edge. Time and memory are
 * linear, however the hexes are scattered.
 */
#include <hexmap/outline.h>

#include <stdlib.h>

enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
    HEX_MAX = 16 * HEXMAP_COORD_MAX
};

/* What is known of the hex whose key has the same index. */
typedef struct hex_links {
    uint32_t above, below; /* where the neighbours at hextors 2 and 4 are, or would be */
    uint8_t borders;       /* a bit for each hextor that has no neighbour */
    uint8_t traced;        /* the borders that are already in a ring */
} hex_links;

/* A key is the row, then the column, counted from `corner`. Every neighbour has a key too. */
typedef struct hex_set {
    hexmap_hex corner;
    int column_bits, key_bits;
    size_t count;
    uint64_t *keys; /* ascending, then UINT64_MAX */
    hex_links *links;
} hex_set;

static int bits_for(int32_t value)
{
    int bits = 0;
    while (value >> bits != 0)
        bits++;
    return bits;
}

static hexmap_status choose_keys(hex_set *set, const hexmap_hex *hexes, size_t count)
{
    hexmap_hex low = count > 0 ? hexes[0] : (hexmap_hex){0, 0};
    hexmap_hex high = low;
    for (size_t i = 1; i < count; i++) {
        hexmap_hex hex = hexes[i];
        low = (hexmap_hex){hex.q < low.q ? hex.q : low.q, hex.r < low.r ? hex.r : low.r};
        high = (hexmap_hex){hex.q > high.q ? hex.q : high.q, hex.r > high.r ? hex.r : high.r};
    }
    if (count >= UINT32_MAX || low.q < -HEX_MAX || low.r < -HEX_MAX || high.q > HEX_MAX ||
        high.r > HEX_MAX)
        return HEXMAP_TOO_LARGE;
    set->corner = (hexmap_hex){low.q - 1, low.r - 1};
    set->column_bits = bits_for(high.q + 1 - set->corner.q);
    set->key_bits = set->column_bits + bits_for(high.r - set->corner.r);
    return HEXMAP_OK;
}

static uint64_t key_of(const hex_set *set, hexmap_hex hex)
{
    hexmap_hex offset = hexmap_subtract(hex, set->corner);
    return (uint64_t)offset.r << set->column_bits | (uint64_t)offset.q;
}

static hexmap_hex hex_of(const hex_set *set, uint64_t key)
{
    uint64_t row = key >> set->column_bits;
    uint64_t column = key - (row << set->column_bits);
    return hexmap_add(set->corner, (hexmap_hex){(int32_t)column, (int32_t)row});
}

/* One stable pass of a radix sort. */
static void sort_by_digit(const uint64_t *keys, size_t count, int shift, uint64_t *sorted)
{
    uint32_t next[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        next[(keys[i] >> shift) % DIGITS + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++)
        next[digit] += next[digit - 1];
    for (size_t i = 0; i < count; i++)
        sorted[next[(keys[i] >> shift) % DIGITS]++] = keys[i];
}

/* Gives the set the key of each hex, once. */
static hexmap_status sort_keys(hex_set *set, const hexmap_hex *hexes, size_t count)
{
    uint64_t *keys = calloc(count + 1, sizeof *keys);
    uint64_t *spare = calloc(count + 1, sizeof *spare);
    if (!keys || !spare) {
        free(keys);
        free(spare);
        return HEXMAP_NO_MEMORY;
    }
    for (size_t i = 0; i < count; i++)
        keys[i] = key_of(set, hexes[i]);
    for (int shift = 0; shift < set->key_bits; shift += DIGIT_BITS) {
        uint64_t *sorted = spare;
        sort_by_digit(keys, count, shift, sorted);
        spare = keys;
        keys = sorted;
    }
    free(spare);

    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        if (distinct == 0 || keys[i] != keys[distinct - 1])
            keys[distinct++] = keys[i];
    }
    keys[distinct] = UINT64_MAX;
    set->keys = keys;
    set->count = distinct;
    return HEXMAP_OK;
}

/* Returns the number of borders. */
static size_t link_neighbors(hex_set *set)
{
    const uint64_t *keys = set->keys;
    uint64_t row = (uint64_t)1 << set->column_bits;
    uint32_t above = 0;
    uint32_t below = 0;
    size_t border_count = 0;
    for (size_t i = 0; i < set->count; i++) {
        uint64_t key = keys[i];
        while (keys[above] < key - row)
            above++;
        while (keys[below] < key + row - 1)
            below++;

        bool open[HEXMAP_HEXTORS];
        open[0] = keys[i + 1] != key + 1;
        open[3] = i == 0 || keys[i - 1] != key - 1;
        open[2] = keys[above] != key - row;
        open[1] = keys[above + !open[2]] != key - row + 1;
        open[4] = keys[below] != key + row - 1;
        open[5] = keys[below + !open[4]] != key + row;

        set->links[i] = (hex_links){.above = above, .below = below};
        for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
            set->links[i].borders |= (uint8_t)(open[hextor] << hextor);
            border_count += open[hextor];
        }
    }
    return border_count;
}

static bool has_bit(uint8_t bits, int hextor)
{
    return (bits >> hextor & 1) != 0;
}

/* The neighbour must be in the set. */
static size_t neighbor_index(const hex_set *set, size_t index, int hextor)
{
    hex_links links = set->links[index];
    switch (hextor) {
    case 0:
        return index + 1;
    case 1:
        return links.above + !has_bit(links.borders, 2);
    case 2:
        return links.above;
    case 3:
        return index - 1;
    case 4:
        return links.below;
    default:
        return links.below + !has_bit(links.borders, 4);
    }
}

/* With a side of 0, hexes are diamonds: two of their edges have no length. */
static bool edge_has_length(const hexmap_layout *layout, int hextor)
{
    return layout->side > 0 || hextor % 3 != (layout->orientation == HEXMAP_FLAT ? 2 : 0);
}

/* Walks from one border back round to it, with the set on the left. */
static void trace_ring(hex_set *set, const hexmap_layout *layout, size_t index, int hextor,
                       hexmap_outline *outline)
{
    size_t end = outline->starts[outline->ring_count];
    while (!has_bit(set->links[index].traced, hextor)) {
        set->links[index].traced |= (uint8_t)(1 << hextor);
        if (edge_has_length(layout, hextor))
            outline->corners[end++] =
                hexmap_layout_corner(layout, hex_of(set, set->keys[index]), hextor);

        int next = (hextor + 1) % HEXMAP_HEXTORS;
        if (has_bit(set->links[index].borders, next)) {
            hextor = next;
        } else {
            index = neighbor_index(set, index, next);
            hextor = (hextor + HEXMAP_HEXTORS - 1) % HEXMAP_HEXTORS;
        }
    }
    outline->starts[++outline->ring_count] = end;
}

static hexmap_status trace_rings(hex_set *set, const hexmap_layout *layout, hexmap_outline *outline)
{
    set->links = calloc(set->count + 1, sizeof *set->links);
    if (!set->links)
        return HEXMAP_NO_MEMORY;
    size_t border_count = link_neighbors(set);

    /* No ring is shorter than the one round a single hex. */
    outline->starts = calloc(border_count / HEXMAP_HEXTORS + 1, sizeof *outline->starts);
    outline->corners = calloc(border_count + 1, sizeof *outline->corners);
    if (!outline->starts || !outline->corners) {
        hexmap_outline_free(outline);
        return HEXMAP_NO_MEMORY;
    }
    for (size_t i = 0; i < set->count; i++) {
        const hex_links *links = &set->links[i];
        for (int hextor = 0; links->traced != links->borders; hextor++) {
            if (has_bit(links->borders, hextor) && !has_bit(links->traced, hextor))
                trace_ring(set, layout, i, hextor, outline);
        }
    }
    return HEXMAP_OK;
}

hexmap_status hexmap_outline_trace(const hexmap_layout *layout, const hexmap_hex *hexes,
                                   size_t count, hexmap_outline *outline)
{
    *outline = (hexmap_outline){0};
    hex_set set = {0};
    hexmap_status status = choose_keys(&set, hexes, count);
    if (status == HEXMAP_OK)
        status = sort_keys(&set, hexes, count);
    if (status == HEXMAP_OK)
        status = trace_rings(&set, layout, outline);
    free(set.keys);
    free(set.links);
    return status;
}

void hexmap_outline_free(hexmap_outline *outline)
{
    free(outline->starts);
    free(outline->corners);
    *outline = (hexmap_outline){0};
}
