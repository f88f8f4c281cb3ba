#include "store/live/state.h"

#include <malloc.h>

#define LONG_CHORE (100 * MILLISECOND)

static void run_and_hand_back(task *work, workspace *space)
{
    (void)space;
    chore *self = CONTAINER_OF(work, chore, work);
    nanoseconds started = clock_now();
    self->run(self);
    keeper_take_chore(self->store, self);
    /* Parsing a large map frees several times its size, which the allocator would keep. */
    if (clock_now() - started > LONG_CHORE)
        malloc_trim(0);
}

void chore_assign(live_store *store, thread_pool *to, chore *added)
{
    store->open_chores++;
    added->store = store;
    added->work.run = run_and_hand_back;
    pool_submit(to, &added->work);
}
