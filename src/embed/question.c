/* Runs a question as a job with no time limit, and builds a path index when one falls due. */
#include "embed/question.h"

#include "json/build.h"
#include "json/field.h"

#include <hexmap/json.h>

/* A build costs about four times the searches that make it due, and saves most of later ones. */
enum {
    REPAYING_QUERIES_PER_QUERY = 6
};

/* Threads that find another one building go on without waiting, as the daemon's do. */
static atomic_flag is_building = ATOMIC_FLAG_INIT;

/* A build that fails is no error, since an index never changes an answer. */
static void build_index(void *context, hexmap_id profile)
{
    const hexmap_map *map = ((const query_job *)context)->map;
    if (atomic_flag_test_and_set(&is_building))
        return;
    size_t used = hexmap_map_index_bytes(map);
    if (used + hexmap_index_least_size(map) <= HEXMAP_JSON_INDEX_BYTES) {
        /* The job's own scratch holds the path that is about to be written. */
        hexmap_scratch *scratch = hexmap_scratch_new();
        if (scratch)
            (void)hexmap_index_build(map, profile, HEXMAP_JSON_INDEX_BYTES - used, NULL, scratch);
        hexmap_scratch_free(scratch);
    }
    atomic_flag_clear(&is_building);
}

/* For a map's last question, whose remaining queries must be many enough to repay the index. */
static void build_index_for_batch(void *context, hexmap_id profile)
{
    const query_job *job = context;
    if (job->queries_left >= REPAYING_QUERIES_PER_QUERY * (job->queries_done + 1))
        build_index(context, profile);
}

/* A body that suits the daemon suits this too, but there is no later version to wait for. */
static bool drop_min_version(json_node *body, problem *error)
{
    field root = field_root(NULL, error);
    field given = field_child(&root, "min_version", node_take(body, "min_version"));
    int64_t version;
    return field_is_absent(&given) || read_integer(&given, 0, INT64_MAX, &version);
}

static bool run(const question *asked, query_job *job)
{
    bool is_batch = asked->json.start && strcmp(asked->name, "batch") == 0;
    const query *found = is_batch ? NULL : query_find(asked->name, job->error);
    if (!is_batch && !found)
        return false;
    if (!asked->json.start)
        return query_run_text(job, found, asked->parameters, asked->count);
    if (asked->json.length == 0)
        return problem_empty_body(job->error);
    json_node *body = parse_json(asked->json.start, asked->json.length, job->error);
    return body && drop_min_version(body, job->error) &&
           (is_batch ? query_run_batch(job, body) : query_run_json(job, found, body));
}

bool question_answer(const question *asked, const hexmap_map *map, writer *reply, problem *error)
{
    static const query_limits daemons = QUERY_LIMITS_DEFAULT;
    static const query_limits none = {INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX};
    query_job job = {.map = map,
                     .limits = asked->unlimited ? &none : &daemons,
                     .scratch = asked->scratch ? asked->scratch : hexmap_scratch_new(),
                     .memory = current_arena,
                     .out = reply,
                     .error = error,
                     .result = asked->result,
                     .want_index = asked->more_may_follow ? build_index : build_index_for_batch,
                     .context = &job};
    if (!job.scratch)
        return problem_out_of_memory(error);
    bool answered = run(asked, &job);
    if (!asked->scratch)
        hexmap_scratch_free(job.scratch);
    return answered;
}
