/* Applying a patch, and writing it again in the map's own coords, without what means nothing. */
#include "format/document/edit.h"
#include "format/document/symbols.h"
#include "json/rewrite.h"

/* Only a patch that has been applied is echoed, so all of it is known to be well formed. */
typedef struct translator {
    writer *out;
    hexmap_coords from, into;
} translator;

static void echo_hex(const translator *echo, json_t *hex)
{
    int32_t x = (int32_t)json_number_value(json_array_get(hex, 0));
    int32_t y = (int32_t)json_number_value(json_array_get(hex, 1));
    write_hex(echo->out, hexmap_hex_at(x, y, echo->from), echo->into);
}

static void echo_list(const translator *echo, json_t *list,
                      void (*echo_element)(const translator *, json_t *))
{
    write_open(echo->out, '[');
    for (size_t i = 0; i < json_array_size(list); i++)
        echo_element(echo, json_array_get(list, i));
    write_close(echo->out, ']');
}

typedef void member_echo(const translator *echo, const char *key, json_t *value);

static void echo_object(const translator *echo, json_t *object, member_echo *echo_member)
{
    if (json_is_null(object)) {
        write_null(echo->out);
        return;
    }
    const char *key;
    json_t *value;
    write_open(echo->out, '{');
    json_object_foreach (object, key, value) {
        echo_member(echo, key, value);
    }
    write_close(echo->out, '}');
}

/* Whether a field of a patch, or of one of its items, tells a listener nothing. */
static bool is_left_out(const char *key, const json_t *value)
{
    static const char *const with_null_meaning[] = {"terrain", "normal", "barrier", "cost"};
    if (strcmp(key, "description") == 0)
        return !json_is_string(value);
    if (!json_is_null(value))
        return strcmp(key, "$schema") == 0;
    for (size_t i = 0; i < COUNT_OF(with_null_meaning); i++)
        if (strcmp(key, with_null_meaning[i]) == 0)
            return false;
    return true;
}

static void echo_field(const translator *echo, const char *key, json_t *value)
{
    if (is_left_out(key, value))
        return;
    write_key(echo->out, key);
    if (strcmp(key, "hex") == 0)
        echo_hex(echo, value);
    else if (strcmp(key, "hexes") == 0 || strcmp(key, "between") == 0)
        echo_list(echo, value, echo_hex);
    else
        write_json(echo->out, value);
}

/* A cell, an edge or a named thing. */
static void echo_item(const translator *echo, json_t *item)
{
    echo_object(echo, item, echo_field);
}

static void echo_named(const translator *echo, const char *name, json_t *thing)
{
    write_key(echo->out, name);
    echo_item(echo, thing);
}

static void echo_part(const translator *echo, const char *key, json_t *part)
{
    if (is_left_out(key, part) || strcmp(key, "coords") == 0)
        return;
    write_key(echo->out, key);
    if (json_is_string(part))
        write_json(echo->out, part);
    else if (json_is_array(part))
        echo_list(echo, part, echo_item);
    else
        echo_object(echo, part, echo_named);
}

/* Alone, `description` or `coords` can only be an attempt to change the map's own. */
static bool check_purpose(const editor *edit, const field *patch)
{
    const char *key;
    json_t *part;
    json_object_foreach (patch->json, key, part) {
        bool is_note = strcmp(key, "description") == 0 || strcmp(key, "$schema") == 0;
        if (!is_note && json_array_size(part) + json_object_size(part) > 0)
            return true;
    }
    field description = field_member(patch, "description");
    field coords = field_member(patch, "coords");
    if (!field_is_absent(&description))
        return field_fail(&description, PROBLEM_BAD_VALUE,
                          "in a patch this is only a note on its edits, and there are none; to "
                          "change the map's description, PUT the map's export with the new one");
    if (json_object_size(patch->json) == 1 &&
        edit->coords != hexmap_map_settings(edit->patched)->coords)
        return field_fail(
            &coords, PROBLEM_BAD_VALUE,
            "in a patch this only says how its hexes are written, and there are none; "
            "to change the map's coords, PUT a document in the new ones");
    return true;
}

static bool check_new_symbols(const editor *edit, const field *patch)
{
    const hexmap_map *map = edited_map(edit);
    field terrains = field_member(patch, "terrains");
    return json_object_size(terrains.json) == 0 ||
           (check_work(hexmap_map_count(map, HEXMAP_TERRAINS), edit->max_work, patch->error) &&
            check_symbols(patch, map));
}

hexmap_map *document_patch(hexmap_map *map, const field *patch, arena *pool, size_t max_work,
                           writer *echo)
{
    static const char *const known[] = {"cells",   "edges",    "terrains", "barriers", "roads",
                                        "markers", "profiles", "coords",   NULL};
    hexmap_coords own = hexmap_map_settings(map)->coords;
    editor edit = {.coords = own,
                   .pool = pool,
                   .patched = map,
                   .max_work = max_work,
                   .is_new_patch = echo != NULL};
    field coords = field_member(patch, "coords");
    if (!read_object(patch, known) ||
        !(field_is_absent(&coords) || read_coords(&coords, &edit.coords)) ||
        (edit.is_new_patch && !check_purpose(&edit, patch)) ||
        !check_status(patch, hexmap_draft_from(map, &edit.draft)))
        return NULL;
    if (max_work > 0)
        hexmap_draft_limit_work(edit.draft, max_work);

    bool valid = apply_named(&edit, patch, HEXMAP_TERRAINS) && apply_contents(&edit, patch) &&
                 apply_removals(&edit, patch) && check_new_symbols(&edit, patch);
    if (valid && echo) {
        echo_object(&(translator){echo, edit.coords, own}, patch->json, echo_part);
        valid = !echo->failed || problem_out_of_memory(patch->error);
    }
    return finish_edit(&edit, valid, patch->error);
}
