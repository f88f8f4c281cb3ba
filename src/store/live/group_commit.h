/* The writes that share one commit. For the committer's thread. */
#ifndef STORE_LIVE_GROUP_COMMIT_H
#define STORE_LIVE_GROUP_COMMIT_H

#include "store/live/state.h"

typedef struct group group;

/* For the caller to free. NULL when out of memory. */
group *group_new(void);

/* Adds the write to the store's group, refuses it, or puts it off. */
void group_add(live_store *store, live_request *request);

/* Commits, publishes and replies, and leaves the group empty. Gives the number of its writes. */
size_t group_commit(live_store *store);

#endif
