/* Finds the hexes on a frame's seam, and sorts them into kinds by where their steps lead. */
#include "core/storage/seam.h"

#include "core/shared.h"
#include "core/storage/frame.h"

#include <string.h>

static seam_kind kind_of(const frame *grid, const periods *world, hexmap_hex hex)
{
    seam_kind kind;
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
        hexmap_hex beyond = hexmap_periods_own(world, hexmap_neighbor(hex, hextor));
        kind.hex_steps[hextor] = hexmap_subtract(beyond, hex);
        kind.steps[hextor] = (int32_t)(frame_index(grid, beyond) - frame_index(grid, hex));
    }
    return kind;
}

/* The number of this kind, which is added if it is new. */
static uint8_t number_kind(seam *joined, uint8_t *count, const seam_kind *kind)
{
    for (uint8_t number = 0; number < *count; number++)
        if (memcmp(joined->kinds[number].hex_steps, kind->hex_steps, sizeof kind->hex_steps) == 0)
            return number;
    joined->kinds[*count] = *kind;
    return (*count)++;
}

seam *hexmap_seam_new(const frame *grid, const periods *world)
{
    seam *joined = hexmap_shared_new(sizeof *joined + grid->size);
    if (!joined)
        return NULL;
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
        joined->kinds[SEAM_NONE].steps[hextor] = grid->steps[hextor];
    memcpy(joined->kinds[SEAM_NONE].hex_steps, grid->hex_steps, sizeof grid->hex_steps);
    uint8_t count = 1;

    hexmap_box box = grid->box;
    for (int32_t row = box.row; row < box.row + box.rows; row++) {
        for (int32_t column = box.column; column < box.column + box.columns; column++) {
            hexmap_hex hex = hexmap_hex_at(column, row, box.coords);
            if (hexmap_periods_clearance(world, hex) != 0)
                continue;
            seam_kind kind = kind_of(grid, world, hex);
            joined->kind_at[frame_index(grid, hex)] = number_kind(joined, &count, &kind);
        }
    }
    return joined;
}
