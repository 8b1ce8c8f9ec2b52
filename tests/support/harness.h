/* What any test may need from its surroundings. */
#ifndef SUPPORT_HARNESS_H
#define SUPPORT_HARNESS_H

#include <antidiag/antidiag.h>
#include <criterion/criterion.h>

/* MUST(adiag_align(..., &error)) declares `error` and ends the test unless the call succeeds. */
#define MUST(call)                                     \
    do {                                               \
        adiag_error error = {{0}};                     \
        if ((call) != ADIAG_OK)                        \
            fail_test("%s: %s", #call, error.message); \
    } while (0)

_Noreturn void fail_test(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed memory, or the end of the test. */
void *must_allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* adiag_align, adiag_align_all_vs_all or adiag_search. */
typedef adiag_status (*aligning_call)(adiag_context *, const adiag_scoring *, const adiag_batch *,
                                      const adiag_align_options *, adiag_results **, adiag_error *);

/* A progress callback that cancels the call. */
bool cancel_at_once(void *user, double fraction);

/* Without a GPU, skips the test, or fails it under ANTIDIAG_REQUIRE_GPU=1. */
void need_gpu(void);
bool gpu_is_emulated(void);

/* The CPU paths to test, best first; NULL past the last. Races need only one, so under
 * ThreadSanitizer there is just the best. */
const char *tested_simd(size_t index);
/* The path whose results others are held to: the scalar one, unless ThreadSanitizer slows it. */
const char *oracle_simd(void);

/* ANTIDIAG_TEST_SCALE, or 1: how many times over the random tests draw their cases. */
int test_scale(void);

/* The whole of a file, named from the top of the tree. The caller frees it. */
char *read_source_file(const char *name);

#endif
