/* Reads Tiled's objects, with what they inherit from their templates and tiles. */
#include "format/tiled/parser.h"
#include "json/build.h"

#include <math.h>
#include <stdlib.h>

typedef struct object_reader {
    const map_model *model;
    object_sink sink;
    json_node *templates; /* those read so far, by file name */
} object_reader;

typedef struct tiled_object {
    model_object common;
    json_node *json; /* its own members over its template's */
    hexmap_point size;
    hexmap_point anchor; /* where its position is: 0 to 1 from the left, and from the top */
} tiled_object;

/* Lays `own` over a copy of `inherited`. NULL when out of memory. */
static json_node *merge(json_node *inherited, json_node *own)
{
    json_node *merged = new_object();
    return node_put_all(merged, inherited) && node_put_all(merged, own) ? merged : NULL;
}

/*
 * Gives the template's object, or NULL when out of memory. A template that cannot be read is
 * reported once, and counts as empty.
 */
static json_node *find_template(const object_reader *reader, const char *file)
{
    const map_model *model = reader->model;
    json_node *object = node_member(reader->templates, file);
    if (object)
        return object;
    json_node *template = tiled_read_side_file(model, file);
    if (!template && model->error->code == PROBLEM_OVERLOADED)
        return NULL;
    object = node_member(template, "object");
    if (!node_is(object, NODE_OBJECT)) {
        say_note(model->source, "objects go without the template \"%.200s\": %s", file,
                 template ? "it holds no object" : model->error->detail);
        object = new_object();
    }
    return node_put(reader->templates, file, object) ? object : NULL;
}

static bool apply_template(const object_reader *reader, const field *own, tiled_object *object)
{
    const char *file = tiled_text(own->json, "template", NULL);
    json_node *properties = properties_by_name(node_member(own->json, "properties"));
    object->json = own->json;
    if (file) {
        json_node *template = find_template(reader, file);
        object->json = merge(template, own->json);
        properties = merge(properties_by_name(node_member(template, "properties")), properties);
    }
    object->common.properties = properties;
    return (object->json && properties) || problem_out_of_memory(own->error);
}

/* Only the object's own gid is looked up, since a template's counts in the template's tileset. */
static bool apply_tile(const tiled_map *map, const field *own, tiled_object *object)
{
    field gid = field_member(own, "gid");
    int64_t number = 0;
    if (!field_is_absent(&gid) && !read_integer(&gid, 0, UINT32_MAX, &number))
        return false;
    number &= GID_MASK;
    if (member_number(object->json, "gid", 0) > 0)
        object->anchor = (hexmap_point){0, 1};
    const tiled_tileset *tileset = tileset_of(map, (uint32_t)number);
    if (!tileset)
        return true;
    model_tile tile = tile_in(tileset, (uint32_t)number);
    model_object *common = &object->common;
    object->size = tileset->tile_size;
    object->anchor = tileset->anchor;
    common->class_name = common->class_name ? common->class_name : tile.class_name;
    common->properties = merge(tile.properties, common->properties);
    return common->properties || problem_out_of_memory(own->error);
}

static bool optional_pixels(const field *owner, const char *key, double *value)
{
    return optional_real(owner, key, -HEXMAP_LENGTH_MAX, HEXMAP_LENGTH_MAX, value);
}

static bool read_tiled_object(const object_reader *reader, const field *own, tiled_object *object)
{
    int32_t id = 0;
    if (!read_object(own, NULL) || !optional_int32(own, "id", 0, INT32_MAX, &id) ||
        !apply_template(reader, own, object))
        return false;
    field whole = *own;
    whole.json = object->json;
    model_object *common = &object->common;
    common->id = (uint32_t)id;
    common->name = tiled_text(object->json, "name", NULL);
    common->class_name = class_of(object->json);
    return apply_tile(reader->model->content, own, object) &&
           optional_pixels(&whole, "x", &common->position.x) &&
           optional_pixels(&whole, "y", &common->position.y) &&
           optional_pixels(&whole, "width", &object->size.x) &&
           optional_pixels(&whole, "height", &object->size.y) &&
           optional_pixels(&whole, "rotation", &common->rotation);
}

static hexmap_point point_in(const json_node *points, size_t index)
{
    const json_node *point = node_element(points, index);
    return (hexmap_point){member_number(point, "x", 0), member_number(point, "y", 0)};
}

/* The middle of the box round the object. */
static hexmap_point middle_of(const tiled_object *object)
{
    const json_node *polygon = node_member(object->json, "polygon");
    const json_node *points = polygon ? polygon : node_member(object->json, "polyline");
    if (!points)
        return (hexmap_point){(0.5 - object->anchor.x) * object->size.x,
                              (0.5 - object->anchor.y) * object->size.y};
    hexmap_rect box = {point_in(points, 0), point_in(points, 0)};
    for (size_t i = 1; i < node_element_count(points); i++) {
        hexmap_point point = point_in(points, i);
        box.min = (hexmap_point){fmin(box.min.x, point.x), fmin(box.min.y, point.y)};
        box.max = (hexmap_point){fmax(box.max.x, point.x), fmax(box.max.y, point.y)};
    }
    return (hexmap_point){(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2};
}

static bool list_object(const object_reader *reader, const model_layer *layer, const field *own)
{
    tiled_object object = {0};
    if (!read_tiled_object(reader, own, &object))
        return false;
    const json_node *polyline = node_member(object.json, "polyline");
    size_t count = node_element_count(polyline);
    hexmap_point *corners = calloc(count + 1, sizeof *corners);
    if (!corners)
        return problem_out_of_memory(own->error);
    for (size_t i = 0; i < count; i++)
        corners[i] = point_in(polyline, i);
    object.common.middle = middle_of(&object);
    object.common.corners = corners;
    object.common.corner_count = count;
    bool taken = reader->sink.take(reader->sink.context, layer, &object.common);
    free(corners);
    return taken || fail_at_field(own);
}

bool tiled_list_objects(const map_model *model, object_sink sink)
{
    object_reader reader = {model, sink, .templates = new_object()};
    field root = field_root(NULL, model->error);
    for (const model_layer *layer = model->bottom; layer; layer = layer->above) {
        field named = field_child(&root, layer->name, NULL);
        field objects = field_child(&named, "objects", layer->content);
        for (size_t i = 0; i < node_element_count(objects.json); i++) {
            field own = tiled_element(&objects, i);
            if (!list_object(&reader, layer, &own))
                return fail_at_line(&own);
        }
    }
    return true;
}
