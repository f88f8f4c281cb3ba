/*
 * The part of a request that reads maps. It is tried on its event loop first, for a moment. If that
 * is not enough, it starts again on a worker.
 */
#ifndef DAEMON_SERVICE_COMPUTATION_H
#define DAEMON_SERVICE_COMPUTATION_H

#include "daemon/service/request.h"

typedef struct computation {
    bool (*run)(api_request *request, query_job *job); /* inside the job's arena, on any thread */
    exchange_step *after_loop;                         /* if it has succeeded on the loop */
    exchange_step *otherwise; /* after a worker, or a failure, which `has_failed` tells */
} computation;

/* From a step. */
void computation_start(api_request *request, const computation *steps);

#endif
