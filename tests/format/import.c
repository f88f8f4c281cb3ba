/* A format with no file and no JSON gets hexes, terrains and rules from its map_reader alone. */
#include "format/import/import.h"
#include "support/suite.h"
#include "json/build.h"

/* The format is one row of letters from [1, 1], in which a dot is no hex. */
static bool read_letters(map_model *model, void *letters)
{
    model->settings = hexmap_settings_defaults(HEXMAP_EVEN_Q);
    model_layer *layer = model_add_layer(model, "ground");
    hexmap_box box = {.column = 1, .row = 1, .columns = (int32_t)strlen(letters), .rows = 1};
    return layer && model_add_chunk(model, layer, box, letters);
}

/* Numbers use all 32 bits, as a format that packs several fields into one would. */
static bool decode_letters(const map_model *model, const model_layer *layer,
                           const model_chunk *chunk, uint32_t *numbers)
{
    (void)model, (void)layer;
    const unsigned char *letters = chunk->content;
    for (size_t i = 0; i < places_in(chunk->box); i++)
        numbers[i] = letters[i] == '.' ? 0 : (uint32_t)letters[i] << 25;
    return true;
}

static bool describe_letter(const map_model *model, const model_layer *layer, uint32_t number,
                            model_tile *tile)
{
    (void)layer;
    *tile = (model_tile){.tileset = "letters",
                         .id = number >> 25,
                         .name = arena_format(model->memory, "%c", (int)(number >> 25)),
                         .properties = new_object()};
    return true;
}

static bool list_no_objects(const map_model *model, object_sink sink)
{
    (void)model, (void)sink;
    return true;
}

static const map_reader letter_reader = {.name = "Letters",
                                         .read = read_letters,
                                         .decode_chunk = decode_letters,
                                         .describe_tile = describe_letter,
                                         .list_objects = list_no_objects};

static bool has_terrain_at(const hexmap_map *map, int32_t column, const char *name)
{
    hexmap_cell cell = hexmap_map_cell(map, hexmap_hex_at(column, 1, HEXMAP_EVEN_Q));
    return cell.terrain == hexmap_map_find(map, HEXMAP_TERRAINS, name);
}

START_TEST(named_tiles_become_terrains_that_rules_can_match)
{
    static const char wrapper[] = "{\"format\": \"hexmap/1\", \"import\": {\"rules\": "
                                  "[{\"when\": {\"name\": \"w\"}, \"terrain\": \"g\"}]}}";
    char letters[] = "g.#w";
    problem error = {0};
    arena memory = {0};
    arena_enter(&memory);
    map_source source = {.path = "map"};
    field document = field_root(parse_json(wrapper, strlen(wrapper), &error), &error);
    hexmap_map *map = import_wrapped(&(parsed_file){&source, &letter_reader, letters}, &source,
                                     &document, &memory);
    arena_leave(&memory);
    arena_free(&memory);

    ck_assert_msg(map, "%s", error.detail);
    ck_assert_uint_eq(hexmap_map_hex_count(map), 3);
    ck_assert(has_terrain_at(map, 1, "g") && has_terrain_at(map, 3, "#"));
    ck_assert(has_terrain_at(map, 4, "g"));
    ck_assert_uint_lt(hexmap_map_find(map, HEXMAP_TERRAINS, "#"),
                      hexmap_map_find(map, HEXMAP_TERRAINS, "g"));
    hexmap_map_release(map);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, named_tiles_become_terrains_that_rules_can_match);
}
