/*
 * Live maps: named maps that can be forked and edited, and that outlast the daemon.
 *
 * Any thread may call these functions, and none of them waits for the database. Whatever needs it
 * is a request, which the store's own threads answer in the order commit, publish, reply.
 */
#ifndef STORE_LIVE_LIVE_H
#define STORE_LIVE_LIVE_H

#include "base/clock.h"
#include "base/text.h"
#include "store/backend/backend.h"

#include <sys/queue.h>

enum {
    LIVE_KEY_LENGTH = 32
};

/* How long a read waits for the version that it asks for. */
#define LIVE_VERSION_WAIT SECOND

typedef struct live_store live_store;

typedef struct live_options {
    size_t memory;                /* bytes of loaded maps, past which the least used are dropped */
    size_t max_writes;            /* under way at once; more are refused as overloaded */
    nanoseconds max_staleness;    /* see live_check_fresh; 0 for no limit */
    memory_quota *request_memory; /* for parsing bodies; may be NULL */

    /* The store's threads call these. The first gives a reference to a file's map, or NULL. */
    map_version *(*find_file)(void *context, const char *name);
    void (*log)(void *context, const char *line);
    void *context;
} live_options;

/* Takes over the back end, even on failure. Reads every map's head, and no map's content. */
live_store *live_open(backend *database, const live_options *options, problem *error);

/* Finishes the requests under way. Every listener must have left, and no more may be submitted. */
void live_close(live_store *store);

/* The token or key that a reader has sent. All zero is an anonymous reader. */
typedef struct live_credentials {
    bool has_token;
    bool has_key;
    digest128 key_digest;
} live_credentials;

live_credentials live_credentials_of_key(const char *key, size_t length);

/*
 * A reference to the map, if the credentials can read it and it is loaded and at `min_version` or
 * later. Otherwise NULL, and `*is_worth_asking` says whether a LIVE_READ could give it. A map that
 * they cannot read is in every way like one that does not exist.
 */
map_version *live_find(live_store *store, const char *name, const live_credentials *credentials,
                       int64_t min_version, bool *is_worth_asking);

/*
 * Fails once a replica has been out of touch with its database for `max_staleness`: a key that it
 * knows may have been revoked since, so it must show no stored map.
 */
bool live_check_fresh(live_store *store, problem *error);

/* The one problem for a map that is missing or hidden. Gives false. */
bool live_unknown_map(problem *error, const char *name);

/* A range of names, in byte order. */
typedef struct name_range {
    const char *prefix; /* "" for any */
    const char *after;  /* "" to start with the first */
    size_t limit;
} name_range;

static inline bool name_is_in_range(const char *name, const name_range *range)
{
    return starts_with(name, range->prefix) && strcmp(name, range->after) > 0;
}

/* Visits the readable maps in the range, in order. Writes wait, so the visitor must be quick. */
bool live_list(live_store *store, const live_credentials *credentials, name_range range,
               head_visitor *visit, void *context);

typedef struct live_figures {
    bool is_available; /* false from a failure of the database until it next works */
    size_t maps, loaded_maps, loaded_bytes;
    uint64_t writes, commits; /* since the start */
} live_figures;

live_figures live_measure(live_store *store);

typedef enum live_action {
    LIVE_READ,   /* loads the map, and waits for `min_version` */
    LIVE_LISTEN, /* the same, then attaches `listener` */
    LIVE_PUT,
    LIVE_PATCH,
    LIVE_DELETE
} live_action;

/* The versions that a condition on a write names. All zero is no condition. */
typedef struct tag_list {
    bool is_given;
    bool has_all; /* every version counts as listed */
    const version_tag *tags;
    size_t count;
} tag_list;

typedef enum live_condition {
    LIVE_MUST_MATCH,
    LIVE_MUST_NOT_MATCH
} live_condition;

/* Starts zeroed. It and all that it points to must last until `done`. */
typedef struct live_request {
    live_action action;
    const char *name;
    live_credentials credentials; /* for reads; the caller vouches for writes */
    int64_t min_version;
    struct live_listener *listener;
    const char *body;
    size_t body_length;
    const struct fog_reveal *reveal; /* unless NULL, a LIVE_PATCH applies this before its body */
    tag_list must_match, must_not_match; /* conditions on the version that a write replaces */

    /* Called once, on any thread, perhaps before live_submit returns. Must be quick. */
    void (*done)(struct live_request *request);

    /* The outcome. */
    bool ok;
    map_version *result; /* for the caller to release; NULL on failure, and after a delete */
    bool created;
    char key[LIVE_KEY_LENGTH + 1]; /* empty unless a LIVE_PUT made one; only its digest is kept */
    problem error;
    /* With PROBLEM_STALE_VERSION: which condition failed, and on what. Version 0 means no map. */
    live_condition failed_condition;
    version_tag found;

    /* The store's. */
    STAILQ_ENTRY(live_request) link;
    TAILQ_ENTRY(live_request) arrival_link;
    nanoseconds arrived, deadline;
    struct upload *upload;
    struct slow_patch *slow_patch;
    bool is_slow, has_awaited_load;
} live_request;

void live_submit(live_store *store, live_request *request);

#endif
