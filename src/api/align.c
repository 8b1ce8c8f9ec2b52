/* The entry points of antidiag/align.h. */
#include "api/arguments.h"
#include "api/batch.h"
#include "dispatch/all_vs_all.h"
#include "dispatch/score_all.h"
#include "dispatch/top_hits.h"

adiag_status adiag_align(adiag_context *context, const adiag_scoring *scoring,
                         const adiag_batch *batch, const adiag_align_options *options,
                         adiag_results **results, adiag_error *error)
{
    TRY(require(results, "the place for the results", error));
    *results = NULL;
    call self;
    TRY(call_prepare(&self, context, scoring, batch, options, error));
    return call_run(&self, align_or_rank, results, error);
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
    return call_run(&self, align_triangle, results, error);
}

adiag_status adiag_search(adiag_context *context, const adiag_scoring *scoring,
                          const adiag_batch *batch, const adiag_align_options *options,
                          adiag_results **results, adiag_error *error)
{
    TRY(require(results, "the place for the results", error));
    *results = NULL;
    call self;
    TRY(call_prepare(&self, context, scoring, batch, options, error));
    if (self.batch.pairs)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "a search takes no list of pairs");
    if (self.options.top == 0)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "a search must keep at least one hit a query");
    return call_run(&self, find_top_hits, results, error);
}
