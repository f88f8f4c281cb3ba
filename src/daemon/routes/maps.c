/* Writes a map's description and document. */
#include "daemon/routes/maps.h"

#include "format/document/document.h"

void write_map_summary(writer *out, const char *name, int64_t version, size_t hex_count)
{
    write_key(out, "name");
    write_string(out, name);
    write_key(out, "version");
    write_integer(out, version);
    write_key(out, "hex_count");
    write_integer(out, (int64_t)hex_count);
}

static bool count_overrides(query_job *job, const hexmap_override *overrides, size_t count)
{
    const uint64_t work_of_an_override = 16;
    for (size_t i = 0; i < count; i++)
        if (!job_work(job, work_of_an_override) || !job_text(job, overrides[i].name))
            return false;
    return true;
}

static bool count_definition(query_job *job, hexmap_kind kind, hexmap_id id)
{
    const uint64_t work_of_a_thing = 64;
    const hexmap_label *label = hexmap_map_label(job->map, kind, id);
    if (!job_work(job, work_of_a_thing) || !job_text(job, label->name) ||
        !job_text(job, label->color) || !job_text(job, label->description) ||
        !job_text(job, label->properties))
        return false;
    if (kind == HEXMAP_ROADS)
        return job_work(job, hexmap_map_road(job->map, id)->hex_count);
    if (kind != HEXMAP_PROFILES)
        return true;
    const hexmap_profile *profile = hexmap_map_profile(job->map, id);
    return count_overrides(job, profile->costs, profile->cost_count) &&
           count_overrides(job, profile->barriers, profile->barrier_count);
}

/* Charges the job for describing the map, and stops as soon as that is more than it may do. */
static bool count_description(query_job *job)
{
    for (hexmap_kind kind = 0; kind < HEXMAP_KIND_COUNT; kind++)
        for (hexmap_id id = 1; id <= hexmap_map_count(job->map, kind); id++)
            if (!count_definition(job, kind, id))
                return false;
    return job_text(job, hexmap_map_settings(job->map)->description);
}

static void describe_map(writer *out, const map_version *held)
{
    write_open(out, '{');
    write_map_summary(out, held->name, held->version, hexmap_map_hex_count(held->map));
    document_write_description(out, held->map);
    write_close(out, '}');
}

bool answer_map(api_request *request, query_job *job, const parameters *given)
{
    if (!parameters_refuse_any(given, job->error))
        return false;
    if (job->only_check)
        return true;
    if (!count_description(job))
        return false;
    describe_map(job->out, request->map);
    return true;
}

bool answer_export(api_request *request, query_job *job, const parameters *given)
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
