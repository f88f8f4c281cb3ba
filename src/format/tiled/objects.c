/* Reads Tiled's objects, with what they inherit from their templates and tiles. */
#include "format/tiled/parser.h"
#include "json/build.h"

#include <math.h>
#include <stdlib.h>

typedef struct tiled_template {
    json_node *object;
    tiled_tileset tileset; /* in which its object's gid counts; `first_gid` is 0 if it has none */
} tiled_template;

typedef struct object_reader {
    const map_model *model;
    object_sink sink;
    tiled_template *templates; /* those read so far */
    size_t template_capacity;
    json_node *template_indices; /* by file name */
    json_node *tileset_readers;  /* the index of the first template to name each tileset */
} object_reader;

typedef struct tiled_object {
    model_object common;
    json_node *json;                /* its own members over its template's */
    const tiled_template *template; /* NULL if it has none */
    hexmap_point size;
    hexmap_point anchor; /* where its position is: 0 to 1 from the left, and from the top */
    hexmap_point shift;  /* by its tileset's offset, as a fraction of its size */
} tiled_object;

/* Lays `own` over a copy of `inherited`. NULL if `own` is, or memory runs out. */
static json_node *merge(const map_model *model, json_node *inherited, json_node *own)
{
    if (!own)
        return NULL;
    json_node *merged = new_object();
    if (node_put_all(merged, inherited) && node_put_all(merged, own))
        return merged;
    problem_out_of_memory(model->error);
    return NULL;
}

/* Templates often share a tileset, whose file is then read only for the first. */
static bool read_template_tileset(const object_reader *reader, const char *path, json_node *json,
                                  tiled_template *template)
{
    const map_model *model = reader->model;
    const char *source = tiled_text(json, "source", NULL);
    const char *key =
        arena_format(model->memory, "%lld %s", (long long)member_integer(json, "firstgid", 0),
                     source ? source : "");
    key = key ? path_beside(path, key, model->memory) : NULL;
    if (!key)
        return problem_out_of_memory(model->error);
    json_node *first = source ? node_member(reader->tileset_readers, key) : NULL;
    if (first) {
        template->tileset = reader->templates[(size_t)node_number(first)].tileset;
        return true;
    }
    field entry = field_root(json, model->error);
    if (!tiled_read_tileset(model, path, &entry, &template->tileset))
        return problem_prefix(model->error, path);
    return node_put(reader->tileset_readers, key, new_integer(template - reader->templates)) ||
           problem_out_of_memory(model->error);
}

/* A template that cannot be read is reported, and counts as empty. */
static bool read_template(const object_reader *reader, const char *file, tiled_template *template)
{
    const map_model *model = reader->model;
    json_node *json = tiled_read_side_file(model, model->source->path, file);
    if (!json && model->error->code == PROBLEM_OVERLOADED)
        return false;
    template->object = node_member(json, "object");
    if (!node_is(template->object, NODE_OBJECT)) {
        say_note(model->source, "objects go without the template \"%.200s\": %s", file,
                 json ? "it holds no object" : model->error->detail);
        template->object = new_object();
    }
    const char *path = path_beside(model->source->path, file, model->memory);
    if (!path || !template->object)
        return problem_out_of_memory(model->error);
    json_node *tileset = node_member(json, "tileset");
    return !tileset || read_template_tileset(reader, path, tileset, template);
}

/* Each file is read once. The result lasts until the next call, and is NULL on failure. */
static const tiled_template *find_template(object_reader *reader, const char *file)
{
    const map_model *model = reader->model;
    json_node *index = node_member(reader->template_indices, file);
    if (index)
        return &reader->templates[(size_t)node_number(index)];
    size_t count = node_member_count(reader->template_indices);
    if (count == reader->template_capacity) {
        reader->template_capacity = 2 * count + 1;
        tiled_template *grown = model_allocate(model, reader->template_capacity, sizeof *grown);
        if (!grown)
            return NULL;
        if (reader->templates)
            memcpy(grown, reader->templates, count * sizeof *grown);
        reader->templates = grown;
    }
    bool valid = read_template(reader, file, &reader->templates[count]) &&
                 (node_put(reader->template_indices, file, new_integer((int64_t)count)) ||
                  problem_out_of_memory(model->error));
    return valid ? &reader->templates[count] : NULL;
}

static bool apply_template(object_reader *reader, const field *own, tiled_object *object)
{
    const map_model *model = reader->model;
    const char *file = tiled_text(own->json, "template", NULL);
    object->json = own->json;
    object->common.properties = properties_by_name(model, node_member(own->json, "properties"));
    if (!file || !object->common.properties)
        return object->common.properties != NULL;
    object->template = find_template(reader, file);
    if (!object->template)
        return false;
    json_node *base = object->template->object;
    json_node *inherited = properties_by_name(model, node_member(base, "properties"));
    if (!inherited)
        return false;
    object->json = merge(model, base, own->json);
    object->common.properties = merge(model, inherited, object->common.properties);
    return object->json && object->common.properties;
}

/* An object's own gid counts in the map's tilesets, and its template's in the template's. */
static const tiled_tileset *tileset_of_object(const tiled_map *map, const field *own,
                                              const tiled_object *object, uint32_t gid)
{
    if (node_member(own->json, "gid") || !object->template)
        return tileset_of(map, gid);
    const tiled_tileset *tileset = &object->template->tileset;
    return tileset->first_gid > 0 && tileset->first_gid <= gid ? tileset : NULL;
}

static bool apply_tile(const map_model *model, const field *own, const field *whole,
                       tiled_object *object)
{
    field given = field_member(whole, "gid");
    int64_t number = 0;
    if (!field_is_absent(&given) && !read_integer(&given, 0, UINT32_MAX, &number))
        return false;
    uint32_t gid = (uint32_t)number & GID_MASK;
    if (gid > 0)
        object->anchor = (hexmap_point){0, 1};
    const tiled_tileset *tileset = tileset_of_object(model->content, own, object, gid);
    if (!tileset)
        return true;
    model_tile tile = tile_in(model, tileset, gid);
    if (!tile.properties)
        return false;
    model_object *common = &object->common;
    object->size = size_of_tile(tileset, gid);
    object->anchor = tileset->anchor;
    /* Tiled stretches the offset with the picture. */
    if (object->size.x > 0 && object->size.y > 0)
        object->shift =
            (hexmap_point){tileset->offset.x / object->size.x, tileset->offset.y / object->size.y};
    common->properties = merge(model, tile.properties, common->properties);
    if (common->class_name)
        return common->properties != NULL;
    common->class_name = tile.class_name;
    return with_class_members(model, common->properties, tile.class_name, "tile") != NULL;
}

static bool optional_pixels(const field *owner, const char *key, double *value)
{
    return optional_real(owner, key, -HEXMAP_LENGTH_MAX, HEXMAP_LENGTH_MAX, value);
}

static bool read_tiled_object(object_reader *reader, const field *own, tiled_object *object)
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
    return apply_tile(reader->model, own, &whole, object) &&
           with_class_members(reader->model, common->properties, common->class_name, "object") &&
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
        return (hexmap_point){(0.5 - object->anchor.x + object->shift.x) * object->size.x,
                              (0.5 - object->anchor.y + object->shift.y) * object->size.y};
    hexmap_rect box = {point_in(points, 0), point_in(points, 0)};
    for (size_t i = 1; i < node_element_count(points); i++) {
        hexmap_point point = point_in(points, i);
        box.min = (hexmap_point){fmin(box.min.x, point.x), fmin(box.min.y, point.y)};
        box.max = (hexmap_point){fmax(box.max.x, point.x), fmax(box.max.y, point.y)};
    }
    return (hexmap_point){(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2};
}

static bool list_object(object_reader *reader, const model_layer *layer, const field *own)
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
    object_reader reader = {model, sink, .template_indices = new_object(),
                            .tileset_readers = new_object()};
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
