/* Has assimp read a scene file, and joins all the parts of it into one mesh. */
#include "tool/align/import.h"

#include "base/text.h"
#include "format/import/file.h"
#include "tool/common/cli.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* GlobalScale turns an FBX file's centimetres into the metres that its editor showed. */
static const unsigned STEPS = aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                              aiProcess_GlobalScale | aiProcess_PreTransformVertices;

/* Overwrites each line's indent with newlines, unless a backslash continues the line before. */
static void remove_indents(char *text, size_t length)
{
    bool in_indent = true;
    char last = 0;
    for (size_t i = 0; i < length; i++) {
        if (in_indent && isblank((unsigned char)text[i])) {
            text[i] = '\n';
        } else if (text[i] == '\n') {
            in_indent = last != '\\';
        } else if (text[i] != '\r') {
            in_indent = false;
            last = text[i];
        }
    }
}

/* assimp silently skips an OBJ's line if it starts with a byte-order mark or an indent. */
static const struct aiScene *read_tidied(const char *path, const char *name, bool is_obj)
{
    writer bytes = {0};
    problem error;
    if (!read_named_file(path, &bytes, &error))
        fail("%s: %s", name, error.detail);
    size_t length = span_without_byte_order_mark((text_span){bytes.data, bytes.length}).length;
    char *text = bytes.data + bytes.length - length;
    if (length == 0)
        fail("%s: the file is empty", name);
    if (is_obj)
        remove_indents(text, length);
    /* assimp knows GLB only by its extension, and tries the other formats if that is wrong. */
    const struct aiScene *scene =
        aiImportFileFromMemory(text, (unsigned)length, STEPS, is_obj ? "obj" : "glb");
    writer_free(&bytes);
    return scene;
}

/* The other formats can refer to files beside them, so assimp opens them itself. */
static const struct aiScene *read_file(const char *path)
{
    /* assimp does not say why it could not open a file. */
    struct stat file;
    if (stat(path, &file) != 0 || access(path, R_OK) != 0)
        fail("%s: %s", path, strerror(errno));
    if (!S_ISREG(file.st_mode))
        fail("%s: not a file; name the scene's file, or - for standard input", path);
    if (file.st_size == 0)
        fail("%s: the file is empty", path);
    return aiImportFile(path, STEPS);
}

static float *copy_vertices(const struct aiMesh *part, scene_axes axes, float *next)
{
    for (unsigned i = 0; i < part->mNumVertices; i++) {
        struct aiVector3D at = part->mVertices[i];
        float depth = axes.z_up ? at.y : at.z;
        *next++ = axes.flip_x ? -at.x : at.x;
        *next++ = axes.z_up ? at.z : at.y;
        *next++ = axes.flip_z ? -depth : depth;
    }
    return next;
}

/* Leaves out points and lines. */
static uint32_t *copy_triangles(const struct aiMesh *part, uint32_t first_vertex, uint32_t *next)
{
    for (unsigned i = 0; i < part->mNumFaces; i++)
        for (int corner = 0; corner < 3 && part->mFaces[i].mNumIndices == 3; corner++)
            *next++ = first_vertex + part->mFaces[i].mIndices[corner];
    return next;
}

static hexmap_mesh join_parts(const char *name, const struct aiScene *scene, scene_axes axes)
{
    size_t vertex_count = 0;
    size_t face_count = 0;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        vertex_count += scene->mMeshes[i]->mNumVertices;
        face_count += scene->mMeshes[i]->mNumFaces;
    }
    if (vertex_count > UINT32_MAX)
        fail("%s: more than %u vertices; split the scene into several files", name, UINT32_MAX);

    float *vertices = require_memory(calloc(vertex_count + 1, 3 * sizeof *vertices));
    uint32_t *indices = require_memory(calloc(face_count + 1, 3 * sizeof *indices));
    float *next_vertex = vertices;
    uint32_t *next_index = indices;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        uint32_t first_vertex = (uint32_t)((next_vertex - vertices) / 3);
        next_index = copy_triangles(scene->mMeshes[i], first_vertex, next_index);
        next_vertex = copy_vertices(scene->mMeshes[i], axes, next_vertex);
    }
    return (hexmap_mesh){vertices, vertex_count, indices, (size_t)(next_index - indices) / 3};
}

hexmap_mesh import_mesh(const char *path, scene_axes axes)
{
    bool piped = strcmp(path, "-") == 0;
    const char *name = piped ? "standard input" : path;
    bool is_obj = has_extension(path, "obj");
    const struct aiScene *scene =
        piped || is_obj ? read_tidied(path, name, is_obj) : read_file(path);
    if (!scene)
        fail("%s: no meshes can be read from it (assimp says: %s); %s", name, aiGetErrorString(),
             piped ? "name it as a file, unless it is GLB, OBJ or FBX"
                   : "export the level again as GLB, glTF, OBJ, FBX or STL");
    hexmap_mesh mesh = join_parts(name, scene, axes);
    aiReleaseImport(scene);
    if (hexmap_scene_measure(&mesh, 1).triangle_count == 0)
        fail("%s: no triangles with any area; check that the export includes the level's meshes",
             name);
    return mesh;
}

void import_free(hexmap_mesh *mesh)
{
    free((float *)mesh->vertices);
    free((uint32_t *)mesh->indices);
}
