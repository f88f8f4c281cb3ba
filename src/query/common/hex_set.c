/* Makes a set of hexes by sorting, and looks in it by binary search. */
#include "query/common/hex_set.h"

#include <stdlib.h>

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

size_t hex_set_find(const hexmap_hex *set, size_t count, hexmap_coords grid, hexmap_hex hex)
{
    hexmap_hex wanted = place_of(hex, grid);
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        hexmap_hex found = place_of(set[middle], grid);
        int order = compare_places(&found, &wanted);
        if (order == 0)
            return middle;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return count;
}
