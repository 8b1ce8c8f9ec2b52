/* Every engine, behind a context, gives the rows of the plain recursion. The cases are full of
 * repeats, inversions, palindromes and ties, and long enough to be cut into windows. */
#include "base/numbers.h"
#include "hits/recursion.h"
#include "support/harness.h"
#include "support/oracle.h"
#include "support/sample.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CONTEXTS = 8, TIGHT_BUDGET = 1 << 20 };

typedef struct hit_test {
    adiag_context *contexts[MOST_CONTEXTS];
    size_t context_count;
    random_source rng;
    int round;
    bool emulated;                                         /* a GPU on the host, which is slow */
    size_t rows, parts, cut_alignments, failed_alignments; /* so far */
} hit_test;

/* Compares rows as they come, from the sink or at the end. */
typedef struct row_check {
    hit_test *test;
    const expected_rows *expected;
    const char *engine;
    size_t next;
} row_check;

static void describe_row(const adiag_alignment *row, char *text, size_t size)
{
    const int used =
        snprintf(text, size, "%zu:%zu-%zu %c %zu:%zu-%zu score %g role %d ", row->query,
                 row->query_start, row->query_end, row->reverse ? '-' : '+', row->target,
                 row->target_start, row->target_end, row->score, row->role);
    write_cigar(row, text + used, size - (size_t)used);
}

static adiag_status check_rows(void *user, adiag_results *rows, adiag_error *error)
{
    (void)error;
    row_check *self = user;
    for (size_t index = 0; index < adiag_results_count(rows); index++, self->next++) {
        char found[4096];
        char wanted[4096] = "nothing";
        describe_row(adiag_results_get(rows, index), found, sizeof found);
        if (self->next < self->expected->count)
            describe_row(&self->expected->rows.at[self->next], wanted, sizeof wanted);
        if (strcmp(found, wanted) != 0)
            fail_test("%s, round %d, row %zu: %s, not %s", self->engine, self->test->round,
                      self->next, found, wanted);
    }
    self->test->parts++;
    adiag_results_free(rows);
    return ADIAG_OK;
}

static void compare(hit_test *self, sample *cases, adiag_align_options options, bool search)
{
    const adiag_batch batch = batch_of(cases);
    expected_rows expected = expect_hits(cases->scoring, &batch, &options, search);
    for (size_t index = 0; index < self->context_count; index++) {
        adiag_context *context = self->contexts[index];
        char name[64];
        (void)snprintf(name, sizeof name, "context %zu", index);
        row_check check = {self, &expected, name, 0};
        options.sink = check_rows;
        options.user = &check;
        adiag_results *rows = NULL;
        MUST((search ? adiag_search : adiag_align)(context, cases->scoring, &batch, &options, &rows,
                                                   &error));
        cr_assert_eq(adiag_results_were_cut(rows), expected.were_cut);
        MUST(check_rows(&check, rows, &error));
        self->parts--;
        cr_assert_eq(check.next, expected.count, "%s, round %d: %zu rows, not %zu", name,
                     self->round, check.next, expected.count);
    }
    self->rows += expected.count;
    self->cut_alignments += expected.cut_alignments;
    self->failed_alignments += expected.failed_alignments;
    expected_free(&expected);
    sample_free(cases);
}

/* ---- Cases ---- */

static bool one_in(hit_test *self, size_t cases)
{
    return random_between(&self->rng, 1, cases) == 1;
}

static void invert(char *letters, size_t length)
{
    adiag_reverse_complement(letters, length, letters);
}

/* Overwrites part of the letters with copies of the model: whole or in part, exact or changed,
 * inverted in all or in the middle, alone or in tandem. */
static void plant(hit_test *self, const sample *cases, adiag_sequence model, char *letters,
                  size_t length, size_t copies)
{
    const bool dna = adiag_scoring_describe(cases->scoring)->alphabet == ADIAG_ALPHABET_DNA;
    size_t at = 0;
    for (size_t copy = 0; copy < copies && length && model.length; copy++) {
        const size_t skipped =
            one_in(self, 4) ? random_between(&self->rng, 0, model.length / 2) : 0;
        const adiag_sequence part = {model.letters + skipped, model.length - skipped};
        at = one_in(self, 3) && at < length ? at : random_between(&self->rng, 0, length - 1);
        const size_t size = MIN(part.length, length - at);
        related_letters(&self->rng, cases->alphabet, part, one_in(self, 2) ? 0 : 8, letters + at,
                        size);
        if (dna && one_in(self, 3))
            invert(letters + at, size);
        if (dna && one_in(self, 4))
            invert(letters + at + size * 2 / 5, size / 5);
        at += size;
    }
}

/* Adds some short sequences to one side, and to the other some long ones that hold copies of them.
 */
static void add_repeats(hit_test *self, sample *cases, sequence_list *shorts, size_t short_count,
                        size_t short_length, sequence_list *longs, size_t long_count,
                        size_t long_length)
{
    const bool dna = adiag_scoring_describe(cases->scoring)->alphabet == ADIAG_ALPHABET_DNA;
    for (size_t index = 0; index < short_count; index++) {
        const size_t length =
            random_between(&self->rng, one_in(self, 20) ? 0 : short_length / 2, short_length);
        char *letters = add_random(cases, shorts, length);
        if (one_in(self, 4))
            repetitive_letters(&self->rng, cases->alphabet, letters, length);
        if (dna && one_in(self, 4))
            adiag_reverse_complement(letters, length / 2, letters + length - length / 2);
        if (index && one_in(self, 4))
            memcpy(letters, shorts->items->letters, MIN(length, shorts->items->length));
    }
    for (size_t index = 0; index < long_count; index++) {
        const size_t length =
            random_between(&self->rng, one_in(self, 10) ? 0 : long_length / 2, long_length);
        char *letters = add_random(cases, longs, length);
        if (one_in(self, 4))
            repetitive_letters(&self->rng, cases->alphabet, letters, length / 8);
        for (size_t model = 0; model < MIN(short_count, 4); model++)
            plant(self, cases, shorts->items[model], letters, length,
                  random_between(&self->rng, 1, 12));
    }
}

static sample any_sample(hit_test *self, size_t mode)
{
    if (one_in(self, 3))
        return sample_of(&self->rng, random_scoring(&self->rng, mode));
    adiag_scoring_options options = ADIAG_SCORING_OPTIONS_INIT;
    options.alphabet = ADIAG_ALPHABET_DNA;
    options.preset = mode != MODE_LOCAL && one_in(self, 2) ? "edit" : "blast";
    options.wildcards =
        one_in(self, 3) ? (adiag_wildcards)random_between(&self->rng, 1, 3) : ADIAG_WILDCARDS_NONE;
    sample cases = sample_of(&self->rng, scoring_in_mode(options, mode));
    cases.alphabet = options.wildcards ? "ACGTACGTACGTACGTACGTACGTNRYSWKMBDHV" : "ACGT";
    return cases;
}

/* A threshold that good copies of so many letters pass, and a drop that an inversion exceeds. */
static adiag_align_options any_options(hit_test *self, const sample *cases, adiag_hits hits,
                                       size_t length, adiag_filter *filter)
{
    const adiag_scoring_values *values = adiag_scoring_describe(cases->scoring);
    const double match = adiag_scoring_substitution(cases->scoring, 'A', 'A');
    const double loss = match - adiag_scoring_substitution(cases->scoring, 'A', 'C');
    *filter = (adiag_filter)ADIAG_FILTER_INIT;
    filter->min_score =
        values->mode == ADIAG_MODE_LOCAL
            ? match * (double)random_between(&self->rng, length / 4, length * 2 / 3)
            : match * (double)length / 2 - loss * (double)random_between(&self->rng, 0, 3);
    if (values->has_statistics && one_in(self, 3)) {
        filter->min_score = ADIAG_UNSET;
        filter->max_evalue = 0.01;
    }
    filter->max_drop =
        fabs(match) * (double)(one_in(self, 3) ? 200 : random_between(&self->rng, 0, length / 4));
    filter->min_identity = one_in(self, 6) ? 95 : 0;
    filter->identity_of = ADIAG_IDENTITY_OF_ALIGNMENT;

    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.hits = hits;
    options.filter = filter;
    options.top = random_between(&self->rng, 1, 3);
    options.strand = ADIAG_STRAND_FORWARD;
    options.topology = one_in(self, 4) ? ADIAG_CIRCULAR : ADIAG_LINEAR;
    if (values->alphabet == ADIAG_ALPHABET_DNA)
        options.strand =
            one_in(self, 4) ? (adiag_strand)random_between(&self->rng, 0, 1) : ADIAG_STRAND_BOTH;
    return options;
}

/* Runs a scenario on every CPU path, one of them under a tight budget, or on the GPU. Every second
 * round has no shortcuts, so that all of it reaches the engines. */
static hit_test run_scenario(void (*scenario)(hit_test *), int rounds, bool on_gpu)
{
    hit_test self = {0};
    adiag_context_options options = ADIAG_CONTEXT_OPTIONS_INIT;
    options.device = on_gpu ? ADIAG_DEVICE_GPU : ADIAG_DEVICE_CPU;
    if (on_gpu) {
        need_gpu();
        self.emulated = gpu_is_emulated();
        rounds = self.emulated ? MAX(rounds / 12, 2) : rounds;
    }
    for (int first = 0; first < 2; first++) {
        options.no_pruning = first == 0;
        do {
            options.simd = tested_simd(self.context_count);
            options.threads = 2 - (int)self.context_count % 2;
            options.max_memory = self.context_count == 0 && !on_gpu ? TIGHT_BUDGET : 0;
            MUST(adiag_context_create(&options, &self.contexts[self.context_count++], &error));
        } while (!on_gpu && tested_simd(self.context_count));
        for (self.round = first; self.round < rounds * test_scale(); self.round += 2) {
            self.rng = (random_source){(uint64_t)self.round + 1};
            scenario(&self);
        }
        while (self.context_count)
            adiag_context_free(self.contexts[--self.context_count]);
    }
    cr_assert_gt(self.rows, (size_t)rounds);
    return self;
}

/* The CPU's test also asserts that the rounds have exercised `what`. */
#define SCENARIO(name, rounds, what)                             \
    static void name(hit_test *self);                            \
    Test(cpu, name)                                              \
    {                                                            \
        cr_assert_gt(run_scenario(name, rounds, false).what, 0); \
    }                                                            \
    Test(gpu, name)                                              \
    {                                                            \
        (void)run_scenario(name, rounds, true);                  \
    }                                                            \
    static void name(hit_test *self)

SCENARIO(all_hits_of_short_queries, 40, cut_alignments)
{
    sample cases = any_sample(self, one_in(self, 2) ? MODE_LOCAL : MODE_GLOCAL);
    const size_t length = random_between(&self->rng, 14, 30);
    add_repeats(self, &cases, &cases.queries, 2, length, &cases.targets, 2,
                one_in(self, 6) ? 20000 : 1500);
    adiag_filter filter;
    compare(self, &cases, any_options(self, &cases, ADIAG_HITS_ALL, length, &filter),
            one_in(self, 2));
}

SCENARIO(split_of_long_queries, 40, cut_alignments)
{
    sample cases = any_sample(self, MODE_LOCAL);
    const size_t length = random_between(&self->rng, 16, 30);
    add_repeats(self, &cases, &cases.targets, 3, length, &cases.queries, 1,
                one_in(self, 6) ? 20000 : 1500);
    adiag_filter filter;
    compare(self, &cases, any_options(self, &cases, ADIAG_HITS_SPLIT, length, &filter),
            !one_in(self, 3));
}

SCENARIO(pairs_of_like_length, 40, cut_alignments)
{
    sample cases = any_sample(self, MODE_LOCAL);
    add_repeats(self, &cases, &cases.queries, 2, 200, &cases.targets, 2, 400);
    adiag_filter filter;
    const adiag_hits hits = one_in(self, 2) ? ADIAG_HITS_ALL : ADIAG_HITS_SPLIT;
    compare(self, &cases, any_options(self, &cases, hits, 60, &filter), one_in(self, 2));
}

/* The threshold is far above the drop, so an alignment may pass and all its pieces fail. */
SCENARIO(alignments_whose_pieces_all_fail, 24, failed_alignments)
{
    sample cases = sample_of(&self->rng, dna_scoring(MODE_LOCAL, 2, 3, 5, 2));
    cases.alphabet = "ACGT";
    const bool splits = one_in(self, 2);
    add_repeats(self, &cases, splits ? &cases.targets : &cases.queries, 2, 50,
                splits ? &cases.queries : &cases.targets, 1, one_in(self, 4) ? 20000 : 3000);
    adiag_filter filter;
    const adiag_align_options options =
        any_options(self, &cases, splits ? ADIAG_HITS_SPLIT : ADIAG_HITS_ALL, 50, &filter);
    filter.min_score = 44;
    filter.max_drop = 2;
    compare(self, &cases, options, one_in(self, 2));
}

SCENARIO(searches_of_many_targets, 4, rows)
{
    sample cases = sample_of(&self->rng, dna_scoring(MODE_LOCAL, 2, 3, 5, 2));
    cases.alphabet = "ACGT";
    const bool splits = self->round % 2;
    if (splits)
        add_repeats(self, &cases, &cases.targets, 270, 20, &cases.queries, 1, 400);
    else
        add_repeats(self, &cases, &cases.queries, 2, 20, &cases.targets, 270, 60);
    adiag_filter filter;
    compare(self, &cases,
            any_options(self, &cases, splits ? ADIAG_HITS_SPLIT : ADIAG_HITS_ALL, 28, &filter),
            self->round < 2);
}

/* So many hits, all tied, that the tight budget has to stream them. */
SCENARIO(crowded_targets, 4, parts)
{
    adiag_scoring_options wanted = ADIAG_SCORING_OPTIONS_INIT;
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    adiag_filter filter = ADIAG_FILTER_INIT;
    adiag_allow_differences((unsigned)self->round % 2, &wanted, &options, &filter);
    options.sites = ADIAG_SITES_OFF;
    sample cases = sample_of(&self->rng, scoring_in_mode(wanted, MODE_GLOCAL));
    cases.alphabet = "AT";
    add_random(&cases, &cases.queries, 3);
    add_random(&cases, &cases.queries, 4);
    for (size_t count = 0; count < 4; count++)
        repetitive_letters(&self->rng, "AT",
                           add_random(&cases, &cases.targets, self->emulated ? 200 : 1500), 150);
    options.filter = &filter;
    options.strand = ADIAG_STRAND_BOTH;
    options.top = 3;
    compare(self, &cases, options, self->round / 2 % 2);
}

/* Two letters and cheap gaps tie everywhere, across the windows' edges too, and the reverse strand
 * meets the windows in the opposite order. */
SCENARIO(ties_across_windows, 400, rows)
{
    sample cases = sample_of(&self->rng, dna_scoring(MODE_LOCAL, 2, one_in(self, 2) ? 2 : 1, 0,
                                                     one_in(self, 2) ? 2 : 1));
    cases.alphabet = "AT";
    const bool splits = !one_in(self, 4);
    const size_t length = random_between(&self->rng, 5, 8);
    add_random(&cases, splits ? &cases.targets : &cases.queries, length);
    char *letters = add_random(&cases, splits ? &cases.queries : &cases.targets, 600);
    if (one_in(self, 2))
        repetitive_letters(&self->rng, "AT", letters, 300);
    adiag_filter filter = ADIAG_FILTER_INIT;
    filter.min_score = (double)(2 * length - random_between(&self->rng, 0, 4));
    filter.max_drop = 100;
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.hits = splits ? ADIAG_HITS_SPLIT : ADIAG_HITS_ALL;
    options.strand = (adiag_strand)(self->round % 3);
    options.filter = &filter;
    compare(self, &cases, options, false);
}

/* Under cheap gaps a window holds many hits, and the next is sought near the last one's end. Each
 * half of the short sequence is a piece of the repeat, so equal hits overlap and their order tells.
 */
SCENARIO(repeats_under_cheap_gaps, 60, rows)
{
    const bool splits = one_in(self, 2);
    const size_t mode = splits || one_in(self, 2) ? MODE_LOCAL : MODE_GLOCAL;
    sample cases = sample_of(&self->rng, dna_scoring(mode, 20, 90, 200, !one_in(self, 2)));
    cases.alphabet = "ACGT";
    const size_t half = random_between(&self->rng, 5, 7), length = 100 * half,
                 period = random_between(&self->rng, 3, 11);
    char *halves = add_random(&cases, splits ? &cases.targets : &cases.queries, 2 * half);
    char *repeat = add_random(&cases, splits ? &cases.queries : &cases.targets, length);
    for (size_t at = period; at < length; at++)
        repeat[at] = repeat[at - period];
    for (size_t at = 0; at < 2 * half; at += half)
        memcpy(halves + at, repeat + random_between(&self->rng, 0, period), half);
    for (size_t changes = random_between(&self->rng, 0, 12); changes > 0; changes--)
        random_letters(&self->rng, "ACGT", repeat + random_between(&self->rng, 0, length - 3), 3);
    if (one_in(self, 2))
        invert(repeat, length);
    adiag_filter filter;
    const adiag_hits hits = splits ? ADIAG_HITS_SPLIT : ADIAG_HITS_ALL;
    const adiag_align_options options = any_options(self, &cases, hits, half, &filter);
    filter.min_score = mode == MODE_LOCAL ? 80 : -300;
    filter.max_evalue = ADIAG_UNSET;
    compare(self, &cases, options, one_in(self, 2));
}
