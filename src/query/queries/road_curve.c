/* The road-curve query: a curve of lines and arcs, as points, as pieces and as a mesh. */
#include "query/common/reply.h"

enum {
    FROM1,
    NODE1,
    NODE2,
    FROM2,
    SPACE,
    HEXES,
    ROAD,
    STEPS,
    WIDTH
};

enum {
    STEPS_OF_A_JOIN = 16,
    STEPS_OF_A_ROUTE_STEP = 8,
    WORK_OF_A_STEP = 32 /* high, since real numbers are slow to compute and to write */
};

enum {
    SPACE_HEXES,
    SPACE_POINTS
};
static const char *const space_names[] = {[SPACE_HEXES] = "hexes", [SPACE_POINTS] = "points", NULL};

/* A curve, and the steps to sample it in unless the request says. */
typedef struct drawing {
    hexmap_curve curve;
    size_t steps;
} drawing;

/* Reads a point or a hex, whichever `space` says. */
static bool read_place(query_call *call, int index, hexmap_point *point, hexmap_hex *hex)
{
    if (!call->in[index].given)
        return call_fail(call, index, PROBLEM_MISSING_PARAMETER,
                         "missing; give from1, node1, node2 and from2, or hexes, or road");
    field request = field_root(NULL, call->job->error);
    field value = field_child(&request, call->asked->parameters[index].name, call->in[index].place);
    if (call->in[SPACE].choice == SPACE_POINTS)
        return read_point(&value, point) || blame_parameter(&value);
    return read_hex(&value, call->coords, hex) || blame_parameter(&value);
}

/* Where a map wraps, node1 is its own, and each other hex is nearest to the one it joins. */
static bool read_join(query_call *call, hexmap_join *join)
{
    hexmap_point *points[] = {[FROM1] = &join->from1,
                              [NODE1] = &join->node1,
                              [NODE2] = &join->node2,
                              [FROM2] = &join->from2};
    hexmap_hex hexes[COUNT_OF(points)] = {{0, 0}};
    for (int i = FROM1; i <= FROM2; i++)
        if (!read_place(call, i, points[i], &hexes[i]))
            return false;
    if (call->in[SPACE].choice == SPACE_POINTS)
        return true;
    hexes[NODE1] = call_own_hex(call, hexes[NODE1]);
    hexes[FROM1] = call_nearest(call, hexes[NODE1], hexes[FROM1]);
    hexes[NODE2] = call_nearest(call, hexes[NODE1], hexes[NODE2]);
    hexes[FROM2] = call_nearest(call, hexes[NODE2], hexes[FROM2]);
    for (int i = FROM1; i <= FROM2; i++)
        *points[i] = hexmap_layout_center(&call->layout, hexes[i]);
    return true;
}

static bool draw_join(query_call *call, const hexmap_join *join, drawing *drawn)
{
    drawn->steps = STEPS_OF_A_JOIN;
    hexmap_status status = hexmap_curve_join(join, &drawn->curve);
    if (status == HEXMAP_NO_CURVE || status == HEXMAP_TOO_LARGE)
        return problem_set(call->job->error, PROBLEM_NO_CURVE, NULL,
                           "no curve fits these four points; make each differ from the next, and "
                           "do not point both headings straight back from node2 to node1");
    return call_status(call, status);
}

/* Replaces the hexes with copies of them that do not jump at the seam. */
static bool unroll(query_call *call, const hexmap_hex **hexes, size_t count)
{
    hexmap_hex *copies = call_copy(call, *hexes, count, sizeof *copies);
    *hexes = copies;
    return copies && (hexmap_wrap_unroll(call->map, copies, count) == HEXMAP_OK ||
                      call_fail(call, call->in[ROAD].given ? ROAD : HEXES, PROBLEM_OVER_LIMIT,
                                "it runs millions of hexes round the map; draw it in parts"));
}

static bool draw_route(query_call *call, const hexmap_hex *hexes, size_t count, drawing *drawn)
{
    if (count == 0)
        return call_fail(call, HEXES, PROBLEM_BAD_VALUE, "a route needs at least one hex");
    drawn->steps = STEPS_OF_A_ROUTE_STEP * (count - 1);
    return job_work(call->job, STEPS_OF_A_ROUTE_STEP * count) &&
           (!call->wraps || unroll(call, &hexes, count)) &&
           call_status(call, hexmap_curve_route(&call->layout, hexes, count, &drawn->curve));
}

static bool has_one_input(query_call *call)
{
    const argument *in = call->in;
    bool has_join = in[FROM1].given || in[NODE1].given || in[NODE2].given || in[FROM2].given;
    if (has_join + in[HEXES].given + in[ROAD].given > 1)
        return call_fail(call, in[ROAD].given ? ROAD : HEXES, PROBLEM_BAD_VALUE,
                         "give only one of a join (from1, node1, node2, from2), hexes and road");
    return in[SPACE].choice == SPACE_HEXES || !in[HEXES].given ||
           call_fail(call, SPACE, PROBLEM_BAD_VALUE,
                     "only a join can be given in points; a route is hexes");
}

static bool draw(query_call *call, drawing *drawn)
{
    if (!has_one_input(call))
        return false;
    if (call->in[HEXES].given)
        return draw_route(call, call->in[HEXES].hexes, call->in[HEXES].count, drawn);
    if (call->in[ROAD].given) {
        const hexmap_road *road = call->in[ROAD].road;
        return road->has_join ? draw_join(call, &road->join, drawn)
                              : draw_route(call, road->hexes, road->hex_count, drawn);
    }
    hexmap_join join;
    return read_join(call, &join) && draw_join(call, &join, drawn);
}

static void write_piece(writer *out, const hexmap_piece *piece)
{
    write_open(out, '{');
    write_key(out, "kind");
    write_string(out, piece->kind == HEXMAP_PIECE_ARC ? "arc" : "line");
    write_key(out, "from");
    write_point(out, piece->from);
    write_key(out, "to");
    write_point(out, piece->to);
    if (piece->kind == HEXMAP_PIECE_ARC) {
        write_key(out, "center");
        write_point(out, piece->center);
        write_key(out, "radius");
        write_real(out, piece->radius);
        write_key(out, "sweep");
        write_real(out, piece->sweep);
    }
    write_close(out, '}');
}

static bool reply_mesh(query_call *call, const hexmap_point *points, const hexmap_point *headings,
                       size_t steps)
{
    size_t vertex_count = 2 * (steps + 1);
    size_t triangle_count = 2 * steps;
    if (!call_list(call, 2 * vertex_count))
        return false;
    hexmap_ribbon ribbon = {
        .vertices = call_allocate(call, vertex_count, sizeof(hexmap_point)),
        .uvs = call_allocate(call, vertex_count, sizeof(hexmap_point)),
        .triangles = call_allocate(call, triangle_count, 3 * sizeof(uint32_t)),
    };
    if (!ribbon.vertices || !ribbon.uvs || !ribbon.triangles)
        return false;
    hexmap_ribbon_fill(points, headings, steps, call->in[WIDTH].real, &ribbon);

    writer *out = call->out;
    write_open_member(out, "mesh", '{');
    write_key(out, "vertices");
    write_points(out, ribbon.vertices, vertex_count);
    write_key(out, "uvs");
    write_points(out, ribbon.uvs, vertex_count);
    write_open_member(out, "triangles", '[');
    for (size_t i = 0; i < triangle_count; i++) {
        write_open(out, '[');
        for (size_t corner = 0; corner < 3; corner++)
            write_integer(out, ribbon.triangles[3 * i + corner]);
        write_close(out, ']');
    }
    write_close(out, ']');
    write_close(out, '}');
    return true;
}

static bool reply_curve(query_call *call, const drawing *drawn)
{
    const hexmap_curve *curve = &drawn->curve;
    size_t steps = call->in[STEPS].given ? (size_t)call->in[STEPS].integer : drawn->steps;
    if (!call_list(call, steps + 1 + curve->piece_count) ||
        !job_work(call->job, WORK_OF_A_STEP * steps))
        return false;
    /* A one-hex route has no steps, and so one point; sampling needs one step at least. */
    size_t sampled = steps > 0 ? steps : 1;
    bool has_mesh = call->in[WIDTH].given;
    hexmap_point *points = call_allocate(call, sampled + 1, (has_mesh ? 2 : 1) * sizeof *points);
    if (!points)
        return false;
    hexmap_point *headings = has_mesh ? points + sampled + 1 : NULL;
    hexmap_curve_sample(curve, sampled, points, headings);

    KEEP_RESULT(call, curve, points, steps + 1);
    write_key(call->out, "points");
    write_points(call->out, points, steps + 1);
    write_key(call->out, "length");
    write_real(call->out, curve->length);
    write_open_member(call->out, "pieces", '[');
    for (size_t i = 0; i < curve->piece_count; i++)
        write_piece(call->out, &curve->pieces[i]);
    write_close(call->out, ']');
    return !has_mesh || reply_mesh(call, points, headings, steps);
}

static bool answer_road_curve(query_call *call)
{
    drawing drawn = {0};
    if (!draw(call, &drawn))
        return false;
    bool answered = reply_curve(call, &drawn);
    hexmap_curve_free(&drawn.curve);
    return answered;
}

const query road_curve_query = {
    .name = "road-curve",
    .summary = "A smooth curve of lines and arcs: a join of two nodes, a route, or a stored road.",
    .parameters =
        {
            [FROM1] = {"from1", PARAMETER_PLACE,
                       .summary = "A join leaves node1 heading away from here."},
            [NODE1] = {"node1", PARAMETER_PLACE, .summary = "Where a join starts."},
            [NODE2] = {"node2", PARAMETER_PLACE, .summary = "Where a join ends."},
            [FROM2] = {"from2", PARAMETER_PLACE,
                       .summary = "A join reaches node2 heading towards here."},
            [SPACE] = {"space", PARAMETER_CHOICE, "What those four are; hexes by default.",
                       .choices = space_names},
            [HEXES] = {"hexes", PARAMETER_HEXES, .summary = "A route to follow, such as a path."},
            [ROAD] = {"road", PARAMETER_ROAD, .summary = "The name of one of the map's roads."},
            [STEPS] = {"steps", PARAMETER_INTEGER,
                       "How many equal parts to cut it into; by default 16 for a join, and 8 for "
                       "each step of a route.",
                       .min = 1, .limit = SETTING_LIMIT(steps, "max-steps")},
            [WIDTH] = {"width", PARAMETER_REAL, .summary = "Adds a mesh: a ribbon this wide."},
        },
    .reply = {{"points", "Point", "Steps + 1 evenly spaced points.", .depth = 1},
              {"length", "number", .summary = "The length of the curve."},
              {"pieces", "Piece", "Its lines and arcs, in order.", .depth = 1},
              {"mesh", "Mesh", "The ribbon, if a width was given.", .optional = true}},
    .example = "{\"from1\": [13, 18], \"node1\": [14, 18], \"node2\": [16, 15], \"from2\": [17, "
               "14], \"steps\": 2}",
    .answer = answer_road_curve,
};
