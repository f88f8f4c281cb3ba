/* Turns an editor's objects into markers and roads. */
#include "format/import/importer.h"
#include "format/import/property.h"
#include "json/rewrite.h"

#include <math.h>
#include <strings.h>

enum {
    ROAD_HEXES_MAX = 1 << 22 /* in all roads together */
};

typedef struct object_importer {
    const importer *whole;
    const map_model *model;
    hexmap_draft *draft;
    hexmap_point ground; /* the offset of the ground layer, which is where the hexes lie */
    size_t road_hexes;
} object_importer;

static bool is_on_map(const object_importer *import, hexmap_hex hex)
{
    return hexmap_map_contains(hexmap_draft_peek(import->draft), hex);
}

/*
 * Finds the hex under one of an object's points, or gives false if that is off the map. It goes by
 * the editor's pixels, whatever layout a wrapper sets.
 */
static bool locate(const object_importer *import, const model_object *object, hexmap_point local,
                   hexmap_hex *hex)
{
    double turn = object->rotation * M_PI / 180;
    hexmap_point pixel = {object->position.x + local.x * cos(turn) - local.y * sin(turn),
                          object->position.y + local.x * sin(turn) + local.y * cos(turn)};
    return hexmap_layout_locate(&import->model->settings.layout, pixel, hex) == HEXMAP_OK &&
           is_on_map(import, *hex);
}

static bool leave_out(const object_importer *import, const model_object *object, const char *verb)
{
    say_note(import->model->source, "object %u, \"%.100s\", %s off the map and is left out",
             object->id, object->name, verb);
    return true;
}

static bool has_marker(const void *map, const char *name)
{
    return hexmap_map_find(map, HEXMAP_MARKERS, name) != HEXMAP_NONE;
}

static bool has_road(const void *map, const char *name)
{
    return hexmap_map_find(map, HEXMAP_ROADS, name) != HEXMAP_NONE;
}

static bool make_label(const object_importer *import, const model_object *object, hexmap_kind kind,
                       hexmap_label *label)
{
    const hexmap_map *map = hexmap_draft_peek(import->draft);
    arena *memory = import->model->memory;
    name_set taken = {kind == HEXMAP_ROADS ? has_road : has_marker, map,
                      hexmap_map_count(map, kind)};
    label->name = unique_name(object->name, object->id, taken, memory);
    return label->name && (node_member_count(object->properties) == 0 ||
                           (label->properties = json_as_text(object->properties, memory)));
}

static bool add_marker(const object_importer *import, const model_object *object)
{
    hexmap_marker marker = {.label.description = object->class_name};
    if (!locate(import, object, object->middle, &marker.hex))
        return leave_out(import, object, "is");
    return (make_label(import, object, HEXMAP_MARKERS, &marker.label) &&
            hexmap_draft_set_marker(import->draft, &marker) == HEXMAP_OK) ||
           problem_out_of_memory(import->model->error);
}

/* Counts the road's hexes, and writes them unless `hexes` is NULL. 0 if a corner is off the map. */
static size_t trace_road(const object_importer *import, const model_object *object,
                         hexmap_hex *hexes)
{
    size_t last = 0;
    hexmap_hex from;
    hexmap_hex to;
    for (size_t i = 0; i < object->corner_count; i++, from = to) {
        if (!locate(import, object, object->corners[i], &to))
            return 0;
        from = i == 0 ? to : from;
        if (hexes)
            hexmap_line_fill(from, to, &hexes[last]);
        last += hexmap_line_size(from, to) - 1;
    }
    return last + 1;
}

static bool read_road_traits(const model_object *object, hexmap_road *road, problem *error)
{
    int32_t one_way = property_flag(find_property(object->properties, "one_way"), false);
    int32_t bridge = property_flag(find_property(object->properties, "bridge"), false);
    road->cost = property_integer(find_property(object->properties, "cost"), 1, HEXMAP_COST_MAX, 1);
    road->one_way = one_way;
    road->bridge = bridge;
    if (road->cost == PROPERTY_INVALID || one_way == PROPERTY_INVALID || bridge == PROPERTY_INVALID)
        return problem_set(
            error, PROBLEM_BAD_MAP, NULL,
            "give the road \"%.100s\" a cost that is a whole number from 1 to %d, and "
            "true or false for one_way and bridge",
            object->name, HEXMAP_COST_MAX);
    return true;
}

static bool add_road(object_importer *import, const model_object *object)
{
    const map_model *model = import->model;
    hexmap_road road = {.hex_count = trace_road(import, object, NULL)};
    if (road.hex_count == 0)
        return leave_out(import, object, "runs");
    import->road_hexes += road.hex_count;
    if (import->road_hexes > ROAD_HEXES_MAX)
        return problem_set(model->error, PROBLEM_BAD_MAP, NULL,
                           "the roads together pass the limit of %d hexes; remove some",
                           ROAD_HEXES_MAX);
    hexmap_hex *hexes = model_allocate(model, road.hex_count, sizeof *hexes);
    if (!hexes || !read_road_traits(object, &road, model->error))
        return false;
    trace_road(import, object, hexes);
    for (size_t i = 0; i < road.hex_count; i++)
        if (!is_on_map(import, hexes[i]))
            return leave_out(import, object, "runs");
    road.hexes = hexes;
    return (make_label(import, object, HEXMAP_ROADS, &road.label) &&
            hexmap_draft_set_road(import->draft, &road) == HEXMAP_OK) ||
           problem_out_of_memory(model->error);
}

static bool is_road(const model_object *object)
{
    return object->corner_count > 0 && object->class_name &&
           strcasecmp(object->class_name, "road") == 0;
}

static bool import_object(void *context, const model_layer *layer, const model_object *given)
{
    object_importer *import = context;
    model_object object = *given;
    object.position.x += layer->offset.x - import->ground.x;
    object.position.y += layer->offset.y - import->ground.y;
    object.name = usual_spelling(import->whole, given->name);
    if (given->name && !object.name)
        return problem_out_of_memory(import->model->error);
    if (!is_road(&object))
        return !object.name || add_marker(import, &object);
    object.name = object.name ? object.name : "road";
    return add_road(import, &object);
}

bool import_objects(importer *import)
{
    object_importer objects = {.whole = import, .model = &import->model, .draft = import->draft};
    if (import->ground)
        objects.ground = import->ground->offset;
    return import->reader->list_objects(&import->model, (object_sink){import_object, &objects});
}
