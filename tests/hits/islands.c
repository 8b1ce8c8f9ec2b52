/* Stretches that inherit islands give the rows of the plain fill. */
#include "base/numbers.h"
#include "support/harness.h"
#include "support/oracle.h"
#include "support/sample.h"

#include <string.h>

enum { QUERY = 1600, TARGET = 1 << 18, PIECES = 6, FLANK = 8 };

/* The query's pieces lie apart, on either strand, several times, and some across a circle's origin.
 * A short target competes with the long ones. */
static void add_scattered(sample *cases, size_t long_targets)
{
    random_source *rng = cases->rng;
    const char *query = add_random(cases, &cases->queries, QUERY);
    char *targets[3] = {add_random(cases, &cases->targets, 3000)};
    for (size_t at = 1; at <= long_targets; at++)
        targets[at] = add_random(cases, &cases->targets, TARGET + at);
    for (size_t piece = 0; piece < PIECES; piece++) {
        const size_t length = random_between(rng, 56, QUERY / PIECES + 30);
        char copy[QUERY];
        related_letters(
            rng, "ACGT",
            (adiag_sequence){query + MIN(piece * QUERY / PIECES, QUERY - length), length},
            piece % 3 * 8, copy, length);
        memset(copy, 'N', FLANK); /* so that the copies tie */
        memset(copy + length - FLANK, 'N', FLANK);
        for (size_t copies = random_between(rng, 2, 4); copies > 0; copies--) {
            const size_t which = piece ? random_between(rng, 0, long_targets) : 1;
            const size_t n = cases->targets.items[which].length;
            const size_t start = piece ? random_between(rng, 0, n) : n - length / 2;
            if (random_between(rng, 0, 3) == 0)
                adiag_reverse_complement(copy, length, copy);
            for (size_t at = 0; at < length; at++)
                targets[which][(start + at) % n] = copy[at];
        }
    }
}

/* Gives the cells that were not pruned. */
static double split(const sample *cases, const adiag_align_options *options, int turn,
                    bool no_pruning, adiag_results **rows)
{
    adiag_context_options wanted = ADIAG_CONTEXT_OPTIONS_INIT;
    wanted.device = ADIAG_DEVICE_CPU;
    wanted.threads = 1 + turn % 2;
    wanted.no_pruning = no_pruning;
    adiag_context *context = NULL;
    MUST(adiag_context_create(&wanted, &context, &error));
    const adiag_batch batch = batch_of(cases);
    MUST((turn % 3 ? adiag_search : adiag_align)(context, cases->scoring, &batch, options, rows,
                                                 &error));
    const adiag_usage usage = *adiag_context_usage(context);
    adiag_context_free(context);
    return usage.filled_cells + usage.ruled_out_cells;
}

Test(cpu, stretches_meet_a_long_target_once)
{
    if (strcmp(tested_simd(0), "scalar") == 0)
        cr_skip_test("no vector instructions");
    for (int turn = 0; turn < 4 * test_scale(); turn++) {
        random_source rng = {(uint64_t)turn + 1};
        sample cases = sample_of(&rng, dna_scoring(MODE_LOCAL, 2, 3, 5, 2));
        cases.alphabet = "ACGT";
        const size_t long_targets = turn % 3 == 1 ? 2 : 1;
        add_scattered(&cases, long_targets);
        adiag_filter filter = ADIAG_FILTER_INIT;
        filter.min_score = (double)random_between(&rng, 60, 120);
        adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
        options.hits = ADIAG_HITS_SPLIT;
        options.filter = &filter;
        options.strand = turn % 5 < 3 ? ADIAG_STRAND_BOTH : (adiag_strand)(turn % 2);
        options.topology = turn % 4 == 2 ? ADIAG_CIRCULAR : ADIAG_LINEAR;
        adiag_results *found = NULL, *right = NULL;
        const double cells = split(&cases, &options, turn, false, &found);
        (void)split(&cases, &options, turn, true, &right);
        cr_assert_eq(adiag_results_count(found), adiag_results_count(right), "turn %d", turn);
        for (size_t at = 0; at < adiag_results_count(right); at++) {
            const adiag_alignment *row = adiag_results_get(right, at);
            cr_assert_eq(adiag_results_get(found, at)->target, row->target, "turn %d", turn);
            check_alignment("islands", cases.scoring, cases.queries.items[0],
                            cases.targets.items[row->target], adiag_results_get(found, at), row,
                            true);
        }
        if (turn == 0) {
            cr_assert_gt(adiag_results_count(right), 3);
            cr_assert(cells < 1.5 * 2 * QUERY * TARGET, "%g cells", cells);
        }
        adiag_results_free(found);
        adiag_results_free(right);
        sample_free(&cases);
    }
}
