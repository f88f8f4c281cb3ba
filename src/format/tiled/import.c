/* Loading a Tiled map. A bare one is treated as if an empty document wrapped it. */
#include "format/tiled/import.h"

#include "base/suggestion.h"
#include "format/document/edit.h"
#include "format/tiled/importer.h"
#include "json/rewrite.h"

static const char *plural(size_t count, const char *ending)
{
    return count == 1 ? "" : ending;
}

static void say_summary(const importer *import, const hexmap_map *map)
{
    size_t layers = 0;
    for (const tiled_layer *layer = import->map.bottom; layer; layer = layer->above)
        layers += layer->chunks != NULL;
    size_t hexes = hexmap_map_hex_count(map);
    size_t terrains = hexmap_map_count(map, HEXMAP_TERRAINS);
    size_t markers = hexmap_map_count(map, HEXMAP_MARKERS);
    size_t roads = hexmap_map_count(map, HEXMAP_ROADS);
    tiled_say(
        import->map.source,
        "Tiled map in %s: %zu hex%s from %zu tile layer%s, %zu terrain%s, %zu marker%s, %zu road%s",
        hexmap_coords_name(import->map.settings.coords), hexes, plural(hexes, "es"), layers,
        plural(layers, "s"), terrains, plural(terrains, "s"), markers, plural(markers, "s"), roads,
        plural(roads, "s"));
}

static bool wrapper_gives_costs(const importer *import, const hexmap_map *map)
{
    const char *name;
    json_t *terrain;
    json_object_foreach (import->given_terrains, name, terrain) {
        if (json_object_get(terrain, "cost"))
            return true;
    }
    return hexmap_map_count(map, HEXMAP_PROFILES) > 0;
}

static void say_if_no_costs(const importer *import, const hexmap_map *map)
{
    if (!import->gives_costs && !wrapper_gives_costs(import, map))
        tiled_say(import->map.source,
                  "the map gives no costs, so every hex is passable and costs 1; give tiles a "
                  "\"cost\" property, or set costs in the document that `hexmap rules` prints");
}

static void say_unmatched_rules(const importer *import, const map_source *wrapper)
{
    for (size_t i = 0; i < import->rule_count; i++) {
        if (import->rules[i].matched)
            continue;
        const char *when = json_as_text(import->rules[i].when, import->map.pool);
        tiled_say(wrapper,
                  "import.rules[%zu] matches nothing: no tile has %.300s; keys are name, kind, "
                  "layer, tileset, id or a property, and letter case counts",
                  i, when ? when : "all that it asks");
    }
}

/* Called before the wrapper's terrains are applied: a mistyped one would otherwise do nothing. */
static void say_idle_terrains(const importer *import, const map_source *wrapper,
                              const field *document)
{
    const hexmap_map *map = hexmap_draft_peek(import->draft);
    if (json_object_get(document->json, "cells"))
        return;
    const char *name;
    json_t *terrain;
    json_object_foreach (import->given_terrains, name, terrain) {
        if (hexmap_map_find(map, HEXMAP_TERRAINS, name) != HEXMAP_NONE)
            continue;
        suggestion best = suggest_name(map, HEXMAP_TERRAINS, name);
        tiled_say(wrapper, "no tile or rule gives the terrain \"%.100s\"; %s", name,
                  suggestion_advice(&best, "`hexmap rules` lists the map's terrains").text);
    }
}

static bool check_rule_terrains(const importer *import, const field *rules)
{
    const hexmap_map *map = hexmap_draft_peek(import->draft);
    for (size_t i = 0; i < import->rule_count; i++) {
        const import_rule *rule = &import->rules[i];
        if (!rule->terrain_name || rule->terrain != HEXMAP_NONE)
            continue;
        suggestion best = suggest_name(map, HEXMAP_TERRAINS, rule->terrain_name);
        const char *name;
        json_t *json;
        json_object_foreach (import->given_terrains, name, json) {
            if (hexmap_map_find(map, HEXMAP_TERRAINS, name) == HEXMAP_NONE)
                suggestion_consider(&best, name);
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

/* In a wrapper's problem, says that the fault is in the Tiled file. Gives false. */
static bool blame_tiled_file(const importer *import, const map_source *wrapper)
{
    problem *error = import->map.error;
    blame_the_map(error);
    return wrapper != import->map.source && problem_prefix(error, import->map.source->path);
}

/* Each object and tile copies what it inherits, so a small file could otherwise fill memory. */
static bool fill_draft(importer *import)
{
    memory_quota cap = {.limit = IMPORT_MEMORY_MAX};
    arena capped = {.memory = &cap};
    arena *outer = import->map.pool;
    import->map.pool = &capped;
    arena_enter(&capped);
    bool filled = import_hexes(import) && import_objects(import);
    arena_leave(&capped);
    arena_free(&capped);
    import->map.pool = outer;
    import->tiles = NULL;
    if (!filled && import->map.error->code == PROBLEM_OVERLOADED)
        problem_set(import->map.error, PROBLEM_OVERLOADED, NULL,
                    "its tiles and objects need more memory than is free, or than the limit of %d "
                    "MiB; shorten their names and properties",
                    IMPORT_MEMORY_MAX >> 20);
    return filled;
}

static hexmap_map *import_map(importer *import, json_t *json, const map_source *wrapper,
                              const field *document)
{
    field options = field_member(document, "import");
    field rules = field_member(&options, "rules");
    editor edit;
    import->given_terrains = json_object_get(document->json, "terrains");
    if (!(tiled_read(&import->map, json) || blame_tiled_file(import, wrapper)) ||
        !document_begin(document, &import->map.settings, import->map.pool, &edit))
        return NULL;
    import->draft = edit.draft;
    bool valid = read_rules(import, &rules) &&
                 (fill_draft(import) || blame_tiled_file(import, wrapper)) &&
                 check_rule_terrains(import, &rules);
    if (valid) {
        say_unmatched_rules(import, wrapper);
        say_idle_terrains(import, wrapper, document);
    }
    hexmap_map *map = document_end(&edit, document, valid);
    if (map) {
        say_summary(import, map);
        say_if_no_costs(import, map);
    }
    return map;
}

hexmap_map *tiled_load(const map_source *source, json_t *json, arena *pool, problem *error)
{
    importer import = {.map = {.source = source, .pool = pool, .error = error}};
    field document = field_root(json_pack("{ss}", "format", DOCUMENT_FORMAT), error);
    if (document.json)
        return import_map(&import, json, source, &document);
    problem_out_of_memory(error);
    return NULL;
}

static json_t *read_imported_file(const map_source *source, const field *file)
{
    json_t *json = parse_source(source, file->error);
    if (json && is_tiled_file(json))
        return json;
    bool lacks_memory = !json && file->error->code == PROBLEM_OVERLOADED;
    field_fail(file, lacks_memory ? PROBLEM_OVERLOADED : PROBLEM_BAD_MAP, "%s: %s", source->path,
               json ? "is not a Tiled map, and only those can be imported" : file->error->detail);
    return NULL;
}

hexmap_map *tiled_load_wrapped(const map_source *source, const field *document, arena *pool)
{
    static const char *const known[] = {"file", "rules", NULL};
    field options = field_member(document, "import");
    field file = field_member(&options, "file");
    const char *name;
    if (!read_object(&options, known) || !read_text(&file, &name))
        return NULL;
    map_source imported = *source;
    imported.path = path_beside(source->path, name, pool);
    if (!imported.path) {
        problem_out_of_memory(document->error);
        return NULL;
    }
    json_t *json = read_imported_file(&imported, &file);
    importer import = {.map = {.source = &imported, .pool = pool, .error = document->error}};
    return json ? import_map(&import, json, source, document) : NULL;
}
