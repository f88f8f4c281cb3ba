/*
 * Tiled's XML as the tree that Tiled's JSON would give, so that one reader serves both.
 *
 * Properties come out as an object, and layer data as text: CSV or base64. Each element's object
 * also has its line, under XML_LINE_KEY.
 */
#ifndef FORMAT_TILED_XML_H
#define FORMAT_TILED_XML_H

#include "base/arena.h"
#include <jansson.h>

#define XML_LINE_KEY "@line"

/* Into the arena that the thread is inside. NULL on failure. */
json_t *parse_tiled_xml(const char *text, size_t length, problem *error);

#endif
