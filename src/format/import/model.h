/*
 * An editor's map in terms that every format shares: layers of numbered tiles, and objects.
 *
 * A format is a map_reader. It fills in the geometry and the layers at once, and gives tiles and
 * objects when the importer asks for them, so that only one layer at a time is held decoded.
 * Everything here lives in an arena. A function that fails gives false or NULL, and sets the
 * model's problem without naming the map's own file.
 */
#ifndef FORMAT_IMPORT_MODEL_H
#define FORMAT_IMPORT_MODEL_H

#include "format/import/source.h"
#include "json/node.h"

#include <hexmap.h>

/* A rectangle of a layer's tiles. Most layers are one chunk. */
typedef struct model_chunk {
    struct model_chunk *next;
    hexmap_box box;
    const void *content; /* the reader's own: the tiles, still encoded */
} model_chunk;

typedef struct model_layer {
    struct model_layer *above;
    const char *name;
    hexmap_point offset; /* in pixels */
    bool is_tile_layer;
    model_chunk *first_chunk, *last_chunk;
    size_t places; /* in all its chunks, whether or not they hold a tile */
    void *content; /* the reader's own */

    /* The importer sets these, once it has decoded the layer. */
    size_t tile_count;
    json_node *ordinals; /* a member for each different tile */
} model_layer;

typedef struct model_tile {
    const char *tileset;
    uint32_t id;            /* within the tileset */
    const char *name;       /* NULL where the format does not name its tiles */
    const char *class_name; /* NULL if it has none */
    int16_t elevation;      /* where the format has its own, and no property gives one */
    const char *image;      /* the file of its own picture; NULL if it has none */
    json_node *properties;  /* an object of names and values */

    /* NULL, or why its tileset cannot be read. A wrapper must then say what the tile is. */
    const char *unreadable;
} model_tile;

typedef struct model_object {
    uint32_t id;
    const char *name, *class_name; /* each NULL if it has none */
    json_node *properties;         /* an object of names and values */
    hexmap_point position;         /* in its layer's pixels */
    double rotation;               /* about the position, in degrees clockwise on screen */

    /* These are measured from the position, before the rotation. Only a polyline has corners. */
    hexmap_point middle;
    const hexmap_point *corners;
    size_t corner_count;
} model_object;

typedef struct map_model {
    const map_source *source;
    arena *memory;
    problem *error;

    hexmap_settings settings; /* the coords that the editor shows, and the layout of its pixels */
    model_layer *bottom, *top;
    hexmap_box box; /* round every chunk */
    size_t places;  /* in all layers */
    void *content;  /* the reader's own */
} map_model;

/* Takes an object, which need only last for the call. The reader adds its place to a problem. */
typedef struct object_sink {
    bool (*take)(void *context, const model_layer *layer, const model_object *object);
    void *context;
} object_sink;

typedef struct map_reader {
    const char *name;  /* of the editor, for messages */
    bool has_no_costs; /* its files have no place for them */

    /* Parses a syntax other than JSON into what `read` takes. The text is freed afterwards. */
    void *(*parse)(text_span text, problem *error);

    /*
     * For a format in JSON, whose `read` takes the json_node: whether a file is one of this
     * editor's, and whether it is a map rather than a tileset or the like.
     */
    bool (*owns_json)(const json_node *json);
    bool (*is_json_map)(const json_node *json);

    /*
     * For a format whose extension other files have too: whether a text is one of its maps, if
     * perhaps a faulty one. It may use the thread's arena, and the source has no sink for notes.
     */
    bool (*recognizes)(const map_source *source, text_span text);

    /* Sets the settings, and then adds the layers, from the bottom up, and their chunks. */
    bool (*read)(map_model *model, void *parsed);

    /* Numbers each place, row by row, the same for the same tile. All start as 0, for none. */
    bool (*decode_chunk)(const map_model *model, const model_layer *layer, const model_chunk *chunk,
                         uint32_t *numbers);

    bool (*describe_tile)(const map_model *model, const model_layer *layer, uint32_t number,
                          model_tile *tile);
    bool (*list_objects)(const map_model *model, object_sink sink);

    /* Optional. Names the file that would give classes their properties, if it was not found. */
    const char *(*missing_class_file)(const map_model *model);
} map_reader;

/* Adds a layer above the others. */
model_layer *model_add_layer(map_model *model, const char *name);

/* Fails if the map would pass a limit on size. The box's coords are ignored. */
bool model_add_chunk(map_model *model, model_layer *layer, hexmap_box box, const void *content);

/* The system of the chunks' boxes: the map's own, or an offset system if that has no rows. */
hexmap_coords model_grid(const map_model *model);

/* Says that the tiles span a box that is too large. Gives false. */
bool fail_too_wide(hexmap_box box, problem *error);

/* Zeroed memory from the arena that the thread is inside. */
void *allocate_zeroed(size_t count, size_t size, problem *error);

/* Likewise from the model's arena, which is that one. */
void *model_allocate(const map_model *model, size_t count, size_t size);

static inline size_t places_in(hexmap_box box)
{
    return (size_t)box.columns * (size_t)box.rows;
}

#endif
