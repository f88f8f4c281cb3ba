/* Two sides' units, which a game names in the lists of every move that it asks about. */
#ifndef TOOL_LOAD_ARMIES_H
#define TOOL_LOAD_ARMIES_H

#include "tool/load/parameters.h"
#include "tool/load/sample.h"

enum {
    ARMY_UNITS = 20
};

typedef struct armies {
    hexmap_hex friends[ARMY_UNITS], enemies[ARMY_UNITS];
} armies;

/* Places both sides near each other in a region of the sample. */
armies pick_armies(map_sample *sample, const hex_list *region);

/* Writes `no_stop` for friends, `blocked` for enemies, and `must_stop` beside the enemies. */
void put_armies(parameter_writer *out, const armies *sides);

#endif
