/*
 * Times hexmap_json_ask against the same queries in one batch: bench/embed DEMO_MAP_FILE
 *
 * Each kind of query is asked 1,000 times, about seeded hexes in the middle of the demo map. The
 * two ways alternate, their answers must be equal, and each one's best round counts.
 */
#include "base/clock.h"
#include "base/problem.h"
#include "base/writer.h"
#include "support/random.h"

#include <hexmap/json.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    QUERIES = 1000,
    ROUNDS = 40
};

/* With no `rest`, the query is given a `to`. */
static const struct {
    const char *name, *rest;
} kinds[] = {{"range", NULL},
             {"line-of-fire", NULL},
             {"path", NULL},
             {"reach", "\"budget\":6"},
             {"view", "\"radius\":10"}};

static char bodies[QUERIES][64];

static writer write_bodies_and_batch(const char *name, const char *rest)
{
    uint64_t seed = 1;
    writer batch = {0};
    write_format(&batch, "{\"queries\":[");
    for (int i = 0; i < QUERIES; i++) {
        int at[4];
        for (size_t j = 0; j < COUNT_OF(at); j++)
            at[j] = random_between(&seed, 15, 30);
        char to[32];
        snprintf(to, sizeof to, "\"to\":[%d,%d]", at[2], at[3]);
        snprintf(bodies[i], sizeof bodies[i], "{\"from\":[%d,%d],%s}", at[0], at[1],
                 rest ? rest : to);
        write_format(&batch, "%s{\"query\":\"%s\",%s", i > 0 ? "," : "", name, bodies[i] + 1);
    }
    write_bytes(&batch, "]}", sizeof "]}");
    return batch;
}

static bool answers_agree(const hexmap_map *map, const char *name, const char *batch)
{
    char *results = hexmap_json_ask(map, "batch", batch, NULL, NULL);
    const char *next = results + strlen("{\"results\":[");
    bool agree = true;
    for (int i = 0; agree && i < QUERIES; i++) {
        char *reply = hexmap_json_ask(map, name, bodies[i], NULL, NULL);
        agree = strncmp(next, reply, strlen(reply) - 1) == 0;
        next += strlen(reply);
        hexmap_json_free(reply);
    }
    hexmap_json_free(results);
    return agree;
}

static void keep_best(nanoseconds *best, nanoseconds started)
{
    nanoseconds taken = clock_now() - started;
    *best = taken < *best ? taken : *best;
}

static void time_both(const hexmap_map *map, const char *name, const char *batch)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    nanoseconds singly = INT64_MAX;
    nanoseconds batched = INT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        nanoseconds started = clock_now();
        for (int i = 0; i < QUERIES; i++)
            hexmap_json_free(hexmap_json_ask(map, name, bodies[i], scratch, NULL));
        keep_best(&singly, started);
        started = clock_now();
        hexmap_json_free(hexmap_json_ask(map, "batch", batch, scratch, NULL));
        keep_best(&batched, started);
    }
    printf("| `%s` | %.2f | %.2f |\n", name, (double)singly / QUERIES / MICROSECOND,
           (double)batched / QUERIES / MICROSECOND);
    hexmap_scratch_free(scratch);
}

int main(int argc, char **argv)
{
    hexmap_map *map = argc == 2 ? hexmap_json_load_file(argv[1], NULL) : NULL;
    if (!map) {
        fputs("usage: hexmap export demo | bench/embed -\n", stderr);
        return 2;
    }
    puts("| Query | Asked alone, \u00b5s | In a batch, \u00b5s |\n|---|--:|--:|");
    bool agree = true;
    for (size_t i = 0; agree && i < COUNT_OF(kinds); i++) {
        writer batch = write_bodies_and_batch(kinds[i].name, kinds[i].rest);
        agree = answers_agree(map, kinds[i].name, batch.data);
        if (agree)
            time_both(map, kinds[i].name, batch.data);
        else
            fprintf(stderr, "%s: the answers differ\n", kinds[i].name);
        writer_free(&batch);
    }
    hexmap_map_release(map);
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
