/*
 * An arena seldom calls malloc, so most of its users would never see a failure. This takes the
 * place of base/arena.c, and leaves an arena no room to spare. So each allocation from it,
 * jansson's too, comes to arena_grow and is counted.
 */
#include "base/arena.h"
#include "support/allocations.h"

static bool add_block(arena *self, size_t needed);
static void leave_with_room(arena *self);

#define arena_grow add_block
#define arena_leave leave_with_room
#include "base/arena.c" /* NOLINT(bugprone-suspicious-include) */
#undef arena_grow
#undef arena_leave

bool arena_grow(arena *self, size_t needed)
{
    const arena_block *block = self->blocks;
    bool fits = block && needed < (size_t)(block->bytes + block->size - self->next);
    if ((!fits || allocation_must_reach_malloc()) && !add_block(self, needed))
        return false;
    self->left = needed;
    return true;
}

void arena_leave(arena *self)
{
    leave_with_room(self);
    self->left = 0;
}
