/* Following the changes to one stored map. A LIVE_LISTEN request attaches the listener. */
#ifndef STORE_LIVE_LISTENER_H
#define STORE_LIVE_LISTENER_H

#include "store/live/live.h"

/* The version of a listener whose content is unknown. Its first event is a reset. */
#define LIVE_NO_VERSION (-1)

/* Follows one map. It holds only its place, so a slow one costs no memory. Starts zeroed. */
typedef struct live_listener {
    /* Says that there may be an event. Must be quick, and must not call the store. */
    void (*wake)(struct live_listener *listener);
    bool has_version; /* if not, it starts at the present */
    int64_t version;  /* the last that it has had */
    bool has_tag;     /* if not, the version is trusted */
    version_tag tag;  /* of the content that it starts with */

    /* The store's. */
    digest128 stamp; /* of the last version that it has had; all zero if that is not known */
    struct entry *map;
    live_credentials credentials;
    digest128 key_digest;
    bool has_started, has_ended;
    LIST_ENTRY(live_listener) link;
} live_listener;

typedef enum live_event_kind {
    LIVE_NO_EVENT,
    LIVE_EVENT_PATCH,
    LIVE_EVENT_RESET,
    LIVE_EVENT_DELETED,
    LIVE_EVENTS_END /* after a delete, losing access, or falling too far behind */
} live_event_kind;

typedef struct live_event {
    live_event_kind kind;
    int64_t version;
    patch *change; /* for the caller to release; NULL in the other kinds */
} live_event;

/* Checks where a listener claims to start against a version and its stamp, and sets its place. */
void listener_settle(live_listener *listener, int64_t version, digest128 stamp);

live_event live_next_event(live_store *store, live_listener *listener);

/* After this, `wake` is not called. */
void live_leave(live_store *store, live_listener *listener);

#endif
