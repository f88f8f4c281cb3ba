/* Prepares a mover's lists, and frees them. */
#include "core/move/search/prepared.h"

#include "core/move/search/search.h"
#include "core/reserved.h"

#include <stdlib.h>

static prepared_list look_up(const hexmap_map *map, const hexmap_hex *hexes, size_t hex_count,
                             uint32_t *indices)
{
    size_t count = 0;
    for (size_t i = 0; i < hex_count; i++)
        count += map_find_wrapped(map, hexes[i], &indices[count]);
    return (prepared_list){hexes, hex_count, indices, count};
}

hexmap_status hexmap_prepare_lists(const hexmap_map *map, const hexmap_mover *mover,
                                   hexmap_prepared_lists **prepared)
{
    *prepared = NULL;
    if (HAS_UNKNOWN_FIELD(mover))
        return HEXMAP_UNKNOWN_FIELD;
    size_t count = mover_list_length(mover);
    hexmap_prepared_lists *made = calloc(1, sizeof *made + count * sizeof *made->indices);
    if (!made)
        return HEXMAP_NO_MEMORY;
    made->map = map;
    uint32_t *indices = made->indices;
    made->blocked = look_up(map, mover->blocked, mover->blocked_count, indices);
    indices += mover->blocked_count;
    made->no_stop = look_up(map, mover->no_stop, mover->no_stop_count, indices);
    indices += mover->no_stop_count;
    made->must_stop = look_up(map, mover->must_stop, mover->must_stop_count, indices);
    made->extra = mover->extra;
    made->extra_count = mover->extra_count;
    hexmap_status status = HEXMAP_OK;
    if (mover->extra_count > 0)
        status =
            hexmap_surcharges_of_extra(&made->extra_table, map, mover->extra, mover->extra_count);
    if (status == HEXMAP_OK)
        *prepared = made;
    else
        hexmap_prepared_lists_free(made);
    return status;
}

void hexmap_prepared_lists_free(hexmap_prepared_lists *prepared)
{
    if (prepared)
        hexmap_surcharges_visit_blocks(&prepared->extra_table, hexmap_free_block, &(size_t){0});
    free(prepared);
}

const hexmap_prepared_lists *hexmap_prepared_for(const hexmap_mover *mover, const hexmap_map *map)
{
    static const hexmap_prepared_lists none;
    return mover->prepared && mover->prepared->map == map ? mover->prepared : &none;
}
