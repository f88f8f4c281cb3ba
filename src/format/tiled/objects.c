/* Turning Tiled's objects into markers and roads. */
#include "format/tiled/importer.h"
#include "format/tiled/property.h"
#include "json/rewrite.h"

#include <math.h>
#include <strings.h>

enum {
    ROAD_HEXES_MAX = 1 << 22 /* in all roads together */
};

typedef struct object_reader {
    importer *import;
    hexmap_point ground; /* the offset of the fullest tile layer, which the hexes stand for */
    json_t *templates;   /* by file name */
    json_t *marker_names, *road_names;
    size_t road_hexes;
} object_reader;

typedef struct object {
    json_t *json;
    uint32_t id;
    const char *name, *kind;
    json_t *properties;
    const tiled_tileset *tileset; /* of a tile object; else NULL */
    bool is_tile;
    hexmap_point position, size;
    double rotation; /* degrees clockwise on screen, about the position */
} object;

static bool out_of_memory(const object_reader *reader)
{
    return problem_out_of_memory(reader->import->map.error);
}

/* Lays `own` over a copy of `inherited`. NULL when out of memory. */
static json_t *merge(json_t *inherited, json_t *own)
{
    /* Not json_copy, which leaves out what it has no memory for, and does not say so. */
    json_t *merged = json_object();
    bool is_whole =
        json_object_update(merged, inherited) == 0 && json_object_update(merged, own) == 0;
    return is_whole ? merged : NULL;
}

/* The template's object; an empty one, reported once, if there is none. NULL when out of memory. */
static json_t *find_template(const object_reader *reader, const char *file)
{
    tiled_map *map = &reader->import->map;
    json_t *base = json_object_get(reader->templates, file);
    if (base)
        return base;
    json_t *template = tiled_read_side_file(map, file);
    if (!template && map->error->code == PROBLEM_OVERLOADED)
        return NULL;
    base = json_object_get(template, "object");
    if (!json_is_object(base)) {
        tiled_say(map->source, "objects go without the template \"%.200s\": %s", file,
                  template ? "it holds no object" : map->error->detail);
        base = json_object();
    }
    return json_object_set(reader->templates, file, base) == 0 ? base : NULL;
}

/* Sets the object's JSON and properties, with what it inherits from its template. */
static bool apply_template(object_reader *reader, json_t *own, object *thing)
{
    const char *file = text_member(own, "template", NULL);
    thing->json = own;
    thing->properties = properties_by_name(json_object_get(own, "properties"));
    if (!file)
        return thing->properties || out_of_memory(reader);
    json_t *base = find_template(reader, file);
    thing->json = merge(base, own);
    thing->properties =
        merge(properties_by_name(json_object_get(base, "properties")), thing->properties);
    return (thing->json && thing->properties) || out_of_memory(reader);
}

/* A template's tile is numbered in a tileset of its own, so only the object's own is looked up. */
static bool apply_tile(const object_reader *reader, const field *own, object *thing)
{
    field gid = field_member(own, "gid");
    int64_t number = 0;
    if (!field_is_absent(&gid) && !read_integer(&gid, 0, UINT32_MAX, &number))
        return false;
    number &= TILE_NUMBER_MASK;
    thing->is_tile = json_number_value(json_object_get(thing->json, "gid")) > 0;
    thing->tileset = tileset_of(&reader->import->map, (uint32_t)number);
    if (!thing->tileset)
        return true;
    json_t *inherited;
    json_t *described = describe_tile(thing->tileset, (uint32_t)number, &inherited);
    thing->kind = thing->kind[0] ? thing->kind : kind_of(described);
    thing->size = thing->tileset->tile_size;
    thing->properties = merge(inherited, thing->properties);
    return thing->properties || out_of_memory(reader);
}

static bool optional_pixels(const field *owner, const char *key, double *value)
{
    return optional_real(owner, key, -HEXMAP_LENGTH_MAX, HEXMAP_LENGTH_MAX, value);
}

static bool read_tiled_object(object_reader *reader, const field *own, object *thing)
{
    int32_t id = 0;
    if (!read_object(own, NULL) || !optional_int32(own, "id", 0, INT32_MAX, &id) ||
        !apply_template(reader, own->json, thing))
        return false;
    field whole = *own;
    whole.json = thing->json;
    thing->id = (uint32_t)id;
    thing->name = text_member(thing->json, "name", NULL);
    thing->kind = kind_of(thing->json);
    return apply_tile(reader, own, thing) && optional_pixels(&whole, "x", &thing->position.x) &&
           optional_pixels(&whole, "y", &thing->position.y) &&
           optional_pixels(&whole, "width", &thing->size.x) &&
           optional_pixels(&whole, "height", &thing->size.y) &&
           optional_pixels(&whole, "rotation", &thing->rotation);
}

static hexmap_point point_in(const json_t *points, size_t index)
{
    const json_t *point = json_array_get(points, index);
    return (hexmap_point){json_number_value(json_object_get(point, "x")),
                          json_number_value(json_object_get(point, "y"))};
}

static hexmap_point middle_of_points(const json_t *points)
{
    hexmap_rect box = {point_in(points, 0), point_in(points, 0)};
    for (size_t i = 1; i < json_array_size(points); i++) {
        hexmap_point point = point_in(points, i);
        box.min = (hexmap_point){fmin(box.min.x, point.x), fmin(box.min.y, point.y)};
        box.max = (hexmap_point){fmax(box.max.x, point.x), fmax(box.max.y, point.y)};
    }
    return (hexmap_point){(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2};
}

/* From the object's position, before its rotation. */
static hexmap_point middle_of(const object *thing)
{
    const json_t *polygon = json_object_get(thing->json, "polygon");
    const json_t *points = polygon ? polygon : json_object_get(thing->json, "polyline");
    if (points)
        return middle_of_points(points);
    hexmap_point anchor =
        thing->tileset ? thing->tileset->anchor : (hexmap_point){0, thing->is_tile};
    return (hexmap_point){(0.5 - anchor.x) * thing->size.x, (0.5 - anchor.y) * thing->size.y};
}

static bool is_on_map(const object_reader *reader, hexmap_hex hex)
{
    return hexmap_map_contains(hexmap_draft_peek(reader->import->draft), hex);
}

/* False if the object's point is off the map. Tiled's pixels count, whatever the wrapper's layout.
 */
static bool locate(const object_reader *reader, const object *thing, hexmap_point local,
                   hexmap_hex *hex)
{
    double turn = thing->rotation * M_PI / 180;
    hexmap_point pixel = {thing->position.x + local.x * cos(turn) - local.y * sin(turn),
                          thing->position.y + local.x * sin(turn) + local.y * cos(turn)};
    return hexmap_layout_locate(&reader->import->map.settings.layout, pixel, hex) == HEXMAP_OK &&
           is_on_map(reader, *hex);
}

static bool leave_out(const object_reader *reader, const object *thing, const char *how)
{
    tiled_say(reader->import->map.source, "object %u, \"%.100s\", %s off the map and is left out",
              thing->id, thing->name, how);
    return true;
}

static bool make_label(const object_reader *reader, const object *thing, json_t *taken,
                       hexmap_label *label)
{
    label->name = unused_name(taken, thing->name, thing->id);
    if (json_object_set_new(taken, label->name, json_true()) != 0)
        return false;
    return json_object_size(thing->properties) == 0 ||
           (label->properties = json_as_text(thing->properties, reader->import->map.pool));
}

static bool add_marker(const object_reader *reader, const object *thing)
{
    hexmap_marker marker = {.label.description = thing->kind[0] ? thing->kind : NULL};
    if (!locate(reader, thing, middle_of(thing), &marker.hex))
        return leave_out(reader, thing, "is");
    return (make_label(reader, thing, reader->marker_names, &marker.label) &&
            hexmap_draft_set_marker(reader->import->draft, &marker) == HEXMAP_OK) ||
           out_of_memory(reader);
}

/* Counts the road's hexes, and writes them unless `hexes` is NULL. 0 if a corner is off the map. */
static size_t trace_road(const object_reader *reader, const object *thing, hexmap_hex *hexes)
{
    const json_t *points = json_object_get(thing->json, "polyline");
    size_t last = 0;
    hexmap_hex from;
    hexmap_hex to;
    for (size_t i = 0; i < json_array_size(points); i++, from = to) {
        if (!locate(reader, thing, point_in(points, i), &to))
            return 0;
        from = i == 0 ? to : from;
        if (hexes)
            hexmap_line_fill(from, to, &hexes[last]);
        last += hexmap_line_size(from, to) - 1;
    }
    return last + 1;
}

static bool read_road_traits(const field *own, const object *thing, hexmap_road *road)
{
    int32_t one_way = property_flag(find_property(thing->properties, "one_way"), false);
    int32_t bridge = property_flag(find_property(thing->properties, "bridge"), false);
    road->cost = property_integer(find_property(thing->properties, "cost"), 1, HEXMAP_COST_MAX, 1);
    road->one_way = one_way;
    road->bridge = bridge;
    if (road->cost == PROPERTY_INVALID || one_way == PROPERTY_INVALID || bridge == PROPERTY_INVALID)
        return field_fail(
            own, PROBLEM_BAD_MAP,
            "give the road \"%.100s\" a cost that is a whole number from 1 to %d, and "
            "true or false for one_way and bridge",
            thing->name, HEXMAP_COST_MAX);
    return true;
}

static bool add_road(object_reader *reader, const field *own, const object *thing)
{
    hexmap_road road = {.hex_count = trace_road(reader, thing, NULL)};
    if (road.hex_count == 0)
        return leave_out(reader, thing, "runs");
    reader->road_hexes += road.hex_count;
    if (reader->road_hexes > ROAD_HEXES_MAX)
        return field_fail(own, PROBLEM_BAD_MAP,
                          "the roads together pass the limit of %d hexes; remove some",
                          ROAD_HEXES_MAX);
    hexmap_hex *hexes = tiled_allocate(&reader->import->map, road.hex_count, sizeof *hexes);
    if (!hexes || !read_road_traits(own, thing, &road))
        return false;
    trace_road(reader, thing, hexes);
    for (size_t i = 0; i < road.hex_count; i++)
        if (!is_on_map(reader, hexes[i]))
            return leave_out(reader, thing, "runs");
    road.hexes = hexes;
    return (make_label(reader, thing, reader->road_names, &road.label) &&
            hexmap_draft_set_road(reader->import->draft, &road) == HEXMAP_OK) ||
           out_of_memory(reader);
}

static bool import_object(object_reader *reader, const tiled_layer *layer, const field *own)
{
    object thing = {0};
    if (!read_tiled_object(reader, own, &thing))
        return false;
    thing.position.x += layer->offset.x - reader->ground.x;
    thing.position.y += layer->offset.y - reader->ground.y;
    if (strcasecmp(thing.kind, "road") != 0 ||
        json_array_size(json_object_get(thing.json, "polyline")) == 0)
        return !thing.name || add_marker(reader, &thing);
    thing.name = thing.name ? thing.name : "road";
    return add_road(reader, own, &thing);
}

static hexmap_point ground_offset(const tiled_layer *bottom)
{
    const tiled_layer *fullest = NULL;
    for (const tiled_layer *layer = bottom; layer; layer = layer->above)
        if (!fullest || layer->tile_count > fullest->tile_count)
            fullest = layer;
    return fullest ? fullest->offset : (hexmap_point){0, 0};
}

bool import_objects(importer *import)
{
    object_reader reader = {.import = import,
                            .ground = ground_offset(import->map.bottom),
                            .templates = json_object(),
                            .marker_names = json_object(),
                            .road_names = json_object()};
    field root = field_root(NULL, import->map.error);
    for (const tiled_layer *layer = import->map.bottom; layer; layer = layer->above) {
        field named = field_child(&root, layer->name, NULL);
        field objects = field_child(&named, "objects", layer->objects);
        for (size_t i = 0; i < json_array_size(objects.json); i++) {
            field own = tiled_element(&objects, i);
            if (!import_object(&reader, layer, &own))
                return fail_at_line(&own);
        }
    }
    return true;
}
