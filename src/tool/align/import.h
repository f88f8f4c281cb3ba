/* Reads scene files with assimp. Any failure exits. */
#ifndef TOOL_ALIGN_IMPORT_H
#define TOOL_ALIGN_IMPORT_H

#include <hexmap.h>

/* How a file's axes become the core's, in which y is up. */
typedef struct scene_axes {
    bool is_up_given;    /* otherwise an FBX file's own up axis sets z_up */
    bool z_up;           /* the file's y and z change places */
    bool flip_x, flip_z; /* applied after that swap */
} scene_axes;

/* Reads all the file's triangles, with its nodes' transforms applied. "-" is standard input. */
hexmap_mesh import_mesh(const char *path, scene_axes axes);
void import_free(hexmap_mesh *mesh);

#endif
