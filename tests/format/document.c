/* Documents and patches, by example. In the JSON here, ' stands for ". */
#include "maps.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

#define START "{'format':'hexmap/1',"
#define TERRAINS "'terrains':{'grass':{'symbol':'.'},'rock':{'symbol':'#','cost':null}},"
#define WITH(members)                                                                              \
    START "'coords':'odd-r'," TERRAINS "'grid':{'terrain':['..#','...']}," members "}"
#define GRID(members) START "'coords':'odd-r'," TERRAINS "'grid':{" members "}}"

static const char full[] =
    "{\n"
    "  'format': 'hexmap/1',\n"
    "  'description': 'Été',\n"
    "  'coords': 'even-q',\n"
    "  'layout': {'orientation': 'flat', 'width': 30, 'height': 20.5, 'side': 7, "
    "'origin': [1, -2], 'level': 0.1, 'base': -3},\n"
    "  'eye': 2,\n"
    "  'void': 'clear',\n"
    "  'terrains': {\n"
    "    'grass': {'symbol': '\\'', 'cost': 1, 'color': '#8fbf6a'},\n"
    "    'rock': {'symbol': 'é', 'cost': null, 'opaque': true, 'description': 'hard'},\n"
    "    'wood': {'symbol': '🌲', 'cost': 2, 'height': 3, 'properties': {'a':[1.5,null,true]}}\n"
    "  },\n"
    "  'barriers': {\n"
    "    'hedge': {'cost': 0},\n"
    "    'wall': {'cost': null, 'opaque': true}\n"
    "  },\n"
    "  'roads': {\n"
    "    'ford': {'hexes': [[-1,5],[1,6]], 'cost': 4, 'one_way': true, 'bridge': true, "
    "'join': [[0, 0], [1, 0], [2, 1], [2, 2.5]]}\n"
    "  },\n"
    "  'markers': {\n"
    "    'spawn': {'hex': [0,6], 'properties': {'team':1}}\n"
    "  },\n"
    "  'profiles': {\n"
    "    'boat': {'costs': {'grass': null, 'rock': 1}, 'barriers': {'wall': 0}, 'climb': 2, "
    "'max_up': 0, 'max_down': 3, 'roads': false}\n"
    "  },\n"
    "  'grid': {\n"
    "    'corner': [-1,5],\n"
    "    'terrain': [\n"
    "      '\\'🌲',\n"
    "      ' é🌲'\n"
    "    ],\n"
    "    'elevation': [\n"
    "      [-32768, 32767],\n"
    "      [0, 1, 0]\n"
    "    ]\n"
    "  },\n"
    "  'cells': [\n"
    "    {'hex': [0,6], 'normal': [0.6, 0, 0.8]}\n"
    "  ],\n"
    "  'edges': [\n"
    "    {'between': [[0,6],[0,5]], 'barrier': 'wall'}\n"
    "  ]\n"
    "}\n";

/* Lasts until the next call. */
static const char *quoted(const char *text)
{
    static char json[4096];
    snprintf(json, sizeof json, "%s", text);
    for (char *at = json; (at = strchr(at, '\''));)
        *at = '"';
    return json;
}

static hexmap_map *load(const char *text)
{
    problem error;
    hexmap_map *map = load_text(quoted(text), strlen(text), NULL, &error);
    ck_assert_msg(map, "%s", error.detail);
    return map;
}

/* Releases the map that it is given. */
static hexmap_map *patch(hexmap_map *map, const char *text)
{
    problem error;
    hexmap_map *patched = patch_with_text(map, quoted(text), strlen(text), NULL, &error);
    ck_assert_msg(patched, "%s", error.detail);
    hexmap_map_release(map);
    return patched;
}

static hexmap_hex at(const hexmap_map *map, int32_t x, int32_t y)
{
    return hexmap_hex_at(x, y, hexmap_map_settings(map)->coords);
}

static void expect_cell(const hexmap_map *map, int32_t x, int32_t y, const char *terrain,
                        int elevation)
{
    hexmap_cell cell = hexmap_map_cell(map, at(map, x, y));
    const hexmap_label *label = hexmap_map_label(map, HEXMAP_TERRAINS, cell.terrain);
    ck_assert_pstr_eq(label ? label->name : NULL, terrain);
    ck_assert_int_eq(cell.elevation, elevation);
}

static void expect_same(hexmap_map *map, const char *text)
{
    hexmap_map *other = load(text);
    ck_assert(exports_match(map, other));
    hexmap_map_release(other);
    hexmap_map_release(map);
}

START_TEST(every_field_is_read_and_written_back)
{
    hexmap_map *map = load(full);
    ck_assert_uint_eq(hexmap_map_hex_count(map), 4);
    expect_cell(map, -1, 5, "grass", -32768);
    expect_cell(map, -1, 6, NULL, 0);
    expect_cell(map, 0, 6, "rock", 1);
    ck_assert_int_eq(hexmap_map_terrain(map, 3)->height, 3);
    ck_assert_int_eq(hexmap_map_terrain(map, 2)->cost, HEXMAP_IMPASSABLE);
    ck_assert_uint_eq(hexmap_map_edge(map, at(map, 0, 5), 5), 2);
    ck_assert_int_eq(hexmap_map_profile(map, 1)->max_down, 3);
    char *text = export_text(map, true);
    ck_assert_str_eq(text, quoted(full));
    free(text);
    hexmap_map_release(map);
}
END_TEST

static const char *const same_maps[] = {
    GRID("'terrain':[['grass',null,'rock'],['grass']],'elevation':[[0,9,-2.0],[null]]"),
    GRID("'terrain':[['grass',' ','rock'],['grass',' ']],'elevation':[[0,0,-2]]"),
    GRID("'terrain':['. #  ','.',''],'elevation':[' 0  0 -2 ']"),
    GRID("'legend':{'x':'rock'},'terrain':['  ','  . x','  .'],'corner':[-2,-1],"
         "'elevation':[null,[0,0,0,0,-2]]"),
    GRID("'coords':'axial','terrain':['. #','.'],'elevation':[[0,0,-2]]"),
    "\xef\xbb\xbf" START "'$schema':'x','public':true,'coords':'odd-r','eye':null,\r\n" TERRAINS
    "'cells':[{'hex':[2,0],'terrain':'rock'},{'hex':[0,0],'terrain':'grass'},"
    "{'hex':[0,1],'terrain':'grass','description':'x'},{'hex':[2,0],'elevation':-2}]}",
    WITH("'cells':[{'hex':[1,0],'terrain':null},{'hex':[1,1],'terrain':null},"
         "{'hex':[2,1],'terrain':null},{'hex':[2,0],'elevation':-2}]"),
};

START_TEST(each_way_to_write_a_map_exports_alike)
{
    expect_same(load(same_maps[_i]), GRID("'terrain':['. #','.'],'elevation':[[0,0,-2]]"));
}
END_TEST

START_TEST(a_character_is_one_hex_however_it_is_spelt)
{
    hexmap_map *map =
        load(START "'coords':'odd-r','terrains':{'e':{'symbol':'e'},"
                   "'acute':{'symbol':'e\\u0301'},'peak':{'symbol':'\\u26f0\\ufe0f'}},"
                   "'grid':{'terrain':['e\\u0301e\\u00e9\\u26f0\\ufe0f\\u26f0']}}");
    const char *const terrains[] = {"acute", "e", "acute", "peak", "peak", NULL};
    for (int32_t x = 0; x < (int32_t)COUNT_OF(terrains); x++)
        expect_cell(map, x, 0, terrains[x], 0);
    hexmap_map *again = reload(map, false);
    ck_assert_ptr_nonnull(again);
    hexmap_map_release(again);
    hexmap_map_release(map);
}
END_TEST

static const struct {
    const char *shape;
    size_t hexes;
} shapes[] = {{"'hexagon','radius':0", 1},
              {"'hexagon','radius':3", 37},
              {"'circle','radius':7", 187},
              {"'rectangle','width':4,'height':3", 12}};

START_TEST(shapes_are_filled)
{
    char text[256];
    snprintf(text, sizeof text, START TERRAINS "'fill':'rock','shape':{'type':%s}}",
             shapes[_i].shape);
    hexmap_map *map = load(text);
    ck_assert_uint_eq(hexmap_map_hex_count(map), shapes[_i].hexes);
    expect_cell(map, 0, 0, "rock", 0);
    hexmap_map_release(map);
}
END_TEST

typedef struct refusal {
    const char *text, *field, *words;
} refusal;

static void expect_refusal(const refusal *wanted, const hexmap_map *map, const problem *error)
{
    ck_assert_ptr_null(map);
    ck_assert_str_eq(error->field, wanted->field);
    ck_assert_msg(strstr(error->detail, quoted(wanted->words)), "%s", error->detail);
}

static const refusal bad_documents[] = {
    {"[]", "", "map: is of no known format"},
    {"{'terrains':{}}", "format", "give 'hexmap/1'"},
    {"{'format':'hexmap/2','novel':1}", "format", "expected 'hexmap/1'"},
    {START "'cells':[]}", "terrains", "missing"},
    {START "'terrains':{}}", "grid", "'shape'"},
    {START TERRAINS "'grid':{'terrain':[]}}", "coords", "odd-r"},
    {START TERRAINS "'coords':'cube','grid':{'terrain':[]}}", "coords", "columns and rows"},
    {START TERRAINS "'shape':{'type':'circle','radius':2}}", "fill", "name of a terrain"},
    {START TERRAINS "'shape':{'type':'circle','width':2}}", "shape.width", "unknown field"},
    {START TERRAINS "'fill':'rock','shape':{'type':'hexagon','radius':9999}}", "shape", "4096"},
    {START "'terrains':{'a':{'cost':0}},'cells':[]}", "terrains.a.cost", "null for impassable"},
    {START "'terrains':{'a':{'cost':1.5}},'cells':[]}", "terrains.a.cost", "whole number"},
    {START "'terrains':{'a':{'cots':1}},'cells':[]}", "terrains.a.cots", "mean 'cost'"},
    {START "'terrains':{'a':{'symbol':'ab'}},'cells':[]}", "terrains.a.symbol", "one character"},
    {START "'terrains':{'a':{'symbol':'x'},'b':{'symbol':'x'}},'cells':[]}", "terrains", "both"},
    {GRID("'terrain':['..','.é']"), "grid.terrain[1]", "'é' (U+00E9), character 2"},
    {GRID("'terrain':[['gras']]"), "grid.terrain[0][0]", "mean 'grass'"},
    {GRID("'terrain':['.'],'legend':{'.':'rock'}"), "grid.legend..", "symbol"},
    {GRID("'terrain':['.'],'elevation':[[32768]]"), "grid.elevation[0][0]", "32767"},
    {GRID("'terrain':['.'],'elevation':[[0,1]]"), "grid.elevation[0]", "longer"},
    {GRID("'terrain':['.'],'elevation':['0 1']"), "grid.elevation[0]", "longer"},
    {GRID("'terrain':['.'],'elevation':[[0],[0]]"), "grid.elevation", "no more rows"},
    {GRID("'terrain':['...'],'elevation':['001']"), "grid.elevation[0]", "spaces between"},
    {GRID("'terrain':['...'],'elevation':['100']"), "grid.elevation[0]", "spaces between"},
    {GRID("'terrain':['.'],'normals':['0 0 nan']"), "grid.normals[0]", "three numbers"},
    {GRID("'terrain':['..'],'corner':[1000000,0]"), "grid.terrain[0]", "within 1000000"},
    {WITH("'marker':{}"), "marker", "mean 'markers'"},
    {WITH("'zzz':1"), "zzz", "unknown field; the fields here are format, "},
    {GRID("'terrain':[['lava']]"), "grid.terrain[0][0]", "the choices are 'grass', 'rock'"},
    {WITH("'fill':'rock'"), "fill", "shape"},
    {WITH("'shape':{}"), "shape", "only one"},
    {WITH("'public':1"), "public", "true or false"},
    {WITH("'layout':{'size':2,'width':2}"), "layout", "not both"},
    {WITH("'layout':{'width':2}"), "layout", "all of"},
    {WITH("'layout':{'width':2,'height':2,'side':3}"), "layout.side", "0 to 2"},
    {WITH("'cells':[{'hex':[9,9],'elevation':1}]"), "cells[0].hex", "not on the map"},
    {WITH("'cells':[{'hex':[9999,9999],'terrain':'rock'}]"), "cells[0].hex", "4096"},
    {WITH("'edges':[{'between':[[0,0],[2,0]]}]"), "edges[0].between", "not neighbours"},
    {WITH("'edges':[{'between':[[0,0],[-1,0]]}]"), "edges[0].between[1]", "not on the map"},
    {WITH("'edges':[{'between':[[0,0],[1,0]],'barrier':'x'}]"), "edges[0].barrier", "none"},
    {WITH("'roads':{'a':{'hexes':[]}}"), "roads.a.hexes", "one or more"},
    {WITH("'roads':{'a':{'hexes':[[0,0],[0,2]]}}"), "roads.a.hexes[1]", "not on the map"},
    {WITH("'roads':{'a':{'hexes':[[0,0]],'cost':null}}"), "roads.a.cost", "impassable"},
    {WITH("'markers':{'a':{'hex':[3,0]}}"), "markers.a.hex", "not on the map"},
    {WITH("'profiles':{'a':{'costs':{'rok':1}}}"), "profiles.a.costs.rok", "mean 'rock'"},
};

START_TEST(a_bad_document_is_refused_with_its_place)
{
    problem error;
    const char *text = quoted(bad_documents[_i].text);
    expect_refusal(&bad_documents[_i], load_text(text, strlen(text), NULL, &error), &error);
    ck_assert_int_eq(error.code, PROBLEM_BAD_MAP);
}
END_TEST

START_TEST(a_document_from_memory_cannot_import)
{
    problem error;
    arena memory = {0};
    arena_enter(&memory);
    const char *text = quoted(START "'terrains':{},'import':{'file':'level.tmx'}}");
    field document = field_root(parse_json(text, strlen(text), &error), &error);
    expect_refusal(&(refusal){.field = "import", .words = "hexmap export"},
                   document_read(&document, &memory), &error);
    arena_leave(&memory);
    arena_free(&memory);
}
END_TEST

static const refusal bad_patches[] = {
    {"{'layout':{}}", "layout", "unknown field"},
    {"{'terrains':{'wood':null}}", "terrains.wood", "in use, as at [0, 5]"},
    {"{'barriers':{'wall':null},'profiles':{'boat':null}}", "barriers.wall", "edges"},
    {"{'terrains':{'grass':null},'cells':[{'hex':[-1,5],'terrain':'rock'}]}", "terrains.grass",
     "profile 'boat'"},
    {"{'cells':[{'hex':[-1,5],'terrain':null}]}", "cells", "road 'ford'"},
    {"{'cells':[{'hex':[0,5],'terrain':null}]}", "cells", "barrier 'wall'"},
    {"{'terrains':{'sand':{'symbol':'é'}}}", "terrains", "both"},
    {"{'cells':[{'hex':[0,5],'elevation':1},{'hex':[9,9]}]}", "cells[1].hex", "not on the map"},
    {"{'edges':[{'between':[[0,5],[0,6]]}]}", "edges[0].barrier", "missing"},
};

START_TEST(a_bad_patch_changes_nothing)
{
    problem error;
    hexmap_map *map = load(full);
    const char *text = quoted(bad_patches[_i].text);
    expect_refusal(&bad_patches[_i], patch_with_text(map, text, strlen(text), NULL, &error),
                   &error);
    expect_same(map, full);
}
END_TEST

START_TEST(a_named_thing_is_replaced_whole)
{
    hexmap_map *map = patch(load(full), "{'terrains':{'wood':{'cost':null}},'markers':{'x':null}}");
    const hexmap_terrain *wood = hexmap_map_terrain(map, 3);
    ck_assert_int_eq(wood->cost, HEXMAP_IMPASSABLE);
    ck_assert_int_eq(wood->height, 0);
    ck_assert_ptr_null(wood->label.symbol);
    expect_cell(map, 0, 5, "wood", 32767);
    hexmap_map_release(map);
}
END_TEST

START_TEST(a_patch_can_remove_a_thing_with_its_uses)
{
    hexmap_map *map = load(
        START "'coords':'odd-r','terrains':{'sand':{},'grass':{'symbol':'.'}},'barriers':{'b':{}},"
              "'grid':{'terrain':[['sand','sand']]},'markers':{'m':{'hex':[1,0]}},"
              "'edges':[{'between':[[0,0],[1,0]],'barrier':'b'}],"
              "'profiles':{'p':{'costs':{'sand':2}}},'roads':{'r':{'hexes':[[1,0]]}}}");
    map = patch(map, "{'terrains':{'sand':null,'rock':{'symbol':'#','cost':null}},"
                     "'barriers':{'b':null},'markers':{'m':null},'profiles':{'p':null},"
                     "'roads':{'r':null},'edges':[{'between':[[1,0],[0,0]],'barrier':null}],"
                     "'cells':[{'hex':[0,0],'terrain':'rock'},{'hex':[1,0],'terrain':null}]}");
    expect_same(map, GRID("'terrain':['#']"));
}
END_TEST

START_TEST(the_echo_is_in_the_maps_coords)
{
    problem error;
    writer echo = {0};
    hexmap_map *map = load(WITH("'barriers':{'hex':{}}"));
    const char *text = quoted("{'coords':'xyz','roads':{'hexes':{'hexes':[[1.0,-2,1]]},'x':null},"
                              "'markers':{'m':{'hex':[0,-1,1],'properties':{'hex':[7,7,7]}}},"
                              "'edges':[{'between':[[0,0,0],[0,-1,1]],'barrier':'hex'}]}");
    hexmap_map *patched = patch_with_text(map, text, strlen(text), &echo, &error);
    write_bytes(&echo, "", 1);
    ck_assert_str_eq(echo.data, quoted("{'roads':{'hexes':{'hexes':[[1,1]]},'x':null},"
                                       "'markers':{'m':{'hex':[0,1],'properties':{'hex':[7,7,7]}}},"
                                       "'edges':[{'between':[[0,0],[0,1]],'barrier':'hex'}]}\n"));
    writer_free(&echo);
    hexmap_map_release(patched);
    hexmap_map_release(map);
}
END_TEST

static const struct {
    const char *sent, *echoed;
} echoes[] = {
    {"{}", "{}"},
    {"{'coords':'cube','cells':null,'edges':null,'roads':null,'description':null}", "{}"},
    {"{'$schema':'x','description':'why','cells':[{'hex':[0.0,0],'elevation':3.0,'$schema':'x'}]}",
     "{'description':'why','cells':[{'hex':[0,0],'elevation':3}]}"},
    {"{'cells':[{'hex':[0,0],'elevation':null,'normal':null,'description':null},"
     "{'hex':[2,0],'terrain':null,'elevation':0}],'edges':[{'between':[[0,0],[1,0]],'barrier':null}"
     "]}",
     "{'cells':[{'hex':[0,0],'normal':null},{'hex':[2,0],'terrain':null,'elevation':0}],"
     "'edges':[{'between':[[0,0],[1,0]],'barrier':null}]}"},
    {"{'terrains':{'$schema':{'cost':null,'height':null,'symbol':null,'properties':null},'x':null}"
     "}",
     "{'terrains':{'$schema':{'cost':null},'x':null}}"},
    {"{'roads':{'r':{'hexes':[[0,0]],'join':null,'cost':1e4,'properties':{'$schema':null}}}}",
     "{'roads':{'r':{'hexes':[[0,0]],'cost':10000,'properties':{'$schema':null}}}}"},
    {"{'profiles':{'p':{'costs':{'rock':null,'grass':2.0},'barriers':null,'roads':null}}}",
     "{'profiles':{'p':{'costs':{'rock':null,'grass':2}}}}"},
};

START_TEST(the_echo_keeps_only_what_has_a_meaning)
{
    problem error;
    writer echo = {0};
    hexmap_map *map = load(WITH("'eye':1"));
    const char *text = quoted(echoes[_i].sent);
    hexmap_map *patched = patch_with_text(map, text, strlen(text), &echo, &error);
    ck_assert_msg(patched, "%s", error.detail);
    echo.data[echo.length - 1] = '\0';
    ck_assert_str_eq(echo.data, quoted(echoes[_i].echoed));
    hexmap_map *replayed = patch(map, echoes[_i].echoed);
    ck_assert(exports_match(replayed, patched));
    writer_free(&echo);
    hexmap_map_release(replayed);
    hexmap_map_release(patched);
}
END_TEST

static const refusal futile_patches[] = {
    {"{'description':'x'}", "description", "PUT"},
    {"{'description':'x','cells':[],'edges':null,'roads':{}}", "description", "PUT"},
    {"{'coords':'cube'}", "coords", "PUT"},
    {"{'cells':[{'hex':[0,0],'terrain':null,'elevation':2}]}", "cells[0].terrain", "leave out"},
    {"{'cells':[{'hex':[0,0],'terrain':null,'normal':[0,0,1]}]}", "cells[0].terrain", "leave out"},
};

START_TEST(what_would_be_ignored_is_refused_unless_it_is_stored_already)
{
    problem error;
    writer echo = {0};
    hexmap_map *map = load(WITH("'eye':1"));
    const char *text = quoted(futile_patches[_i].text);
    expect_refusal(&futile_patches[_i], patch_with_text(map, text, strlen(text), &echo, &error),
                   &error);
    hexmap_map_release(patch(map, futile_patches[_i].text));
    writer_free(&echo);
}
END_TEST

/* Each would go through all the hexes, or all the terrains. */
static const char *const long_patches[] = {
    "{'cells':[{'hex':[900,0],'terrain':'t1'}]}", "{'terrains':{'t0':null}}",
    "{'terrains':{'t1':{'symbol':'x'}}}",         "{'cells':[{'hex':[0,0],'terrain':'u1'}]}",
    "{'profiles':{'p':{'costs':{'u1':2}}}}",
};

static hexmap_map *large_map(void)
{
    problem error;
    writer text = {0};
    write_format(&text, "%s",
                 quoted(START "'shape':{'type':'hexagon','radius':300},'fill':'t1','terrains':{"));
    for (int i = 0; i < 5000; i++)
        write_format(&text, "\"t%d\":{},", i);
    write_close(&text, '}');
    write_close(&text, '}');
    writer_finish(&text);
    hexmap_map *map = load_text(text.data, text.length, NULL, &error);
    writer_free(&text);
    ck_assert_msg(map, "%s", error.detail);
    return map;
}

START_TEST(a_limit_on_work_refuses_only_long_patches)
{
    const size_t max_work = 20000;
    problem error;
    hexmap_map *map = large_map();
    const char *text = quoted(long_patches[_i]);
    ck_assert_ptr_null(patch_within(map, text, strlen(text), max_work, NULL, &error));
    ck_assert_int_eq(error.code, PROBLEM_TIMED_OUT);

    hexmap_map *patched = patch_with_text(map, text, strlen(text), NULL, &error);
    ck_assert(patched || strstr(error.detail, "there is no terrain"));
    hexmap_map_release(patched);

    text = quoted("{'cells':[{'hex':[0,0],'terrain':'t2'}],'markers':{'gone':null}}");
    patched = patch_within(map, text, strlen(text), max_work, NULL, &error);
    ck_assert_msg(patched, "%s", error.detail);
    hexmap_map_release(patched);
    hexmap_map_release(map);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_echo_keeps_only_what_has_a_meaning, 0, COUNT_OF(echoes));
    tcase_add_loop_test(tests, what_would_be_ignored_is_refused_unless_it_is_stored_already, 0,
                        COUNT_OF(futile_patches));
    tcase_add_loop_test(tests, a_limit_on_work_refuses_only_long_patches, 0,
                        COUNT_OF(long_patches));
    tcase_add_test(tests, every_field_is_read_and_written_back);
    tcase_add_loop_test(tests, each_way_to_write_a_map_exports_alike, 0, COUNT_OF(same_maps));
    tcase_add_test(tests, a_character_is_one_hex_however_it_is_spelt);
    tcase_add_loop_test(tests, shapes_are_filled, 0, COUNT_OF(shapes));
    tcase_add_loop_test(tests, a_bad_document_is_refused_with_its_place, 0,
                        COUNT_OF(bad_documents));
    tcase_add_test(tests, a_document_from_memory_cannot_import);
    tcase_add_loop_test(tests, a_bad_patch_changes_nothing, 0, COUNT_OF(bad_patches));
    tcase_add_test(tests, a_named_thing_is_replaced_whole);
    tcase_add_test(tests, a_patch_can_remove_a_thing_with_its_uses);
    tcase_add_test(tests, the_echo_is_in_the_maps_coords);
}
