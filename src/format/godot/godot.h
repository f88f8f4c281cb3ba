/* The reader of Godot 4's scenes. */
#ifndef FORMAT_GODOT_GODOT_H
#define FORMAT_GODOT_GODOT_H

#include "format/import/model.h"

extern const map_reader godot_reader;

#endif
