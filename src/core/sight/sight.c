/* The small functions of <hexmap/sight.h>: defaults, the names of causes, and aiming. */
#include "core/map/wrap.h"
#include "core/reserved.h"

#include <hexmap/sight.h>

hexmap_sight hexmap_sight_defaults(const hexmap_map *map)
{
    const hexmap_settings *settings = hexmap_map_settings(map);
    return (hexmap_sight){.eye = settings->eye,
                          .target = settings->eye,
                          .has_max_cover = settings->has_max_cover,
                          .max_cover = settings->max_cover};
}

hexmap_viewers hexmap_viewers_at(const hexmap_hex *hexes, size_t count, int32_t radius)
{
    return (hexmap_viewers){.hexes = hexes, .count = count, .radius = radius, .arc = 360};
}

const char *hexmap_cause_name(hexmap_cause cause)
{
    switch (cause) {
    case HEXMAP_CAUSE_OPAQUE:
        return "opaque";
    case HEXMAP_CAUSE_HEIGHT:
        return "height";
    case HEXMAP_CAUSE_VOID:
        return "void";
    case HEXMAP_CAUSE_BARRIER:
        return "barrier";
    case HEXMAP_CAUSE_COVER:
        return "cover";
    case HEXMAP_CAUSE_ARC:
        return "arc";
    default:
        return NULL;
    }
}

static inline hexmap_point3 point_above(const hexmap_map *map, hexmap_hex hex, int32_t levels,
                                        const hexmap_layout *layout)
{
    hexmap_point center = hexmap_layout_center(layout, hex);
    int32_t elevation = hexmap_map_cell(map, hex).elevation + levels;
    return (hexmap_point3){center.x, center.y, hexmap_layout_height(layout, elevation)};
}

hexmap_angles hexmap_aim(const hexmap_map *map, hexmap_hex from, hexmap_hex to,
                         const hexmap_sight *sight, const hexmap_layout *layout)
{
    if (HAS_UNKNOWN_FIELD(sight))
        return (hexmap_angles){0};
    if (map->frame.seam && !map_is_nearest_copy(map, from, to))
        to = hexmap_wrap_nearest(map, from, to);
    return hexmap_angles_between(point_above(map, from, sight->eye, layout),
                                 point_above(map, to, sight->target, layout));
}
