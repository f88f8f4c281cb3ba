/* What one sight query looks at, and the memory that it works in. */
#ifndef CORE_SIGHT_CONTEXT_H
#define CORE_SIGHT_CONTEXT_H

#include "core/map/map.h"
#include "core/scratch.h"

#include <hexmap/sight.h>

/* Sight's part of a scratch. */
typedef struct sight_memory {
    growing smoke, listed;    /* bit sets by frame index; empty between queries */
    growing seen;             /* of hexmap_hex */
    growing spans[3];         /* for hexmap_look_far */
    struct near_memory *near; /* for hexmap_look_near; one block */
} sight_memory;

typedef struct scene {
    const hexmap_map *map;
    const hexmap_sight *sight;
    const uint64_t *smoke; /* the sight's `opaque` hexes; NULL if it has none */
    hexmap_scratch *scratch;
    sight_memory *memory;
    size_t seen_count;
    size_t work; /* since the interrupt was last polled */
} scene;

/* Checks the sight. On success the scene must be closed. */
hexmap_status hexmap_scene_open(scene *world, const hexmap_map *map, const hexmap_sight *sight,
                                hexmap_scratch *scratch);
void hexmap_scene_close(const scene *world);

/* Counts a step of work over so many hexes, and polls the interrupt once there has been enough. */
static inline hexmap_status scene_poll(scene *world, size_t hexes)
{
    enum {
        WORK_PER_POLL = 4096
    };
    world->work += hexes + 1;
    if (world->work < WORK_PER_POLL)
        return HEXMAP_OK;
    world->work = 0;
    return scratch_is_interrupted(world->scratch) ? HEXMAP_INTERRUPTED : HEXMAP_OK;
}

/* The end of the list of hexes seen, with room for `count` more; NULL when out of memory. */
static inline hexmap_hex *scene_room(const scene *world, size_t count)
{
    growing *seen = &world->memory->seen;
    if (!growing_reserve(seen, world->seen_count + count, sizeof(hexmap_hex)))
        return NULL;
    return (hexmap_hex *)seen->data + world->seen_count;
}

/* The bit of a side among a hex's walls, for any hextor that is not negative. */
static inline uint16_t wall_mark(int hextor)
{
    return (uint16_t)(1U << hextor % HEXMAP_HEXTORS);
}

/*
 * Whether the hex is in the frame's box or its rim. No line between two hexes of the box goes
 * further. Some hexes of the rim share an index, but none that such a line crosses.
 */
static inline bool frame_reaches(const frame *grid, hexmap_hex hex)
{
    hexmap_position at = hexmap_to_coords(hex, grid->box.coords);
    return at.x >= grid->box.column - 1 && at.x <= grid->box.column + grid->box.columns &&
           at.y >= grid->box.row - 1 && at.y <= grid->box.row + grid->box.rows;
}

/* Makes an empty set large enough for the map; NULL when out of memory. */
uint64_t *hexmap_bits_reserve(growing *bits, const hexmap_map *map);

/* Empties a set that holds no hexes but these. */
void hexmap_bits_clear(uint64_t *bits, const hexmap_map *map, const hexmap_hex *hexes,
                       size_t count);

static inline bool bits_has(const uint64_t *bits, uint32_t index)
{
    return bits[index / 64] >> index % 64 & 1;
}

static inline void bits_add(uint64_t *bits, uint32_t index)
{
    bits[index / 64] |= (uint64_t)1 << index % 64;
}

#endif
