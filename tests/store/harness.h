/* Stores on one SQLite folder, through a back end that can be held up, cut off and counted. */
#ifndef TESTS_STORE_HARNESS_H
#define TESTS_STORE_HARNESS_H

#include "store/live/listener.h"

#include <semaphore.h>

#define LEVEL_MEMBERS                                                                              \
    "\"format\":\"hexmap/1\",\"terrains\":{\"grass\":{},\"rock\":{\"cost\":null}},"                \
    "\"shape\":{\"type\":\"hexagon\",\"radius\":20},\"fill\":\"grass\""
#define LEVEL "{" LEVEL_MEMBERS "}"
/* Large enough that a hex beyond its rim is too much work for the committer. */
#define WIDE_LEVEL                                                                                 \
    "{\"format\":\"hexmap/1\",\"terrains\":{\"grass\":{}},"                                        \
    "\"shape\":{\"type\":\"hexagon\",\"radius\":75},\"fill\":\"grass\"}"
#define FORK_OF(name) "{\"fork\":\"" name "\"}"

/* What the tests can do to the database, and what they can see of its use. */
typedef struct controls {
    atomic_bool is_down;
    atomic_bool loses_replies; /* commits go through, and are reported as failed */
    atomic_bool holds_commit;  /* the next one posts `held`, then waits for `released` */
    sem_t held, released;
    atomic_int commits, loads;
} controls;

extern controls database;
extern const live_credentials token;

/* A fixture for each test. */
void make_database(void);
void remove_database(void);

/* A back end for one store. A replica's says that it shares the database. */
backend *view_database(bool is_replica);

/* Its files are one map, "file". */
live_store *open_store(bool is_replica, size_t memory, size_t max_writes);
live_store *open_plain_store(void);

int64_t count_rows(const char *table);
void alter_database(const char *sql);

/* As another replica would, that much later than the map's last write. */
void renew_in_database(const char *name, nanoseconds later);

typedef struct call {
    live_request request;
    sem_t done;
    char body[128];
} call;

void call_start(live_store *store, call *made, live_request request);

/* Raises hex (q, 0) to that elevation. */
void call_start_raise(live_store *store, call *made, const char *name, int q, int elevation);

/* The version that it gave, 0 after a delete, or FAILED. The result is released. */
int64_t call_finish(call *made);
#define FAILED(code) (-1 - (int64_t)(code))

int64_t ask(live_store *store, live_request request);
int64_t put_map(live_store *store, const char *name, const char *body);
int64_t raise_hex(live_store *store, const char *name, int q, int elevation);
int64_t delete_map(live_store *store, const char *name);

/* Loads the map if need be. The caller releases it. */
map_version *read_map(live_store *store, const char *name, int64_t min_version);
int elevation_at(live_store *store, const char *name, int64_t min_version, int q);

/* A negative `since` starts at the present. */
void listen_to(live_store *store, live_listener *listener, const char *name,
               live_credentials credentials, int64_t since);
void expect_event(live_store *store, live_listener *listener, live_event_kind kind,
                  int64_t version);

void pause_briefly(void);

/* Check's time limit ends the test if it never holds. */
#define AWAIT(condition)                                                                           \
    while (!(condition))                                                                           \
    pause_briefly()

/* A condition that names the one version, or no condition for NULL. */
static inline tag_list only_version(const map_version *seen)
{
    return seen ? (tag_list){.is_given = true, .tags = &seen->tag, .count = 1} : (tag_list){0};
}

#endif
