/*
 * The geometry queries through the C API, and the two steps that the daemon adds to them: jansson's
 * parsing and the writer. Each works on a disk of hexes, small, usual and large, and a time is the
 * best of several rounds, in nanoseconds for each hex.
 */
#include "base/arena.h"
#include "base/clock.h"

#include "json/node.h"
#include "json/write.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ROUNDS = 5,
    HEXES_A_ROUND = 200000
};

typedef struct disk {
    hexmap_area area;
    hexmap_layout layout;
    size_t count;
    hexmap_hex *hexes, *results;
    hexmap_point *centers, *points;
    writer text, out;
    arena memory;
} disk;

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void range(disk *work)
{
    for (size_t i = 0; i < work->count; i++)
        work->results[i].q = hexmap_range(work->area.center, work->hexes[i]);
}

static void hextor(disk *work)
{
    for (size_t i = 0; i < work->count; i++)
        work->results[i].q = hexmap_hextor(work->area.center, work->hexes[i]).hextor;
}

static void neighbor(disk *work)
{
    for (size_t i = 0; i < work->count; i++)
        work->results[i] = hexmap_neighbor(work->hexes[i], (int)i);
}

static void area(disk *work)
{
    hexmap_area_fill(&work->area, work->results);
}

static void line(disk *work)
{
    hexmap_line_fill((hexmap_hex){0, 0}, (hexmap_hex){(int32_t)work->count - 1, -2}, work->results);
}

static void transform(disk *work)
{
    for (size_t i = 0; i < work->count; i++)
        work->results[i] = hexmap_rotate(work->hexes[i], work->area.center, 2);
}

static void convert(disk *work)
{
    for (size_t i = 0; i < work->count; i++)
        work->results[i].q = hexmap_to_coords(work->hexes[i], HEXMAP_ODD_R).x;
}

static void centers(disk *work)
{
    for (size_t i = 0; i < work->count; i++)
        work->centers[i] = hexmap_layout_center(&work->layout, work->hexes[i]);
}

static void locate(disk *work)
{
    for (size_t i = 0; i < work->count; i++)
        hexmap_layout_locate(&work->layout, work->centers[i], &work->results[i]);
}

static void outline(disk *work)
{
    hexmap_outline traced;
    require(hexmap_outline_trace(&work->layout, work->hexes, work->count, &traced) == HEXMAP_OK);
    hexmap_outline_free(&traced);
}

static void angles(disk *work)
{
    for (size_t i = 0; i < work->count; i++) {
        hexmap_point3 target = {work->centers[i].x, work->centers[i].y, 9};
        work->results[i].q = hexmap_angles_between((hexmap_point3){0, 0, 0}, target).yaw;
    }
}

static void road_curve(disk *work)
{
    hexmap_curve curve;
    require(hexmap_curve_join(&(hexmap_join){{-1, 0}, {0, 0}, {9, 4}, {12, 3}}, &curve) ==
            HEXMAP_OK);
    hexmap_curve_sample(&curve, work->count - 1, work->points, NULL);
    hexmap_curve_free(&curve);
}

static void parse_hexes(disk *work)
{
    arena_enter(&work->memory);
    require(parse_json(work->text.data, work->text.length, &(problem){0}));
    arena_leave(&work->memory);
}

static void print_hexes(disk *work)
{
    work->out.length = 0;
    write_hexes(&work->out, work->hexes, work->count, HEXMAP_AXIAL);
}

static void print_points(disk *work)
{
    work->out.length = 0;
    write_points(&work->out, work->centers, work->count);
}

static const struct {
    const char *name;
    void (*run)(disk *work);
} jobs[] = {
    {"`range`", range},
    {"`hextor`", hextor},
    {"`neighbors`", neighbor},
    {"`area`", area},
    {"`line`", line},
    {"`transform`", transform},
    {"`convert`", convert},
    {"`centers`", centers},
    {"`locate`", locate},
    {"`outline`", outline},
    {"`angles`", angles},
    {"`road-curve`", road_curve},
    {"jansson parses a hex", parse_hexes},
    {"The writer prints a hex", print_hexes},
    {"The writer prints a point", print_points},
};

static void make_disk(disk *work, int32_t radius)
{
    *work = (disk){.area = hexmap_area_disk((hexmap_hex){300, 200}, radius),
                   .layout = hexmap_layout_regular(HEXMAP_POINTY, 32)};
    work->count = (size_t)hexmap_area_size(&work->area);
    work->hexes = calloc(2 * work->count, sizeof(hexmap_hex));
    work->centers = calloc(2 * work->count, sizeof(hexmap_point));
    require(work->hexes && work->centers);
    work->results = work->hexes + work->count;
    work->points = work->centers + work->count;
    hexmap_area_fill(&work->area, work->hexes);
    centers(work);
    write_hexes(&work->text, work->hexes, work->count, HEXMAP_AXIAL);
    writer_finish(&work->text);
}

static double nanoseconds_a_hex(void (*run)(disk *work), disk *work)
{
    size_t repeats = HEXES_A_ROUND / work->count + 1;
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        nanoseconds start = clock_now();
        for (size_t i = 0; i < repeats; i++)
            run(work);
        best = fmin(best, (double)(clock_now() - start) / (double)(repeats * work->count));
    }
    return best;
}

int main(void)
{
    static disk disks[3];
    const int32_t radii[COUNT_OF(disks)] = {1, 20, 200};
    printf("\n| C API, ns a hex |");
    for (size_t i = 0; i < COUNT_OF(disks); i++) {
        make_disk(&disks[i], radii[i]);
        printf(" %zu hexes |", disks[i].count);
    }
    printf("\n|---|--:|--:|--:|\n");
    for (size_t job = 0; job < COUNT_OF(jobs); job++) {
        printf("| %s |", jobs[job].name);
        for (size_t i = 0; i < COUNT_OF(disks); i++)
            printf(" %.1f |", nanoseconds_a_hex(jobs[job].run, &disks[i]));
        printf("\n");
    }
    return EXIT_SUCCESS;
}
