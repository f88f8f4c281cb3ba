/* Counts a job's work, and stops the job. */
#include "query/common/job.h"

bool job_time_out(query_job *job)
{
    job->exhausted = true;
    return problem_set(job->error, PROBLEM_TIMED_OUT, NULL, "the work was stopped");
}

bool job_work(query_job *job, uint64_t hexes)
{
    job->work += hexes;
    return job->max_work == 0 || job->work <= job->max_work || job_time_out(job);
}

/* Even measuring a long text takes time, so this reads no further than the job could write. */
bool job_text(query_job *job, const char *text)
{
    if (!text)
        return true;
    size_t length = job->max_work > 0 ? strnlen(text, (job->max_work + 1) * TEXT_BYTES_FOR_A_HEX)
                                      : strlen(text);
    return job_work(job, length / TEXT_BYTES_FOR_A_HEX);
}

bool job_carry_on(query_job *job)
{
    return !job->interrupt || !job->interrupt(job->context) || job_time_out(job);
}

bool job_out_of_memory(query_job *job)
{
    job->exhausted = true;
    return problem_out_of_memory(job->error);
}
