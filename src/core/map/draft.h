/* Inside a draft, for the files that make up its work. */
#ifndef CORE_MAP_DRAFT_H
#define CORE_MAP_DRAFT_H

#include "core/map/map.h"
#include "core/scratch.h"

#include <hexmap/draft.h>

/* Kept so that a fault can name what was removed. */
typedef struct removal {
    hexmap_kind kind;
    hexmap_id id;
    hexmap_label *thing;
} removal;

struct hexmap_draft {
    hexmap_map *map;    /* the draft's own, until it is finished */
    hexmap_map *source; /* what it started from, or NULL */

    size_t work_left;
    bool is_interrupted; /* a step was refused since the limit was set */

    /* What finishing has to check and derive again. */
    bool changed[HEXMAP_KIND_COUNT];
    growing removals;
    size_t removal_count;
    bool settings_changed;
    bool hexes_removed;
    bool marked_hexes_removed; /* one of them had marks */
    bool extent_is_loose;      /* a hex on the extent's rim was removed */
    bool reframed;   /* indices differ from the source's, and only barriers' marks remain */
    growing touched; /* the index of each hex changed since the source, and of one by each edge */
    size_t touched_count;
};

static inline bool draft_changes_costs(const hexmap_draft *draft)
{
    return draft->changed[HEXMAP_TERRAINS] || draft->changed[HEXMAP_BARRIERS] ||
           draft->changed[HEXMAP_PROFILES];
}

/* Comes before each step whose cost follows the map's size. False if it must not be taken. */
static inline bool draft_spend(hexmap_draft *draft, size_t work)
{
    if (work > draft->work_left) {
        draft->is_interrupted = true;
        return false;
    }
    if (draft->work_left != SIZE_MAX)
        draft->work_left -= work;
    return true;
}

/* Why one of the draft's steps gave false or NULL. */
static inline hexmap_status draft_failure(const hexmap_draft *draft)
{
    return draft->is_interrupted ? HEXMAP_INTERRUPTED : HEXMAP_NO_MEMORY;
}

/* An element of one of the draft's planes, to write; NULL on failure. */
void *hexmap_draft_edit_plane(hexmap_draft *draft, plane *values, uint32_t index);

/* Makes the marks on both sides of an edge agree with its barrier, and stores that. */
bool hexmap_draft_write_edge(hexmap_draft *draft, uint32_t index, int hextor, hexmap_id barrier);

/* New ids, indexed by old ones. NULL keeps them. */
typedef struct renumbering {
    const uint16_t *terrains, *barriers;
} renumbering;

/* Moves everything into new planes for a box that holds it. */
hexmap_status hexmap_draft_reframe(hexmap_draft *draft, hexmap_box box, renumbering ids);

/* Reframes so that the box holds this hex, with room to grow. */
hexmap_status hexmap_draft_grow(hexmap_draft *draft, hexmap_hex hex);

bool hexmap_draft_tighten_extent(hexmap_draft *draft);

#endif
