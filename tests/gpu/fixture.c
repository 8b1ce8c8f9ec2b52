#include "gpu/fixture.h"

#include <stdlib.h>
#include <string.h>

adiag_error gpu_error;

device *open_gpu(size_t budget)
{
    device *gpu = NULL;
    need_gpu();
    MUST(device_open(0, budget, &gpu, &error));
    return gpu;
}

void fixture_open(gpu_fixture *self, device *gpu, sample *cases)
{
    const adiag_batch batch = batch_of(cases);
    *self = (gpu_fixture){cases, .pairs = must_allocate(batch.pair_count + 1, sizeof(pair))};
    encode_sample(cases, &self->coded);
    self->coded.job.prune = true;
    for (size_t at = 0; at < batch.pair_count; at++)
        self->pairs[at] = (pair){self->coded.queries[batch.pairs[at].query],
                                 self->coded.targets[batch.pairs[at].target]};
    self->call = (gpu_call){gpu, &self->coded.job, &self->memory, .error = &gpu_error};
    self->start = (gpu_mark){&self->call, self->memory, device_mark(gpu)};
    MUST_ON_GPU(gpu_call_begin(&self->call, (resident_codes){0}));
    self->call.card = (device_facts){.model.multiprocessors = 1, .shared_memory = 227 << 10};
}

void fixture_close(gpu_fixture *self)
{
    gpu_release(&self->start);
    free(self->pairs);
    sample_free(self->cases);
}

void add_similar_pair(sample *cases, size_t m, size_t n)
{
    cases->alphabet = "ACGT";
    const char *query = add_random(cases, &cases->queries, m);
    char *target = add_random(cases, &cases->targets, n);
    memcpy(target, query, MIN(m, n));
    for (size_t edits = n / 50; edits > 0; edits--) {
        const size_t at = random_between(cases->rng, 0, n - 4);
        memmove(target + at + edits % 2, target + at + 1 - edits % 2, n - at - 1);
    }
    add_pair(cases, cases->queries.count - 1, cases->targets.count - 1);
}

adiag_alignment fixture_expected(const gpu_fixture *self, size_t query, size_t target)
{
    sample *cases = self->cases;
    return reference_alignment(cases->scoring, cases->queries.items[query],
                               cases->targets.items[target], ADIAG_STRAND_FORWARD, &cases->memory);
}

align_request fixture_request(const gpu_fixture *self, engine_task task)
{
    sample *cases = self->cases;
    return (align_request){task, self->pairs, .count = cases->pair_count,
                           .paths = scratch(cases, cases->pair_count, sizeof(path)),
                           .runs = task == TASK_PATH ? &cases->memory : NULL};
}

void fixture_check(const gpu_fixture *self, const align_request *answered)
{
    const adiag_batch batch = batch_of(self->cases);
    for (size_t at = 0; at < batch.pair_count; at++) {
        const adiag_pair which = batch.pairs[at];
        adiag_alignment found = path_as_alignment(self->cases->scoring, &answered->paths[at]);
        const adiag_alignment expected = fixture_expected(self, which.query, which.target);
        if (answered->task == TASK_END_CELL) {
            cr_assert(found.query_end == expected.query_end &&
                      found.target_end == expected.target_end);
            found.query_end = found.target_end = 0;
        }
        check_alignment("gpu", self->cases->scoring, batch.queries[which.query],
                        batch.targets[which.target], &found, &expected,
                        answered->task == TASK_PATH);
    }
}
