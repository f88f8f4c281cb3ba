#include "core/sight/context.h"

#include <stdlib.h>

uint64_t *hexmap_bits_reserve(growing *bits, const hexmap_map *map)
{
    size_t words = map->frame.size / 64 + 1;
    if (words * sizeof(uint64_t) > bits->bytes) {
        uint64_t *larger = calloc(words, sizeof *larger);
        if (!larger)
            return NULL;
        free(bits->data);
        *bits = (growing){larger, words * sizeof *larger};
    }
    return bits->data;
}

void hexmap_bits_clear(uint64_t *bits, const hexmap_map *map, const hexmap_hex *hexes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t index = frame_index(&map->frame, hexes[i]);
        if (index < map->frame.size)
            bits[index / 64] = 0;
    }
}

static void free_memory(void *state)
{
    sight_memory *memory = state;
    free(memory->smoke.data);
    free(memory->listed.data);
    free(memory->seen.data);
    for (size_t i = 0; i < sizeof memory->spans / sizeof *memory->spans; i++)
        free(memory->spans[i].data);
    free(memory->near);
    free(memory);
}

static bool is_height(int32_t levels)
{
    return levels >= 0 && levels <= HEXMAP_HEIGHT_MAX;
}

static bool lay_smoke(scene *world)
{
    const frame *grid = &world->map->frame;
    uint64_t *smoke = hexmap_bits_reserve(&world->memory->smoke, world->map);
    if (!smoke)
        return false;
    for (size_t i = 0; i < world->sight->opaque_count; i++)
        if (frame_reaches(grid, world->sight->opaque[i]))
            bits_add(smoke, frame_index(grid, world->sight->opaque[i]));
    world->smoke = smoke;
    return true;
}

hexmap_status hexmap_scene_open(scene *world, const hexmap_map *map, const hexmap_sight *sight,
                                hexmap_scratch *scratch)
{
    if (!is_height(sight->eye) || !is_height(sight->target) || sight->eye + sight->target == 0)
        return HEXMAP_BAD_VALUE;
    if (!scratch->sight.state)
        scratch->sight = (scratch_part){calloc(1, sizeof(sight_memory)), free_memory};
    *world =
        (scene){.map = map, .sight = sight, .scratch = scratch, .memory = scratch->sight.state};
    if (!world->memory || (sight->opaque_count > 0 && !lay_smoke(world)))
        return HEXMAP_NO_MEMORY;
    return HEXMAP_OK;
}

void hexmap_scene_close(const scene *world)
{
    hexmap_bits_clear(world->memory->smoke.data, world->map, world->sight->opaque,
                      world->sight->opaque_count);
}
