/* A small map, and helpers, for the tests of libhexmap-json. */
#ifndef TESTS_EMBED_FIELD_H
#define TESTS_EMBED_FIELD_H

#include "support/suite.h"

#include <hexmap.h>
#include <hexmap/json.h>
#include <string.h>

#define FIELD                                                                                      \
    "{\"format\": \"hexmap/1\", \"layout\": {\"size\": 1.5}, \"terrains\": {\"grass\": {}, "       \
    "\"B\u00e4ume\": {\"cost\": 3}}, \"shape\": {\"type\": \"hexagon\", \"radius\": 12}, "         \
    "\"fill\": \"B\u00e4ume\"}"
#define FELL_TREES "{\"cells\": [{\"hex\": [1, 0], \"terrain\": \"grass\"}]}"
/* Trees make ranges poor estimates, so a search for this path covers much of the map. */
#define LONG_PATH "{\"from\": [-12, 0], \"to\": [12, 0]}"

static inline hexmap_map *load_field(void)
{
    char *refusal;
    hexmap_map *map = hexmap_json_load(FIELD, &refusal);
    EXPECT(map && !refusal, "%s", refusal);
    return map;
}

/* Frees the text, which must hold `part`. */
static inline void expect_in(char *text, const char *part)
{
    EXPECT(text && strstr(text, part), "%.2000s lacks %s", text, part);
    hexmap_json_free(text);
}

#endif
