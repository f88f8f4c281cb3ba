/* How one of the searches for a path can end. */
#ifndef CORE_MOVE_PATH_OUTCOME_H
#define CORE_MOVE_PATH_OUTCOME_H

typedef enum outcome {
    OUTCOME_NO_PATH, /* or the search has failed, as its status tells */
    OUTCOME_FOUND,
    OUTCOME_GAVE_UP /* another method will be faster, and must start the move again */
} outcome;

#endif
