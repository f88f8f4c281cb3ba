/* Filling a draft with a centred hexagon, circle or rectangle. */
#include "core/draft/draft.h"

#include <math.h>

static hexmap_coords offset_system(const hexmap_settings *settings)
{
    hexmap_coords own = settings->coords;
    if (hexmap_coords_is_grid(own) && own != HEXMAP_AXIAL && own != HEXMAP_CANON)
        return own;
    return settings->layout.orientation == HEXMAP_FLAT ? HEXMAP_ODD_Q : HEXMAP_ODD_R;
}

static hexmap_box box_of(hexmap_shape shape, const hexmap_settings *settings)
{
    if (shape.type == HEXMAP_RECTANGLE)
        return (hexmap_box){offset_system(settings), -(shape.width / 2), -(shape.height / 2),
                            shape.width, shape.height};
    /* Rows are closer together than columns, so a circle spans more of them. */
    int32_t rows =
        shape.type == HEXMAP_CIRCLE ? (int32_t)(2 * shape.radius / sqrt(3)) : shape.radius;
    return (hexmap_box){HEXMAP_ODD_R, -shape.radius, -rows, 2 * shape.radius + 1, 2 * rows + 1};
}

static bool shape_holds(hexmap_shape shape, hexmap_hex hex)
{
    if (shape.type == HEXMAP_HEXAGON)
        return hexmap_range((hexmap_hex){0, 0}, hex) <= shape.radius;
    if (shape.type == HEXMAP_CIRCLE)
        return hex.q * hex.q + hex.q * hex.r + hex.r * hex.r <= shape.radius * shape.radius;
    return true;
}

hexmap_status hexmap_draft_fill(hexmap_draft *draft, hexmap_shape shape, hexmap_id terrain)
{
    bool rectangle = shape.type == HEXMAP_RECTANGLE;
    if ((unsigned)shape.type > HEXMAP_RECTANGLE || !hexmap_map_terrain(draft->map, terrain) ||
        (rectangle ? shape.width < 1 || shape.height < 1 : shape.radius < 0))
        return HEXMAP_BAD_VALUE;
    if (!rectangle && shape.radius > HEXMAP_COORD_MAX)
        return HEXMAP_TOO_LARGE;
    hexmap_box box = box_of(shape, &draft->map->settings);
    if (box_area(box) > HEXMAP_BOX_MAX)
        return HEXMAP_TOO_LARGE;

    if (!draft_spend(draft, (size_t)box_area(box)))
        return HEXMAP_INTERRUPTED;

    hexmap_cell cell = {(uint16_t)terrain, 0};
    hexmap_status status = hexmap_draft_reserve(draft, box);
    for (int32_t row = 0; row < box.rows && status == HEXMAP_OK; row++) {
        for (int32_t column = 0; column < box.columns && status == HEXMAP_OK; column++) {
            hexmap_hex hex = hexmap_hex_at(box.column + column, box.row + row, box.coords);
            if (shape_holds(shape, hex))
                status = hexmap_draft_set_cell(draft, hex, cell);
        }
    }
    return status;
}
