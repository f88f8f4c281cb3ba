/*
 * Times `view` and `neighbors` on maps that wrap, against the same hexes with no wrap.
 *
 * The world is a torus of 256 by 256 hexes. Away from the seam, both maps are asked about the same
 * hexes. At the seam the torus is first moved by half its width and height, so that the same ground
 * lies on its seam, and just as much is seen. The two alternate, they must list equally
 * many hexes, and each one's best round counts.
 */
#include "terrain.h"

#include "base/clock.h"
#include "support/random.h"

#include <hexmap/json.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SIZE = 256,
    MARGIN = 32, /* more than any radius here */
    QUERIES = 400,
    ROUNDS = 15
};

/* One map's side of a comparison. */
typedef struct subject {
    const hexmap_map *map;
    hexmap_hex hexes[QUERIES];
    char bodies[QUERIES][64];
    nanoseconds best;
} subject;

static hexmap_map *moved_torus(const hexmap_map *plain, hexmap_hex by)
{
    hexmap_settings settings = *hexmap_map_settings(plain);
    settings.wrap = (hexmap_wrap){.columns = SIZE, .rows = SIZE};
    hexmap_draft *draft = NULL;
    terrain_require(hexmap_draft_new(&settings, &draft));
    for (hexmap_id id = 1; id <= hexmap_map_count(plain, HEXMAP_TERRAINS); id++)
        terrain_require(hexmap_draft_set_terrain(draft, hexmap_map_terrain(plain, id), NULL));
    for (hexmap_id id = 1; id <= hexmap_map_count(plain, HEXMAP_BARRIERS); id++)
        terrain_require(hexmap_draft_set_barrier(draft, hexmap_map_barrier(plain, id), NULL));
    for (int32_t i = 0; i < SIZE * SIZE; i++) {
        hexmap_hex hex = hexmap_hex_at(i % SIZE, i / SIZE, HEXMAP_ODD_R);
        terrain_require(
            hexmap_draft_set_cell(draft, hexmap_add(hex, by), hexmap_map_cell(plain, hex)));
    }
    for (int32_t i = 0; i < 3 * SIZE * SIZE; i++) {
        hexmap_hex hex = hexmap_hex_at(i / 3 % SIZE, i / 3 / SIZE, HEXMAP_ODD_R);
        hexmap_id barrier = hexmap_map_edge(plain, hex, i % 3);
        if (barrier != HEXMAP_NONE)
            terrain_require(hexmap_draft_set_edge(draft, hexmap_add(hex, by), i % 3, barrier));
    }
    return terrain_finish(draft);
}

/* A radius of 0 stands for `neighbors`. At the seam, the hexes are in the middle column or row. */
static void prepare(subject *side, const hexmap_map *map, hexmap_hex by, bool at_seam,
                    int32_t radius)
{
    *side = (subject){.map = map, .best = INT64_MAX};
    uint64_t random = 1;
    for (int i = 0; i < QUERIES; i++) {
        int32_t place[2];
        for (int k = 0; k < 2; k++)
            place[k] = at_seam && k == i % 2 ? SIZE / 2
                                             : random_between(&random, MARGIN, SIZE - 1 - MARGIN);
        hexmap_hex hex = hexmap_add(hexmap_hex_at(place[0], place[1], HEXMAP_ODD_R), by);
        side->hexes[i] = hexmap_wrap_hex(map, hex);
        hexmap_position at = hexmap_to_coords(side->hexes[i], HEXMAP_ODD_R);
        if (radius > 0)
            snprintf(side->bodies[i], sizeof side->bodies[i], "{\"from\":[[%d,%d]],\"radius\":%d}",
                     at.x, at.y, radius);
        else
            snprintf(side->bodies[i], sizeof side->bodies[i], "{\"hex\":[%d,%d]}", at.x, at.y);
    }
}

static char *ask(const subject *side, int number, int32_t radius, hexmap_scratch *scratch)
{
    int status;
    char *reply = hexmap_json_ask(side->map, radius > 0 ? "view" : "neighbors",
                                  side->bodies[number], scratch, &status);
    terrain_require(status == 200 ? HEXMAP_OK : HEXMAP_BAD_VALUE);
    return reply;
}

static size_t count_brackets(const subject *side, int32_t radius, hexmap_scratch *scratch)
{
    size_t count = 0;
    for (int i = 0; i < QUERIES; i++) {
        char *reply = ask(side, i, radius, scratch);
        for (const char *next = reply; *next; next++)
            count += *next == '[';
        hexmap_json_free(reply);
    }
    return count;
}

static void time_round(subject *side, int32_t radius, bool as_json, hexmap_scratch *scratch)
{
    hexmap_sight sight = hexmap_sight_defaults(side->map);
    nanoseconds started = clock_now();
    for (int i = 0; i < QUERIES; i++) {
        hexmap_viewers viewers = hexmap_viewers_at(&side->hexes[i], 1, radius);
        hexmap_seen seen;
        if (as_json)
            hexmap_json_free(ask(side, i, radius, scratch));
        else
            terrain_require(hexmap_view(side->map, &viewers, &sight, scratch, &seen));
    }
    nanoseconds taken = clock_now() - started;
    side->best = taken < side->best ? taken : side->best;
}

/* Prints the time with no wrap, and the torus's share of that speed. */
static void compare(const hexmap_map *plain, const hexmap_map *torus, hexmap_hex by, int32_t radius,
                    bool as_json, hexmap_scratch *scratch)
{
    static subject without, with;
    bool at_seam = by.r != 0;
    prepare(&without, plain, (hexmap_hex){0, 0}, at_seam, radius);
    prepare(&with, torus, by, at_seam, radius);
    if (count_brackets(&without, radius, scratch) != count_brackets(&with, radius, scratch)) {
        fputs("the answers differ\n", stderr);
        exit(EXIT_FAILURE);
    }
    for (int round = 0; round < ROUNDS; round++) {
        time_round(&without, radius, as_json, scratch);
        time_round(&with, radius, as_json, scratch);
    }
    if (!at_seam)
        printf(" %.2f |", (double)without.best / QUERIES / MICROSECOND);
    printf(" %.0f%% |", 100.0 * (double)without.best / (double)with.best);
}

static void report(const char *name, terrain_options options, bool with_neighbors,
                   hexmap_scratch *scratch)
{
    const hexmap_hex moves[] = {{0, 0}, hexmap_hex_at(SIZE / 2, SIZE / 2, HEXMAP_ODD_R)};
    const int32_t radii[] = {0, 10, 30};
    hexmap_map *plain = terrain_make(options);
    hexmap_map *tori[] = {moved_torus(plain, moves[0]), moved_torus(plain, moves[1])};
    for (int i = with_neighbors ? 0 : 1; i < 3; i++) {
        if (radii[i] > 0)
            printf("| `view`, radius %d, %s |", radii[i], name);
        else
            printf("| `neighbors` |");
        for (int k = 0; k < (radii[i] > 0 ? 4 : 2); k++)
            compare(plain, tori[k % 2], moves[k % 2], radii[i], k < 2, scratch);
        puts(radii[i] > 0 ? "" : " | | |");
    }
    hexmap_map_release(plain);
    hexmap_map_release(tori[0]);
    hexmap_map_release(tori[1]);
}

int main(void)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    if (!scratch)
        terrain_require(HEXMAP_NO_MEMORY);
    puts("| Query | As JSON, no wrap, \u00b5s | Torus | At the seam | `hexmap_view` alone, \u00b5s "
         "| Torus | At the seam |\n|---|--:|--:|--:|--:|--:|--:|");
    terrain_options options = {.size = SIZE, .seed = 1};
    report("flat", options, true, scratch);
    options.hills = options.barriers = true;
    report("hills and barriers", options, false, scratch);
    options.cover = true;
    report("cover and low walls", options, false, scratch);
    hexmap_scratch_free(scratch);
    return EXIT_SUCCESS;
}
