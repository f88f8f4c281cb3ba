/* Prints hashes of the answers to seeded queries, so that builds of the library can be compared. */
#include "core/move/question.h"
#include "support/random.h"
#include "support/suite.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAPS = 40,
    QUERIES = 10
};

/* FNV-1a. The data must have no padding, pointers or sizes in it, since those differ by target. */
static uint64_t hash_bytes(uint64_t hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3U;
    return hash;
}

static uint64_t hash_moves(uint64_t *seed, const hexmap_map *map, hexmap_scratch *scratch)
{
    uint64_t hash = 0;
    for (int i = 0; i < QUERIES; i++) {
        question ask;
        question_fill(seed, map, &ask);
        hash = question_hash(hash, map, &ask, scratch);
    }
    return hash;
}

static uint64_t hash_sight(uint64_t *seed, const hexmap_map *map, hexmap_scratch *scratch)
{
    uint64_t hash = 0;
    const hexmap_sight sight = hexmap_sight_defaults(map);
    for (int i = 0; i < QUERIES; i++) {
        hexmap_hex from = random_map_hex(seed, map);
        hexmap_hex to = random_map_hex(seed, map);
        hexmap_shot shot;
        ASSERT_OK(hexmap_line_of_fire(map, from, to, &sight, scratch, &shot));
        hash = hash_bytes(hash, &shot.blocked_by, sizeof shot.blocked_by);

        hexmap_angles aim = hexmap_aim(map, from, to, &sight, &hexmap_map_settings(map)->layout);
        hash = hash_bytes(hash, (int32_t[]){aim.yaw, aim.pitch}, 2 * sizeof(int32_t));

        hexmap_viewers viewers = hexmap_viewers_at(&from, 1, random_between(seed, 0, 100));
        hexmap_seen seen;
        ASSERT_OK(hexmap_view(map, &viewers, &sight, scratch, &seen));
        hash = hash_bytes(hash, seen.hexes, seen.count * sizeof *seen.hexes);
    }
    return hash;
}

/* Hashes the map's cells, and the corners of its outline. */
static uint64_t hash_shape(const hexmap_map *map)
{
    const hexmap_layout *layout = &hexmap_map_settings(map)->layout;
    size_t count = hexmap_map_hex_count(map);
    hexmap_hex *hexes = calloc(count, sizeof *hexes);
    hexmap_cell *cells = calloc(count, sizeof *cells);
    EXPECT(hexes && cells, "out of memory");
    hexmap_map_hexes(map, layout, NULL, hexes, count);
    hexmap_map_cells(map, hexes, count, cells);
    hexmap_outline outline;
    ASSERT_OK(hexmap_outline_trace(layout, hexes, count, &outline));

    uint64_t hash = hash_bytes(0, cells, count * sizeof *cells);
    size_t corners = outline.starts[outline.ring_count];
    hash = hash_bytes(hash, outline.corners, corners * sizeof *outline.corners);
    hexmap_outline_free(&outline);
    free(cells);
    free(hexes);
    return hash;
}

/* Prints every bit of a curve's length. */
static void print_curve(uint64_t *seed, const hexmap_map *map)
{
    hexmap_hex route[4];
    for (size_t i = 0; i < COUNT_OF(route); i++)
        route[i] = random_map_hex(seed, map);
    hexmap_curve curve;
    ASSERT_OK(
        hexmap_curve_route(&hexmap_map_settings(map)->layout, route, COUNT_OF(route), &curve));
    printf("curve %a\n", curve.length);
    hexmap_curve_free(&curve);
}

/* Lays a grid over a square ramp, by voxels and by rays. */
static void print_ramp(void)
{
    const float vertices[] = {0, 0, 0, 20, 7, 0, 20, 9, 20, 0, 1, 20};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const hexmap_mesh mesh = {vertices, 4, indices, 2};
    const hexmap_scene scene = hexmap_scene_measure(&mesh, 1);
    const hexmap_align_options options = hexmap_align_defaults(1);
    hexmap_voxels *voxels;
    ASSERT_OK(hexmap_voxels_new(&scene, 0.25, &voxels));
    hexmap_voxels_add(voxels, &mesh);

    hexmap_map *by_voxels, *by_rays;
    ASSERT_OK(hexmap_align_voxels(&scene, voxels, &options, &by_voxels));
    ASSERT_OK(hexmap_align_rays(&scene, 0.25, &options, &by_rays));
    printf("ramp %" PRIx64 " %" PRIx64 "\n", hash_shape(by_voxels), hash_shape(by_rays));
    hexmap_map_release(by_rays);
    hexmap_map_release(by_voxels);
    hexmap_voxels_free(voxels);
}

int main(void)
{
    uint64_t seed = 1;
    hexmap_scratch *scratch = hexmap_scratch_new();
    EXPECT(scratch, "out of memory");
    for (int i = 0; i < MAPS; i++) {
        hexmap_map *original = random_map(&seed, 40);
        printf("moves %" PRIx64 "\n", hash_moves(&seed, original, scratch));
        for (hexmap_id id = HEXMAP_NONE; id <= hexmap_map_count(original, HEXMAP_PROFILES); id++)
            ASSERT_OK(hexmap_index_build(original, id, SIZE_MAX, NULL, scratch));
        printf("indexed moves %" PRIx64 "\n", hash_moves(&seed, original, scratch));

        hexmap_map *edited = random_map_edit(&seed, original);
        printf("edited moves %" PRIx64 "\n", hash_moves(&seed, edited, scratch));
        printf("sight %" PRIx64 "\n", hash_sight(&seed, edited, scratch));
        printf("shape %" PRIx64 "\n", hash_shape(edited));
        print_curve(&seed, edited);
        hexmap_map_release(edited);
        hexmap_map_release(original);
    }
    print_ramp();
    hexmap_scratch_free(scratch);
    return EXIT_SUCCESS;
}
