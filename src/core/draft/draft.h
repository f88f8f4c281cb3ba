/*
 * The fields of a draft: a map that is being edited, and a record of what the edits changed, so
 * that finishing checks and rebuilds no more than it must.
 */
#ifndef CORE_DRAFT_DRAFT_H
#define CORE_DRAFT_DRAFT_H

#include "core/map/wrap.h"
#include "core/storage/array.h"

#include <hexmap/draft.h>

/* A named thing that was removed, kept so that a fault can name it. */
typedef struct removal {
    hexmap_kind kind;
    hexmap_id id;
    uint32_t place; /* in its catalog */
    const char *name;
} removal;

/* A named thing that was added, replaced or removed. The draft holds a reference to it. */
typedef struct change {
    hexmap_kind kind;
    const hexmap_label *thing;
} change;

/* Whether the map has that very thing, and not just its name. */
static inline bool map_has_thing(const hexmap_map *map, change changed)
{
    return hexmap_catalog_named(map->catalogs[changed.kind], changed.thing->name) == changed.thing;
}

struct hexmap_draft {
    hexmap_map *map;    /* the draft's own, until it is finished */
    hexmap_map *source; /* what it started from, or NULL */

    size_t work_left;
    bool is_interrupted; /* a step was refused since the limit was set */

    /* What finishing has to check and derive again. */
    bool changed[HEXMAP_KIND_COUNT];
    LIST_OF(change) changes; /* without a source, only removals */
    LIST_OF(removal) removals;
    bool settings_changed;
    bool hexes_removed;
    unsigned removed_marks;    /* the marks of the removed hexes, ORed together */
    bool roads_marked;         /* a finish has begun to write the roads' marks */
    bool extent_is_loose;      /* a hex on the extent's rim was removed */
    bool reframed;             /* the frame is new, so indices changed and road marks are gone */
    LIST_OF(uint32_t) touched; /* the index of each hex that has a new cell, edge or road */
};

static inline bool draft_changes_costs(const hexmap_draft *draft)
{
    return draft->changed[HEXMAP_TERRAINS] || draft->changed[HEXMAP_BARRIERS] ||
           draft->changed[HEXMAP_PROFILES];
}

/* The work of a pass over the source's roads. Roads that the draft added are not counted. */
static inline size_t draft_road_work(const hexmap_draft *draft)
{
    const road_network *roads = draft->source ? draft->source->roads : NULL;
    return roads ? roads->link_count : 0;
}

/*
 * Charges work against the limit of hexmap_draft_limit_work, before any step whose time grows with
 * the size of the map. False if the step must not be taken.
 */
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

/* Notes a hex where moving may have become cheaper, which can invalidate the source's indexes. */
bool hexmap_draft_touch(hexmap_draft *draft, uint32_t index);

/* Makes the network and the marks agree with the draft's roads. */
bool hexmap_draft_derive_roads(hexmap_draft *draft);

/* Makes the marks on both sides of an edge agree with its barrier, and stores that. */
bool hexmap_draft_write_edge(hexmap_draft *draft, uint32_t index, int hextor, hexmap_id barrier);

/* New ids, indexed by old ones. NULL keeps them. */
typedef struct renumbering {
    const uint16_t *terrains, *barriers;
} renumbering;

/* The least box for these hexes. On a map that wraps, it spans the periods. */
hexmap_box hexmap_draft_box(const periods *world, const extent *hexes);

/* Reframes a draft that does not wrap, so that it does. */
hexmap_status hexmap_draft_wrap(hexmap_draft *draft, periods world);

/* Moves everything into new planes for a box that holds it, and spans the periods. */
hexmap_status hexmap_draft_reframe(hexmap_draft *draft, hexmap_box box, renumbering ids);

/* Reframes so that the box holds this hex, with room to grow. */
hexmap_status hexmap_draft_grow(hexmap_draft *draft, hexmap_hex hex);

bool hexmap_draft_tighten_extent(hexmap_draft *draft);

#endif
