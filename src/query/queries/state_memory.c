/*
 * Nobody knows beforehand how many states a search will reach. So it is run with a small share of
 * the quota, and again with a larger one if that was not enough. The shares grow geometrically, so
 * the attempts that fail add only a fraction to the time.
 */
#include "query/queries/state_memory.h"

enum {
    FIRST_SHARES_IN_QUOTA = 64,
    SHARE_GROWTH = 6
};

static bool has_states(const query_call *call, const hexmap_mover *mover)
{
    return mover->per_turn > 0 || call->has_poses;
}

/* Half of what is free stays free, for the reply and for other requests. */
static size_t share_of(memory_quota *quota, size_t wanted)
{
    size_t most = (quota->limit - atomic_load(&quota->used)) / 2;
    return wanted < most ? wanted : most;
}

bool search_in_shares(query_call *call, core_search *search, const void *request,
                      hexmap_mover *mover, void *result)
{
    memory_quota *quota = call->job->memory->quota;
    if (!quota)
        return call_status(call, search(call, request, result));

    size_t share = share_of(quota, quota->limit / FIRST_SHARES_IN_QUOTA);
    while (share > mover->max_state_bytes && quota_take(quota, share)) {
        mover->max_state_bytes = share;
        hexmap_status status = search(call, request, result);
        quota_give_back(quota, share);
        if (status != HEXMAP_NO_MEMORY)
            return call_status(call, status);
        call->frees_scratch = true;
        share = share_of(quota, share <= SIZE_MAX / SHARE_GROWTH ? share * SHARE_GROWTH : SIZE_MAX);
    }
    call->job->exhausted = true;
    return problem_set(call->job->error, PROBLEM_OVERLOADED, NULL,
                       "the search needs more memory than is free; give a smaller budget, try "
                       "again later, or raise the setting request-memory");
}

bool search_within_quota(query_call *call, core_search *search, const void *request,
                         hexmap_mover *mover, void *result)
{
    return has_states(call, mover) ? search_in_shares(call, search, request, mover, result)
                                   : call_status(call, search(call, request, result));
}

bool search_with_spare_memory(query_call *call, core_search *search, const void *request,
                              hexmap_mover *mover, void *result, size_t spare_bytes)
{
    memory_quota *quota = call->job->memory->quota;
    if (!quota || has_states(call, mover))
        return search_in_shares(call, search, request, mover, result);
    size_t share = share_of(quota, spare_bytes);
    share = quota_take(quota, share) ? share : 0;
    mover->max_state_bytes = share > 0 ? share : 1; /* since 0 would set no limit */
    hexmap_status status = search(call, request, result);
    quota_give_back(quota, share);
    return call_status(call, status);
}
