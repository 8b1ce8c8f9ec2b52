/* The entry points of antidiag/align.h. */
#include "api/batch.h"
#include "base/status.h"
#include "pairs/strand_check.h"
#include "search/all_vs_all.h"
#include "search/run.h"

adiag_status adiag_align(adiag_context *context, const adiag_scoring *scoring,
                         const adiag_batch *batch, const adiag_align_options *options,
                         adiag_results **results, adiag_error *error)
{
    TRY(require(results, "the place for the results", error));
    *results = NULL;
    call self;
    TRY(call_prepare(&self, context, scoring, batch, options, error));
    return run_call(&self, results, error);
}

adiag_status adiag_align_all_vs_all(adiag_context *context, const adiag_scoring *scoring,
                                    const adiag_batch *batch, const adiag_align_options *options,
                                    adiag_results **results, adiag_error *error)
{
    TRY(require(results, "the place for the results", error));
    *results = NULL;
    call self;
    TRY(call_prepare(&self, context, scoring, batch, options, error));
    if (self.batch.pairs)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "all against all takes no list of pairs");
    measure_triangle(&self);
    return run_call(&self, results, error);
}

adiag_status adiag_search(adiag_context *context, const adiag_scoring *scoring,
                          const adiag_batch *batch, const adiag_align_options *options,
                          adiag_results **results, adiag_error *error)
{
    TRY(require(results, "the place for the results", error));
    *results = NULL;
    call self;
    TRY(search_prepare(&self, context, scoring, batch, NULL, options, error));
    return run_call(&self, results, error);
}

adiag_status adiag_check_strand(adiag_context *context, const adiag_scoring *scoring,
                                const adiag_batch *batch, adiag_strand_hint *hint,
                                adiag_error *error)
{
    TRY(require(hint, "the place for the hint", error));
    *hint = (adiag_strand_hint){0};
    call self;
    TRY(call_prepare(&self, context, scoring, batch, NULL, error));
    return scoring->values.alphabet == ADIAG_ALPHABET_DNA ? check_strand(&self, hint, error)
                                                          : ADIAG_OK;
}
