/*
 * Runs the steps of an import in order, and reports what they found. A bare map is treated as if an
 * empty document wrapped it.
 */
#include "format/import/import.h"

#include "base/suggestion.h"
#include "format/document/edit.h"
#include "format/import/importer.h"
#include "json/build.h"
#include "json/rewrite.h"

enum {
    IMPORT_MEMORY_MAX = 512 * 1024 * 1024, /* for what is worked out about tiles and objects */
    UNUSED_TERRAINS_NAMED = 100 /* each is compared with all the map's, for a suggestion */
};

static const char *plural(size_t count, const char *ending)
{
    return count == 1 ? "" : ending;
}

static void say_summary(const importer *import, const hexmap_map *map)
{
    size_t layers = 0;
    for (const model_layer *layer = import->model.bottom; layer; layer = layer->above)
        layers += layer->is_tile_layer;
    size_t hexes = hexmap_map_hex_count(map);
    size_t terrains = hexmap_map_count(map, HEXMAP_TERRAINS);
    size_t markers = hexmap_map_count(map, HEXMAP_MARKERS);
    size_t roads = hexmap_map_count(map, HEXMAP_ROADS);
    say_note(
        import->model.source,
        "%s map in %s: %zu hex%s from %zu tile layer%s, %zu terrain%s, %zu marker%s, %zu road%s",
        import->reader->name, hexmap_coords_name(import->model.settings.coords), hexes,
        plural(hexes, "es"), layers, plural(layers, "s"), terrains, plural(terrains, "s"), markers,
        plural(markers, "s"), roads, plural(roads, "s"));
}

static bool wrapper_gives_costs(const importer *import, const hexmap_map *map)
{
    FOR_EACH_MEMBER (terrain, &import->wrapper_terrains) {
        if (node_member(terrain.json, "cost"))
            return true;
    }
    return hexmap_map_count(map, HEXMAP_PROFILES) > 0;
}

static void say_if_no_costs(const importer *import, const hexmap_map *map)
{
    if (!import->gives_costs && !wrapper_gives_costs(import, map))
        say_note(import->model.source,
                 "the map gives no costs, so every hex is passable and costs 1; %sset costs in "
                 "the document that `hexmap rules` prints",
                 import->reader->has_no_costs ? "" : "give tiles a \"cost\" property, or ");
}

static void say_unmatched_rules(const importer *import, const map_source *wrapper)
{
    for (size_t i = 0; i < import->rule_count; i++) {
        if (import->rules[i].matched)
            continue;
        const char *when = json_as_text(import->rules[i].when, import->model.memory);
        say_note(wrapper,
                 "import.rules[%zu] matches nothing: no tile has %.300s; keys are name, kind, "
                 "layer, tileset, id, image or a property, and letter case counts",
                 i, when ? when : "all that it asks");
    }
}

/* Catches mistyped names. It must run before the wrapper's terrains are added to the draft. */
static void say_unused_terrains(const importer *import, const map_source *wrapper,
                                const field *document)
{
    const hexmap_map *map = hexmap_draft_peek(import->draft);
    if (node_member(document->json, "cells"))
        return;
    size_t unused = 0;
    FOR_EACH_MEMBER (terrain, &import->wrapper_terrains) {
        if (hexmap_map_find(map, HEXMAP_TERRAINS, terrain.key) != HEXMAP_NONE ||
            ++unused > UNUSED_TERRAINS_NAMED)
            continue;
        suggestion best = suggest_name(map, HEXMAP_TERRAINS, terrain.key);
        say_note(wrapper, "no tile or rule gives the terrain \"%.100s\"; %s", terrain.key,
                 suggestion_advice(&best, "`hexmap rules` lists the map's terrains").text);
    }
    if (unused > UNUSED_TERRAINS_NAMED)
        say_note(wrapper, "no tile or rule gives %zu more of the terrains",
                 unused - UNUSED_TERRAINS_NAMED);
}

static bool check_rule_terrains(const importer *import, const field *rules)
{
    const hexmap_map *map = hexmap_draft_peek(import->draft);
    for (size_t i = 0; i < import->rule_count; i++) {
        const import_rule *rule = &import->rules[i];
        if (!rule->terrain_name || rule->terrain != HEXMAP_NONE)
            continue;
        suggestion best = suggest_name(map, HEXMAP_TERRAINS, rule->terrain_name);
        FOR_EACH_MEMBER (given, &import->wrapper_terrains) {
            if (hexmap_map_find(map, HEXMAP_TERRAINS, given.key) == HEXMAP_NONE)
                suggestion_consider(&best, given.key);
        }
        field item = field_element(rules, i);
        field terrain = field_member(&item, "terrain");
        return field_fail(&terrain, PROBLEM_BAD_MAP,
                          "there is no terrain \"%.100s\" unless you add it to \"terrains\"; %s",
                          rule->terrain_name,
                          suggestion_advice(&best, "`hexmap rules` lists the map's terrains").text);
    }
    return true;
}

/* Where there is a wrapper, says that the fault is in the imported file. Gives false. */
static bool blame_imported_file(const importer *import, const map_source *wrapper)
{
    problem *error = import->model.error;
    blame_the_map(error);
    return wrapper != import->model.source && problem_prefix(error, import->model.source->path);
}

/* Memory is capped, since objects copy what they inherit, and a small file could fill it all. */
static bool fill_draft(importer *import)
{
    memory_quota cap = {.limit = IMPORT_MEMORY_MAX};
    arena capped = {.quota = &cap};
    arena *outer = import->model.memory;
    import->model.memory = &capped;
    arena_enter(&capped);
    bool filled = import_hexes(import) && check_unreadable_tiles(import) && say_doubts(import) &&
                  import_objects(import);
    arena_leave(&capped);
    arena_free(&capped);
    import->model.memory = outer;
    import->tiles = NULL;
    import->spellings = NULL;
    if (!filled && import->model.error->code == PROBLEM_OVERLOADED)
        problem_set(import->model.error, PROBLEM_OVERLOADED, NULL,
                    "its tiles and objects need more memory than is free, or than the limit of %d "
                    "MiB; shorten their names and properties",
                    IMPORT_MEMORY_MAX >> 20);
    return filled;
}

static hexmap_map *run_import(const parsed_file *file, const map_source *wrapper,
                              const field *document, bool is_for_starter, arena *memory)
{
    importer import = {
        .reader = file->reader,
        .model = {.source = file->source, .memory = memory, .error = document->error},
        .is_for_starter = is_for_starter,
        .wrapper_terrains = field_member(document, "terrains")};
    field options = field_member(document, "import");
    field rules = field_member(&options, "rules");
    field layer = field_member(&options, "layer");
    editor edit;
    if (!(file->reader->read(&import.model, file->content) ||
          blame_imported_file(&import, wrapper)) ||
        !document_begin(document, &import.model.settings, memory, &edit))
        return NULL;
    import.draft = edit.draft;
    bool valid = learn_spellings(&import, document) && read_ground(&import, &layer) &&
                 read_rules(&import, &rules) &&
                 (fill_draft(&import) || blame_imported_file(&import, wrapper)) &&
                 check_rule_terrains(&import, &rules);
    if (valid) {
        say_unmatched_rules(&import, wrapper);
        say_unused_terrains(&import, wrapper, document);
    }
    hexmap_map *map = document_end(&edit, document, valid);
    if (map) {
        say_summary(&import, map);
        say_if_no_costs(&import, map);
    }
    return map;
}

hexmap_map *import_wrapped(const parsed_file *file, const map_source *wrapper,
                           const field *document, arena *memory)
{
    return run_import(file, wrapper, document, false, memory);
}

static hexmap_map *import_unwrapped(const parsed_file *file, bool is_for_starter, arena *memory,
                                    problem *error)
{
    field document = field_root(OBJECT_OF({"format", new_text(DOCUMENT_FORMAT)}), error);
    if (document.json)
        return run_import(file, file->source, &document, is_for_starter, memory);
    problem_out_of_memory(error);
    return NULL;
}

hexmap_map *import_bare(const parsed_file *file, arena *memory, problem *error)
{
    return import_unwrapped(file, false, memory, error);
}

hexmap_map *import_for_starter(const parsed_file *file, arena *memory, problem *error)
{
    return import_unwrapped(file, true, memory, error);
}
