/*
 * Every field of a document and of a patch, declared once.
 *
 * To add one, add its member to the struct and a row here, and run scripts/write-schema. A default
 * other than zero goes in default_definition, or in the library's function for defaults. The rows'
 * order is that of reading, of exports, and of the list in the message for an unknown field.
 */
#include "format/document/fields.h"

#include "format/document/document.h"
#include "format/document/value_types.h"

/* Defines NAME_table from the rows in NAME_fields. */
#define DEFINE_TABLE(name, schema_name)                                                            \
    _Static_assert(COUNT_OF(name##_fields) <= TABLE_FIELDS_MAX, "raise TABLE_FIELDS_MAX");         \
    const field_table name##_table = {schema_name, name##_fields, COUNT_OF(name##_fields)}

/* The rows are laid out by hand, with each description on a line of its own. */
/* clang-format off */

#define COLOR_FIELD(type) \
    {"color", &text_type, MEMBER(type, label.color), \
     .description = "For drawing, such as #8fbf6a."}

/* The rows that end every definition's table. */
#define LABEL_FIELDS(type) \
    {"description", &note_type, .member = MEMBER(type, label.description)}, \
    {"properties", &any_type, MEMBER(type, label.properties), \
     .description = "Any JSON, kept for your game."}

static const field_spec terrain_fields[] = {
    {"cost", &terrain_cost_type, MEMBER(hexmap_terrain, cost), .written_always = true},
    {"height", &integer_type, MEMBER(hexmap_terrain, height), .max = HEXMAP_HEIGHT_MAX,
     .description = "Levels that it stands above its ground; 0 by default."},
    {"opaque", &boolean_type, MEMBER(hexmap_terrain, opaque),
     .description = "Whether it blocks sight at any height."},
    {"cover", &integer_type, MEMBER(hexmap_terrain, cover), .min = 1, .max = HEXMAP_COVER_MAX,
     .description = "Added to a line of sight that it reaches, in place of blocking it."},
    {"symbol", &symbol_type, MEMBER(hexmap_terrain, label.symbol), .written_first = true,
     .description = "Stands for it in a grid's rows."},
    COLOR_FIELD(hexmap_terrain),
    LABEL_FIELDS(hexmap_terrain),
};
DEFINE_TABLE(terrain, "Terrain");

static const field_spec barrier_fields[] = {
    {"cost", &barrier_cost_type, MEMBER(hexmap_barrier, cost), .written_always = true},
    {"opaque", &boolean_type, MEMBER(hexmap_barrier, opaque),
     .description = "Whether it blocks sight."},
    {"height", &integer_type, MEMBER(hexmap_barrier, height), .max = HEXMAP_HEIGHT_MAX,
     .description = "Levels above the higher ground of its two hexes; it blocks the lines of "
                    "sight that it reaches."},
    {"cover", &integer_type, MEMBER(hexmap_barrier, cover), .min = 1, .max = HEXMAP_COVER_MAX,
     .description = "Added to a line of sight that it reaches, in place of blocking it."},
    COLOR_FIELD(hexmap_barrier),
    LABEL_FIELDS(hexmap_barrier),
};
DEFINE_TABLE(barrier, "Barrier");

static const field_spec road_fields[] = {
    {"hexes", &hexes_type, MEMBER(hexmap_road, hexes), .count = MEMBER(hexmap_road, hex_count),
     .required = true,
     .description = "In order. Consecutive ones need not be neighbours."},
    {"cost", &road_cost_type, MEMBER(hexmap_road, cost), .min = 1, .max = HEXMAP_COST_MAX,
     .written_always = true,
     .description = "Of each step; 1 by default."},
    {"kind", &road_kind_type, MEMBER(hexmap_road, kind),
     .description = "A name such as rail, for profiles' road_costs; road by default."},
    {"one_way", &boolean_type, MEMBER(hexmap_road, one_way),
     .description = "Whether it is usable only in the order listed."},
    {"bridge", &boolean_type, MEMBER(hexmap_road, bridge),
     .description = "Whether it is open where the terrain or a barrier is impassable."},
    {"join", &join_type, MEMBER(hexmap_road, join), .count = MEMBER(hexmap_road, has_join),
     .description = "Four points to draw it by: from1, node1, node2 and from2."},
    COLOR_FIELD(hexmap_road),
    LABEL_FIELDS(hexmap_road),
};
DEFINE_TABLE(road, "Road");

static const field_spec marker_fields[] = {
    {"hex", &hex_type, MEMBER(hexmap_marker, hex), .required = true},
    COLOR_FIELD(hexmap_marker),
    LABEL_FIELDS(hexmap_marker),
};
DEFINE_TABLE(marker, "Marker");

static const field_spec transition_fields[] = {
    {"from", &terrain_names_type, MEMBER(hexmap_transition, from),
     .count = MEMBER(hexmap_transition, from_count), .required = true,
     .description = "The terrains that the step leaves."},
    {"to", &terrain_names_type, MEMBER(hexmap_transition, to),
     .count = MEMBER(hexmap_transition, to_count), .required = true,
     .description = "The terrains that it enters."},
    {"cost", &added_cost_type, MEMBER(hexmap_transition, cost), .required = true},
    {"description", .type = &note_type},
};
DEFINE_TABLE(transition, "Transition");

static const field_spec profile_fields[] = {
    {"extends", &text_type, MEMBER(hexmap_profile, extends),
     .description = "The name of a profile that extends none. This one changes only what it "
                    "gives."},
    {"costs", &terrain_costs_type, MEMBER(hexmap_profile, costs),
     .count = MEMBER(hexmap_profile, cost_count), .given_bit = HEXMAP_GIVES_COSTS,
     .description = "Its own costs, by terrain."},
    {"barriers", &barrier_costs_type, MEMBER(hexmap_profile, barriers),
     .count = MEMBER(hexmap_profile, barrier_count), .given_bit = HEXMAP_GIVES_BARRIERS,
     .description = "Its own costs, by barrier."},
    {"climb", &integer_type, MEMBER(hexmap_profile, climb), .max = HEXMAP_COST_MAX,
     .given_bit = HEXMAP_GIVES_CLIMB,
     .description = "Added for each level up; 0 by default."},
    {"descend", &integer_type, MEMBER(hexmap_profile, descend), .max = HEXMAP_COST_MAX,
     .given_bit = HEXMAP_GIVES_DESCEND,
     .description = "Added for each level down; 0 by default."},
    {"max_up", &integer_type, MEMBER(hexmap_profile, max_up), .max = HEXMAP_NO_LIMIT,
     .given_bit = HEXMAP_GIVES_MAX_UP,
     .description = "The most levels up in one step."},
    {"max_down", &integer_type, MEMBER(hexmap_profile, max_down), .max = HEXMAP_NO_LIMIT,
     .given_bit = HEXMAP_GIVES_MAX_DOWN,
     .description = "The most levels down in one step."},
    {"roads", &boolean_type, MEMBER(hexmap_profile, roads), .given_bit = HEXMAP_GIVES_ROADS,
     .description = "Whether it can use roads; true by default."},
    {"road_costs", &road_costs_type, MEMBER(hexmap_profile, road_costs),
     .count = MEMBER(hexmap_profile, road_cost_count), .given_bit = HEXMAP_GIVES_ROAD_COSTS,
     .description = "Its own costs, by kind of road; null makes that kind unusable."},
    {"road_slopes", &boolean_type, MEMBER(hexmap_profile, road_slopes),
     .given_bit = HEXMAP_GIVES_ROAD_SLOPES,
     .description = "Whether climb, descend, max_up and max_down hold on roads too."},
    {"transitions", &transitions_type, MEMBER(hexmap_profile, transitions),
     .count = MEMBER(hexmap_profile, transition_count), .items = &transition_table,
     .given_bit = HEXMAP_GIVES_TRANSITIONS,
     .description = "Costs of stepping from one terrain into another, such as to embark."},
    {"rotate_cost", &optional_integer_type, MEMBER(hexmap_profile, rotate_cost),
     .count = MEMBER(hexmap_profile, has_rotate_cost), .max = HEXMAP_COST_MAX,
     .description = "Of rotating by one hextor. It makes facing part of a move."},
    {"reverse_cost", &optional_integer_type, MEMBER(hexmap_profile, reverse_cost),
     .count = MEMBER(hexmap_profile, has_reverse_cost), .max = HEXMAP_COST_MAX,
     .description = "Added to a step straight back. Without it there is no such step."},
    {"footprint", &footprint_type, MEMBER(hexmap_profile, footprint),
     .count = MEMBER(hexmap_profile, footprint_count), .given_bit = HEXMAP_GIVES_FOOTPRINT,
     .description = "The body's other hexes, as axial offsets of range 1 to 3, for facing 0."},
    LABEL_FIELDS(hexmap_profile),
};
DEFINE_TABLE(profile, "Profile");

static bool is_regular(const void *layout)
{
    return ((const hexmap_layout *)layout)->size > 0;
}

static bool is_squashed(const void *layout)
{
    return !is_regular(layout);
}

static const field_spec layout_fields[] = {
    {"orientation", &orientation_type, MEMBER(hexmap_layout, orientation),
     .description = "By default, the one that suits the map or the coords."},
    {"size", &real_type, MEMBER(hexmap_layout, size),
     .min = HEXMAP_LENGTH_MIN, .max = HEXMAP_LENGTH_MAX, .written_if = is_regular,
     .description = "From centre to corner; 1 by default."},
    {"width", &real_type, MEMBER(hexmap_layout, width),
     .min = HEXMAP_LENGTH_MIN, .max = HEXMAP_LENGTH_MAX, .written_if = is_squashed,
     .description = "Of a squashed hex."},
    {"height", &real_type, MEMBER(hexmap_layout, height),
     .min = HEXMAP_LENGTH_MIN, .max = HEXMAP_LENGTH_MAX, .written_if = is_squashed,
     .description = "Of a squashed hex."},
    {"side", &real_type, MEMBER(hexmap_layout, side),
     .max = HEXMAP_LENGTH_MAX, .written_if = is_squashed,
     .description = "The length of a squashed hex's two edges that lie along an axis."},
    {"origin", &point_type, MEMBER(hexmap_layout, origin),
     .description = "The centre of axial (0, 0); [0, 0] by default."},
    /* The least level is the default level of the smallest hex. */
    {"level", &real_type, MEMBER(hexmap_layout, level),
     .min = HEXMAP_LENGTH_MIN / 4, .max = HEXMAP_LENGTH_MAX,
     .description = "The height of one step of elevation; by default a quarter of the hex's "
                    "larger extent."},
    {"base", &coordinate_type, MEMBER(hexmap_layout, base),
     .description = "The height of elevation 0; 0 by default."},
};
DEFINE_TABLE(layout, "Layout");

/* The fields of a cell or an edge depend on each other and on the draft, so edit.c reads them. */
static const value_type name_or_null_type = {"string", .reads_null = true};
static const value_type normal_type = {"Normal", .reads_null = true};

static const field_spec cell_fields[] = {
    {"hex", &hex_type, .required = true},
    {"terrain", &name_or_null_type,
     .description = "A name, which adds the hex if it is new; null removes the hex, and in a "
                    "patch goes with no normal and no elevation but 0."},
    {"elevation", &integer_type, .min = INT16_MIN, .max = INT16_MAX,
     .description = "In levels."},
    {"normal", &normal_type,
     .description = "Null removes it."},
    {"description", .type = &note_type},
};
DEFINE_TABLE(cell, "Cell");

static const field_spec edge_fields[] = {
    {"between", &hex_pair_type, .required = true},
    {"barrier", &name_or_null_type, .required = true,
     .description = "A barrier's name; null clears the edge."},
    {"description", .type = &note_type},
};
DEFINE_TABLE(edge, "Edge");

/* read.c and grid.c read these, and the importer reads `import`. */
static const value_type format_type = {.name = "format"};
static const value_type grid_type = {.name = "Grid"};
static const value_type shape_type = {.name = "Shape"};
static const value_type import_type = {.name = "Import"};

static const field_spec document_fields[] = {
    {"format", &format_type, .required = true, .written_first = true},
    {"coords", &coords_type, MEMBER(hexmap_settings, coords), .written_always = true,
     .description = "How this document's hexes are written, and the default for queries; axial "
                    "by default."},
    {"layout", &layout_type, MEMBER(hexmap_settings, layout), .written_always = true},
    {"wrap", &wrap_type, .member = MEMBER(hexmap_settings, wrap)},
    {"terrains", &definitions_type, .items = &terrain_table,
     .description = "Each terrain by its name."},
    {"grid", .type = &grid_type},
    {"shape", .type = &shape_type},
    {"fill", &text_type,
     .description = "The name of the terrain that fills the shape."},
    {"import", .type = &import_type},
    {"cells", &list_type, .items = &cell_table,
     .description = "Single hexes, applied last and in order."},
    {"barriers", &definitions_type, .items = &barrier_table,
     .description = "Each barrier by its name."},
    {"edges", &list_type, .items = &edge_table,
     .description = "Where the barriers are."},
    {"roads", &definitions_type, .items = &road_table,
     .description = "Each road by its name."},
    {"markers", &definitions_type, .items = &marker_table,
     .description = "Each marker by its name."},
    {"profiles", &definitions_type, .items = &profile_table,
     .description = "Each profile by its name."},
    {"eye", &integer_type, MEMBER(hexmap_settings, eye), .min = 1, .max = HEXMAP_HEIGHT_MAX,
     .description = "The usual height of eyes and targets above the ground, in levels; 1 by "
                    "default."},
    {"void", &void_type, MEMBER(hexmap_settings, void_clear),
     .description = "Whether sight crosses places where the map has no hex; opaque by default."},
    {"max_cover", &optional_integer_type, MEMBER(hexmap_settings, max_cover),
     .count = MEMBER(hexmap_settings, has_max_cover), .max = INT32_MAX,
     .description = "The most cover that a clear line of sight may have; no limit by default."},
    {"hidden", &text_type, MEMBER(hexmap_settings, hidden),
     .description = "The name of the terrain that stands for hexes not yet revealed."},
    {"public", &boolean_type, .written_first = true,
     .description = "In a PUT, lets anyone read the map."},
    {"ttl", &real_type, .min = TTL_SECONDS_MIN, .max = TTL_SECONDS_MAX,
     .description = "In a PUT, has the map deleted this many seconds after its last write."},
    {"keep_key", &boolean_type,
     .description = "In a PUT, keeps the key, listeners and ttl of the map that it replaces."},
    {"description", &note_type, MEMBER(hexmap_settings, description), .written_first = true},
};
DEFINE_TABLE(document, "MapDocument");

/* The daemon reads a reveal, and turns it into the other parts. */
static const value_type reveal_type = {.name = "Reveal"};

static const field_spec patch_fields[] = {
    {"reveal", .type = &reveal_type},
    {"cells", &list_type, .items = &cell_table},
    {"edges", &list_type, .items = &edge_table},
    {"terrains", &definitions_type, .items = &terrain_table,
     .description = "Each terrain by its name; null removes it."},
    {"barriers", &definitions_type, .items = &barrier_table,
     .description = "Each barrier by its name; null removes it."},
    {"roads", &definitions_type, .items = &road_table,
     .description = "Each road by its name; null removes it."},
    {"markers", &definitions_type, .items = &marker_table,
     .description = "Each marker by its name; null removes it."},
    {"profiles", &definitions_type, .items = &profile_table,
     .description = "Each profile by its name; null removes it."},
    {"coords", &coords_type,
     .description = "How this patch's hexes are written; by default the map's own system."},
    {"description", &note_type,
     .description = "A note on the edits, refused if there are none. Only a PUT changes the "
                    "map's description."},
};
DEFINE_TABLE(patch, "Patch");

/* clang-format on */

_Static_assert(offsetof(hexmap_terrain, label) == 0 && offsetof(hexmap_barrier, label) == 0 &&
                   offsetof(hexmap_road, label) == 0 && offsetof(hexmap_marker, label) == 0 &&
                   offsetof(hexmap_profile, label) == 0,
               "an export finds each record by its label");

const definition_kind definition_kinds[HEXMAP_KIND_COUNT] = {
    [HEXMAP_TERRAINS] = {"terrain", "terrains", &terrain_table},
    [HEXMAP_BARRIERS] = {"barrier", "barriers", &barrier_table},
    [HEXMAP_ROADS] = {"road", "roads", &road_table},
    [HEXMAP_MARKERS] = {"marker", "markers", &marker_table},
    [HEXMAP_PROFILES] = {"profile", "profiles", &profile_table},
};

definition default_definition(hexmap_kind kind, const char *name)
{
    switch (kind) {
    case HEXMAP_TERRAINS:
        return (definition){.terrain = {.label.name = name, .cost = 1}};
    case HEXMAP_BARRIERS:
        return (definition){.barrier = {.label.name = name}};
    case HEXMAP_ROADS:
        return (definition){.road = {.label.name = name, .cost = 1}};
    case HEXMAP_MARKERS:
        return (definition){.marker = {.label.name = name}};
    default: {
        hexmap_profile profile = hexmap_profile_defaults();
        profile.label.name = name;
        return (definition){.profile = profile};
    }
    }
}
