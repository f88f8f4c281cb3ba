/* Guards against the glTF extensions that assimp passes over in silence. */
#ifndef TOOL_ALIGN_GLTF_H
#define TOOL_ALIGN_GLTF_H

#include "base/text.h"

/* Exits if the bytes are glTF or GLB whose triangles would be misread. Other files pass. */
void refuse_unread_extensions(const char *name, text_span file);

#endif
