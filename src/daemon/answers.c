#include "daemon/answers.h"

#include "daemon/maps.h"
#include "daemon/parameters.h"

bool answer_query(exchange *request, query_job *job, const parameters *given)
{
    indexer_set_time(request->shared->indexes, request->arrived);
    return given->body ? query_run_json(job, request->asked, given->body)
                       : query_run_text(job, request->asked, given->texts, given->count);
}

bool answer_batch(exchange *request, query_job *job, const parameters *given)
{
    indexer_set_time(request->shared->indexes, request->arrived);
    return query_run_batch(job, given->body);
}

bool answer_maps(exchange *request, query_job *job, const parameters *given)
{
    if (!parameters_refuse_any(given, job->error))
        return false;
    write_open(job->out, '{');
    write_key(job->out, "maps");
    write_open(job->out, '[');
    if (!maps_list(request, job))
        return false;
    write_close(job->out, ']');
    write_close(job->out, '}');
    return true;
}

/* About what writing a map's named things costs, in hexes. */
static uint64_t definitions_work(const hexmap_map *map)
{
    const uint64_t work_of_a_thing = 64;
    uint64_t work = 0;
    for (hexmap_kind kind = 0; kind < HEXMAP_KIND_COUNT; kind++)
        work += work_of_a_thing * hexmap_map_count(map, kind);
    for (hexmap_id id = 1; id <= hexmap_map_count(map, HEXMAP_ROADS); id++)
        work += hexmap_map_road(map, id)->hex_count;
    return work;
}

bool answer_map(exchange *request, query_job *job, const parameters *given)
{
    if (!parameters_refuse_any(given, job->error))
        return false;
    if (job->only_check)
        return true;
    if (!job_work(job, definitions_work(job->map)))
        return false;
    edition_describe(job->out, request->map);
    return true;
}

bool answer_export(exchange *request, query_job *job, const parameters *given)
{
    if (!parameters_refuse_any(given, job->error))
        return false;
    if (job->only_check)
        return true;
    /* Even a map of few hexes may have a large box to go through, so this always takes a worker. */
    if (!job_work(job, HEXMAP_BOX_MAX))
        return false;
    document_write(job->out, job->map, request->map->is_stored && !request->map->is_private);
    return true;
}
