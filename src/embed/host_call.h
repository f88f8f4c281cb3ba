/* What every call into libhexmap-json does on its way in and out, to stay apart from its host. */
#ifndef EMBED_HOST_CALL_H
#define EMBED_HOST_CALL_H

#include "base/arena.h"
#include "base/writer.h"

#include <hexmap/map.h>
#include <locale.h>

typedef struct host_call {
    locale_t plain_locale, host_locale;
    memory_quota quota; /* for the call's parsed JSON and its reply */
    arena memory;
    problem error;
} host_call;

/*
 * Puts this thread in the call's arena, and in the C locale, for reading and writing numbers.
 * False, with the call's problem set, when out of memory. Either way, one of the next three must
 * end it.
 */
bool host_call_begin(host_call *call);

void host_call_end(host_call *call);

/* Gives `map`. If that is NULL, the host gets the call's problem as text. */
hexmap_map *host_call_end_with_map(host_call *call, hexmap_map *map, char **problem_text);

/* Gives the call's problem as text, and its HTTP status. This works with no free memory too. */
char *host_call_end_with_problem(host_call *call, int *status);

/* Finishes the text and hands it over, for hexmap_json_free. NULL if the writer has failed. */
char *text_for_host(writer *out);

/* Fails, naming the function's argument, if that is NULL. */
bool check_argument(const void *argument, const char *name, problem *error);

#endif
