/* For each type of value in a document, the functions that read, write and echo it. */
#include "format/document/value_types.h"

#include "format/document/lookup.h"
#include "format/document/symbols.h"
#include "json/rewrite.h"

#include <stdlib.h>

static bool read_boolean_value(const field *value, const field_target *target)
{
    return read_boolean(value, target->member);
}

static void write_boolean_value(writer *out, const field_source *source)
{
    write_boolean(out, *(const bool *)source->member);
}

const value_type boolean_type = {"boolean", .read = read_boolean_value,
                                 .write = write_boolean_value};

static bool read_integer_value(const field *value, const field_target *target)
{
    const field_spec *spec = target->spec;
    return read_int32(value, (int32_t)spec->min, (int32_t)spec->max, target->member);
}

static void write_integer_value(writer *out, const field_source *source)
{
    write_integer(out, *(const int32_t *)source->member);
}

const value_type integer_type = {"integer", .read = read_integer_value,
                                 .write = write_integer_value};

static bool read_optional_integer(const field *value, const field_target *target)
{
    *(bool *)target->count = true;
    return read_integer_value(value, target);
}

const value_type optional_integer_type = {"integer", .read = read_optional_integer,
                                          .write = write_integer_value};

static bool read_real_value(const field *value, const field_target *target)
{
    return read_real(value, target->spec->min, target->spec->max, target->member);
}

static bool read_coordinate(const field *value, const field_target *target)
{
    return read_real(value, -HEXMAP_POINT_MAX, HEXMAP_POINT_MAX, target->member);
}

static void write_real_value(writer *out, const field_source *source)
{
    write_real(out, *(const double *)source->member);
}

const value_type real_type = {"number", .read = read_real_value, .write = write_real_value};
const value_type coordinate_type = {"number", .read = read_coordinate, .write = write_real_value};

static bool read_text_value(const field *value, const field_target *target)
{
    return read_text(value, target->member);
}

static bool read_symbol(const field *value, const field_target *target)
{
    const char **symbol = target->member;
    if (!read_text(value, symbol))
        return false;
    return symbol_code(*symbol) != 0 ||
           field_expected(value,
                          "one character other than a space, and not an emoji made of several");
}

static void write_text_value(writer *out, const field_source *source)
{
    write_string(out, *(const char *const *)source->member);
}

const value_type text_type = {"string", .read = read_text_value, .write = write_text_value};
const value_type note_type = {"Note", .read = read_text_value, .write = write_text_value};
const value_type symbol_type = {"Symbol", .read = read_symbol, .write = write_text_value};

static bool read_road_kind(const field *value, const field_target *target)
{
    const char **kind = target->member;
    if (!read_text(value, kind))
        return false;
    if (strcmp(*kind, HEXMAP_DEFAULT_ROAD_KIND) == 0)
        *kind = NULL;
    return true;
}

const value_type road_kind_type = {"string", .read = read_road_kind, .write = write_text_value};

static bool read_any(const field *value, const field_target *target)
{
    const char **text = target->member;
    *text = json_as_text(value->json, target->context->memory);
    return *text || problem_out_of_memory(value->error);
}

static void write_any(writer *out, const field_source *source)
{
    write_json_text(out, *(const char *const *)source->member);
}

const value_type any_type = {"any", .read = read_any, .write = write_any};

static bool read_coords_value(const field *value, const field_target *target)
{
    return read_coords(value, target->member);
}

static void write_coords(writer *out, const field_source *source)
{
    write_string(out, hexmap_coords_name(*(const hexmap_coords *)source->member));
}

const value_type coords_type = {"Coords", .read = read_coords_value, .write = write_coords};

const char *const orientation_names[] = {[HEXMAP_POINTY] = "pointy", [HEXMAP_FLAT] = "flat", NULL};

static bool read_orientation(const field *value, const field_target *target)
{
    int index;
    if (!read_choice(value, orientation_names, &index))
        return false;
    *(hexmap_orientation *)target->member = (hexmap_orientation)index;
    return true;
}

static void write_orientation(writer *out, const field_source *source)
{
    write_string(out, orientation_names[*(const hexmap_orientation *)source->member]);
}

const value_type orientation_type = {"orientation", .read = read_orientation,
                                     .write = write_orientation};

static const char *const void_names[] = {[false] = "opaque", [true] = "clear", NULL};

static bool read_void(const field *value, const field_target *target)
{
    int index;
    if (!read_choice(value, void_names, &index))
        return false;
    *(bool *)target->member = index;
    return true;
}

static void write_void(writer *out, const field_source *source)
{
    write_string(out, void_names[*(const bool *)source->member]);
}

const value_type void_type = {"void", .read = read_void, .write = write_void};

static bool read_point_value(const field *value, const field_target *target)
{
    return read_point(value, target->member);
}

static void write_point_value(writer *out, const field_source *source)
{
    write_point(out, *(const hexmap_point *)source->member);
}

const value_type point_type = {"Point", .read = read_point_value, .write = write_point_value};

static bool read_join(const field *list, const field_target *target)
{
    hexmap_join *join = target->member;
    hexmap_point *points[] = {&join->from1, &join->node1, &join->node2, &join->from2};
    if (node_element_count(list->json) != COUNT_OF(points))
        return field_expected(list, "four points, [from1, node1, node2, from2]");
    FOR_EACH_ELEMENT (point, list) {
        if (!read_point(&point, points[point.index]))
            return false;
    }
    *(bool *)target->count = true;
    return true;
}

static void write_join(writer *out, const field_source *source)
{
    const hexmap_join *join = source->member;
    hexmap_point points[] = {join->from1, join->node1, join->node2, join->from2};
    write_points(out, points, COUNT_OF(points));
}

const value_type join_type = {"join", .read = read_join, .write = write_join};

static bool read_hex_value(const field *value, const field_target *target)
{
    return read_hex_on_map(target->context, value, target->member);
}

static void write_hex_value(writer *out, const field_source *source)
{
    write_hex(out, *(const hexmap_hex *)source->member, source->coords);
}

static void echo_hex(const echo_context *echo, const field_spec *spec, const field *value)
{
    (void)spec;
    int32_t x = (int32_t)node_number(node_element(value->json, 0));
    int32_t y = (int32_t)node_number(node_element(value->json, 1));
    write_hex(echo->out, hexmap_wrap_hex(echo->map, hexmap_hex_at(x, y, echo->from)), echo->into);
}

const value_type hex_type = {"HexInput", .read = read_hex_value, .write = write_hex_value,
                             .echo = echo_hex};

static bool read_hexes_value(const field *list, const field_target *target)
{
    size_t count = node_element_count(list->json);
    if (count == 0)
        return field_expected(list, "a list of one or more hexes");
    hexmap_hex *hexes = arena_allocate(target->context->memory, count, sizeof *hexes);
    if (!hexes)
        return problem_out_of_memory(list->error);
    FOR_EACH_ELEMENT (hex, list) {
        if (!read_hex_on_map(target->context, &hex, &hexes[hex.index]))
            return false;
    }
    *(const hexmap_hex **)target->member = hexes;
    *(size_t *)target->count = count;
    return true;
}

static void write_hexes_value(writer *out, const field_source *source)
{
    const hexmap_hex *const *hexes = source->member;
    write_hexes(out, *hexes, *(const size_t *)source->count, source->coords);
}

static void echo_hexes(const echo_context *echo, const field_spec *spec, const field *list)
{
    write_open(echo->out, '[');
    FOR_EACH_ELEMENT (hex, list) {
        echo_hex(echo, spec, &hex);
    }
    write_close(echo->out, ']');
}

const value_type hexes_type = {"hexes", .read = read_hexes_value, .write = write_hexes_value,
                               .echo = echo_hexes};
const value_type hex_pair_type = {"hex pair", .echo = echo_hexes};

static bool read_cost(const field *value, hexmap_kind kind, int32_t *cost)
{
    int32_t least = kind == HEXMAP_BARRIERS ? 0 : 1;
    *cost = HEXMAP_IMPASSABLE;
    return field_is(value, NODE_NULL) || read_int32(value, least, HEXMAP_COST_MAX, cost) ||
           field_expected(value, "a whole number from %d to %d, or null for impassable", least,
                          HEXMAP_COST_MAX);
}

static bool read_terrain_cost(const field *value, const field_target *target)
{
    return read_cost(value, HEXMAP_TERRAINS, target->member);
}

static bool read_barrier_cost(const field *value, const field_target *target)
{
    return read_cost(value, HEXMAP_BARRIERS, target->member);
}

bool read_added_cost(const field *value, int32_t *cost)
{
    return read_cost(value, HEXMAP_BARRIERS, cost);
}

static bool read_road_cost(const field *value, const field_target *target)
{
    if (field_is(value, NODE_NULL))
        return field_fail(value, PROBLEM_BAD_VALUE,
                          "a road cannot be impassable; give a cost from 1 to %d, or remove it",
                          HEXMAP_COST_MAX);
    return read_integer_value(value, target);
}

static void write_cost(writer *out, const field_source *source)
{
    const int32_t *cost = source->member;
    if (*cost == HEXMAP_IMPASSABLE)
        write_null(out);
    else
        write_integer(out, *cost);
}

const value_type terrain_cost_type = {"TerrainCost", .reads_null = true, .read = read_terrain_cost,
                                      .write = write_cost};
const value_type barrier_cost_type = {"BarrierCost", .reads_null = true, .read = read_barrier_cost,
                                      .write = write_cost};
const value_type added_cost_type = {"AddedCost", .reads_null = true, .read = read_barrier_cost,
                                    .write = write_cost};
const value_type road_cost_type = {"road cost", .reads_null = true, .read = read_road_cost,
                                   .write = write_cost};

static bool read_overrides(const field *costs, const field_target *target, hexmap_kind kind)
{
    if (!read_object(costs, NULL))
        return false;
    size_t count = node_member_count(costs->json);
    hexmap_override *next = arena_allocate(target->context->memory, count, sizeof *next);
    if (!next)
        return problem_out_of_memory(costs->error);
    *(const hexmap_override **)target->member = next;
    *(size_t *)target->count = count;
    FOR_EACH_MEMBER (cost, costs) {
        hexmap_id id;
        /* Roads' costs go by kind, and the map need have no road of that kind. */
        if ((kind != HEXMAP_ROADS && !look_up_name(target->context, &cost, cost.key, kind, &id)) ||
            !read_cost(&cost, kind, &next->cost))
            return false;
        next->name = cost.key;
        next++;
    }
    return true;
}

static bool read_terrain_costs(const field *value, const field_target *target)
{
    return read_overrides(value, target, HEXMAP_TERRAINS);
}

static bool read_barrier_costs(const field *value, const field_target *target)
{
    return read_overrides(value, target, HEXMAP_BARRIERS);
}

static bool read_road_costs(const field *value, const field_target *target)
{
    return read_overrides(value, target, HEXMAP_ROADS);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const hexmap_override *)left)->name, ((const hexmap_override *)right)->name);
}

static void write_overrides(writer *out, const field_source *source)
{
    size_t count = *(const size_t *)source->count;
    hexmap_override *sorted = calloc(count + 1, sizeof *sorted);
    if (!sorted) {
        writer_fail(out);
        return;
    }
    if (count > 0)
        memcpy(sorted, *(const hexmap_override *const *)source->member, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, by_name);
    write_open(out, '{');
    for (size_t i = 0; i < count; i++) {
        write_key(out, sorted[i].name);
        write_cost(out, &(field_source){.member = &sorted[i].cost});
    }
    write_close(out, '}');
    free(sorted);
}

const value_type terrain_costs_type = {"terrain costs", .read = read_terrain_costs,
                                       .write = write_overrides};
const value_type road_costs_type = {"road costs", .read = read_road_costs,
                                    .write = write_overrides};
const value_type barrier_costs_type = {"barrier costs", .read = read_barrier_costs,
                                       .write = write_overrides};

void echo_list(const echo_context *echo, const field_spec *spec, const field *list)
{
    write_open(echo->out, '[');
    FOR_EACH_ELEMENT (item, list) {
        echo_fields(echo, spec->items, &item);
    }
    write_close(echo->out, ']');
}

const value_type list_type = {"list", .echo = echo_list};

static void echo_definitions(const echo_context *echo, const field_spec *spec, const field *object)
{
    write_open(echo->out, '{');
    FOR_EACH_MEMBER (item, object) {
        write_key(echo->out, item.key);
        if (field_is(&item, NODE_NULL))
            write_null(echo->out);
        else
            echo_fields(echo, spec->items, &item);
    }
    write_close(echo->out, '}');
}

const value_type definitions_type = {"definitions", .echo = echo_definitions};
