/* The reader of HexJSON files. */
#ifndef FORMAT_HEXJSON_HEXJSON_H
#define FORMAT_HEXJSON_HEXJSON_H

#include "format/import/model.h"

extern const map_reader hexjson_reader;

#endif
