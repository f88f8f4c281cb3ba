/*
 * Sight beside libtcod's FOV_SHADOW. Usage: sight [MAP_FILE...]
 *
 * Both look from the same random hexes that are not opaque. libtcod sees the map's columns and rows
 * as square cells, on flat ground with no barriers, as it has neither. It clears its whole map at
 * each call, so each view gets a map of just its own size, filled beforehand, untimed, and still in
 * the cache. It only flags cells, while hexmap_view lists them. The two take turns in small
 * batches, and each time is the best of several rounds.
 */
#include "terrain.h"

#include "base/clock.h"
#include "format/load.h"
#include "support/random.h"

#include <libtcod/fov.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 5,
    BATCH = 16,
    SMOKE = 200
};

typedef struct workload {
    const char *name;
    const hexmap_map *map;
    int32_t radius;
    size_t smoke;       /* opaque hexes, scattered within 30 columns and rows of the viewer */
    const char *target; /* for the ratio */
} workload;

typedef struct totals {
    double ours, theirs; /* microseconds */
    size_t hexes, cells; /* seen */
} totals;

static double microseconds(void)
{
    return (double)clock_now() / (double)MICROSECOND;
}

static bool is_open(const hexmap_map *map, hexmap_hex hex)
{
    const hexmap_terrain *terrain = hexmap_map_terrain(map, hexmap_map_cell(map, hex).terrain);
    return terrain && !terrain->opaque;
}

/* At least `margin` from the edges, if the map is large enough for that. */
static hexmap_hex random_open_hex(const hexmap_map *map, int32_t margin, uint64_t *random)
{
    hexmap_box box = hexmap_map_box(map, hexmap_map_grid(map));
    if (3 * margin > box.columns || 3 * margin > box.rows)
        margin = 0;
    for (;;) {
        int32_t column = box.column + random_between(random, margin, box.columns - 1 - margin);
        int32_t row = box.row + random_between(random, margin, box.rows - 1 - margin);
        hexmap_hex hex = hexmap_hex_at(column, row, box.coords);
        if (is_open(map, hex))
            return hex;
    }
}

/* One view, made ready for both. */
typedef struct look {
    hexmap_hex viewer;
    hexmap_hex smoke[SMOKE];
    TCOD_Map *cells;
} look;

static void prepare(look *view, const workload *work, uint64_t *random)
{
    int32_t radius = work->radius;
    hexmap_coords grid = hexmap_map_grid(work->map);
    view->viewer = random_open_hex(work->map, radius, random);
    hexmap_position middle = hexmap_to_coords(view->viewer, grid);
    for (int32_t y = -radius; y <= radius; y++) {
        for (int32_t x = -radius; x <= radius; x++) {
            bool open = is_open(work->map, hexmap_hex_at(middle.x + x, middle.y + y, grid));
            TCOD_map_set_properties(view->cells, radius + x, radius + y, open, true);
        }
    }
    for (size_t i = 0; i < work->smoke; i++) {
        int32_t x = random_between(random, -30, 30);
        int32_t y = random_between(random, -30, 30);
        view->smoke[i] = hexmap_hex_at(middle.x + x, middle.y + y, grid);
        TCOD_map_set_properties(view->cells, radius + x, radius + y, false, true);
    }
}

static void time_batch(const workload *work, const look *views, hexmap_scratch *scratch,
                       totals *sum)
{
    int32_t radius = work->radius;
    hexmap_sight sight = hexmap_sight_defaults(work->map);
    sight.opaque_count = work->smoke;
    double start = microseconds();
    for (int i = 0; i < BATCH; i++)
        TCOD_map_compute_fov(views[i].cells, radius, radius, radius, true, FOV_SHADOW);
    double middle = microseconds();
    for (int i = 0; i < BATCH; i++) {
        hexmap_viewers viewers = hexmap_viewers_at(&views[i].viewer, 1, radius);
        hexmap_seen seen;
        sight.opaque = views[i].smoke;
        terrain_require(hexmap_view(work->map, &viewers, &sight, scratch, &seen));
        sum->hexes += seen.count;
    }
    sum->ours += microseconds() - middle;
    sum->theirs += middle - start;
    for (int i = 0; i < BATCH; i++)
        for (int cell = 0; cell < views[i].cells->nbcells; cell++)
            sum->cells += views[i].cells->cells[cell].fov;
}

static void compare_views(workload work, hexmap_scratch *scratch)
{
    look views[BATCH];
    for (int i = 0; i < BATCH; i++)
        if (!(views[i].cells = TCOD_map_new(2 * work.radius + 1, 2 * work.radius + 1)))
            terrain_require(HEXMAP_NO_MEMORY);
    int32_t batches = 1 + 20000 / (work.radius * work.radius);
    totals best = {.ours = INFINITY, .theirs = INFINITY};
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t random = 1;
        totals sum = {0};
        for (int32_t batch = 0; batch < batches; batch++) {
            for (int i = 0; i < BATCH; i++)
                prepare(&views[i], &work, &random);
            time_batch(&work, views, scratch, &sum);
        }
        best = (totals){fmin(best.ours, sum.ours), fmin(best.theirs, sum.theirs), sum.hexes,
                        sum.cells};
    }
    double count = batches * BATCH;
    printf("| %s | %d | %.0f | %.0f | %.2f | %.2f | %.2f | %s |\n", work.name, work.radius,
           (double)best.hexes / count, (double)best.cells / count, best.ours / count,
           best.theirs / count, best.theirs / best.ours, work.target ? work.target : "");
    for (int i = 0; i < BATCH; i++)
        TCOD_map_delete(views[i].cells);
}

/* Lines of one range, from random hexes. The long ones slant little, so as to fit on a strip. */
static void time_lines(const char *name, const hexmap_map *map, int32_t range,
                       const hexmap_sight *sight, hexmap_scratch *scratch)
{
    enum {
        LINES = 200
    };
    hexmap_hex ends[LINES][2];
    uint64_t random = 1;
    for (int i = 0; i < LINES; i++) {
        do {
            ends[i][0] = random_open_hex(map, 0, &random);
            hexmap_hex vector = {range, -random_between(&random, 0, range < 100 ? range : 20)};
            ends[i][1] = hexmap_add(ends[i][0], vector);
        } while (!hexmap_map_contains(map, ends[i][1]));
    }
    double best = INFINITY;
    int clear = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double start = microseconds();
        clear = 0;
        for (int i = 0; i < LINES; i++) {
            hexmap_shot shot;
            terrain_require(
                hexmap_line_of_fire(map, ends[i][0], ends[i][1], sight, scratch, &shot));
            clear += shot.clear;
        }
        best = fmin(best, microseconds() - start);
    }
    printf("| %s | %d | %d%% | %.2f |\n", name, range, 100 * clear / LINES, best / LINES);
}

static hexmap_map *open_strip(void)
{
    hexmap_settings settings = hexmap_settings_defaults(HEXMAP_ODD_R);
    hexmap_terrain grass = {.label.name = "grass", .cost = 1};
    hexmap_shape strip = {.type = HEXMAP_RECTANGLE, .width = 12000, .height = 64};
    hexmap_draft *draft = NULL;
    hexmap_map *map = NULL;
    terrain_require(hexmap_draft_new(&settings, &draft));
    terrain_require(hexmap_draft_set_terrain(draft, &grass, NULL));
    terrain_require(hexmap_draft_fill(draft, strip, 1));
    terrain_require(hexmap_draft_finish(draft, &map, NULL));
    return map;
}

static hexmap_map *with_one_wall(hexmap_map *map)
{
    hexmap_barrier wall = {.label.name = "wall", .opaque = true};
    hexmap_draft *draft = NULL;
    hexmap_id id;
    terrain_require(hexmap_draft_from(map, &draft));
    terrain_require(hexmap_draft_set_barrier(draft, &wall, &id));
    terrain_require(hexmap_draft_set_edge(draft, (hexmap_hex){0, 0}, 0, id));
    return terrain_finish(draft);
}

static void report_lines(const hexmap_map *hills, hexmap_scratch *scratch)
{
    puts("\n| Line of fire | Range | Clear | µs |\n|---|--:|--:|--:|");
    hexmap_map *strip = open_strip();
    hexmap_sight sight = hexmap_sight_defaults(hills);
    time_lines("Hills and barriers", hills, 10, &sight, scratch);
    time_lines("Hills and barriers", hills, 30, &sight, scratch);
    time_lines("Open ground", strip, 1000, &sight, scratch);
    time_lines("Open ground", strip, 10000, &sight, scratch);

    hexmap_hex smoke[SMOKE];
    uint64_t random = 2;
    for (int i = 0; i < SMOKE; i++)
        smoke[i] = random_open_hex(hills, 0, &random);
    sight.opaque = smoke;
    sight.opaque_count = SMOKE;
    time_lines("Hills and barriers, 200 opaque", hills, 30, &sight, scratch);
    hexmap_map_release(strip);
}

static void report_file(const char *path, hexmap_scratch *scratch)
{
    problem error = {0};
    hexmap_map *map = map_file_load(path, (note_sink){0}, &error);
    if (!map) {
        fprintf(stderr, "%s\n", error.detail);
        exit(EXIT_FAILURE);
    }
    compare_views((workload){.name = basename(path), .map = map, .radius = 10, .target = "1.5"},
                  scratch);
    compare_views((workload){.name = basename(path), .map = map, .radius = 30, .target = "1.5"},
                  scratch);
    hexmap_map_release(map);
}

int main(int argc, char **argv)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    if (!scratch)
        terrain_require(HEXMAP_NO_MEMORY);
    terrain_options options = {.size = 800, .seed = 1};
    hexmap_map *flat = terrain_make(options);
    options.hills = options.barriers = true;
    hexmap_map *hills = terrain_make(options);
    options.cover = true;
    hexmap_map *woods = terrain_make(options);
    hexmap_map *one_wall = with_one_wall(flat);
    const workload workloads[] = {{"Flat", flat, 10, 0, "2"},
                                  {"Flat", flat, 30, 0, "2"},
                                  {"Hills and barriers", hills, 10, 0, "0.5"},
                                  {"Hills and barriers", hills, 30, 0, "0.5"},
                                  {"Hills, cover and low walls", woods, 10, 0, NULL},
                                  {"Hills, cover and low walls", woods, 30, 0, NULL},
                                  {"Flat, one wall", one_wall, 10, 0, NULL},
                                  {"Flat, one wall", one_wall, 30, 0, NULL},
                                  {"Flat, 200 opaque", flat, 30, SMOKE, NULL},
                                  {"Hills and barriers, 200 opaque", hills, 30, SMOKE, NULL},
                                  {"Hills and barriers", hills, 64, 0, NULL},
                                  {"Hills and barriers", hills, 65, 0, NULL},
                                  {"Flat", flat, 256, 0, NULL},
                                  {"Hills and barriers", hills, 256, 0, NULL},
                                  {"Hills, cover and low walls", woods, 256, 0, NULL}};

    puts("| View | Radius | Hexes seen | libtcod's cells | µs | libtcod's µs | Times as fast | "
         "Target |\n|---|--:|--:|--:|--:|--:|--:|--:|");
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++)
        compare_views(workloads[i], scratch);
    for (int i = 1; i < argc; i++)
        report_file(argv[i], scratch);
    report_lines(hills, scratch);

    hexmap_map_release(flat);
    hexmap_map_release(hills);
    hexmap_map_release(woods);
    hexmap_map_release(one_wall);
    hexmap_scratch_free(scratch);
    return EXIT_SUCCESS;
}
