/* Makes a set of hexes by sorting or merging, and looks in it by binary search. */
#include "query/common/hex_set.h"

#include <stdlib.h>
#include <string.h>

/* A hex's column and row, as q and r. */
static hexmap_hex place_of(hexmap_hex hex, hexmap_coords grid)
{
    hexmap_position at = hexmap_to_coords(hex, grid);
    return (hexmap_hex){at.x, at.y};
}

static int compare_places(const void *left, const void *right)
{
    hexmap_hex difference = hexmap_subtract(*(const hexmap_hex *)left, *(const hexmap_hex *)right);
    return difference.r != 0 ? difference.r : difference.q;
}

static int compare_hexes(hexmap_hex a, hexmap_hex b, hexmap_coords grid)
{
    hexmap_hex places[] = {place_of(a, grid), place_of(b, grid)};
    return compare_places(&places[0], &places[1]);
}

size_t hex_set_make(hexmap_hex *hexes, size_t count, hexmap_coords grid)
{
    for (size_t i = 0; i < count; i++)
        hexes[i] = place_of(hexes[i], grid);
    qsort(hexes, count, sizeof *hexes, compare_places);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        hexmap_hex hex = hexmap_hex_at(hexes[i].q, hexes[i].r, grid);
        if (kept == 0 || !hexmap_equal(hex, hexes[kept - 1]))
            hexes[kept++] = hex;
    }
    return kept;
}

size_t hex_set_merge(hexmap_hex *set, size_t count, const hexmap_hex *other, size_t other_count,
                     hexmap_coords grid)
{
    /* With the set moved up, the merged hexes can never overtake those still to be read. */
    const hexmap_hex *own = memmove(set + other_count, set, count * sizeof *set);
    size_t merged = 0;
    for (size_t i = 0, j = 0; i < count || j < other_count;) {
        int order = i == count ? 1 : j == other_count ? -1 : compare_hexes(own[i], other[j], grid);
        set[merged++] = order <= 0 ? own[i] : other[j];
        i += order <= 0;
        j += order >= 0;
    }
    return merged;
}

size_t hex_set_find(const hexmap_hex *set, size_t count, hexmap_coords grid, hexmap_hex hex)
{
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = compare_hexes(set[middle], hex, grid);
        if (order == 0)
            return middle;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return count;
}
