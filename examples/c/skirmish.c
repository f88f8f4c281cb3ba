/* Builds a small map, then finds a path and a line of fire on it. */
#include <hexmap.h>
#include <stdio.h>
#include <stdlib.h>

static void check(hexmap_status status)
{
    if (status != HEXMAP_OK) {
        fprintf(stderr, "skirmish: %s\n", hexmap_status_text(status));
        exit(EXIT_FAILURE);
    }
}

/* A hexagon of grass, with a rock in the middle. */
static hexmap_map *make_field(void)
{
    const hexmap_settings settings = hexmap_settings_defaults(HEXMAP_AXIAL);
    const hexmap_terrain grass = {.label.name = "grass", .cost = 1};
    const hexmap_terrain rock = {.label.name = "rock", .cost = HEXMAP_IMPASSABLE, .opaque = true};
    hexmap_draft *draft;
    hexmap_id grass_id, rock_id;
    check(hexmap_draft_new(&settings, &draft));
    check(hexmap_draft_set_terrain(draft, &grass, &grass_id));
    check(hexmap_draft_set_terrain(draft, &rock, &rock_id));
    check(hexmap_draft_fill(draft, (hexmap_shape){HEXMAP_HEXAGON, .radius = 4}, grass_id));
    check(hexmap_draft_set_cell(draft, (hexmap_hex){0, 0}, (hexmap_cell){(uint16_t)rock_id, 0}));

    hexmap_map *map;
    check(hexmap_draft_finish(draft, &map, NULL));
    return map;
}

int main(void)
{
    const hexmap_hex archer = {-2, 0}, target = {2, 0}, enemy = {0, -1};
    hexmap_map *map = make_field();
    hexmap_scratch *scratch = hexmap_scratch_new();
    check(scratch ? HEXMAP_OK : HEXMAP_NO_MEMORY);

    hexmap_sight sight = hexmap_sight_defaults(map);
    hexmap_shot shot;
    check(hexmap_line_of_fire(map, archer, target, &sight, scratch, &shot));
    if (!shot.clear)
        printf("The shot is blocked at %d,%d.\n", shot.blocked_by.hex.q, shot.blocked_by.hex.r);

    hexmap_path_request request = hexmap_path_defaults();
    request.from = archer;
    request.to = &target;
    request.to_count = 1;
    request.mover.blocked = &enemy;
    request.mover.blocked_count = 1;
    hexmap_path_result path;
    check(hexmap_path(map, &request, scratch, &path));
    printf("The way round costs %lld:", (long long)path.cost);
    for (size_t i = 0; i < path.count; i++)
        printf(" %d,%d", path.hexes[i].q, path.hexes[i].r);
    printf("\n");

    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
    return EXIT_SUCCESS;
}
