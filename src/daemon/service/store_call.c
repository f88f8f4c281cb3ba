/* Submits a request to the store, and turns the outcome into the terms of HTTP. */
#include "daemon/service/store_call.h"

#include "daemon/http/reply.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct store_call {
    live_request asked;
    api_request *request;
    version_tag tags[]; /* of the write's conditions */
} store_call;

/* Words a failed condition in terms of the header that set it. */
static void explain_condition(const live_request *outcome, problem *error)
{
    int64_t version = outcome->found.version;
    char etag[ETAG_SIZE];
    etag_write(etag, &outcome->found);
    if (outcome->failed_condition == LIVE_MUST_NOT_MATCH)
        problem_set(error, PROBLEM_STALE_VERSION, "If-None-Match",
                    "the map exists, at version %" PRId64 "; choose another name, or leave "
                    "out If-None-Match to replace it",
                    version);
    else if (version == 0)
        problem_set(error, PROBLEM_STALE_VERSION, "If-Match",
                    "the map does not exist; leave out If-Match to create it");
    else
        problem_set(error, PROBLEM_STALE_VERSION, "If-Match",
                    "the map is now at version %" PRId64 ", with the ETag %s; read it "
                    "again, and send its ETag with the quotes",
                    version, etag);
}

static void on_done(live_request *outcome)
{
    store_call *call = CONTAINER_OF(outcome, store_call, asked);
    api_request *request = call->request;
    if (outcome->result)
        request_set_map(request, outcome->result);
    if (outcome->ok) {
        request->http.status = outcome->created ? MHD_HTTP_CREATED : 0;
        memcpy(request->key, outcome->key, sizeof request->key);
    } else {
        *request->http.error = outcome->error;
        if (outcome->error.code == PROBLEM_STALE_VERSION)
            explain_condition(outcome, request->http.error);
        request->http.next = reply_problem;
    }
    free(call);
    exchange_resume(&request->http);
}

void store_call_start(api_request *request, const live_request *asked, exchange_step *next)
{
    const request_headers *headers = &request->http.headers;
    size_t most_tags =
        etag_list_capacity(headers->if_match) + etag_list_capacity(headers->if_none_match);
    store_call *call = malloc(sizeof *call + most_tags * sizeof(version_tag));
    if (!call) {
        problem_out_of_memory(request->http.error);
        reply_problem(&request->http);
        return;
    }
    call->asked = *asked;
    call->request = request;
    call->asked.must_match = etag_parse_list(headers->if_match, call->tags);
    call->asked.must_not_match =
        etag_parse_list(headers->if_none_match, call->tags + call->asked.must_match.count);
    call->asked.name = request->map_name;
    call->asked.min_version = request->min_version;
    call->asked.done = on_done;
    exchange_suspend(&request->http, next);
    live_submit(request_service(request)->store, &call->asked);
}
