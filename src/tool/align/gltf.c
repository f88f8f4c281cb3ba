/* Reads the lists of extensions in a glTF file's JSON, which assimp does not check. */
#include "tool/align/gltf.h"

#include "base/arena.h"
#include "format/import/file.h"
#include "tool/common/cli.h"
#include "json/field.h"

#include <endian.h>

enum {
    GLB_JSON_LENGTH_AT = 12,
    GLB_JSON_AT = 20
};

/* The JSON is the whole of a glTF file, and the first chunk of a GLB. Empty for other formats. */
static text_span json_of(text_span file)
{
    if (file.length < GLB_JSON_AT || memcmp(file.start, "glTF", 4) != 0)
        return opening_character(file) == '{' ? file : (text_span){file.start, 0};
    uint32_t length;
    memcpy(&length, file.start + GLB_JSON_LENGTH_AT, sizeof length);
    length = le32toh(length);
    return (text_span){file.start + GLB_JSON_AT, length <= file.length - GLB_JSON_AT ? length : 0};
}

/* These change only looks, apart from Draco, which assimp either decodes or refuses. */
static bool is_safe(const char *extension)
{
    static const char *const starts[] = {"KHR_materials_",  "KHR_texture_",
                                         "EXT_texture_",    "MSFT_texture_",
                                         "KHR_lights_",     "EXT_lights_",
                                         "KHR_technique",   "KHR_xmp",
                                         "KHR_binary_glTF", "KHR_draco_mesh_compression"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (starts_with(extension, starts[i]))
            return true;
    return false;
}

/* Exporters often list these as merely used, although the level is wrong without them. */
static bool moves_triangles(const char *extension)
{
    return strcmp(extension, "EXT_mesh_gpu_instancing") == 0 ||
           strcmp(extension, "KHR_mesh_quantization") == 0;
}

static void check_list(const char *name, json_node *list, bool is_required)
{
    field all = field_root(list, NULL);
    FOR_EACH_ELEMENT (item, &all) {
        const char *extension = node_text(item.json);
        if (extension && (is_required ? !is_safe(extension) : moves_triangles(extension)))
            fail("%s: it needs the glTF extension %.80s, which assimp ignores; export the level "
                 "again without that, with no instancing or compression of its meshes",
                 name, extension);
    }
}

void refuse_unread_extensions(const char *name, text_span file)
{
    text_span text = json_of(file);
    problem error;
    arena memory = {0};
    arena_enter(&memory);
    /* JSON that is broken is left for assimp to report. */
    json_node *root = parse_json(text.start, text.length, &error);
    check_list(name, node_member(root, "extensionsRequired"), true);
    check_list(name, node_member(root, "extensionsUsed"), false);
    arena_leave(&memory);
    arena_free(&memory);
}
