/*
 * Turns a board's road exits into roads. As in MegaMek, two hexes are joined where each has an exit
 * to the other, or where one has an exit onto pavement. The joins are then walked into trails.
 */
#include "format/megamek/board.h"

typedef struct road_network {
    const map_model *model;
    const megamek_board *board;
    uint8_t *joins;        /* for each hex, a bit for each side that no road has crossed yet */
    hexmap_point *corners; /* room for the longest road */
    uint32_t road_count;
} road_network;

static int opposite(int side)
{
    return (side + HEXMAP_HEXTORS / 2) % HEXMAP_HEXTORS;
}

/* False at the board's edge. Sides go clockwise from north, which is hextor 2. */
static bool find_neighbor(const tile_grid *grid, size_t index, int side, size_t *neighbor)
{
    hexmap_position place =
        hexmap_to_coords(hexmap_neighbor(tile_grid_hex(grid, index), 2 - side), grid->box.coords);
    *neighbor = tile_grid_index(grid, place);
    return place.x >= 1 && place.x <= grid->box.columns && place.y >= 1 &&
           place.y <= grid->box.rows;
}

static const board_tile *tile_at(const megamek_board *board, size_t index)
{
    return board->tiles.entries[board->grid.numbers[index]].item;
}

static bool has_exit(const megamek_board *board, const board_tile *from, int side,
                     const board_tile *to)
{
    if (from->gives_exits)
        return from->exits >> side & 1;
    return from->has_road && (to->has_road || (to->has_pavement && board->roads_join_pavement));
}

/* Gives no less than the number of joins. */
static size_t find_joins(const megamek_board *board, uint8_t *joins)
{
    size_t count = 0;
    for (size_t i = 0; i < places_in(board->grid.box); i++) {
        const board_tile *from = tile_at(board, i);
        for (int side = 0; from->has_road && side < HEXMAP_HEXTORS; side++) {
            size_t next;
            if (!find_neighbor(&board->grid, i, side, &next))
                continue;
            const board_tile *to = tile_at(board, next);
            if (has_exit(board, from, side, to) &&
                (to->has_pavement || has_exit(board, to, opposite(side), from))) {
                joins[i] |= (uint8_t)(1 << side);
                joins[next] |= (uint8_t)(1 << opposite(side));
                count++;
            }
        }
    }
    return count;
}

/* Follows joins from a hex until there is none left to take, straight on where it can. */
static bool walk_road(road_network *network, size_t at, object_sink sink)
{
    const tile_grid *grid = &network->board->grid;
    model_object road = {
        .id = ++network->road_count, .class_name = "road", .corners = network->corners};
    for (int side = 0;;) {
        network->corners[road.corner_count++] =
            hexmap_layout_center(&network->model->settings.layout, tile_grid_hex(grid, at));
        if (network->joins[at] == 0)
            return sink.take(sink.context, network->model->bottom, &road);
        while (!(network->joins[at] >> side & 1))
            side = (side + 1) % HEXMAP_HEXTORS;
        network->joins[at] &= (uint8_t) ~(1 << side);
        find_neighbor(grid, at, side, &at);
        network->joins[at] &= (uint8_t) ~(1 << opposite(side));
    }
}

bool list_board_roads(const map_model *model, object_sink sink)
{
    const megamek_board *board = model->content;
    if (!board->has_roads)
        return true;
    size_t count = places_in(board->grid.box);
    road_network network = {
        .model = model, .board = board, .joins = model_allocate(model, count, 1)};
    if (!network.joins)
        return false;
    network.corners =
        model_allocate(model, find_joins(board, network.joins) + 1, sizeof(hexmap_point));
    bool valid = network.corners != NULL;

    /* Starting where an odd number of joins meet makes fewer roads. Only loops then remain. */
    for (size_t i = 0; valid && i < count; i++)
        if (__builtin_parity(network.joins[i]))
            valid = walk_road(&network, i, sink);
    for (size_t i = 0; valid && i < count; i++)
        if (network.joins[i] != 0)
            valid = walk_road(&network, i, sink);
    return valid;
}
