/* The tokens that allow writing. Only their digests are kept, and any thread may consult them. */
#ifndef DAEMON_SERVICE_TOKENS_H
#define DAEMON_SERVICE_TOKENS_H

#include "store/common/map_version.h"

#include <pthread.h>

enum {
    MOST_TOKENS = 64
};

typedef struct token_set {
    pthread_rwlock_t lock;
    digest128 digests[MOST_TOKENS];
    size_t count;
    _Atomic uint64_t readings; /* of the file, that have succeeded */
} token_set;

#define EMPTY_TOKEN_SET                                                                            \
    {                                                                                              \
        .lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP                                  \
    }

/* Replaces the tokens with those of the file. If it is bad, they stay as they were. */
bool tokens_read(token_set *tokens, const char *path, problem *error);

bool tokens_include(token_set *tokens, digest128 secret);

#endif
