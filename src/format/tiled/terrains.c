/* Turning the tiles in use into named terrains. */
#include "format/tiled/importer.h"
#include "format/tiled/property.h"
#include "json/rewrite.h"

#include <stdlib.h>

/* Tiles that agree in name and traits. */
typedef struct tile_family {
    const char *name; /* unique among families */
    const tile *first;
    bool shown;
    bool same_properties;
    hexmap_id terrain;
} tile_family;

typedef struct family_list {
    tile_family *families;
    size_t count;
    size_t *of_tile; /* an index into `families` for each tile, in the order of their numbers */
    json_t *by_traits, *by_name;
} family_list;

const char *unused_name(const json_t *taken, const char *name, uint32_t id)
{
    const char *chosen = name;
    for (unsigned tries = 1; chosen && json_object_get(taken, chosen); tries++) {
        /* Ids are only unique within a tileset, or where a file has them at all. */
        unsigned serial = (unsigned)json_object_size(taken) + tries - 2;
        chosen = json_string_value(tries == 1 ? json_sprintf("%s#%u", name, id)
                                              : json_sprintf("%s#%u-%u", name, id, serial));
    }
    return chosen;
}

static bool join_family(family_list *list, const tile *used, size_t *index)
{
    terrain_traits traits = used->traits;
    const char *key = json_string_value(
        json_sprintf("%d %d %d %s", traits.cost, traits.height, traits.opaque, used->name));
    if (!key)
        return false;
    json_t *known = json_object_get(list->by_traits, key);
    *index = known ? (size_t)json_integer_value(known) : list->count++;
    tile_family *family = &list->families[*index];
    if (known) {
        family->shown |= used->shown;
        family->same_properties &= json_equal(used->properties, family->first->properties);
        return true;
    }
    const char *name = unused_name(list->by_name, used->name, used->gid - used->tileset->first_gid);
    *family = (tile_family){name, used, used->shown, true, HEXMAP_NONE};
    return json_object_set_new(list->by_traits, key, json_integer((json_int_t)*index)) == 0 &&
           json_object_set_new(list->by_name, name, json_true()) == 0;
}

static bool add_terrain(const importer *import, const hexmap_terrain *terrain, hexmap_id *id)
{
    hexmap_status status = hexmap_draft_set_terrain(import->draft, terrain, id);
    if (status == HEXMAP_TOO_LARGE)
        return problem_set(import->map.error, PROBLEM_BAD_MAP, NULL,
                           "the tiles make more than the limit of %d terrains; give tiles that are "
                           "alike the same class",
                           HEXMAP_KINDS_MAX);
    return status == HEXMAP_OK || problem_out_of_memory(import->map.error);
}

/* A value that does not fit does no harm if the wrapper replaces it. */
static bool settle(const importer *import, const tile_family *family, const char *key,
                   const char *wanted, int32_t *value)
{
    if (*value != PROPERTY_INVALID)
        return true;
    *value = 1;
    json_t *given = json_object_get(json_object_get(import->given_terrains, family->name), key);
    if (given && (!json_is_null(given) || strcmp(key, "cost") == 0))
        return true;
    problem *error = import->map.error;
    tile_fail(import, family->first, key, wanted);
    return problem_set(error, error->code, NULL,
                       "%s, or give the terrain \"%.100s\" its \"%s\" in a document that imports "
                       "the map",
                       error->detail, family->name, key);
}

static bool define_family(const importer *import, tile_family *family)
{
    terrain_traits traits = family->first->traits;
    if (!settle(import, family, "cost", "a whole number from 1 to 10000, or set impassable",
                &traits.cost) ||
        !settle(import, family, "height", "a whole number from 0 to 65535", &traits.height) ||
        !settle(import, family, "opaque", "true or false", &traits.opaque))
        return false;
    hexmap_terrain terrain = {.label = {.name = family->name},
                              .cost = traits.cost,
                              .height = traits.height,
                              .opaque = traits.opaque};
    json_t *properties = family->first->properties;
    if (family->same_properties && json_object_size(properties) > 0 &&
        !(terrain.label.properties = json_as_text(properties, import->map.pool)))
        return problem_out_of_memory(import->map.error);
    return add_terrain(import, &terrain, &family->terrain);
}

static bool is_asked_for(const importer *import, const char *name)
{
    return json_object_get(import->given_terrains, name) ||
           json_object_get(import->rule_terrains, name);
}

/* The wrapper fills in its own terrains later. A name that nothing defines is left undefined. */
static bool resolve_rule(const importer *import, import_rule *rule)
{
    if (!rule->terrain_name)
        return true;
    rule->terrain =
        hexmap_map_find(hexmap_draft_peek(import->draft), HEXMAP_TERRAINS, rule->terrain_name);
    if (rule->terrain != HEXMAP_NONE ||
        !json_object_get(import->given_terrains, rule->terrain_name))
        return true;
    return add_terrain(import, &(hexmap_terrain){.label.name = rule->terrain_name, .cost = 1},
                       &rule->terrain);
}

static int by_gid(const void *left, const void *right)
{
    const tile *a = *(tile *const *)left;
    const tile *b = *(tile *const *)right;
    return (int)a->gid - (int)b->gid;
}

static bool gather_families(const importer *import, tile **sorted, family_list *list)
{
    for (size_t i = 0; i < import->tile_count; i++)
        sorted[i] = import->tiles[i];
    qsort(sorted, import->tile_count, sizeof(tile *), by_gid);
    for (size_t i = 0; i < import->tile_count; i++)
        if (!join_family(list, sorted[i], &list->of_tile[i]))
            return problem_out_of_memory(import->map.error);
    return true;
}

bool define_terrains(importer *import)
{
    size_t count = import->tile_count;
    tile **sorted = tiled_allocate(&import->map, count, sizeof(tile *));
    family_list list = {.families = tiled_allocate(&import->map, count, sizeof(tile_family)),
                        .of_tile = tiled_allocate(&import->map, count, sizeof(size_t)),
                        .by_traits = json_object(),
                        .by_name = json_object()};
    if (!sorted || !list.families || !list.of_tile || !gather_families(import, sorted, &list))
        return false;
    for (size_t i = 0; i < list.count; i++) {
        tile_family *family = &list.families[i];
        if ((family->shown || is_asked_for(import, family->name)) && !define_family(import, family))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        sorted[i]->terrain = list.families[list.of_tile[i]].terrain;
        import->gives_costs |= sorted[i]->gives_cost && sorted[i]->terrain != HEXMAP_NONE;
    }
    for (size_t i = 0; i < import->rule_count; i++)
        if (!resolve_rule(import, &import->rules[i]))
            return false;
    return true;
}
