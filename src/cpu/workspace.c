#include "cpu/workspace.h"

#include <stdlib.h>

void workspace_release(workspace *self)
{
    growable *const held[] = {&self->scratch, &self->rims, &self->runs};
    for (size_t k = 0; k < COUNT_OF(held); k++) {
        free(held[k]->data);
        *held[k] = (growable){0};
    }
}

problem problem_of(const setting *call, const pair *subject, workspace *space, size_t room)
{
    const job *work = call->work;
    return (problem){
        .call = call,
        .letters = {work->codes + subject->query.offset, work->codes + subject->target.offset},
        .whole = whole_matrix(work->scheme, subject->query.length, subject->target.length),
        .threads = 1,
        .spaces = space,
        .room = room};
}
