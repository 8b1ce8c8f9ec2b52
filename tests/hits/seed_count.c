/* The seed count is forced onto small searches, whose rows must be those of a full fill. */
#include "base/numbers.h"
#include "runtime/context.h"
#include "support/harness.h"
#include "support/oracle.h"
#include "support/sample.h"

#include <stdio.h>
#include <string.h>

typedef struct seed_test {
    adiag_context *seeded, *filled;
    random_source rng;
    int round;
    size_t rows;
} seed_test;

static bool one_in(seed_test *self, size_t cases)
{
    return random_between(&self->rng, 1, cases) == 1;
}

static void describe(const adiag_alignment *row, char *text, size_t size)
{
    if (!row) {
        (void)snprintf(text, size, "nothing");
        return;
    }
    const int used =
        snprintf(text, size, "%zu:%zu-%zu %c %zu:%zu-%zu score %g role %d quality %d ", row->query,
                 row->query_start, row->query_end, row->reverse ? '-' : '+', row->target,
                 row->target_start, row->target_end, row->score, row->role, row->mapping_quality);
    write_cigar(row, text + used, size - (size_t)used);
}

static size_t compare(seed_test *self, const sample *cases, const adiag_align_options *options,
                      aligning_call function)
{
    adiag_batch batch = batch_of(cases);
    if (function == adiag_align_all_vs_all)
        batch = (adiag_batch){sizeof batch,
                              batch.queries,
                              batch.query_count,
                              batch.queries,
                              batch.query_count,
                              NULL,
                              0};
    forced_shortcuts *forced = &self->seeded->shortcuts.forced;
    *forced = (forced_shortcuts){.seed_count = true, .part_letters = one_in(self, 4) ? 700 : 0};
    adiag_results *found = NULL, *wanted = NULL;
    MUST(function(self->seeded, cases->scoring, &batch, options, &found, &error));
    MUST(function(self->filled, cases->scoring, &batch, options, &wanted, &error));
    const size_t count = adiag_results_count(wanted);
    for (size_t index = 0; index <= count; index++) {
        char one[4096], other[4096];
        describe(adiag_results_get(found, index), one, sizeof one);
        describe(adiag_results_get(wanted, index), other, sizeof other);
        if (strcmp(one, other) != 0)
            fail_test("round %d, row %zu: %s, not %s", self->round, index, one, other);
    }
    cr_assert_eq(adiag_results_were_cut(found), adiag_results_were_cut(wanted));
    adiag_results_free(found);
    adiag_results_free(wanted);
    self->rows += count;
    return count;
}

static void run_rounds(void (*scenario)(seed_test *), int rounds, bool on_gpu)
{
    seed_test self = {0};
    adiag_context_options options = ADIAG_CONTEXT_OPTIONS_INIT;
    options.device = ADIAG_DEVICE_CPU;
    options.threads = 1;
    options.no_pruning = true;
    MUST(adiag_context_create(&options, &self.filled, &error));
    if (on_gpu) {
        need_gpu();
        options.device = ADIAG_DEVICE_GPU;
        rounds /= gpu_is_emulated() ? 40 : 2;
    }
    options.threads = 2;
    options.no_pruning = false;
    MUST(adiag_context_create(&options, &self.seeded, &error));
    for (; self.round < rounds * test_scale(); self.round++) {
        self.rng = (random_source){(uint64_t)self.round + 1};
        scenario(&self);
    }
    cr_assert_gt(self.rows, (size_t)rounds / 2);
    cr_assert_gt(adiag_context_usage(self.seeded)->seeded_queries, rounds / 3.0);
    adiag_context_free(self.seeded);
    adiag_context_free(self.filled);
}

#define SEED_TEST(name, rounds)          \
    static void name(seed_test *self);   \
    Test(cpu, name)                      \
    {                                    \
        run_rounds(name, rounds, false); \
    }                                    \
    Test(gpu, name)                      \
    {                                    \
        run_rounds(name, rounds, true);  \
    }                                    \
    static void name(seed_test *self)

/* Writes letters at a place, round the origin if need be. */
static void paste(char *target, size_t length, size_t at, const char *letters, size_t count)
{
    for (size_t done = 0; done < count; done++)
        target[(at + done) % length] = letters[done];
}

/* A copy with one edit in each of so many steps. 'X', 'D' and 'I' are as in a CIGAR, and 'J' is an
 * insertion of two letters, which may spoil two seeds. */
static size_t spoil(adiag_sequence query, char kind, size_t first, size_t step, size_t edits,
                    char *out)
{
    size_t length = 0;
    for (size_t at = 0; at < query.length; at++) {
        const bool edited =
            step > 0 && at >= first && (at - first) % step == 0 && (at - first) / step < edits;
        const char other = query.letters[at] == 'A' ? 'C' : 'A';
        if (edited && (kind == 'X' || kind == 'D'))
            out[length++] = other;
        if (!edited || kind == 'D')
            out[length++] = query.letters[at];
        at += edited && kind == 'J';
    }
    return length;
}

/* Makes so many letters N: a run of them, or one in each of a few seeds. */
static void blur(seed_test *self, char *letters, size_t length, size_t count)
{
    const size_t step = one_in(self, 3) ? 1 : random_between(&self->rng, 7, 12);
    for (size_t at = random_between(&self->rng, 10, length / 2); at < length && count-- > 0;
         at += step)
        letters[at] = 'N';
}

/* The filter is set to just what the spoiled copy has. */
SEED_TEST(hits_at_the_edge_of_a_filter, 600)
{
    sample cases = sample_of(
        &self->rng, one_in(self, 3)
                        ? dna_scoring(one_in(self, 2) ? MODE_LOCAL : MODE_GLOCAL, 2, 6, 0, 2)
                        : dna_scoring(one_in(self, 4) ? MODE_GLOCAL : MODE_LOCAL, 2, 3, 5, 2));
    cases.alphabet = "ACGT";
    const size_t m = random_between(&self->rng, 40, 120), n = 1500, step = one_in(self, 3) ? 6 : 7;
    char *query = add_random(&cases, &cases.queries, m);
    char *target = add_random(&cases, &cases.targets, n), copy[256];
    const char kind = "XXDIJ"[random_between(&self->rng, 0, 4)];
    const size_t length =
        spoil(cases.queries.items[0], kind, random_between(&self->rng, 3, 12),
              kind == 'J' ? 2 * step : step, random_between(&self->rng, 1, m / step - 1), copy);
    if (one_in(self, 3))
        blur(self, copy, length, random_between(&self->rng, 1, 8));
    else if (one_in(self, 4))
        blur(self, query, m, random_between(&self->rng, 1, 8));
    if (one_in(self, 2))
        adiag_reverse_complement(copy, length, copy);
    const size_t places[] = {0, n - length, n - length / 2, random_between(&self->rng, 0, n)};
    const size_t place = random_between(&self->rng, 0, 5);
    paste(target, n, places[MIN(place, 3)], copy, length);

    adiag_filter filter = ADIAG_FILTER_INIT;
    filter.min_score = 20;
    filter.min_identity = one_in(self, 2) ? 90 : 0; /* which may leave out the unknown columns */
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.filter = &filter;
    options.top = 1;
    options.topology = one_in(self, 2) ? ADIAG_CIRCULAR : ADIAG_LINEAR;
    const adiag_batch batch = batch_of(&cases);
    adiag_results *best = NULL;
    MUST(adiag_search(self->filled, cases.scoring, &batch, &options, &best, &error));
    const adiag_alignment *row = adiag_results_get(best, 0);
    if (row && one_in(self, 2)) {
        filter.min_score = row->score;
    } else if (row) {
        filter.min_identity = adiag_percent(adiag_identity(row, ADIAG_IDENTITY_OF_ALIGNMENT, m, n));
        filter.min_coverage = adiag_percent(adiag_query_coverage(row, m));
    }
    options.top = one_in(self, 3) ? 1 : ADIAG_TOP_DEFAULT;
    cr_assert(compare(self, &cases, &options, adiag_search) > 0 || !row);
    adiag_results_free(best);
    sample_free(&cases);
}

/* The copy has N over the same letters of every seed. Gaps that cost nothing to extend leave the
 * count only the identity to go by. */
SEED_TEST(copies_with_uncalled_bases_in_every_seed, 84)
{
    sample cases = sample_of(&self->rng, dna_scoring(MODE_LOCAL, 2, 1, 50, 0));
    cases.alphabet = "ACGT";
    const size_t step = 7, m = 20 * step, n = 2000, run = 1 + (size_t)self->round % 3;
    char *query = add_random(&cases, &cases.queries, m);
    char *copy = add_random(&cases, &cases.targets, n) + random_between(&self->rng, 0, n - m);
    memcpy(copy, query, m);
    for (size_t at = step + (size_t)self->round % step; at + 2 * step < m; at += step) {
        memset(query + at, "ACGT"[self->round % 4], run);
        memset(copy + at, 'N', run);
    }
    adiag_filter filter = ADIAG_FILTER_INIT;
    filter.min_score = 50;
    filter.min_identity = 100;
    filter.min_coverage = 60;
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.filter = &filter;
    cr_assert_eq(compare(self, &cases, &options, adiag_search), 1);
    sample_free(&cases);
}

/* Short seeds of a long query hit every band by chance, so that only the cost of drift tells the
 * copy from them. Its gaps all go one way, and the filter is set to just what it scores. */
SEED_TEST(noisy_copies_among_dense_hits, 80)
{
    sample cases = sample_of(&self->rng, dna_scoring(MODE_LOCAL, 2, 3, 5, 2));
    cases.alphabet = "ACGT";
    const size_t m = 600, n = 3000, step = random_between(&self->rng, 7, 10);
    add_random(&cases, &cases.queries, m);
    char *target = add_random(&cases, &cases.targets, n), copy[2 * 600];
    const char kind = "XDIJ"[self->round % 4];
    const size_t length =
        spoil(cases.queries.items[0], kind, 2 + step - 1, kind == 'J' ? 2 * step : step,
              random_between(&self->rng, 20, 70), copy);
    paste(target, n, random_between(&self->rng, 0, n - length), copy, length);
    adiag_filter filter = ADIAG_FILTER_INIT;
    const adiag_batch batch = batch_of(&cases);
    adiag_results *best = NULL;
    MUST(adiag_search(self->filled, cases.scoring, &batch, NULL, &best, &error));
    filter.min_score = adiag_results_get(best, 0)->score;
    adiag_results_free(best);
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.filter = &filter;
    cr_assert_eq(compare(self, &cases, &options, adiag_search), 1);
    sample_free(&cases);
}

static sample any_sample(seed_test *self)
{
    const size_t modes[] = {MODE_LOCAL,  MODE_LOCAL,  MODE_LOCAL,
                            MODE_GLOCAL, MODE_GLOCAL, random_between(&self->rng, 0, 15)};
    const size_t mode = modes[random_between(&self->rng, 0, COUNT_OF(modes) - 1)];
    adiag_scoring_options options = ADIAG_SCORING_OPTIONS_INIT;
    options.alphabet = ADIAG_ALPHABET_DNA;
    options.preset = one_in(self, 4) ? "water" : "blast";
    options.wildcards =
        one_in(self, 5) ? (adiag_wildcards)random_between(&self->rng, 1, 3) : ADIAG_WILDCARDS_NONE;
    sample cases = sample_of(&self->rng, one_in(self, 5) ? random_dna_scoring(&self->rng, mode)
                                                         : scoring_in_mode(options, mode));
    cases.alphabet = one_in(self, 8) ? "AAAATTTCG" : "ACGT";
    return cases;
}

/* Copies of the queries, whole or in part, near each other, overlapping and in tandem. */
static void plant_copies(seed_test *self, const sample *cases, char *target, size_t length)
{
    size_t at = one_in(self, 3) ? length - MIN(length, 30) : random_between(&self->rng, 0, length);
    for (size_t copies = random_between(&self->rng, 0, 6); copies-- > 0;) {
        adiag_sequence model =
            cases->queries.items[random_between(&self->rng, 0, cases->queries.count - 1)];
        const size_t skipped =
            one_in(self, 3) ? random_between(&self->rng, 0, model.length / 2) : 0;
        model = (adiag_sequence){model.letters + (one_in(self, 2) ? skipped : 0),
                                 model.length - skipped};
        char copy[256];
        related_letters(&self->rng, cases->alphabet, model,
                        random_between(&self->rng, 0, 3) * random_between(&self->rng, 0, 5), copy,
                        model.length);
        if (one_in(self, 3))
            adiag_reverse_complement(copy, model.length, copy);
        paste(target, length, at, copy, model.length);
        at += one_in(self, 3) ? random_between(&self->rng, 0, length)
                              : random_between(&self->rng, model.length / 2, model.length);
    }
}

static void sprinkle_codes(seed_test *self, char *letters, size_t length)
{
    for (size_t count = one_in(self, 4) ? length / 40 + 1 : 0; count-- > 0;)
        letters[one_in(self, 4) ? 0 : random_between(&self->rng, 0, length - 1)] =
            "NNRY"[count % 4];
}

static void add_sequences(seed_test *self, sample *cases)
{
    for (size_t count = one_in(self, 40) ? 16 : random_between(&self->rng, 1, 4); count-- > 0;) {
        const size_t m = random_between(&self->rng, 20, 150),
                     period = random_between(&self->rng, 3, 60);
        char *query = cases->queries.count && one_in(self, 3)
                          ? add_related(cases, &cases->queries, cases->queries.items[0], 3, m)
                          : add_random(cases, &cases->queries, m);
        for (size_t at = one_in(self, 5) ? period : m; at < m; at++)
            query[at] = query[at - period];
        sprinkle_codes(self, query, m);
    }
    const bool many = one_in(self, 20);
    for (size_t count = many ? 260 : random_between(&self->rng, 1, 4); count-- > 0;) {
        const size_t n = many || one_in(self, 3) ? random_between(&self->rng, 1, 200)
                                                 : random_between(&self->rng, 500, 3000);
        char *target = add_random(cases, &cases->targets, n);
        plant_copies(self, cases, target, n);
        sprinkle_codes(self, target, n);
    }
}

SEED_TEST(assemblies_against_genes, 200)
{
    sample cases = sample_of(&self->rng, dna_scoring(MODE_LOCAL, 2, 3, 5, 2));
    cases.alphabet = "ACGT";
    add_sequences(self, &cases);
    const sequence_list genes = cases.queries;
    cases.queries = cases.targets;
    cases.targets = genes;
    adiag_filter filter = ADIAG_FILTER_INIT;
    filter.min_identity = (double)random_between(&self->rng, 90, 100);
    filter.min_target_coverage = (double)random_between(&self->rng, 50, 100);
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.filter = &filter;
    options.top = random_between(&self->rng, 0, 2);
    options.strand =
        one_in(self, 4) ? (adiag_strand)random_between(&self->rng, 0, 1) : ADIAG_STRAND_BOTH;
    options.mapping_quality = one_in(self, 4);
    compare(self, &cases, &options, one_in(self, 5) ? adiag_align : adiag_search);
    sample_free(&cases);
}

SEED_TEST(searches_of_repeats_and_unknown_letters, 800)
{
    sample cases = any_sample(self);
    add_sequences(self, &cases);
    const adiag_scoring_values *values = adiag_scoring_describe(cases.scoring);
    const bool has_places = values->mode == ADIAG_MODE_LOCAL || values->mode == ADIAG_MODE_GLOCAL;
    const double match = adiag_scoring_substitution(cases.scoring, 'A', 'A');
    adiag_filter filter = ADIAG_FILTER_INIT;
    if (one_in(self, 2)) {
        filter.min_identity = (double)random_between(&self->rng, 88, 100);
        filter.min_coverage = one_in(self, 5) ? 0 : (double)random_between(&self->rng, 40, 100);
        filter.max_drop = fabs(match) * (one_in(self, 2) ? 6 : 200);
    }
    if (one_in(self, 2))
        filter.min_score =
            match * (double)cases.queries.items->length * (one_in(self, 2) ? 0.8 : 0.3);
    else if (one_in(self, 2))
        filter.max_evalue = INFINITY;
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.filter = &filter;
    options.top = one_in(self, 2) ? 1 : random_between(&self->rng, 0, 3);
    options.strand =
        one_in(self, 4) ? (adiag_strand)random_between(&self->rng, 0, 1) : ADIAG_STRAND_BOTH;
    options.mapping_quality = one_in(self, 2);
    options.score_only = filter.min_identity == 0 && one_in(self, 6);
    if (has_places && !isnan(filter.min_score) && !options.score_only && one_in(self, 4))
        options.hits = ADIAG_HITS_ALL;
    bool circular[260];
    for (size_t at = 0; at < COUNT_OF(circular); at++)
        circular[at] = one_in(self, 2);
    options.circular = one_in(self, 2) ? circular : NULL;
    compare(self, &cases, &options,
            one_in(self, 5) ? (one_in(self, 2) ? adiag_align : adiag_align_all_vs_all)
                            : adiag_search);
    sample_free(&cases);
}
