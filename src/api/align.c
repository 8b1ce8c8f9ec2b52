/* The entry points of antidiag/align.h, antidiag/database.h and antidiag/variants.h. */
#include "api/options.h"
#include "base/status.h"
#include "search/database.h"
#include "search/run.h"
#include "variants/placing.h"

static adiag_status find_rows(call *self, const adiag_batch *batch,
                              const adiag_align_options *options, adiag_results **results,
                              adiag_error *error)
{
    TRY(require(results, "the place for the results", error));
    *results = NULL;
    TRY(call_prepare(self, batch, options, error));
    return run_call(self, results, error);
}

adiag_status adiag_align(adiag_context *context, const adiag_scoring *scoring,
                         const adiag_batch *batch, const adiag_align_options *options,
                         adiag_results **results, adiag_error *error)
{
    return find_rows(&(call){.context = context, .scoring = scoring}, batch, options, results,
                     error);
}

adiag_status adiag_align_all_vs_all(adiag_context *context, const adiag_scoring *scoring,
                                    const adiag_batch *batch, const adiag_align_options *options,
                                    adiag_results **results, adiag_error *error)
{
    return find_rows(&(call){context, scoring, .triangle = true}, batch, options, results, error);
}

adiag_status adiag_search(adiag_context *context, const adiag_scoring *scoring,
                          const adiag_batch *batch, const adiag_align_options *options,
                          adiag_results **results, adiag_error *error)
{
    return find_rows(&(call){context, scoring, .searching = true}, batch, options, results, error);
}

adiag_status adiag_database_create(adiag_context *context, const adiag_scoring *scoring,
                                   const adiag_sequence *targets, size_t count,
                                   adiag_database **database, adiag_error *error)
{
    TRY(require(database, "the place for the database", error));
    *database = NULL;
    const adiag_batch batch = {sizeof batch, .targets = targets, .target_count = count};
    TRY(call_prepare(&(call){.context = context, .scoring = scoring}, &batch, NULL, error));
    return database_create(context, scoring, targets, count, database, error);
}

adiag_status adiag_database_search(adiag_database *database, const adiag_sequence *queries,
                                   size_t count, const adiag_align_options *options,
                                   adiag_results **results, adiag_error *error)
{
    if (results)
        *results = NULL;
    TRY(require(database, "the database", error));
    call self = {database->context, database->scoring, .searching = true, .database = database};
    const adiag_batch batch = {sizeof batch, queries, count, .targets = database->targets,
                               .target_count = database->target_count};
    return find_rows(&self, &batch, options, results, error);
}

static adiag_status score_translated(call *self, double *scores, adiag_error *error)
{
    self->options.score_only = true;
    self->filter = (adiag_filter)ADIAG_FILTER_INIT;
    adiag_results *rows = NULL;
    TRY(run_call(self, &rows, error));
    for (size_t at = 0; at < self->pair_count; at++)
        scores[at] = rows->alignments[at].score;
    adiag_results_free(rows);
    return ADIAG_OK;
}

adiag_status adiag_score_matrix(adiag_context *context, const adiag_scoring *scoring,
                                const adiag_batch *batch, const adiag_align_options *options,
                                double *scores, adiag_error *error)
{
    call self = {.context = context, .scoring = scoring};
    TRY(call_prepare(&self, batch, options, error));
    if (self.batch.pairs || has_several_hits(&self) || (self.pair_count && !scores))
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "a score matrix needs room for one score of every pair");
    if (self.translated)
        return score_translated(&self, scores, error);
    call_begin(&self);
    return call_end(&self, self.pair_count ? score_into(&self, scores, error) : ADIAG_OK, error);
}

adiag_status adiag_place(adiag_context *context, const adiag_scoring *scoring,
                         const adiag_batch *batch, const char *const *qualities,
                         const adiag_align_options *options, adiag_placement_visitor visit,
                         void *user, adiag_error *error)
{
    call self = {.context = context, .scoring = scoring};
    TRY(call_prepare(&self, batch, options, error));
    if (scoring->values.alphabet != ADIAG_ALPHABET_DNA)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "variants are for DNA, and this is protein");
    if (self.options.hits == ADIAG_HITS_ALL || !visit)
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    visit ? "--all-hits and sites cannot go with variants, which need one place"
                          : "the visitor is NULL");
    /* A placement has no need of the scoring's mode to cross an origin or to tell the strand. */
    self.options.strand = options ? options->strand : ADIAG_STRAND_DEFAULT;
    self.options.circular = options ? options->circular : NULL;
    call_begin(&self);
    return call_end(&self, place_queries(&self, qualities, visit, user, error), error);
}
