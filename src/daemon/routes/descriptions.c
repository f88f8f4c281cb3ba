/* Serves what daemon/openapi writes. */
#include "daemon/routes/descriptions.h"

#include "daemon/openapi/openapi.h"

/* A description takes too long for an event loop. Declaring much work sends the job to a worker. */
static bool is_on_worker(query_job *job)
{
    return job_work(job, HEXMAP_BOX_MAX);
}

bool answer_openapi(api_request *request, query_job *job, const parameters *given)
{
    (void)given;
    const settings *config = request_service(request)->config;
    api_limits limits = {config->limits, config->http.max_body, config->max_upload};
    return is_on_worker(job) && write_openapi(job->out, &limits, job->error);
}

bool answer_map_schema(api_request *request, query_job *job, const parameters *given)
{
    (void)request;
    (void)given;
    return is_on_worker(job) && write_document_schema(job->out, MAP_SCHEMA, job->error);
}

bool answer_patch_schema(api_request *request, query_job *job, const parameters *given)
{
    (void)request;
    (void)given;
    return is_on_worker(job) && write_document_schema(job->out, PATCH_SCHEMA, job->error);
}
