/* hexmap align, which is built only with assimp. */
#ifndef TOOL_ALIGN_H
#define TOOL_ALIGN_H

#include "config.h"

#ifdef HAVE_ASSIMP
int align_command(int argc, char **argv);
#else
#define align_command NULL
#endif

#endif
