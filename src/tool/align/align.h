/* hexmap align lays a hex grid over a 3D scene. It is built only with assimp. */
#ifndef TOOL_ALIGN_ALIGN_H
#define TOOL_ALIGN_ALIGN_H

int align_command(int argc, char **argv);

#endif
