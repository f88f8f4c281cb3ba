/* The reader of Battle for Wesnoth's maps. */
#ifndef FORMAT_WESNOTH_WESNOTH_H
#define FORMAT_WESNOTH_WESNOTH_H

#include "format/import/model.h"

extern const map_reader wesnoth_reader;

#endif
