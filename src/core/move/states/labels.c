/* Adds labels, within the limit on their memory. */
#include "core/move/states/labels.h"

enum {
    PLACES_AT_A_TIME = 256
};

/* Each label is counted with an entry in the queue. */
static size_t place_bytes(const unit *mover)
{
    return sizeof(place) + (size_t)mover->facing_count * (sizeof(uint64_t) + sizeof(queue_entry));
}

bool hexmap_labels_leave_room(const unit *mover, size_t bytes)
{
    const state_memory *memory = mover->memory;
    uint64_t used =
        (uint64_t)memory->places.count * place_bytes(mover) +
        (uint64_t)memory->side_labels.count * (sizeof(side_label) + sizeof(queue_entry));
    return used + bytes <= mover->max_state_bytes || search_fail(mover->work, HEXMAP_NO_MEMORY);
}

size_t hexmap_labels_grow(const unit *mover)
{
    state_memory *memory = mover->memory;
    if (!hexmap_labels_leave_room(mover, place_bytes(mover)))
        return 0;
    bool is_near_limit =
        mover->max_state_bytes / place_bytes(mover) < memory->places.count + PLACES_AT_A_TIME;
    size_t room = memory->places.count + (is_near_limit ? 1 : PLACES_AT_A_TIME);
    bool has_room = SEARCH_RESERVE(mover->work, memory->places, room) &&
                    SEARCH_RESERVE(mover->work, memory->costs,
                                   room * (size_t)mover->facing_count + HEXMAP_HEXTORS);
    return has_room ? room : 0;
}

uint32_t hexmap_labels_add_side(const unit *mover, uint32_t number, const state *reached)
{
    state_memory *memory = mover->memory;
    uint32_t added = (uint32_t)memory->side_labels.count;
    if (added == SIDE_LABELS_MAX)
        search_fail(mover->work, HEXMAP_NO_MEMORY);
    if (added == SIDE_LABELS_MAX || !hexmap_labels_leave_room(mover, sizeof(side_label)) ||
        !SEARCH_RESERVE(mover->work, memory->side_labels, added + 1))
        return NO_SIDE_LABEL;

    side_label *labels = memory->side_labels.items;
    uint32_t *link = &memory->places.items[number].first_side_label;
    while (*link != NO_SIDE_LABEL) {
        side_label *old = &labels[*link];
        mover->work->visited++;
        if (old->reached.at.facing == reached->at.facing) {
            if (state_dominates(&old->reached, reached))
                return NO_SIDE_LABEL;
            /* Free rotations can lead from the old state to this one, and the trace needs both. */
            old->is_dominated = reached->now.cost < old->reached.now.cost &&
                                state_dominates(reached, &old->reached);
        }
        if (old->is_dominated)
            *link = old->next;
        else
            link = &old->next;
    }
    *link = added;
    labels[memory->side_labels.count++] = (side_label){*reached, NO_SIDE_LABEL, false};
    return added;
}
