/* The public calls against the reference: strands, empty sequences, windows, chunks and search. */
#include "conformance/suite.h"

#include "core/recurrence.h"
#include "core/scoring.h"

#include <stdlib.h>
#include <string.h>

static adiag_alignment *expect_all(sample *cases, adiag_strand strand, size_t *count)
{
    const adiag_batch batch = batch_of(cases);
    *count = batch.pairs ? batch.pair_count : batch.query_count * batch.target_count;
    adiag_alignment *expected = scratch(cases, *count, sizeof *expected);
    for (size_t at = 0; at < *count; at++) {
        const adiag_pair which =
            batch.pairs ? batch.pairs[at]
                        : (adiag_pair){at / batch.target_count, at % batch.target_count};
        expected[at] = reference_alignment(cases->scoring, batch.queries[which.query],
                                           batch.targets[which.target], strand, &cases->memory);
        expected[at].query = which.query;
        expected[at].target = which.target;
    }
    return expected;
}

static void compare(const engine_list *engines, const sample *cases, aligning_call function,
                    adiag_align_options options, const adiag_alignment *expected, size_t count)
{
    const adiag_batch batch = batch_of(cases);
    for (size_t turn = 0; turn < 2 * engines->count; turn++) {
        const tested_engine *one = &engines->all[turn / 2];
        options.score_only = turn % 2;
        adiag_results *results = NULL;
        MUST(function(one->context, cases->scoring, &batch, &options, &results, &error));
        cr_assert_eq(adiag_results_count(results), count, "%s gave %zu results, not %zu", one->name,
                     adiag_results_count(results), count);
        for (size_t at = 0; at < count; at++) {
            const adiag_alignment *found = adiag_results_get(results, at);
            if (found->query != expected[at].query || found->target != expected[at].target)
                fail_test("%s: result %zu is for %zu and %zu, not %zu and %zu", one->name, at,
                          found->query, found->target, expected[at].query, expected[at].target);
            check_alignment(one->name, cases->scoring, batch.queries[found->query],
                            batch.targets[found->target], found, &expected[at],
                            !options.score_only);
        }
        adiag_results_free(results);
    }
}

static adiag_align_options random_strand(sample *cases)
{
    static const adiag_strand strands[] = {ADIAG_STRAND_FORWARD, ADIAG_STRAND_REVERSE,
                                           ADIAG_STRAND_BOTH, ADIAG_STRAND_BOTH};
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.strand = ADIAG_STRAND_FORWARD;
    if (adiag_scoring_describe(cases->scoring)->alphabet == ADIAG_ALPHABET_DNA)
        options.strand = strands[random_between(cases->rng, 0, 3)];
    return options;
}

/* Frees the sample. */
static void check_align(const engine_list *engines, sample *cases)
{
    const adiag_align_options options = random_strand(cases);
    size_t count = 0;
    const adiag_alignment *expected = expect_all(cases, options.strand, &count);
    compare(engines, cases, adiag_align, options, expected, count);
    sample_free(cases);
}

SCENARIO(strands_and_empty_sequences_in_every_mode, CONTEXTS, ROOMY)
{
    for (size_t mode = 0; mode < MODE_COUNT; mode++) {
        sample cases = sample_of(&engines->rng, random_dna_scoring(&engines->rng, mode));
        for (size_t count = 0; count < 7; count++) {
            add_random(&cases, &cases.queries,
                       count < 2 ? count : random_between(cases.rng, 2, 40));
            add_random(&cases, &cases.targets,
                       count > 4 ? 6 - count : random_between(cases.rng, 2, 40));
        }
        check_align(engines, &cases);
    }
}

SCENARIO(lists_of_pairs_in_many_chunks, CONTEXTS, TIGHT)
{
    const size_t mode = random_mode(&engines->rng);
    sample cases = sample_of(&engines->rng, random_dna_scoring(&engines->rng, mode));
    for (size_t count = 0; count < 2500; count++) {
        const size_t m = random_between(cases.rng, 0, 20);
        add_random_pair(&cases, m, random_between(cases.rng, 0, count < 400 ? 500 : 20));
        if (count % 5 == 0)
            add_pair(&cases, random_between(cases.rng, 0, count), count / 2);
    }
    check_align(engines, &cases);
}

/* Plants a read several times, so that windows tie, each time with the same long gap. */
static void plant(sample *cases, adiag_sequence read, char *target, size_t length)
{
    const size_t gap =
        random_between(cases->rng, 0, 1) ? random_between(cases->rng, 1, read.length) : 0;
    const size_t half = read.length / 2;
    for (size_t copies = random_between(cases->rng, 0, 3); copies > 0; copies--) {
        char *place = target + random_between(cases->rng, 0, length - read.length - gap);
        char *reversed = random_between(cases->rng, 0, 2) ? NULL : reverse_complement(read);
        const char *letters = reversed ? reversed : read.letters;
        memcpy(place, letters, half);
        memcpy(place + half + gap, letters + half, read.length - half);
        free(reversed);
    }
}

static void reads_and_a_genome(engine_list *engines, size_t turn, bool long_query)
{
    const size_t whole_read =
        long_query ? ADIAG_FREE_QUERY_START | ADIAG_FREE_QUERY_END : MODE_GLOCAL;
    const size_t mode = turn % 2 ? MODE_LOCAL : whole_read;
    sample cases = sample_of(&engines->rng, turn < 4 ? dna_scoring(mode, 2, 3, 1, 1)
                                                     : random_dna_scoring(&engines->rng, mode));
    const size_t length = random_between(cases.rng, 3000, 5000);
    char *genome = add_random(&cases, long_query ? &cases.queries : &cases.targets, length);
    for (size_t reads = turn % 4 < 2 ? 1 : 12; reads > 0; reads--) {
        const size_t m = random_between(cases.rng, 1, 30);
        const char *read = add_random(&cases, long_query ? &cases.targets : &cases.queries, m);
        plant(&cases, (adiag_sequence){read, m}, genome, length);
    }
    check_align(engines, &cases);
}

SCENARIO(short_reads_on_a_long_target, CONTEXTS, ROOMY)
{
    for (size_t turn = 0; turn < 8; turn++)
        reads_and_a_genome(engines, turn, false);
}

SCENARIO(a_long_query_on_short_targets, CONTEXTS, ROOMY)
{
    for (size_t turn = 2; turn < 6; turn++)
        reads_and_a_genome(engines, turn, true);
}

static size_t keep_hits(const sample *cases, const adiag_align_options *options,
                        adiag_alignment *all, size_t count)
{
    sort_as_search(all, count);
    size_t kept = 0;
    size_t of_query = 0;
    for (size_t at = 0; at < count; at++) {
        const adiag_alignment one = all[at];
        of_query = at % cases->targets.count ? of_query : 0;
        if (!cases->queries.items[one.query].length || !cases->targets.items[one.target].length ||
            (one.score <= 0 && may_be_empty(&cases->scoring->scheme)) ||
            one.score < options->filter->min_score || of_query++ >= options->top)
            continue;
        all[kept++] = one;
    }
    return kept;
}

static void search_sample(engine_list *engines, size_t mode, size_t targets, size_t longest)
{
    sample cases = sample_of(&engines->rng, random_scoring(&engines->rng, mode));
    for (size_t count = 0; count < 4; count++)
        add_random(&cases, &cases.queries, count == 1 ? 0 : random_between(cases.rng, 1, 16));
    for (size_t count = 0; count < targets; count++)
        add_related(&cases, &cases.targets, cases.queries.items[count % 4], 30,
                    count == targets / 2 ? longest : random_between(cases.rng, 0, 30));

    adiag_align_options options = random_strand(&cases);
    size_t count = 0;
    adiag_alignment *expected = expect_all(&cases, options.strand, &count);
    if (targets > 256)
        compare(engines, &cases, adiag_align, options, expected, count);
    options.top = random_between(cases.rng, 0, 4) ? random_between(cases.rng, 1, 12) : SIZE_MAX;
    adiag_filter filter = ADIAG_FILTER_INIT;
    filter.max_evalue = INFINITY;
    options.filter = &filter;
    if (random_between(cases.rng, 0, 2) == 0)
        filter.min_score = expected[random_between(cases.rng, 0, count - 1)].score;
    count = keep_hits(&cases, &options, expected, count);
    compare(engines, &cases, adiag_search, options, expected, count);
    sample_free(&cases);
}

SCENARIO(searches_of_few_targets_in_every_mode, CONTEXTS, ROOMY)
{
    for (size_t turn = 0; turn < MODE_COUNT + 4; turn++)
        search_sample(engines, MIN(turn, MODE_LOCAL),
                      turn % 5 ? random_between(&engines->rng, 2, 24) : 1, 40);
}

SCENARIO(searches_of_many_targets, CONTEXTS, ROOMY)
{
    /* A target too long to be ranked with the rest would take the emulator a minute. */
    search_sample(engines, MODE_LOCAL, 300, gpu_is_emulated() ? 600 : 66000);
    for (int turn = 0; turn < 3; turn++)
        search_sample(engines, random_mode(&engines->rng), random_between(&engines->rng, 280, 600),
                      200);
}

SCENARIO(searches_in_many_chunks, CONTEXTS, TIGHT)
{
    search_sample(engines, MODE_LOCAL, 3000, 2000);
}

/* The columns of cases.tsv. */
enum { ID, KIND, MODE, QUERY, TARGET, SCORING, OPEN, EXTEND, SCORE, COLUMNS = SCORE + 6 };

static adiag_scoring *scoring_of_row(char **row)
{
    const size_t mode = strcmp(row[MODE], "local") == 0    ? MODE_LOCAL
                        : strcmp(row[MODE], "global") == 0 ? MODE_GLOBAL
                        : strcmp(row[MODE], "glocal") == 0 ? MODE_GLOCAL
                                                           : MODE_SEMI_GLOBAL;
    adiag_scoring_options options = ADIAG_SCORING_OPTIONS_INIT;
    options.matrix = row[SCORING];
    options.gap_open = strtod(row[OPEN], NULL);
    options.gap_extend = strtod(row[EXTEND], NULL);
    const char *comma = strchr(row[SCORING], ',');
    return comma ? dna_scoring(mode, strtod(row[SCORING], NULL), strtod(comma + 1, NULL),
                               options.gap_open, options.gap_extend)
                 : scoring_in_mode(options, mode);
}

static void check_row(const engine_list *engines, char **row)
{
    sample cases = {.scoring = scoring_of_row(row)};
    adiag_sequence query = {row[QUERY], strlen(row[QUERY])};
    adiag_sequence target = {row[TARGET], strlen(row[TARGET])};
    cases.queries = (sequence_list){.items = &query, .count = 1};
    cases.targets = (sequence_list){.items = &target, .count = 1};
    size_t count = 0;
    const adiag_alignment *made = expect_all(&cases, ADIAG_STRAND_FORWARD, &count);
    const size_t first = made->cigar_length > 0;
    const double numbers[] = {made->score, (double)(made->query_start + first),
                              (double)made->query_end, (double)(made->target_start + first),
                              (double)made->target_end};
    for (size_t at = 0; at < COUNT_OF(numbers); at++)
        cr_assert_eq(numbers[at], strtod(row[SCORE + at], NULL), "%s, column %zu is %g", row[ID],
                     SCORE + at + 1, numbers[at]);
    char cigar[1024];
    write_cigar(made, cigar, sizeof cigar);
    cr_assert_str_eq(cigar, row[COLUMNS - 1], "%s has the CIGAR %s", row[ID], cigar);
    compare(engines, &cases, adiag_align, (adiag_align_options)ADIAG_ALIGN_OPTIONS_INIT, made, 1);
    sample_free(&cases);
}

SCENARIO(cases_that_other_aligners_get_wrong, CONTEXTS, ROOMY)
{
    char *text = read_source_file("tests/conformance/cases.tsv");
    size_t rows = 0;
    for (char *rest = strchr(text, '\n') + 1; *rest; rows++) {
        char *row[COLUMNS];
        for (size_t column = 0; column < COLUMNS; column++)
            row[column] = strsep(&rest, "\t\n");
        check_row(engines, row);
    }
    cr_assert_eq(rows, 56);
    free(text);
}
