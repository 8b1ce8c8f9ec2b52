/* A sample on the device, for tests that choose what the planners otherwise would. */
#ifndef GPU_FIXTURE_H
#define GPU_FIXTURE_H

#include "gpu/call.h"
#include "support/coded.h"
#include "support/harness.h"
#include "support/oracle.h"
#include "support/sample.h"

typedef struct gpu_fixture {
    sample *cases;
    coded coded;
    pair *pairs;
    arena memory;
    gpu_mark start;
    gpu_call call; /* plans for one multiprocessor, so that a small sample counts as a full load */
} gpu_fixture;

/* The error of every call that the tests make. */
extern adiag_error gpu_error;
#define MUST_ON_GPU(call) cr_assert_eq(call, ADIAG_OK, "%s", gpu_error.message)

/* The caller closes the device. */
device *open_gpu(size_t budget);

/* DNA, with a one-letter gap in every 50 letters. */
void add_similar_pair(sample *cases, size_t m, size_t n);

void fixture_open(gpu_fixture *self, device *gpu, sample *cases);
/* Frees the sample too. */
void fixture_close(gpu_fixture *self);

adiag_alignment fixture_expected(const gpu_fixture *self, size_t query, size_t target);

/* A request for all the pairs, and the check of its answers. */
align_request fixture_request(const gpu_fixture *self, engine_task task);
void fixture_check(const gpu_fixture *self, const align_request *answered);

#endif
