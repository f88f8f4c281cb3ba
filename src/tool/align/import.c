/* Has assimp read a scene file, and joins all the parts of it into one mesh. */
#include "tool/align/import.h"

#include "base/text.h"
#include "format/import/file.h"
#include "tool/align/gltf.h"
#include "tool/common/cli.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <assimp/version.h>
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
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
    else
        refuse_unread_extensions(name, (text_span){text, length});
    /* assimp knows GLB only by its extension, and tries the other formats if that is wrong. */
    const struct aiScene *scene =
        aiImportFileFromMemory(text, (unsigned)length, STEPS, is_obj ? "obj" : "glb");
    writer_free(&bytes);
    return scene;
}

/* The file is mapped, since only the start of a large GLB is looked at. */
static void check_extensions_of(const char *path, size_t size)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    void *bytes =
        descriptor < 0 ? MAP_FAILED : mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        fail("%s: %s", path, strerror(errno));
    refuse_unread_extensions(path, (text_span){bytes, size});
    munmap(bytes, size);
    close(descriptor);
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
    check_extensions_of(path, (size_t)file.st_size);
    return aiImportFile(path, STEPS);
}

static int32_t fbx_setting(const struct aiScene *scene, const char *key, int32_t fallback)
{
    const struct aiMetadata *all = scene->mMetaData;
    for (unsigned i = 0; all && i < all->mNumProperties; i++)
        if (strcmp(all->mKeys[i].data, key) == 0 && all->mValues[i].mType == AI_INT32)
            return *(const int32_t *)all->mValues[i].mData;
    return fallback;
}

/* For each of assimp's x, y and z, the file's axis that it came from, and its sign. */
typedef struct file_axes {
    int32_t axis[3];
    float sign[3];
} file_axes;

/* From 5.4, assimp turns an FBX scene to make y up. That is undone, so that all versions agree. */
static file_axes axes_in_file(const struct aiScene *scene)
{
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    const file_axes unturned = {{0, 1, 2}, {1, 1, 1}};
    if (aiGetVersionMajor() * 100 + aiGetVersionMinor() < 504)
        return unturned;
    file_axes found;
    for (int32_t i = 0; i < 3; i++) {
        found.axis[i] = fbx_setting(scene, keys[i][0], i);
        found.sign[i] = fbx_setting(scene, keys[i][1], 1) < 0 ? -1 : 1;
        if (found.axis[i] < 0 || found.axis[i] > 2)
            return unturned;
    }
    return found;
}

static struct aiVector3D as_in_file(struct aiVector3D at, const file_axes *file)
{
    float own[3] = {0};
    own[file->axis[0]] = file->sign[0] * at.x;
    own[file->axis[1]] = file->sign[1] * at.y;
    own[file->axis[2]] = file->sign[2] * at.z;
    return (struct aiVector3D){own[0], own[1], own[2]};
}

static bool is_z_up(const char *name, const struct aiScene *scene)
{
    int32_t up = fbx_setting(scene, "UpAxis", 1);
    if ((up != 1 && up != 2) || fbx_setting(scene, "UpAxisSign", 1) < 0)
        fail("%s: its up axis is neither +y nor +z; export it again with one of those", name);
    if (up == 2)
        remark("%s: the file says that z is up, so it is read as with --up z", name);
    return up == 2;
}

static float *copy_vertices(const struct aiMesh *part, const file_axes *file, scene_axes axes,
                            float *next)
{
    for (unsigned i = 0; i < part->mNumVertices; i++) {
        struct aiVector3D at = as_in_file(part->mVertices[i], file);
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
    file_axes file = axes_in_file(scene);
    float *next_vertex = vertices;
    uint32_t *next_index = indices;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        uint32_t first_vertex = (uint32_t)((next_vertex - vertices) / 3);
        next_index = copy_triangles(scene->mMeshes[i], first_vertex, next_index);
        next_vertex = copy_vertices(scene->mMeshes[i], &file, axes, next_vertex);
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
    if (!axes.is_up_given)
        axes.z_up = is_z_up(name, scene);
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
