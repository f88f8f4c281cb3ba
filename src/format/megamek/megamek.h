/* The reader of MegaMek's boards. */
#ifndef FORMAT_MEGAMEK_MEGAMEK_H
#define FORMAT_MEGAMEK_MEGAMEK_H

#include "format/import/model.h"

extern const map_reader megamek_reader;

#endif
