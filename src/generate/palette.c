/* The definitions that generated maps and the demo share. */
#include "generate/palette.h"

#include "base/problem.h"

#define LOOK(name_, symbol_, color_)                                                               \
    .label = {.name = (name_), .symbol = (symbol_), .color = (color_)}

static const hexmap_terrain terrains[] = {
    [SEA] = {LOOK("sea", "~", "#3f7fae"), .cost = HEXMAP_IMPASSABLE},
    [SHALLOWS] = {LOOK("shallows", "-", "#68aecd"), .cost = HEXMAP_IMPASSABLE},
    [RIVER] = {LOOK("river", "=", "#74bbd8"), .cost = HEXMAP_IMPASSABLE},
    [BEACH] = {LOOK("beach", ":", "#ecdda8"), .cost = 2},
    [GRASS] = {LOOK("grass", ".", "#a3c873"), .cost = 2},
    [FARMLAND] = {LOOK("farmland", "w", "#d9c96f"), .cost = 2},
    [MARSH] = {LOOK("marsh", "m", "#7fa88a"), .cost = 6},
    [FOREST] = {LOOK("forest", "f", "#4f8f52"), .cost = 4, .height = 2},
    [HILLS] = {LOOK("hills", "n", "#b5b077"), .cost = 3},
    [MOUNTAIN] = {LOOK("mountain", "^", "#978d82"), .cost = 8},
    [PEAK] = {LOOK("peak", "A", "#f1f0ec"), .cost = HEXMAP_IMPASSABLE, .opaque = true},
    [TOWN] = {LOOK("town", "T", "#cf8f6c"), .cost = 2, .height = 1},
};

static const hexmap_barrier barriers[] = {
    [WALL] = {LOOK("wall", NULL, "#4a423c"), .cost = HEXMAP_IMPASSABLE, .opaque = true},
    [STREAM] = {LOOK("stream", NULL, "#4f9fcb"), .cost = 2},
};

static const hexmap_override cavalry_costs[] = {{"grass", 1},
                                                {"farmland", 1},
                                                {"forest", 6},
                                                {"marsh", HEXMAP_IMPASSABLE},
                                                {"mountain", HEXMAP_IMPASSABLE}};

static const hexmap_override boat_costs[] = {{"sea", 1},
                                             {"shallows", 2},
                                             {"river", 2},
                                             {"beach", HEXMAP_IMPASSABLE},
                                             {"grass", HEXMAP_IMPASSABLE},
                                             {"farmland", HEXMAP_IMPASSABLE},
                                             {"marsh", HEXMAP_IMPASSABLE},
                                             {"forest", HEXMAP_IMPASSABLE},
                                             {"hills", HEXMAP_IMPASSABLE},
                                             {"mountain", HEXMAP_IMPASSABLE},
                                             {"town", HEXMAP_IMPASSABLE}};

static const hexmap_profile profiles[] = {
    {.label = {.name = "default", .description = "On foot"},
     .climb = 1,
     .max_up = 2,
     .max_down = 3,
     .roads = true},
    {.label = {.name = "cavalry",
               .description = "Fast in the open, and kept out of marsh and mountains"},
     .costs = cavalry_costs,
     .cost_count = COUNT_OF(cavalry_costs),
     .climb = 2,
     .max_up = 1,
     .max_down = 2,
     .roads = true},
    {.label = {.name = "boat", .description = "On water only"},
     .costs = boat_costs,
     .cost_count = COUNT_OF(boat_costs),
     .max_up = HEXMAP_NO_LIMIT,
     .max_down = HEXMAP_NO_LIMIT},
};

uint16_t palette_terrain(char symbol)
{
    for (size_t id = 1; id < COUNT_OF(terrains); id++) {
        if (terrains[id].label.symbol[0] == symbol)
            return (uint16_t)id;
    }
    return HEXMAP_NONE;
}

hexmap_terrain palette_definition(hexmap_id terrain)
{
    return terrains[terrain];
}

hexmap_status palette_draft_new(const hexmap_settings *settings, hexmap_draft **draft)
{
    *draft = NULL;
    hexmap_status status = hexmap_draft_new(settings, draft);
    for (size_t id = 1; id < COUNT_OF(terrains) && status == HEXMAP_OK; id++)
        status = hexmap_draft_set_terrain(*draft, &terrains[id], NULL);
    for (size_t id = 1; id < COUNT_OF(barriers) && status == HEXMAP_OK; id++)
        status = hexmap_draft_set_barrier(*draft, &barriers[id], NULL);
    for (size_t i = 0; i < COUNT_OF(profiles) && status == HEXMAP_OK; i++)
        status = hexmap_draft_set_profile(*draft, &profiles[i]);
    return status;
}
