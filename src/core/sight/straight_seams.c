/* Finds the half planes past a disk's seams, and takes hexes and sextants round by them. */
#include "core/sight/straight_seams.h"

#include "core/sight/view.h"

static inline int32_t measure(const half_plane *past, hexmap_hex hex)
{
    return hex.q * past->normal.q + hex.r * past->normal.r;
}

/* The hex at a column and a row, or with `by_rows`, at a row and a column. */
static hexmap_hex hex_across(hexmap_coords coords, bool by_rows, int32_t number, int32_t other)
{
    return by_rows ? hexmap_hex_at(other, number, coords) : hexmap_hex_at(number, other, coords);
}

static int32_t number_across(hexmap_coords coords, bool by_rows, hexmap_hex hex)
{
    hexmap_position at = hexmap_to_coords(hex, coords);
    return by_rows ? at.y : at.x;
}

/*
 * Finds the hexes past the first or last column, or row, if the disk reaches them. Twice a column's
 * number is linear in q and r, apart from rounding, so they are a half plane.
 */
static inline bool find_half_plane(const periods *world, bool by_rows, const hexmap_area *disk,
                                   half_plane *past)
{
    const hexmap_coords coords = world->coords;
    int32_t first = by_rows ? world->wrap.row : world->wrap.column;
    int32_t period = by_rows ? world->wrap.rows : world->wrap.columns;
    int32_t middle = number_across(coords, by_rows, disk->center);
    bool passes_first = middle - disk->radius < first;
    if (period == 0 || (!passes_first && middle + disk->radius < first + period))
        return false;

    int32_t sign = passes_first ? -1 : 1;
    int32_t beyond = passes_first ? first - 1 : first + period;
    past->normal = (hexmap_hex){sign * number_across(coords, by_rows, (hexmap_hex){2, 0}),
                                sign * number_across(coords, by_rows, (hexmap_hex){0, 2})};
    int32_t even = measure(past, hex_across(coords, by_rows, beyond, 0));
    int32_t odd = measure(past, hex_across(coords, by_rows, beyond, 1));
    past->limit = even < odd ? even : odd;
    past->shift = hex_across(coords, by_rows, -sign * period, 0);
    return true;
}

void hexmap_find_straight_seams(const periods *world, const hexmap_area *disk,
                                straight_seams *found)
{
    found->count = 0;
    if (world->wrap.radius > 0 || disk->radius > periods_unique_radius(world))
        return;
    found->count = find_half_plane(world, false, disk, found->past);
    found->count += find_half_plane(world, true, disk, found->past + found->count);
}

static void shift_half_plane(hexmap_hex *hexes, size_t count, const half_plane past)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        int32_t mask = -(measure(&past, hexes[i]) >= past.limit);
        hexes[i] =
            (hexmap_hex){hexes[i].q + (past.shift.q & mask), hexes[i].r + (past.shift.r & mask)};
    }
}

void hexmap_take_round_seams(const straight_seams *seams, hexmap_hex *hexes, size_t count)
{
    for (int i = 0; i < seams->count; i++)
        shift_half_plane(hexes, count, seams->past[i]);
}

/* A disk that crosses seams lies on the map as the parts of several copies of itself. */
bool hexmap_has_walls_across(const hexmap_map *map, const hexmap_area *area,
                             const straight_seams *seams)
{
    for (int copy = 0; copy < 1 << seams->count; copy++) {
        hexmap_hex center = area->center;
        for (int i = 0; i < seams->count; i++)
            center = copy >> i & 1 ? hexmap_add(center, seams->past[i].shift) : center;
        if (hexmap_has_walls_near(map, center, area->radius))
            return true;
    }
    return false;
}

/* `start`, `outward` and `along` give the measure of each hex, less the limit. */
static inline sextant_cut cut_where_sign_changes(int32_t start, int32_t outward, int32_t along)
{
    /* A seam that runs along the rings comes before all places of one, or far after them. */
    const int32_t far = 4 * FLAT_RADIUS_MAX;
    if (along == 0)
        return (sextant_cut){.start = -far * start - 1, .outward = -far * outward};
    int32_t halves = along % 2 == 0 ? 1 : 2; /* `along` is at most 2 either way */
    if (along < 0)
        return (sextant_cut){.start = halves * start, .outward = halves * outward};
    return (sextant_cut){.start = -halves * (start + 1), .outward = -halves * outward};
}

void hexmap_cut_sextant(sextant *part, const frame *grid, const straight_seams *seams,
                        sextant_cut cuts[2])
{
    const hexmap_hex viewer = part->viewer;
    part->cuts = cuts;
    for (const half_plane *past = seams->past; past < seams->past + seams->count; past++) {
        int32_t start = measure(past, viewer) - past->limit;
        int32_t outward = measure(past, part->outward);
        int32_t along = measure(past, part->along);
        if (start + part->radius * (along > 0 ? outward + along : outward) < 0)
            continue;

        sextant_cut *cut = &cuts[part->cut_count++];
        *cut = cut_where_sign_changes(start, outward, along);
        cut->shift = past->shift;
        if (along < 0) { /* each ring starts past the seam, and comes back over it */
            part->viewer = hexmap_add(part->viewer, past->shift);
            part->viewer_index = frame_index(grid, part->viewer);
            cut->shift = (hexmap_hex){-past->shift.q, -past->shift.r};
        }
        cut->index_shift = frame_index(grid, cut->shift) - grid->origin;
    }
}
