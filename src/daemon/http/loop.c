/* A loop's inbox: a locked queue, with an eventfd that wakes the loop. */
#include "daemon/http/loop.h"

#include <sys/eventfd.h>

void loop_wake(loop *target)
{
    eventfd_write(target->wake_event, 1);
}

void loop_post(loop *target, task *work)
{
    pthread_mutex_lock(&target->inbox_lock);
    if (STAILQ_EMPTY(&target->inbox))
        loop_wake(target);
    STAILQ_INSERT_TAIL(&target->inbox, work, link);
    pthread_mutex_unlock(&target->inbox_lock);
}

void loop_run_inbox(loop *self)
{
    task_queue taken = STAILQ_HEAD_INITIALIZER(taken);
    eventfd_read(self->wake_event, &(eventfd_t){0});
    pthread_mutex_lock(&self->inbox_lock);
    STAILQ_CONCAT(&taken, &self->inbox);
    pthread_mutex_unlock(&self->inbox_lock);
    for (task *next; (next = STAILQ_FIRST(&taken));) {
        STAILQ_REMOVE_HEAD(&taken, link);
        next->run(next, &self->space);
    }
}
