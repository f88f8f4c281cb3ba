/* What the movement queries share: checks of their parameters, and members of their replies. */
#include "query/queries/movement.h"

#include <inttypes.h>

const char *const overdraw_names[] = {[HEXMAP_OVERDRAW_NEVER] = "never",
                                      [HEXMAP_OVERDRAW_FIRST] = "first",
                                      [HEXMAP_OVERDRAW_ANY] = "any",
                                      NULL};

static size_t count_names(const hexmap_profile *profile)
{
    size_t names = profile->cost_count + profile->barrier_count + profile->road_cost_count;
    for (size_t i = 0; i < profile->transition_count; i++)
        names += profile->transitions[i].from_count + profile->transitions[i].to_count;
    return names;
}

/* A search starts by looking up the profile's names and, if it has any, copying the map's costs. */
static bool count_profile(const query_call *call, const hexmap_profile *profile,
                          const hexmap_profile *base)
{
    const size_t costs_for_a_hex = 16;
    const hexmap_map *map = call->map;
    size_t names = count_names(profile) + (base ? count_names(base) : 0);
    if (names == 0)
        return true;
    size_t costs = hexmap_map_count(map, HEXMAP_TERRAINS) + hexmap_map_count(map, HEXMAP_BARRIERS);
    return job_work(call->job, names + costs / costs_for_a_hex);
}

static const hexmap_profile *profile_named(const hexmap_map *map, const char *name)
{
    return name ? hexmap_map_profile(map, hexmap_map_find(map, HEXMAP_PROFILES, name)) : NULL;
}

static bool check_profile(query_call *call)
{
    const hexmap_profile *profile = call->in[PROFILE].profile;
    if (!profile && hexmap_map_count(call->map, HEXMAP_PROFILES) > 0)
        profile = profile_named(call->map, "default");
    call->has_poses = false;
    if (!profile)
        return true;
    const hexmap_profile *base = profile_named(call->map, profile->extends);
    const parameter *facing = &call->asked->parameters[FACING];
    bool rotates = profile->has_rotate_cost || (base && base->has_rotate_cost);
    call->has_poses =
        rotates || profile->footprint_count > 0 || (base && base->footprint_count > 0);
    if (rotates && facing->name && !call->in[FACING].given)
        return call_fail(call, FACING, PROBLEM_MISSING_PARAMETER,
                         "missing; the profile has a rotate_cost, so say which way the unit faces, "
                         "%s from 0 to 5",
                         facing->type == PARAMETER_HEXTORS ? "as a list with a hextor for each hex,"
                                                           : "as a hextor");
    return count_profile(call, profile, base);
}

static bool check_turns(const query_call *call)
{
    const argument *in = call->in;
    if (!in[PER_TURN].given && (in[LEFT].given || in[OVERDRAW].given))
        return call_fail(call, PER_TURN, PROBLEM_MISSING_PARAMETER,
                         "missing; %s needs it. Give the points that the unit gets each turn",
                         in[LEFT].given ? "left" : "overdraw");
    return in[LEFT].integer <= in[PER_TURN].integer ||
           call_fail(call, LEFT, PROBLEM_BAD_VALUE,
                     "%" PRId64 " is more than per_turn; give 0 to %" PRId64 ", or raise per_turn",
                     in[LEFT].integer, in[PER_TURN].integer);
}

/* Notes a list if it is one of the batch's defaults. True if it had not been noted before. */
static bool share_list(const query_call *call, int index, const hexmap_hex **hexes, size_t *count)
{
    if (!(call->defaulted & parameter_bit(index)) || *hexes)
        return false;
    *hexes = call->in[index].hexes;
    *count = call->in[index].count;
    return true;
}

/* Has the core look up the lists of a batch's defaults once, for all the queries that take them. */
static bool use_shared_lists(const query_call *call, hexmap_mover *mover)
{
    shared_lists *shared = call->shared;
    hexmap_mover *lists = &shared->mover;
    bool has_grown = share_list(call, BLOCKED, &lists->blocked, &lists->blocked_count);
    has_grown |= share_list(call, NO_STOP, &lists->no_stop, &lists->no_stop_count);
    has_grown |= share_list(call, MUST_STOP, &lists->must_stop, &lists->must_stop_count);
    if ((call->defaulted & parameter_bit(EXTRA)) && !lists->extra) {
        lists->extra = mover->extra;
        lists->extra_count = mover->extra_count;
        has_grown = true;
    }
    if (has_grown) {
        hexmap_prepared_lists_free(shared->prepared);
        /* The lists have been checked, so only memory can be lacking. */
        if (hexmap_prepare_lists(call->map, lists, &shared->prepared) != HEXMAP_OK)
            return job_out_of_memory(call->job);
    }
    mover->prepared = shared->prepared;
    return true;
}

bool read_mover(query_call *call, hexmap_mover *mover)
{
    const argument *in = call->in;
    mover->profile = in[PROFILE].profile;
    mover->blocked = in[BLOCKED].hexes;
    mover->blocked_count = in[BLOCKED].count;
    mover->no_stop = in[NO_STOP].hexes;
    mover->no_stop_count = in[NO_STOP].count;
    mover->must_stop = in[MUST_STOP].hexes;
    mover->must_stop_count = in[MUST_STOP].count;
    mover->extra = in[EXTRA].extra;
    mover->extra_count = in[EXTRA].count;
    mover->per_turn = (int32_t)in[PER_TURN].integer;
    mover->left = (int32_t)in[in[LEFT].given ? LEFT : PER_TURN].integer;
    mover->overdraw = (hexmap_overdraw)in[OVERDRAW].choice;
    if (in[FACING].given && call->asked->parameters[FACING].type == PARAMETER_INTEGER) {
        mover->has_facing = true;
        mover->facing = in[FACING].is_list ? 0 : (int)in[FACING].integer;
    }
    return check_turns(call) && check_profile(call) &&
           (!call->defaulted || use_shared_lists(call, mover));
}

bool check_goal(const query_call *call)
{
    static const parameter_limit limit = VIEW_RADIUS_LIMIT;
    const argument *in = call->in;
    if (!in[TO].given && (in[WITHIN].given || in[MIN_WITHIN].given || in[SIGHT].sight))
        return call_fail(call, TO, PROBLEM_MISSING_PARAMETER,
                         "missing; within, min_within and sight need the goals that they refer to");
    if (in[MIN_WITHIN].integer > in[WITHIN].integer)
        return call_fail(call, MIN_WITHIN, PROBLEM_BAD_VALUE,
                         "%" PRId64 " is more than within, which is %" PRId64
                         "; lower it, or raise within",
                         in[MIN_WITHIN].integer, in[WITHIN].integer);
    return !in[SIGHT].sight ||
           call_check_limit(call, WITHIN, "with sight, a range", in[WITHIN].integer, limit);
}

bool read_end_facings(const query_call *call, unsigned *end_facings)
{
    const argument *list = &call->in[END_FACING];
    *end_facings = 0;
    for (size_t i = 0; i < list->count; i++)
        *end_facings |= 1U << list->hextors[i];
    return !list->given || list->count > 0 ||
           call_fail(call, END_FACING, PROBLEM_BAD_VALUE,
                     "no move could end; give at least one hextor, or leave it out to allow any");
}

hexmap_cost read_budget(const argument *in)
{
    return in[BUDGET].given ? in[BUDGET].integer : HEXMAP_NO_BUDGET;
}

void ask_for_index(const query_call *call, const hexmap_profile *profile)
{
    const query_job *job = call->job;
    hexmap_id id;
    if (job->want_index && hexmap_index_is_wanted(call->map, profile, &id) &&
        hexmap_index_is_due(call->map, id))
        job->want_index(job->context, id);
}

static void reply_int64s(query_call *call, const char *key, const int64_t *values, size_t count)
{
    write_key(call->out, key);
    write_integers(call->out, values, count);
}

void reply_costs(query_call *call, const hexmap_cost *costs, size_t count)
{
    KEEP_RESULT(call, costs, costs, count);
    reply_int64s(call, "costs", costs, count);
}

bool reply_hexes_and_costs(query_call *call, const hexmap_hex *hexes, const hexmap_cost *costs,
                           size_t count)
{
    if (!call_list(call, count))
        return false;
    reply_hexes(call, hexes, count);
    reply_costs(call, costs, count);
    return true;
}

void reply_turns(query_call *call, const int64_t *turns, size_t count)
{
    if (!call->in[PER_TURN].given)
        return;
    KEEP_RESULT(call, turns, turns, count);
    reply_int64s(call, "turns", turns, count);
}

/* The core's list may be NULL when it is empty, so it is the profile that decides. */
void reply_facings(query_call *call, const int *facings, size_t count)
{
    if (!call->in[FACING].given ||
        !hexmap_profile_resolve(call->map, call->in[PROFILE].profile).has_rotate_cost)
        return;
    KEEP_RESULT(call, facings, facings, count);
    reply_int32s(call, "facings", facings, count);
}
