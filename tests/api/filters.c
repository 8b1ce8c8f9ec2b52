/* A call under a filter gives each pair's best row that passes it, and a search the best of those,
 * whichever way the library takes. */
#include "api/fixture.h"
#include "base/numbers.h"
#include "support/oracle.h"

#include <stdlib.h>

typedef struct filter_case {
    adiag_context *context;
    sample cases;
    adiag_align_options options;
    adiag_filter filter;
    size_t passed, failed, outranked; /* so far; the last passed below a higher score that failed */
} filter_case;

/* The filter that a call is to apply: with the database's size, and the limit on chance hits. */
static adiag_filter filter_in_force(const filter_case *self, const adiag_batch *batch, bool search)
{
    adiag_filter filter = self->filter;
    for (size_t target = 0; search && target < batch->target_count; target++) {
        filter.database_letters += batch->targets[target].length;
        filter.database_sequences++;
    }
    if (isnan(filter.min_score) && isnan(filter.max_evalue) &&
        (search || filter.min_identity + filter.min_coverage > 0)) {
        filter.max_evalue = 0.001;
        filter.enough_of_perfect = 80;
    }
    return filter;
}

static bool passes(const filter_case *self, adiag_filter filter, const adiag_alignment *row)
{
    const adiag_scoring *scoring = self->cases.scoring;
    const adiag_sequence *query = &self->cases.queries.items[row->query];
    const adiag_sequence *target = &self->cases.targets.items[row->target];
    double perfect = 0;
    for (size_t at = 0; at < query->length; at++)
        perfect += adiag_scoring_substitution(scoring, query->letters[at], query->letters[at]);
    if (filter.enough_of_perfect > 0 && 100 * row->score >= filter.enough_of_perfect * perfect)
        filter.max_evalue = INFINITY;
    const adiag_alignment bare = {.score = row->score};
    return oracle_passes(scoring, &filter, self->options.score_only ? &bare : row, query, target);
}

/* Of each pair's rows, keeps the best that passes, or else one that fails. Ties go forward. */
static size_t one_row_for_each_pair(const filter_case *self, adiag_filter filter,
                                    const adiag_results *all, adiag_alignment *rows)
{
    size_t count = 0;
    for (size_t index = 0; index < adiag_results_count(all); index++) {
        const adiag_alignment *row = adiag_results_get(all, index);
        adiag_alignment *kept = &rows[count - (count > 0)];
        if (count == 0 || row->query != kept->query || row->target != kept->target)
            rows[count++] = *row;
        else if (passes(self, filter, row) &&
                 (row->score > kept->score ||
                  (row->score == kept->score && row->reverse < kept->reverse) ||
                  !passes(self, filter, kept)))
            *kept = *row;
    }
    return count;
}

static void compare(filter_case *self, aligning_call function)
{
    const adiag_batch batch = batch_of(&self->cases);
    const adiag_scoring *scoring = self->cases.scoring;
    const bool search = function == adiag_search;
    adiag_align_options plain = ADIAG_ALIGN_OPTIONS_INIT;
    plain.strand = self->options.strand;
    const adiag_filter filter = filter_in_force(self, &batch, search);
    adiag_filter lowest = ADIAG_FILTER_INIT;
    lowest.min_score = 1;
    if (filter.min_identity + filter.min_coverage > 0 &&
        (isfinite(filter.max_evalue) || !isnan(filter.min_score))) {
        plain.hits = ADIAG_HITS_ALL;
        plain.filter = &lowest;
    }
    adiag_results *all = NULL;
    adiag_results *found = NULL;
    MUST((search ? adiag_align : function)(self->context, scoring, &batch, &plain, &all, &error));
    MUST(function(self->context, scoring, &batch, &self->options, &found, &error));

    adiag_alignment *rows = must_allocate(adiag_results_count(all), sizeof *rows);
    const size_t count = one_row_for_each_pair(self, filter, all, rows);
    if (search)
        sort_as_search(rows, count);

    size_t next = 0;
    size_t rank = 0;
    bool were_cut = false;
    bool higher_failed = false;
    for (const adiag_alignment *row = rows; row < rows + count; row++) {
        const adiag_sequence *query = &batch.queries[row->query];
        const adiag_sequence *target = &batch.targets[row->target];
        if (row == rows || row->query != row[-1].query)
            rank = higher_failed = false;
        if (!passes(self, filter, row) || (search && row->score == 0)) {
            self->failed++;
            higher_failed = true;
        } else if (search && rank == self->options.top) {
            were_cut = rank > 1;
        } else {
            const adiag_alignment *given = adiag_results_get(found, next++);
            cr_assert(given && given->query == row->query && given->target == row->target);
            cr_assert(!search ||
                      given->role == (rank++ ? ADIAG_ROLE_SECONDARY : ADIAG_ROLE_PRIMARY));
            check_alignment("filtered", scoring, *query, *target, given, row,
                            !self->options.score_only);
            self->passed++;
            self->outranked +=
                search && higher_failed && filter.min_identity + filter.min_coverage == 0;
        }
    }
    cr_assert_eq(adiag_results_count(found), next);
    cr_assert_eq(adiag_results_were_cut(found), were_cut);
    free(rows);
    adiag_results_free(all);
    adiag_results_free(found);
}

/* Relatives of every degree, of which the long ones need a higher score for the same E-value. Some
 * have few kinds of letter. */
static void make_case(filter_case *self, random_source *rng, bool dna, size_t targets)
{
    adiag_scoring_options wanted = ADIAG_SCORING_OPTIONS_INIT;
    wanted.alphabet = dna ? ADIAG_ALPHABET_DNA : ADIAG_ALPHABET_PROTEIN;
    sample *cases = &self->cases;
    *cases = sample_of(rng, scoring_in_mode(wanted, MODE_LOCAL));
    cases->alphabet = dna ? "ACGT" : "ARNDCQEGHILKMFPSTWYV";
    for (size_t count = 0; count < 3; count++)
        random_letters(rng, dna ? "AT" : "QSP", add_random(cases, &cases->queries, 36), 10 * count);
    for (size_t count = 0; count < targets; count++)
        add_related(cases, &cases->targets, cases->queries.items[count % 3],
                    random_between(rng, 0, 70), random_between(rng, 0, count % 4 ? 40 : 120));

    self->options = (adiag_align_options)ADIAG_ALIGN_OPTIONS_INIT;
    self->options.strand = dna ? ADIAG_STRAND_BOTH : ADIAG_STRAND_FORWARD;
    self->options.filter = &self->filter;
    const size_t tops[] = {1, 3, 20, ADIAG_TOP_ALL};
    self->options.top = tops[random_between(rng, 0, 3)];
    self->filter = (adiag_filter)ADIAG_FILTER_INIT;
    const size_t limits = random_between(rng, 0, 15);
    self->filter.min_score = limits & 1 ? (double)random_between(rng, 1, 60) : ADIAG_UNSET;
    self->filter.max_evalue = limits & 2 ? pow(10, -(double)random_between(rng, 0, 8))
                              : random_between(rng, 0, 1) ? INFINITY
                                                          : ADIAG_UNSET;
    self->filter.min_identity = limits & 4 ? 60 : 0;
    self->filter.identity_of = (adiag_identity_of)random_between(rng, 0, 2);
    self->filter.min_coverage = limits == 8 || limits == 14 ? 70 : 0;
    self->options.score_only = limits < 4 && random_between(rng, 0, 1);
}

static filter_case run_cases(adiag_context_options place, uint64_t rounds)
{
    filter_case self = {.context = open_context(place)};
    for (uint64_t round = 0; round < rounds; round++) {
        random_source rng = {round + 1};
        const size_t targets[] = {300, 1, 12, 100};
        make_case(&self, &rng, round % 3 == 2, targets[round % 4]);
        compare(&self, adiag_search);
        compare(&self, round % 5 ? adiag_align : adiag_align_all_vs_all);
        sample_free(&self.cases);
    }
    adiag_context_free(self.context);
    return self;
}

Test(filters, come_before_ranks_on_the_cpu)
{
    adiag_context_options place = on_device(ADIAG_DEVICE_CPU);
    const filter_case roomy = run_cases(place, 120 * (uint64_t)test_scale());
    cr_assert(roomy.passed > 1000 && roomy.failed > 1000 && roomy.outranked > 10);
    place.max_memory = 400 << 10;
    cr_assert_gt(run_cases(place, 60).passed, 100);
}

Test(filters, come_before_ranks_on_the_gpu)
{
    need_gpu();
    cr_assert_gt(run_cases(on_device(ADIAG_DEVICE_GPU), gpu_is_emulated() ? 3 : 120).passed, 0);
}

/* Under cheap gaps, the limit on chance hits scores an alignment again along its CIGAR. */
Test(filters, totals_lose_no_row_under_cheap_gaps_on_the_gpu)
{
    need_gpu();
    random_source rng = {29};
    sample cases = sample_of(&rng, dna_scoring(MODE_LOCAL, 5, 4, 9.5, 0.5));
    cases.alphabet = "ACGT";
    add_random(&cases, &cases.queries, 90);
    for (size_t percent = 10; percent < 50; percent++)
        add_related(&cases, &cases.targets, cases.queries.items[0], percent, 90);
    adiag_context_options place = on_device(ADIAG_DEVICE_GPU);
    place.no_pruning = true;
    adiag_context *context = open_context(place);
    const adiag_batch batch = batch_of(&cases);
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.top = ADIAG_TOP_ALL;
    adiag_results *whole = NULL, *totals = NULL;
    MUST(adiag_search(context, cases.scoring, &batch, &options, &whole, &error));
    options.detail = ADIAG_DETAIL_TOTALS;
    MUST(adiag_search(context, cases.scoring, &batch, &options, &totals, &error));
    cr_assert(adiag_results_count(whole) > 10 && adiag_results_count(whole) < 40);
    cr_assert_eq(adiag_results_count(totals), adiag_results_count(whole));
    adiag_results_free(whole);
    adiag_results_free(totals);
    adiag_context_free(context);
    sample_free(&cases);
}

static adiag_status check_options(const adiag_scoring *scoring, const adiag_align_options *options,
                                  adiag_filter *settled, adiag_error *error)
{
    adiag_request request = ADIAG_REQUEST_INIT, result = request;
    request.options = *options;
    request.filter = *options->filter;
    const adiag_status status = adiag_request_settle(&request, scoring, true, &result, error);
    if (settled)
        *settled = result.filter;
    return status;
}

Test(filters, options_that_contradict_each_other_are_refused)
{
    adiag_scoring *local = dna_scoring(MODE_LOCAL, 2, 3, 5, 2);
    adiag_scoring *glocal = dna_scoring(MODE_GLOCAL, 2, 3, 5, 2);
    adiag_scoring *global = dna_scoring(MODE_GLOBAL, 2, 3, 5, 2);
    adiag_filter filter = ADIAG_FILTER_INIT;
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.filter = &filter;
#define REFUSES(scoring, cause) \
    REFUSED(ADIAG_ERROR_ARGUMENT, cause, check_options(scoring, &options, NULL, &error))
    options.topology = ADIAG_CIRCULAR;
    REFUSES(global, "circular");
    options.hits = ADIAG_HITS_SPLIT;
    REFUSES(glocal, "for the local mode");
    options.hits = ADIAG_HITS_ALL;
    REFUSES(global, "local and glocal");

    adiag_filter settled = ADIAG_FILTER_INIT;
    MUST(check_options(local, &options, &settled, &error));
    cr_assert(settled.max_evalue == 0.001 && isnan(settled.max_drop) && isnan(settled.min_score));

    options.score_only = true;
    REFUSES(local, "cannot go with --all-hits");
    options.hits = ADIAG_HITS_BEST;
    filter.min_coverage = 50;
    REFUSES(local, "cannot go with --min-coverage");
    filter.min_coverage = 101;
    REFUSES(local, "0 to 100");
    filter.min_coverage = 0;
    filter.max_evalue = 1;
    options.topology = ADIAG_LINEAR;
    REFUSES(global, "needs E-values");
    filter.max_evalue = -1;
    REFUSES(local, "negative");
    adiag_scoring_free(local);
    adiag_scoring_free(glocal);
    adiag_scoring_free(global);
}

/* Searches with and without the shortcuts, and returns the share of the cells that they leave. */
static double filled_share(sample *cases, size_t top)
{
    const adiag_batch batch = batch_of(cases);
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.top = top;
    adiag_results *results[2] = {NULL, NULL};
    double filled[2];
    for (size_t plain = 0; plain < 2; plain++) {
        adiag_context_options place = on_device(ADIAG_DEVICE_CPU);
        place.no_pruning = plain;
        adiag_context *context = open_context(place);
        MUST(adiag_search(context, cases->scoring, &batch, &options, &results[plain], &error));
        cr_assert_eq(adiag_results_count(results[plain]), batch.query_count * top);
        cr_assert(adiag_results_were_cut(results[plain]));
        filled[plain] = adiag_context_usage(context)->filled_cells;
        adiag_context_free(context);
    }
    for (size_t index = 0; index < batch.query_count * top; index++) {
        const adiag_alignment *found = adiag_results_get(results[0], index);
        const adiag_alignment *expected = adiag_results_get(results[1], index);
        cr_assert_eq(found->target, expected->target);
        check_alignment("shortcuts", cases->scoring, batch.queries[found->query],
                        batch.targets[found->target], found, expected, true);
    }
    adiag_results_free(results[0]);
    adiag_results_free(results[1]);
    sample_free(cases);
    return filled[0] / filled[1];
}

Test(filters, many_similar_targets_go_to_the_shortcuts)
{
    random_source rng = {1};
    sample cases = sample_of(&rng, dna_scoring(MODE_LOCAL, 2, 3, 5, 2));
    cases.alphabet = "ACGT";
    add_random(&cases, &cases.queries, 1500);
    for (size_t count = 0; count < 300; count++)
        add_related(&cases, &cases.targets, cases.queries.items[0], 1, 1500);
    cr_assert_lt(filled_share(&cases, 3), 0.2);
}

/* Good targets come first, then unrelated ones, and at the end a better and a worse one. */
Test(filters, the_cut_off_of_a_search_spares_the_cells_of_worse_targets)
{
    random_source rng = {1};
    sample cases = sample_of(&rng, dna_scoring(MODE_LOCAL, 2, 3, 5, 2));
    cases.alphabet = "ACGT";
    add_random(&cases, &cases.queries, 4000);
    const char *first = add_related(&cases, &cases.targets, cases.queries.items[0], 2, 4000);
    add_related(&cases, &cases.targets, cases.queries.items[0], 1, 4000);
    for (size_t count = 0; count < 44; count++)
        add_random(&cases, &cases.targets, 4000);
    add_related(&cases, &cases.targets, cases.queries.items[0], 0, 4000);
    memcpy(add_random(&cases, &cases.targets, 4000), first, 4000);
    const double share = filled_share(&cases, 2);
    cr_assert_lt(share, 0.5, "%g", share);
}
