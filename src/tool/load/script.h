/* The requests of a load test, made beforehand so that making them is not measured. */
#ifndef TOOL_LOAD_SCRIPT_H
#define TOOL_LOAD_SCRIPT_H

#include "tool/load/mix.h"

typedef struct scripted_request {
    size_t kind;
    char *url;
    char *body; /* NULL for a GET */
} scripted_request;

/* The requests are sent in turn, over and over. */
typedef struct script {
    scripted_request *requests;
    size_t count;
    size_t batch; /* queries in each request, all of one kind; 0 if they are not batches */
} script;

script script_make(const client *daemon, map_sample *sample, const mix *shares, size_t batch,
                   bool use_get);
void script_free(script *plan);

/* Writes a Lua script for wrk. The script holds no token, but reads one from the environment. */
void script_write_for_wrk(const script *plan, const client *daemon, FILE *out);

#endif
