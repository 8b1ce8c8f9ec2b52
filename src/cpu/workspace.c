#include "cpu/workspace.h"

#include <stdlib.h>

void workspace_release(workspace *self)
{
    growable *const held[] = {&self->scratch, &self->strips.memory, &self->boundaries.memory,
                              &self->stretches.memory, &self->runs};
    for (size_t k = 0; k < COUNT_OF(held); k++) {
        free(held[k]->data);
        *held[k] = (growable){0};
    }
}

dp_pair dp_pair_of(const cpu_call *call, const pair *subject, workspace *space, size_t budget)
{
    dp_pair dp = {.call = call,
                  .whole = whole_matrix(call->work->scheme, 0, 0),
                  .known = {.least_score = ANY_SCORE},
                  .threads = 1,
                  .spaces = space,
                  .budget = budget};
    dp_pair_set(&dp, subject);
    return dp;
}
