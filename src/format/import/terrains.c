/* Groups the tiles in use by name and traits, and makes a terrain of each group that is needed. */
#include "format/import/importer.h"
#include "format/import/property.h"
#include "json/build.h"
#include "json/rewrite.h"

#include <stdlib.h>

/* Tiles that agree in name and traits. */
typedef struct tile_group {
    const char *name; /* unique among groups */
    const used_tile *first;
    bool gives_terrain;
    bool same_properties;
    hexmap_id terrain;
} tile_group;

typedef struct group_list {
    tile_group *groups;
    size_t count;
    size_t *of_tile; /* an index into `groups` for each tile, in the order of their numbers */
    json_node *by_traits, *names;
} group_list;

static bool has_key(const void *object, const char *key)
{
    return node_member(object, key) != NULL;
}

/* The bytes of the tile's traits, and then its name. They start at NULL when out of memory. */
static text_span group_key(const used_tile *used, arena *memory)
{
    size_t name_size = strlen(used->terrain_name) + 1;
    char *key = arena_allocate(memory, sizeof used->traits + name_size, 1);
    if (key)
        memcpy(mempcpy(key, &used->traits, sizeof used->traits), used->terrain_name, name_size);
    return (text_span){key, sizeof used->traits + name_size};
}

static bool join_group(group_list *list, const used_tile *used, arena *memory, size_t *index)
{
    text_span key = group_key(used, memory);
    if (!key.start)
        return false;
    json_node *known = node_member_by_span(list->by_traits, key);
    *index = known ? (size_t)node_number(known) : list->count++;
    tile_group *group = &list->groups[*index];
    if (known) {
        group->gives_terrain |= used->gives_terrain;
        group->same_properties &= nodes_equal(used->tile.properties, group->first->tile.properties);
        return true;
    }
    name_set taken = {has_key, list->names, *index};
    const char *name = unique_name(used->terrain_name, used->tile.id, taken, memory);
    *group = (tile_group){name, used, used->gives_terrain, true, HEXMAP_NONE};
    return name && node_put(list->names, name, new_null()) &&
           node_put_by_span(list->by_traits, key, new_integer((int64_t)*index));
}

static bool add_terrain(const importer *import, const hexmap_terrain *terrain, hexmap_id *id)
{
    hexmap_status status = hexmap_draft_set_terrain(import->draft, terrain, id);
    if (status == HEXMAP_TOO_LARGE)
        return problem_set(import->model.error, PROBLEM_BAD_MAP, NULL,
                           "the tiles make more than the limit of %d terrains; give tiles that are "
                           "alike the same class",
                           HEXMAP_KINDS_MAX);
    return status == HEXMAP_OK || problem_out_of_memory(import->model.error);
}

/* Refuses a trait that is invalid, unless the wrapper replaces it. */
static bool check_trait(const importer *import, const tile_group *group, const char *key,
                        const char *wanted, int32_t *value)
{
    if (*value != PROPERTY_INVALID)
        return true;
    *value = 1;
    json_node *given = node_member(node_member(import->wrapper_terrains.json, group->name), key);
    if (given && (!node_is(given, NODE_NULL) || strcmp(key, "cost") == 0))
        return true;
    problem *error = import->model.error;
    fail_tile(import, &group->first->tile, key, wanted);
    return problem_set(error, error->code, NULL,
                       "%s, or give the terrain \"%.100s\" its \"%s\" in a document that imports "
                       "the map",
                       error->detail, group->name, key);
}

static bool define_group(const importer *import, tile_group *group)
{
    terrain_traits traits = group->first->traits;
    if (!check_trait(import, group, "cost", "a whole number from 1 to 10000, or set impassable",
                     &traits.cost) ||
        !check_trait(import, group, "height", "a whole number from 0 to 65535", &traits.height) ||
        !check_trait(import, group, "opaque", "true or false", &traits.opaque) ||
        !check_trait(import, group, "cover", "a whole number from 0 to 1000", &traits.cover))
        return false;
    hexmap_terrain terrain = {.label = {.name = group->name},
                              .cost = traits.cost,
                              .height = traits.height,
                              .opaque = traits.opaque,
                              .cover = traits.cover};
    json_node *properties = group->first->tile.properties;
    if (group->same_properties && node_member_count(properties) > 0 &&
        !(terrain.label.properties = json_as_text(properties, import->model.memory)))
        return problem_out_of_memory(import->model.error);
    const char *image = import->is_for_starter ? group->first->tile.image : NULL;
    if (image &&
        !(terrain.label.description = arena_format(import->model.memory, "image: %s", image)))
        return problem_out_of_memory(import->model.error);
    return add_terrain(import, &terrain, &group->terrain);
}

static bool is_asked_for(const importer *import, const tile_group *group)
{
    return node_member(import->wrapper_terrains.json, group->name) ||
           node_member(import->rule_terrains, group->name) ||
           (import->is_for_starter && group->first->tile.unreadable);
}

/*
 * Finds the terrain that a rule names. One that only the wrapper defines gets a placeholder, which
 * the wrapper fills in later. One that nothing defines stays HEXMAP_NONE, and is reported later.
 */
static bool resolve_rule(const importer *import, import_rule *rule)
{
    if (!rule->terrain_name)
        return true;
    rule->terrain =
        hexmap_map_find(hexmap_draft_peek(import->draft), HEXMAP_TERRAINS, rule->terrain_name);
    if (rule->terrain != HEXMAP_NONE ||
        !node_member(import->wrapper_terrains.json, rule->terrain_name))
        return true;
    return add_terrain(import, &(hexmap_terrain){.label.name = rule->terrain_name, .cost = 1},
                       &rule->terrain);
}

static int by_number(const void *left, const void *right)
{
    const used_tile *a = *(used_tile *const *)left;
    const used_tile *b = *(used_tile *const *)right;
    return (a->number > b->number) - (a->number < b->number);
}

static bool gather_groups(const importer *import, used_tile **sorted, group_list *list)
{
    for (size_t i = 0; i < import->tile_count; i++)
        sorted[i] = import->tiles[i];
    qsort(sorted, import->tile_count, sizeof(used_tile *), by_number);
    for (size_t i = 0; i < import->tile_count; i++)
        if (!join_group(list, sorted[i], import->model.memory, &list->of_tile[i]))
            return problem_out_of_memory(import->model.error);
    return true;
}

bool define_terrains(importer *import)
{
    size_t count = import->tile_count;
    used_tile **sorted = model_allocate(&import->model, count, sizeof(used_tile *));
    group_list list = {.groups = model_allocate(&import->model, count, sizeof(tile_group)),
                       .of_tile = model_allocate(&import->model, count, sizeof(size_t)),
                       .by_traits = new_object(),
                       .names = new_object()};
    if (!sorted || !list.groups || !list.of_tile || !gather_groups(import, sorted, &list))
        return false;
    for (size_t i = 0; i < list.count; i++) {
        tile_group *group = &list.groups[i];
        if ((group->gives_terrain || is_asked_for(import, group)) && !define_group(import, group))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        sorted[i]->terrain = list.groups[list.of_tile[i]].terrain;
        import->gives_costs |= sorted[i]->gives_cost && sorted[i]->terrain != HEXMAP_NONE;
    }
    for (size_t i = 0; i < import->rule_count; i++)
        if (!resolve_rule(import, &import->rules[i]))
            return false;
    return true;
}
