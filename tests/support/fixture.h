/* A fixture for tests of single cases: a fresh scratch, and a map that is released afterwards. */
#ifndef TESTS_SUPPORT_FIXTURE_H
#define TESTS_SUPPORT_FIXTURE_H

#include <hexmap.h>

#define HEX(q, r) ((hexmap_hex){q, r})

static hexmap_scratch *scratch;
static hexmap_map *map;

static void set_up(void)
{
    scratch = hexmap_scratch_new();
    map = NULL;
}

static void tear_down(void)
{
    hexmap_map_release(map);
    hexmap_scratch_free(scratch);
}

#endif
