/* A database gives the rows of a plain search, call after call. */
#include "api/fixture.h"
#include "support/oracle.h"

static void expect_plain_rows(adiag_context *context, adiag_database *database, const sample *cases,
                              size_t first_query, const adiag_align_options *options)
{
    adiag_batch batch = batch_of(cases);
    batch.queries += first_query;
    batch.query_count -= first_query;
    adiag_results *plain = NULL;
    adiag_results *held = NULL;
    MUST(adiag_database_search(database, batch.queries, batch.query_count, options, &held, &error));
    MUST(adiag_search(context, cases->scoring, &batch, options, &plain, &error));
    cr_assert_gt(adiag_results_count(plain), 0);
    cr_assert_eq(adiag_results_count(held), adiag_results_count(plain));
    for (size_t index = 0; index < adiag_results_count(plain); index++) {
        const adiag_alignment *one = adiag_results_get(held, index);
        const adiag_alignment *other = adiag_results_get(plain, index);
        cr_assert(one->query == other->query && one->target == other->target &&
                      one->score == other->score,
                  "row %zu", index);
        cr_assert(one->reverse == other->reverse && one->role == other->role);
        cr_assert(one->target_end == other->target_end && one->cigar_length == other->cigar_length);
    }
    adiag_results_free(plain);
    adiag_results_free(held);
}

static void search_twice_over(adiag_device place)
{
    adiag_context *context = open_context(on_device(place));
    random_source rng = {3};
    sample cases = sample_of(&rng, dna_scoring(MODE_LOCAL, 2, 3, 5, 2));
    cases.alphabet = "ACGTACGTACGTACGTN";
    for (size_t count = 0; count < 3; count++)
        add_random(&cases, &cases.queries, 30);
    for (size_t count = 0; count < 280; count++)
        add_related(&cases, &cases.targets, cases.queries.items[count % 3], count % 20 ? 100 : 5,
                    random_between(&rng, 0, 40));
    adiag_database *databases[2];
    MUST(adiag_database_create(context, cases.scoring, cases.targets.items, 280, &databases[0],
                               &error));
    MUST(adiag_database_create(context, cases.scoring, cases.targets.items, 280, &databases[1],
                               &error));

    adiag_filter filter = ADIAG_FILTER_INIT;
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.strand = ADIAG_STRAND_DEFAULT;
    options.filter = &filter;
    expect_plain_rows(context, databases[0], &cases, 0, &options);
    expect_plain_rows(context, databases[1], &cases, 2, &options);
    filter.max_evalue = 0.01;
    filter.min_identity = 80;
    expect_plain_rows(context, databases[0], &cases, 1, &options);
    adiag_database_free(databases[1]);
    options.hits = ADIAG_HITS_ALL;
    expect_plain_rows(context, databases[0], &cases, 2, &options);
    options.hits = ADIAG_HITS_SPLIT;
    options.topology = ADIAG_CIRCULAR;
    expect_plain_rows(context, databases[0], &cases, 2, &options);
    adiag_database_free(databases[0]);
    sample_free(&cases);
    adiag_context_free(context);
}

Test(database, gives_the_rows_of_a_search_on_the_cpu)
{
    search_twice_over(ADIAG_DEVICE_CPU);
}

Test(database, gives_the_rows_of_a_search_on_the_gpu)
{
    need_gpu();
    search_twice_over(ADIAG_DEVICE_GPU);
}

Test(database, copies_its_letters_and_refuses_bad_ones)
{
    adiag_context *context = open_context(on_device(ADIAG_DEVICE_CPU));
    adiag_scoring *scoring = dna_scoring(MODE_LOCAL, 2, 3, 5, 2);
    char letters[] = "GATTACA";
    const adiag_sequence targets[] = {sequence(""), sequence(letters)};
    adiag_database *database = NULL;
    MUST(adiag_database_create(context, scoring, targets, 2, &database, &error));
    letters[2] = '!';
    const adiag_sequence query = sequence("GATTACA");
    adiag_results *results = NULL;
    MUST(adiag_database_search(database, &query, 1, NULL, &results, &error));
    cr_assert(adiag_results_count(results) == 1 && adiag_results_get(results, 0)->score == 14);
    adiag_results_free(results);
    adiag_database_free(database);

    REFUSED(ADIAG_ERROR_INPUT, "target 2, letter 3",
            adiag_database_create(context, scoring, targets, 2, &database, &error));
    cr_assert_null(database);
    REFUSED(ADIAG_ERROR_ARGUMENT, "database is NULL",
            adiag_database_search(database, targets, 1, NULL, &results, &error));
    MUST(adiag_database_create(context, scoring, NULL, 0, &database, &error));
    MUST(adiag_database_search(database, &(adiag_sequence){"ACGT", 4}, 1, NULL, &results, &error));
    cr_assert_eq(adiag_results_count(results), 0);
    adiag_results_free(results);
    adiag_database_free(database);
    adiag_scoring_free(scoring);
    adiag_context_free(context);
}
