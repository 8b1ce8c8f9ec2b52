#include "support/oracle.h"
#include "base/numbers.h"
#include "core/scoring.h"
#include "support/harness.h"
#include "support/reference.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *reverse_complement(adiag_sequence forward)
{
    static const char pairs[] = "ATCGGCTAUARYYRKMMKBVVBDHHDSSWWNNXN";
    char *reversed = must_allocate(forward.length + 1, 1);
    for (size_t at = 0; at < forward.length; at++)
        for (const char *match = pairs; *match; match += 2)
            if (*match == toupper(forward.letters[at]))
                reversed[forward.length - 1 - at] = match[1];
    return reversed;
}

adiag_alignment path_as_alignment(const adiag_scoring *scoring, const path *found)
{
    return (adiag_alignment){.score = unscaled(scoring, found->score),
                             .query_start = (size_t)found->query_start,
                             .query_end = (size_t)found->query_end,
                             .target_start = (size_t)found->target_start,
                             .target_end = (size_t)found->target_end,
                             .cigar = found->runs,
                             .cigar_length = found->run_count};
}

static adiag_alignment forward_alignment(const adiag_scoring *scoring, adiag_sequence query,
                                         adiag_sequence target, arena *runs)
{
    uint8_t *codes = must_allocate(query.length + target.length, 1);
    for (size_t at = 0; at < query.length; at++)
        codes[at] = scoring->alphabet.code[(uint8_t)query.letters[at]];
    for (size_t at = 0; at < target.length; at++)
        codes[query.length + at] = scoring->alphabet.code[(uint8_t)target.letters[at]];
    monitor silent = {0};
    const job work = {.scheme = &scoring->scheme, .codes = codes, .monitor = &silent};
    const pair whole = {{0, (int32_t)query.length}, {query.length, (int32_t)target.length}};
    engine reference = reference_engine();
    path found;
    const align_request wanted = {runs ? TASK_PATH : TASK_SCORE, &whole, NULL, 1, &found, runs};
    MUST(reference.align(&reference, &work, &wanted, &error));
    free(codes);
    return path_as_alignment(scoring, &found);
}

static bool is_identity(const adiag_scoring_values *values, char query, char target)
{
    const char letter = canonical_letter(values->alphabet, query);
    return letter == canonical_letter(values->alphabet, target) &&
           (values->alphabet == ADIAG_ALPHABET_PROTEIN || strchr("ACGT", letter));
}

/* Ends the test unless the CIGAR fits its spans, tells = from X, and adds up to the score. */
static void check_rescoring(const adiag_scoring *scoring, adiag_sequence query,
                            adiag_sequence target, const adiag_alignment *found)
{
    const adiag_scoring_values *values = adiag_scoring_describe(scoring);
    char *reversed = found->reverse ? reverse_complement(query) : NULL;
    const char *rows = reversed ? reversed : query.letters;
    const size_t first = found->reverse ? query.length - found->query_end : found->query_start;
    size_t i = first;
    size_t j = found->target_start;
    double score = 0;
    for (size_t at = 0; at < found->cigar_length; at++) {
        const adiag_run run = found->cigar[at];
        const size_t down = run.op == 'D' ? 0 : run.length;
        const size_t across = run.op == 'I' ? 0 : run.length;
        if (run.length == 0 || (at && run.op == found->cigar[at - 1].op) ||
            i + down > query.length || j + across > target.length)
            fail_test("run %zu of the CIGAR is empty, repeats its kind or leaves the pair", at);
        if (down != across)
            score -= values->gap_open + run.length * values->gap_extend;
        for (size_t step = 0; step < MIN(down, across); step++) {
            score += adiag_scoring_substitution(scoring, rows[i + step], target.letters[j + step]);
            if (run.op !=
                (is_identity(values, rows[i + step], target.letters[j + step]) ? '=' : 'X'))
                fail_test("run %zu of the CIGAR is wrongly %c", at, run.op);
        }
        i += down;
        j += across;
    }
    free(reversed);
    if (i - first != found->query_end - found->query_start || j != found->target_end)
        fail_test("the CIGAR does not fill its spans");
    if (fabs(score - found->score) > 0.005)
        fail_test("the CIGAR scores %.2f, not %.2f", score, found->score);
}

adiag_alignment reference_alignment(const adiag_scoring *scoring, adiag_sequence query,
                                    adiag_sequence target, adiag_strand strand, arena *runs)
{
    adiag_alignment best = {.score = -INFINITY};
    if (strand != ADIAG_STRAND_REVERSE)
        best = forward_alignment(scoring, query, target, runs);
    if (strand != ADIAG_STRAND_FORWARD) {
        char *letters = reverse_complement(query);
        adiag_alignment other =
            forward_alignment(scoring, (adiag_sequence){letters, query.length}, target, runs);
        free(letters);
        other.reverse = true;
        if (other.cigar_length) {
            const size_t start = query.length - other.query_end;
            other.query_end = query.length - other.query_start;
            other.query_start = start;
        }
        if (other.score > best.score)
            best = other;
    }
    check_rescoring(scoring, query, target, &best);
    return best;
}

static int by_query_score_target(const void *left, const void *right)
{
    const adiag_alignment *one = left;
    const adiag_alignment *other = right;
    if (one->query != other->query)
        return one->query < other->query ? -1 : 1;
    if (one->score != other->score)
        return one->score > other->score ? -1 : 1;
    return one->target < other->target ? -1 : 1;
}

void sort_as_search(adiag_alignment *rows, size_t count)
{
    qsort(rows, count, sizeof *rows, by_query_score_target);
}

void write_cigar(const adiag_alignment *alignment, char *text, size_t size)
{
    snprintf(text, size, "*");
    size_t used = 0;
    for (size_t at = 0; at < alignment->cigar_length && used < size; at++)
        used += (size_t)snprintf(text + used, size - used, "%u%c", alignment->cigar[at].length,
                                 alignment->cigar[at].op);
}

static void describe(const adiag_alignment *one, char *text, size_t size)
{
    char cigar[600];
    write_cigar(one, cigar, sizeof cigar);
    snprintf(text, size, "%.2f %c query %zu-%zu target %zu-%zu %s", one->score,
             one->reverse ? '-' : '+', one->query_start, one->query_end, one->target_start,
             one->target_end, cigar);
}

static bool agree(const adiag_alignment *one, const adiag_alignment *other)
{
    bool same = one->score == other->score && one->reverse == other->reverse &&
                one->query_start == other->query_start && one->query_end == other->query_end &&
                one->target_start == other->target_start && one->target_end == other->target_end &&
                one->cigar_length == other->cigar_length;
    for (size_t at = 0; same && at < one->cigar_length; at++)
        same = one->cigar[at].length == other->cigar[at].length &&
               one->cigar[at].op == other->cigar[at].op;
    return same;
}

void check_alignment(const char *who, const adiag_scoring *scoring, adiag_sequence query,
                     adiag_sequence target, const adiag_alignment *found,
                     const adiag_alignment *expected, bool traced)
{
    const adiag_alignment untraced = {.score = expected->score, .reverse = expected->reverse};
    if (agree(found, traced ? expected : &untraced))
        return;
    char lines[2][800];
    describe(found, lines[0], sizeof lines[0]);
    describe(expected, lines[1], sizeof lines[1]);
    const adiag_scoring_values *values = adiag_scoring_describe(scoring);
    fail_test("%s, %s, %zu by %zu letters\n%s, free ends %u, matrix %s, +%g/-%g, gap %g + %gk\n"
              "found    %s\nexpected %s\nquery  %.*s\ntarget %.*s",
              who, traced ? "traced" : "score only", query.length, target.length,
              values->mode == ADIAG_MODE_LOCAL ? "local" : "global", values->free_ends,
              values->matrix ? values->matrix : "none", values->match, values->mismatch,
              values->gap_open, values->gap_extend, lines[0], lines[1], (int)MIN(query.length, 100),
              query.letters, (int)MIN(target.length, 100), target.letters);
}

bool oracle_passes(const adiag_scoring *scoring, const adiag_filter *filter,
                   const adiag_alignment *row, const adiag_sequence *query,
                   const adiag_sequence *target)
{
    const adiag_statistics chance = adiag_alignment_statistics(
        scoring, row, query, target, filter->database_letters, filter->database_sequences);
    const adiag_fraction identity =
        adiag_identity(row, filter->identity_of, query->length, target->length);
    return !(row->score < filter->min_score || chance.evalue > filter->max_evalue ||
             adiag_percent(identity) < filter->min_identity ||
             adiag_percent(adiag_query_coverage(row, query->length)) < filter->min_coverage);
}
