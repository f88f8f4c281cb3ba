/*
 * Traces water downhill from springs. A long course fills hexes as a river, and a short one
 * follows their edges as a stream.
 */
#include "generate/noise.h"
#include "generate/palette.h"
#include "generate/world.h"

#include <math.h>

enum {
    SHORTEST = 6,
    LONGEST_STREAM = 12,
    LONGEST = 80,
    SPRING_TRIES = 6
};

typedef struct course {
    hexmap_hex hexes[LONGEST];
    size_t count;
} course;

/* The lowest hex ahead that is no nearer the spring. The last hex itself if there is none. */
static hexmap_hex next_downstream(const world *land, const course *flow, uint64_t *random)
{
    const hexmap_hex *last = &flow->hexes[flow->count - 1];
    bool has_heading = flow->count > 1;
    int heading = has_heading ? hexmap_hextor(last[-1], *last).hextor : 0;
    bool must_bend = has_heading && noise_below(random, 2) == 0;
    hexmap_hex best = *last;
    double lowest = INFINITY;
    for (int turn = -1; turn <= (has_heading ? 1 : 4); turn++) {
        hexmap_hex next = hexmap_neighbor(*last, heading + turn);
        if ((must_bend && turn == 0) ||
            hexmap_range(flow->hexes[0], next) < hexmap_range(flow->hexes[0], *last))
            continue;
        double height = world_slope_height(land, next);
        if (height < lowest) {
            lowest = height;
            best = next;
        }
    }
    return best;
}

/* Runs downhill, and out of any shallow hollow. False unless it reaches other water. */
static bool trace_course(const world *land, hexmap_hex spring, uint64_t *random, course *flow)
{
    *flow = (course){{spring}, 1};
    while (flow->count < LONGEST) {
        hexmap_hex here = flow->hexes[flow->count - 1];
        hexmap_hex next = next_downstream(land, flow, random);
        hexmap_cell cell = world_cell(land, next);
        if (hexmap_equal(next, here) || cell.terrain == HEXMAP_NONE || cell.terrain == MOUNTAIN ||
            cell.elevation > world_cell(land, here).elevation + 1)
            return false;
        flow->hexes[flow->count++] = next;
        if (is_water(cell.terrain))
            return flow->count >= SHORTEST;
    }
    return false;
}

/* A river's bed is lower than its banks, and never rises on its way downstream. */
static hexmap_status add_river(world *land, const course *flow)
{
    hexmap_cell bed = {RIVER, ELEVATIONS};
    hexmap_status status = HEXMAP_OK;
    for (size_t i = 0; i + 1 < flow->count && status == HEXMAP_OK; i++) {
        int16_t bank = world_cell(land, flow->hexes[i]).elevation;
        if (bank > 0 && bank <= bed.elevation)
            bed.elevation = (int16_t)(bank - 1);
        status = hexmap_draft_set_cell(land->draft, flow->hexes[i], bed);
    }
    return status;
}

/* Puts a stream on the edges along one side of the course. */
static hexmap_status add_stream(world *land, const course *flow)
{
    hexmap_status status = HEXMAP_OK;
    for (size_t i = 1; i + 1 < flow->count; i++) {
        hexmap_hex hex = flow->hexes[i];
        int side = hexmap_hextor(hex, flow->hexes[i - 1]).hextor;
        int way_out = hexmap_hextor(hex, flow->hexes[i + 1]).hextor;
        while ((side = (side + 1) % HEXMAP_HEXTORS) != way_out && status == HEXMAP_OK) {
            hexmap_id beyond = world_cell(land, hexmap_neighbor(hex, side)).terrain;
            if (beyond == HEXMAP_NONE || is_water(beyond))
                return status;
            status = hexmap_draft_set_edge(land->draft, hex, side, STREAM);
        }
    }
    return status;
}

hexmap_status world_add_rivers(world *land)
{
    uint64_t random = ~land->options->seed;
    int32_t districts = land->district_columns * land->district_rows;
    hexmap_status status = HEXMAP_OK;
    for (int32_t district = 0; district < districts && status == HEXMAP_OK; district++) {
        world_report(land, 0.5 + 0.1 * district / districts);
        for (int i = 0; i < SPRING_TRIES; i++) {
            hexmap_hex spring = world_pick(land, district, &random);
            int elevation = world_cell(land, spring).elevation;
            course flow;
            if (elevation >= 3 && elevation <= 5 && trace_course(land, spring, &random, &flow)) {
                status =
                    flow.count > LONGEST_STREAM ? add_river(land, &flow) : add_stream(land, &flow);
                break;
            }
        }
    }
    return status;
}
