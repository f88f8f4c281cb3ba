/* Checks each given value against its parameter's declaration, and converts it. */
#include "query/arguments.h"

#include "base/suggestion.h"
#include "format/document/document.h"
#include "query/common/call.h"
#include "query/object_arguments.h"

#include <inttypes.h>
#include <stdio.h>

const parameter common_parameters[COMMON_COUNT] = {
    [COMMON_COORDS] = {"coords", PARAMETER_COORDS,
                       .summary =
                           "How hexes are written, here and in the reply; by default the map's own "
                           "system, or else axial."},
    [COMMON_LAYOUT] = {"layout", PARAMETER_LAYOUT,
                       .summary = "Where hexes lie in space. It replaces the map's layout."},
};

const parameter *parameter_at(const query *asked, int index)
{
    return index < PARAMETERS_MAX ? &asked->parameters[index]
                                  : &common_parameters[index - PARAMETERS_MAX];
}

static __attribute__((cold)) void refuse_unknown(const query *asked, const char *name,
                                                 problem *error)
{
    suggestion best = suggestion_for(name);
    char names[320] = "";
    for (int i = 0; i < PARAMETERS_MAX + COMMON_COUNT; i++) {
        const char *known = parameter_at(asked, i)->name;
        if (!known)
            continue;
        suggestion_consider(&best, known);
        size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s%s", length ? ", " : "", known);
    }
    const char *nearest = suggestion_nearest(&best);
    if (nearest)
        problem_set(error, PROBLEM_UNKNOWN_PARAMETER, name,
                    "%.100s: unknown parameter; did you mean \"%s\"? %s takes %s", name, nearest,
                    asked->name, names);
    else
        problem_set(error, PROBLEM_UNKNOWN_PARAMETER, name,
                    "%.100s: unknown parameter; %s takes %s", name, asked->name, names);
}

int parameter_index(const query *asked, const char *name)
{
    for (int i = 0; i < PARAMETERS_MAX; i++)
        if (asked->parameters[i].name && is_same_name(asked->parameters[i].name, name))
            return i;
    for (int i = 0; i < COMMON_COUNT; i++)
        if (is_same_name(common_parameters[i].name, name))
            return PARAMETERS_MAX + i;
    return -1;
}

int parameter_find(const query *asked, const char *name, problem *error)
{
    int index = parameter_index(asked, name);
    if (index < 0)
        refuse_unknown(asked, name, error);
    return index;
}

bool are_read_alike(const parameter *a, const parameter *b)
{
    return a == b || (a->type == b->type && a->on_map == b->on_map && a->as_given == b->as_given &&
                      a->or_list == b->or_list && a->min == b->min && a->max == b->max &&
                      a->multiple == b->multiple && a->limit.setting == b->limit.setting &&
                      a->choices == b->choices);
}

parameter_set required_parameters(const query *asked)
{
    parameter_set required = 0;
    for (int i = 0; i < PARAMETERS_MAX; i++)
        required |= asked->parameters[i].required ? parameter_bit(i) : 0;
    return required;
}

static bool read_declared_hex(const query_call *call, const parameter *declared, const field *value,
                              hexmap_hex *hex)
{
    if (!read_hex(value, call->coords, hex))
        return false;
    if (declared->on_map && !call_has_hex(call, *hex))
        return field_fail(value, PROBLEM_OFF_MAP,
                          "%s is not on the map; check the numbers, and that they are in %s",
                          describe_hex(*hex, call->coords).text, hexmap_coords_name(call->coords));
    if (!declared->as_given)
        *hex = call_own_hex(call, *hex);
    return true;
}

bool read_list_argument(query_call *call, const parameter *declared, const field *value,
                        argument *result)
{
    bool of_hexes = declared->type != PARAMETER_POINTS;
    if (!field_is(value, NODE_LIST))
        return field_expected(value, "a list of %s", of_hexes ? "hexes" : "points");
    /* One hex or point may be given without a list around it. */
    bool is_single = node_is(node_element(value->json, 0), NODE_NUMBER);
    result->count = is_single ? 1 : node_element_count(value->json);
    void *items =
        call_allocate(call, result->count, of_hexes ? sizeof(hexmap_hex) : sizeof(hexmap_point));
    if (!items)
        return false;
    hexmap_hex *hexes = items;
    hexmap_point *points = items;
    if (of_hexes)
        result->hexes = hexes;
    else
        result->points = points;
    for (size_t i = 0; i < result->count; i++) {
        field item = is_single ? *value : field_element(value, i);
        if (of_hexes ? !read_declared_hex(call, declared, &item, &hexes[i])
                     : !read_point(&item, &points[i]))
            return false;
    }
    return true;
}

static bool read_point3(const field *value, hexmap_point3 *point)
{
    double numbers[3];
    if (!read_reals(value, COUNT_OF(numbers), "a point, [x, y, height]", numbers))
        return false;
    *point = (hexmap_point3){numbers[0], numbers[1], numbers[2]};
    return true;
}

static bool read_rect(const field *value, hexmap_rect *rect)
{
    double numbers[4];
    if (!read_reals(value, COUNT_OF(numbers), "a rectangle, [x0, y0, x1, y1]", numbers))
        return false;
    *rect = (hexmap_rect){{numbers[0], numbers[1]}, {numbers[2], numbers[3]}};
    return (rect->min.x <= rect->max.x && rect->min.y <= rect->max.y) ||
           field_fail(value, PROBLEM_BAD_VALUE, "give the smaller x and y first: [x0, y0, x1, y1]");
}

static bool read_declared_integer(const query_call *call, int index, const field *value,
                                  int64_t *result)
{
    const parameter *declared = &call->asked->parameters[index];
    if (!read_integer(value, declared->min, declared->max ? declared->max : INT64_MAX, result))
        return false;
    if (declared->multiple && *result % declared->multiple != 0)
        return field_expected(value, "a multiple of %" PRId64, declared->multiple);
    return !declared->limit.setting ||
           call_check_limit(call, index, "a value", *result, declared->limit);
}

static bool read_cone_facing(const field *value, double *facing)
{
    double halves = field_is(value, NODE_NUMBER) ? 2 * node_number(value->json) : -1;
    *facing = halves / 2;
    return (halves >= 0 && halves < 2 * HEXMAP_HEXTORS && halves == (int)halves) ||
           field_expected(value, "a hextor from 0 to 5, or a half from 0.5 to 5.5");
}

/* Reads the list form of a parameter with `or_list`. Its integers must fit 32 bits. */
static bool read_number_list(query_call *call, int index, const field *list, argument *result)
{
    bool of_facings = call->asked->parameters[index].type == PARAMETER_CONE_FACING;
    result->count = node_element_count(list->json);
    void *items = call_allocate(call, result->count, of_facings ? sizeof(double) : sizeof(int32_t));
    if (of_facings)
        result->reals = items;
    else
        result->integers = items;
    for (size_t i = 0; items && i < result->count; i++) {
        field item = field_element(list, i);
        int64_t integer = 0;
        if (of_facings ? !read_cone_facing(&item, &result->reals[i])
                       : !read_declared_integer(call, index, &item, &integer))
            return false;
        if (!of_facings)
            result->integers[i] = (int32_t)integer;
    }
    return items != NULL;
}

/* One hextor may be given without a list around it. */
static bool read_hextors(query_call *call, const field *value, argument *result)
{
    bool is_single = !field_is(value, NODE_LIST);
    result->count = is_single ? 1 : node_element_count(value->json);
    result->hextors = call_allocate(call, result->count, sizeof *result->hextors);
    for (size_t i = 0; result->hextors && i < result->count; i++) {
        field item = is_single ? *value : field_element(value, i);
        int32_t hextor;
        if (!read_int32(&item, 0, HEXMAP_HEXTORS - 1, &hextor))
            return false;
        result->hextors[i] = hextor;
    }
    return result->hextors != NULL;
}

static bool read_road(const query_call *call, const field *value, const hexmap_road **result)
{
    if (!call->map)
        return field_fail(value, PROBLEM_BAD_VALUE,
                          "a stored road needs a map; ask /v1/maps/NAME/%s", call->asked->name);
    hexmap_id id;
    if (!read_counted_name(call, value, HEXMAP_ROADS, &id))
        return false;
    *result = hexmap_map_road(call->map, id);
    return true;
}

static bool convert_argument(query_call *call, int index, const field *value)
{
    const parameter *declared = &call->asked->parameters[index];
    argument *result = &call->in[index];
    result->given = true;
    result->is_list = declared->or_list && is_list_form(declared, value->json);
    if (result->is_list)
        return declared->type == PARAMETER_HEX ? read_list_argument(call, declared, value, result)
                                               : read_number_list(call, index, value, result);
    switch (declared->type) {
    case PARAMETER_HEX:
        return read_declared_hex(call, declared, value, &result->hex);
    case PARAMETER_HEXES:
    case PARAMETER_POINTS:
        return read_list_argument(call, declared, value, result);
    case PARAMETER_POINT3:
        return read_point3(value, &result->point3);
    case PARAMETER_PLACE:
    case PARAMETER_LAYOUT:
        result->place = value->json;
        return true;
    case PARAMETER_RECT:
        return read_rect(value, &result->rect);
    case PARAMETER_INTEGER:
        return read_declared_integer(call, index, value, &result->integer);
    case PARAMETER_CONE_FACING:
        return read_cone_facing(value, &result->real);
    case PARAMETER_REAL:
        return read_real(value, HEXMAP_LENGTH_MIN, HEXMAP_LENGTH_MAX, &result->real);
    case PARAMETER_BOOLEAN:
        return read_boolean(value, &result->boolean);
    case PARAMETER_CHOICE:
        return read_choice(value, declared->choices, &result->choice);
    case PARAMETER_COORDS:
        return read_coords(value, &result->coords);
    case PARAMETER_HEXTORS:
        return read_hextors(call, value, result);
    case PARAMETER_PROFILE:
        return read_profile_argument(call, value, result);
    case PARAMETER_EXTRA:
        return read_extra_argument(call, value, result);
    case PARAMETER_SIGHT:
        return read_sight_argument(call, value, result);
    case PARAMETER_ROAD:
        return read_road(call, value, &result->road);
    }
    return false;
}

static bool read_call_layout(query_call *call, const field *value)
{
    const hexmap_layout *own = call->map ? &hexmap_map_settings(call->map)->layout : NULL;
    hexmap_orientation usual = own ? own->orientation : hexmap_coords_orientation(call->coords);
    if (!field_is_absent(value))
        return read_layout(value, usual, &call->layout);
    call->layout = own ? *own : hexmap_layout_regular(usual, 1);
    return true;
}

bool read_common_values(query_call *call, const given_values *given)
{
    field request = field_root(NULL, call->job->error);
    json_node *const *common = &given->json[PARAMETERS_MAX];

    field coords = field_child(&request, "coords", common[COMMON_COORDS]);
    call->coords = call->map ? hexmap_map_settings(call->map)->coords : HEXMAP_AXIAL;
    if (!field_is_absent(&coords) && !read_coords(&coords, &call->coords))
        return false;

    field layout = field_child(&request, "layout", common[COMMON_LAYOUT]);
    return read_call_layout(call, &layout) || blame_parameter(&layout);
}

bool read_argument(query_call *call, int index, json_node *json)
{
    field request = field_root(NULL, call->job->error);
    field value = field_child(&request, call->asked->parameters[index].name, json);
    return field_is_absent(&value) || convert_argument(call, index, &value) ||
           blame_parameter(&value);
}

bool read_arguments(query_call *call, const given_values *given, parameter_set required)
{
    for (parameter_set rest = (given->named & OWN_PARAMETERS) | required; rest != 0;) {
        int index = take_parameter(&rest);
        if (!read_argument(call, index, given->json[index]))
            return false;
        if (!call->in[index].given && (required & parameter_bit(index)))
            return call_fail(call, index, PROBLEM_MISSING_PARAMETER, "missing; %s needs it. %s",
                             call->asked->name, call->asked->parameters[index].summary);
    }
    return true;
}
