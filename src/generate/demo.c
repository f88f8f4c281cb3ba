/* The demo island, written out hex by hex so that it stays the same when the generator changes. */
#include "generate/generate.h"

#include "base/problem.h"
#include "generate/palette.h"

enum {
    COLUMNS = 48,
    ROWS = 36,
    LONGEST_ROAD = 64
};

/* Each character is a terrain's symbol, from palette.c. */
/* clang-format off */
static const char terrain_rows[ROWS][COLUMNS + 1] = {
    "~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~",
    "~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~---~~~~~~~~~~",
    "~~~~~~~~~~~~~~------~~~~~---~~~~~~~----~~~~~~~~~",
    "~~~~~~~~---~~---------------~~~~---::---~~~~~~~~",
    "~~~~~~~~------:.:::-------::-----:::.:---~~~~~~~",
    "~~~~~~---:::::....:::---::.::::::nn..::-----~~~~",
    "~~~~~~-:::.nnnnnnnn.fffffTT....nnnnnnn.::::--~~~",
    "~~~---:...n^^^^^^^nffffff.....n^^^^nnnn...:--~~~",
    "~~~--::.nnn^^^^^^^^^fffff.....n^^^^^^^^n...:--~~",
    "~~--:..n^^^^A^AAA^^^^ffff.....n^^^^A^^^n...:--~~",
    "~~~--:ff^^^AAAAA^AA^^ffff..==.nn^^^^^^^^n...:--~",
    "~~~-:ff^^AAA^^^^^^^^^ff....==..nn^^^^^^n....:--~",
    "~~~~-fff^^A^^^^nn^^^^n.....==.f..nff^^^n.T..:--~",
    "~~~-ffff^^^^nnnnnnnnn....==.fffffffffnn..T.:--~~",
    "~~~-:fffffnnn.....ff.....=..fffffffffff.....--~~",
    "~~--:ffffn...fffffff....=....fffffffff.....--~~~",
    "~~~--:ff.....ffffffff....=...ffffffffff..----~~~",
    "~~~~---:....fffffffff....=..wfffffffff.-----~~~~",
    "~~~~~---:...ffffffffff...=..wwwww......-----~~~~",
    "~~~~~---:...fffffff.....=..wwwwww....ff.---~~~~~",
    "~~~~~~-::.....ff..w......=..wwwwwnnn.ffff.:-~~~~",
    "~~~~~-:wwww.....wwww.....==..ww.nnnnffffff:-~~~~",
    "~~~~~-:.Tnw.....wwwww......=mm..nnTTfffffff--~~~",
    "~~~--:.T.n......wwww...::m=mmmm.nTTTnfffff:--~~~",
    "~~~--:....nn......w.TT::--=mmmm..nTTnnffff:--~~~",
    "~~~-:.....nnnffff...TT-----mmm...nnnnn..::--~~~~",
    "~~~~-:.....nffffff...:---~~--:......nn..:---~~~~",
    "~~~~-::....fffffff..:-~~~~~~-::........:----~~~~",
    "~~~~~--::..ffffffff::-~~~~~~~--........:-----~~~",
    "~~------:::..ffff::--~~~~~~~~--.......-------~~~",
    "~~---------:::...----~~~~~~~~~-----...-~--:f:-~~",
    "~--::------------~~~~~~~~~~~~~--------~~-:f.:-~~",
    "~--:.:--~~-------~~~~~~~~~~~~~~~~~---~~~-::f:--~",
    "~--::--~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~------~~",
    "~~-----~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~-----~~",
    "~~~~--~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~",
};

static const char elevation_rows[ROWS][COLUMNS + 1] = {
    "000000000000000000000000000000000000000000000000",
    "000000000000000000000000000000000000000000000000",
    "000000000000000000000000000000000000000000000000",
    "000000000000000000000000000000000001100000000000",
    "000000000000001111100000001100000111110000000000",
    "000000000111112222111000111111111332111000000000",
    "000000011123333444321111111122233343332111100000",
    "000000111245555655432111111222455554443211100000",
    "000001123445677776654311111122356776665421110000",
    "000011245666879987765211111112456778776421110000",
    "000001235778988878976421111001345567777542111000",
    "000011357898776667765321111001234556676421111000",
    "000001235787665445655321111001222334555421111000",
    "000011345665443334443211100112221123443211110000",
    "000011123444322122322211101112221111222222110000",
    "000011123322111111222211011122221111112211100000",
    "000001112222111111122221101112221111111110000000",
    "000000012222111111111111101111111111111000000000",
    "000000001222111111111111101111111111111000000000",
    "000000001111111111111111011111112221111100000000",
    "000000011111111111111111101111112233221111100000",
    "000000122111111111111111100111122333211111100000",
    "000000121322221111111111111011123344321222100000",
    "000001212322221111111111110111123444332222100000",
    "000001222233222111111111000111122344343222100000",
    "000012222233321111111100000111222333432211000000",
    "000001222223322211111100000001222222332210000000",
    "000001122222222222111000000001112222222100000000",
    "000000011222222222211000000000011122211100000000",
    "000000001111222211100000000000011111110000000000",
    "000000000001111110000000000000000001110000111000",
    "000110000000000000000000000000000000000001111000",
    "000111000000000000000000000000000000000001111000",
    "000110000000000000000000000000000000000000000000",
    "000000000000000000000000000000000000000000000000",
    "000000000000000000000000000000000000000000000000",
};
/* clang-format on */

/* A way across the island: where it starts, and the hextor of each step as a digit. */
typedef struct trail {
    int32_t column, row;
    const char *steps;
} trail;

static const struct {
    const char *name;
    trail way;
    bool bridge;
} roads[] = {
    {"Harbour Road", {20, 24, "111121100"}, false},
    {"Old Bridge", {24, 17, "00"}, true},
    {"Castle Road", {26, 17, "055000545500"}, false},
    {"West Road", {20, 24, "33223323334333"}, false},
    {"North Road", {22, 18, "111121111211"}, false},
    {"Forest Road", {30, 19, "00001001110110"}, false},
};

/* Each starts counter-clockwise along one side of a hex, and turns left or right at each corner. */
static const struct {
    hexmap_id barrier;
    int32_t column, row;
    int side;
    const char *turns;
} fences[] = {
    {WALL, 33, 23, 4, "RLLRLLRLLRLLRLLR"},
    {WALL, 21, 12, 4, "LRLRL"},
    {WALL, 24, 12, 5, "RL"},
    {STREAM, 11, 13, 2, "LRLLRRRLLRLRRLL"},
    {STREAM, 12, 25, 3, "RLRLLRRLRLL"},
    {STREAM, 30, 9, 1, "RLRRLLRL"},
};

static const struct {
    const char *name;
    int32_t column, row;
    const char *properties;
} markers[] = {
    {"Castle", 34, 23, "{\"team\":1}"}, {"Harbour", 20, 24, "{\"team\":2}"},
    {"Westmead", 8, 22, NULL},          {"Northwick", 26, 6, NULL},
    {"Eastcove", 41, 13, NULL},         {"Lookout", 17, 12, NULL},
    {"Lighthouse", 43, 31, NULL},       {"Anchorage", 25, 28, NULL},
};

static const hexmap_hex wagon_tail[] = {{-1, 0}};

static const hexmap_profile wagon = {
    .label = {.name = "wagon", .description = "Two hexes long, and must rotate to steer"},
    .climb = 2,
    .max_up = 1,
    .max_down = 1,
    .roads = true,
    .has_rotate_cost = true,
    .rotate_cost = 1,
    .has_reverse_cost = true,
    .reverse_cost = 2,
    .footprint = wagon_tail,
    .footprint_count = COUNT_OF(wagon_tail),
};

static hexmap_hex hex_at(int32_t column, int32_t row)
{
    return hexmap_hex_at(column, row, HEXMAP_ODD_R);
}

static hexmap_status add_cells(hexmap_draft *draft)
{
    hexmap_status status =
        hexmap_draft_reserve(draft, (hexmap_box){HEXMAP_ODD_R, 0, 0, COLUMNS, ROWS});
    for (int32_t row = 0; row < ROWS; row++) {
        for (int32_t column = 0; column < COLUMNS && status == HEXMAP_OK; column++) {
            hexmap_cell cell = {palette_terrain(terrain_rows[row][column]),
                                (int16_t)(elevation_rows[row][column] - '0')};
            status = hexmap_draft_set_cell(draft, hex_at(column, row), cell);
        }
    }
    return status;
}

static hexmap_status add_road(hexmap_draft *draft, const char *name, trail way, bool bridge)
{
    hexmap_hex hexes[LONGEST_ROAD] = {hex_at(way.column, way.row)};
    size_t count = 1;
    for (const char *step = way.steps; *step; step++, count++)
        hexes[count] = hexmap_neighbor(hexes[count - 1], *step - '0');
    hexmap_road road = {{.name = name}, hexes, count, .cost = 1, .bridge = bridge};
    return hexmap_draft_set_road(draft, &road);
}

static hexmap_status add_fence(hexmap_draft *draft, hexmap_id barrier, hexmap_hex hex, int side,
                               const char *turns)
{
    hexmap_status status = hexmap_draft_set_edge(draft, hex, side, barrier);
    for (const char *turn = turns; *turn && status == HEXMAP_OK; turn++) {
        if (*turn == 'R')
            hex = hexmap_neighbor(hex, side + 1);
        side = (side + (*turn == 'R' ? HEXMAP_HEXTORS - 1 : 1)) % HEXMAP_HEXTORS;
        status = hexmap_draft_set_edge(draft, hex, side, barrier);
    }
    return status;
}

/* What generated maps lack: a unit with a facing and a body, and some cover. */
static hexmap_status add_rules(hexmap_draft *draft)
{
    hexmap_terrain marsh = palette_definition(MARSH);
    marsh.cover = 1;
    hexmap_status status = hexmap_draft_set_terrain(draft, &marsh, NULL);
    return status == HEXMAP_OK ? hexmap_draft_set_profile(draft, &wagon) : status;
}

hexmap_map *generate_demo(void)
{
    hexmap_settings settings = hexmap_settings_defaults(HEXMAP_ODD_R);
    settings.layout = hexmap_layout_regular(HEXMAP_POINTY, 32);
    settings.description = "An island to try queries on";

    hexmap_draft *draft;
    hexmap_status status = palette_draft_new(&settings, &draft);
    if (status == HEXMAP_OK)
        status = add_rules(draft);
    if (status == HEXMAP_OK)
        status = add_cells(draft);
    for (size_t i = 0; i < COUNT_OF(roads) && status == HEXMAP_OK; i++)
        status = add_road(draft, roads[i].name, roads[i].way, roads[i].bridge);
    for (size_t i = 0; i < COUNT_OF(fences) && status == HEXMAP_OK; i++)
        status = add_fence(draft, fences[i].barrier, hex_at(fences[i].column, fences[i].row),
                           fences[i].side, fences[i].turns);
    for (size_t i = 0; i < COUNT_OF(markers) && status == HEXMAP_OK; i++) {
        hexmap_marker marker = {.label = {markers[i].name, .properties = markers[i].properties},
                                .hex = hex_at(markers[i].column, markers[i].row)};
        status = hexmap_draft_set_marker(draft, &marker);
    }
    hexmap_map *map = NULL;
    hexmap_draft_conclude(draft, status, &map);
    return map;
}
