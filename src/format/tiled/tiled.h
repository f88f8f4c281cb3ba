/* The readers of maps saved by Tiled, in its XML (TMX) and in its JSON (TMJ). */
#ifndef FORMAT_TILED_TILED_H
#define FORMAT_TILED_TILED_H

#include "format/import/model.h"

extern const map_reader tiled_xml_reader, tiled_json_reader;

#endif
