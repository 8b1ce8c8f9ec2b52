/* The entry points of antidiag/database.h. */
#include "search/database.h"
#include "api/batch.h"
#include "base/status.h"
#include "search/run.h"

adiag_status adiag_database_create(adiag_context *context, const adiag_scoring *scoring,
                                   const adiag_sequence *targets, size_t count,
                                   adiag_database **database, adiag_error *error)
{
    TRY(require(database, "the place for the database", error));
    *database = NULL;
    TRY(require(context, "the context", error));
    TRY(require(scoring, "the scoring", error));
    length_totals lengths;
    TRY(measure_sequences(context, targets, count, "target", &lengths, error));
    return database_create(context, scoring, targets, count, database, error);
}

adiag_status adiag_database_search(adiag_database *database, const adiag_sequence *queries,
                                   size_t count, const adiag_align_options *options,
                                   adiag_results **results, adiag_error *error)
{
    TRY(require(results, "the place for the results", error));
    *results = NULL;
    TRY(require(database, "the database", error));
    const adiag_batch batch = {sizeof batch,           queries, count, database->targets,
                               database->target_count, NULL,    0};
    const length_totals targets = {database->longest, database->letters};
    call self;
    TRY(search_prepare(&self, database->context, database->scoring, &batch, &targets, options,
                       error));
    self.database = database;
    self.options.index = &database->index;
    return run_call(&self, results, error);
}

void adiag_database_free(adiag_database *database)
{
    database_free(database);
}
