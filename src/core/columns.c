/* The public functions that read counts and text off an alignment. */
#include "core/columns.h"

#include "base/digits.h"
#include "base/numbers.h"

#include <string.h>

static size_t run_count(const adiag_alignment *alignment)
{
    return alignment ? alignment->cigar_length : 0;
}

static adiag_unknown unknown_of(const adiag_alignment *alignment)
{
    return alignment ? alignment->unknown : (adiag_unknown){0};
}

adiag_columns adiag_count_columns(const adiag_alignment *alignment)
{
    adiag_columns counts = {0};
    for (size_t index = 0; index < run_count(alignment); index++) {
        const adiag_run run = alignment->cigar[index];
        counts.all += run.length;
        counts.matches += run.op == '=' ? run.length : 0;
        counts.mismatches += run.op == 'X' ? run.length : 0;
        counts.gap_opens += run.op == 'I' || run.op == 'D';
    }
    const adiag_unknown unknown = unknown_of(alignment);
    counts.gap_letters = counts.all - counts.matches - counts.mismatches;
    counts.matches -= unknown.matched;
    counts.known =
        counts.all - unknown.matched - unknown.mismatched - unknown.inserted - unknown.deleted;
    return counts;
}

double adiag_percent(adiag_fraction fraction)
{
    return fraction.whole ? 100.0 * (double)fraction.part / (double)fraction.whole : 0;
}

void add_identity_counts(identity_counts *sums, const adiag_alignment *alignment)
{
    const adiag_columns counts = adiag_count_columns(alignment);
    sums->matches += counts.matches;
    sums->columns += counts.known;
    sums->dna_query = alignment && alignment->dna_query;
    sums->dna_target = alignment && translates_target(alignment);
    sums->query_letters +=
        adiag_query_coverage(alignment, SIZE_MAX).part / (sums->dna_query ? 3 : 1);
    sums->target_letters +=
        adiag_target_coverage(alignment, SIZE_MAX).part / (sums->dna_target ? 3 : 1);
    const adiag_unknown unknown = unknown_of(alignment);
    sums->query_unknown += counts.all - counts.known - unknown.deleted;
    sums->target_unknown += counts.all - counts.known - unknown.inserted;
}

adiag_fraction identity_of_counts(adiag_identity_of of, identity_counts counts,
                                  adiag_fraction query, adiag_fraction target)
{
    adiag_fraction *bases = counts.dna_query ? &query : &target;
    if (counts.dna_query || counts.dna_target)
        *bases = (adiag_fraction){bases->part / 3, bases->whole / 3};
    const size_t query_left = query.whole - MIN(query.part + counts.query_unknown, query.whole);
    const size_t target_left =
        target.whole - MIN(target.part + counts.target_unknown, target.whole);
    size_t whole = counts.columns;
    if (of == ADIAG_IDENTITY_OF_WHOLE)
        whole += query_left + target_left;
    if (of == ADIAG_IDENTITY_OF_SHORTER)
        whole = query.whole <= target.whole ? counts.query_letters + query_left
                                            : counts.target_letters + target_left;
    return (adiag_fraction){counts.matches, whole};
}

adiag_fraction adiag_identity(const adiag_alignment *alignment, adiag_identity_of of,
                              size_t query_length, size_t target_length)
{
    identity_counts counts = {0};
    add_identity_counts(&counts, alignment);
    return identity_of_counts(of, counts, adiag_query_coverage(alignment, query_length),
                              adiag_target_coverage(alignment, target_length));
}

adiag_fraction adiag_query_coverage(const adiag_alignment *alignment, size_t query_length)
{
    const size_t letters = alignment ? alignment->query_end - alignment->query_start : 0;
    const adiag_unknown unknown = unknown_of(alignment);
    return (adiag_fraction){letters - unknown.matched - unknown.mismatched - unknown.inserted,
                            query_length};
}

adiag_fraction adiag_target_coverage(const adiag_alignment *alignment, size_t target_length)
{
    const size_t letters = alignment ? alignment->target_end - alignment->target_start : 0;
    const adiag_unknown unknown = unknown_of(alignment);
    const size_t known = letters - unknown.matched - unknown.mismatched - unknown.deleted;
    return (adiag_fraction){MIN(known, target_length), target_length};
}

/* Writes the match line, unless `out` is NULL, and returns how many of its marks are ':'. */
static size_t mark_columns(const aligned_pair *aligned, char *out)
{
    size_t similar = 0;
    column_place at = {0};
    for (size_t index = 0; index < run_count(aligned->alignment); index++) {
        const adiag_run run = aligned->alignment->cigar[index];
        if (out)
            memset(out, run.op == '=' ? '|' : run.op == 'X' ? '.' : ' ', run.length);
        for (size_t step = 0; run.op == 'X' && step < run.length; step++)
            if (column_score(aligned, place_after(at, 'X', step)) > 0) {
                similar += !has_unknown(aligned->alignment) ||
                           !is_unknown(aligned, place_after(at, 'X', step), 'X');
                if (out)
                    out[step] = ':';
            }
        at = place_after(at, run.op, run.length);
        out = out ? out + run.length : NULL;
    }
    return similar;
}

adiag_fraction adiag_similarity(const adiag_scoring *scoring, const adiag_alignment *alignment,
                                adiag_identity_of of, const adiag_sequence *query,
                                const adiag_sequence *target)
{
    adiag_fraction similarity = adiag_identity(alignment, of, query->length, target->length);
    if (scoring)
        similarity.part += mark_columns(&(aligned_pair){scoring, alignment, query, target}, NULL);
    return similarity;
}

size_t adiag_match_line(const adiag_scoring *scoring, const adiag_alignment *alignment,
                        const adiag_sequence *query, const adiag_sequence *target, char *out)
{
    if (!scoring)
        return 0;
    (void)mark_columns(&(aligned_pair){scoring, alignment, query, target}, out);
    return adiag_count_columns(alignment).all;
}

int adiag_frame_in_record(const adiag_alignment *alignment, const adiag_record *query,
                          const adiag_record *target)
{
    const adiag_record *dna = alignment->dna_query ? query : target;
    const size_t before =
        alignment->reverse ? dna->length - dna->offset - dna->sequence.length : dna->offset;
    const int frame = (abs(alignment->frame) + 2 + (int)(before % 3)) % 3 + 1;
    return !alignment->frame ? 0 : alignment->reverse ? -frame : frame;
}

size_t adiag_cigar_string(const adiag_alignment *alignment, char *out)
{
    char *end = out;
    for (size_t index = 0, count = run_count(alignment); index < count; index++) {
        const adiag_run run = alignment->cigar[index];
        end = put_char(put_count(end, run.length), run.op);
    }
    return (size_t)(end - out);
}

static void copy_letters(slice part, char *out)
{
    if (part.genetic_code) {
        for (size_t at = 0; at < part.length; at++)
            out[at] = (char)slice_letter(part, at);
        return;
    }
    for (size_t done = 0; done < part.length;) {
        const adiag_sequence run = slice_run(part, done);
        memcpy(out + done, run.letters, run.length);
        done += run.length;
    }
    if (part.reverse)
        adiag_reverse_complement(out, part.length, out);
}

/* `gap` is the op whose columns have no letter of this sequence. */
static inline size_t gapped_row(const adiag_alignment *alignment, slice letters, char gap,
                                char *out)
{
    size_t columns = 0;
    size_t used = 0;
    for (size_t index = 0; index < run_count(alignment); index++) {
        const adiag_run run = alignment->cigar[index];
        if (run.op == gap) {
            memset(out + columns, '-', run.length);
        } else {
            copy_letters(slice_part(letters, used, used + run.length), out + columns);
            used += run.length;
        }
        columns += run.length;
    }
    return columns;
}

size_t adiag_gapped_query(const adiag_alignment *alignment, const adiag_sequence *query, char *out)
{
    return alignment ? gapped_row(alignment, aligned_query(alignment, query), 'D', out) : 0;
}

size_t adiag_gapped_target(const adiag_alignment *alignment, const adiag_sequence *target,
                           char *out)
{
    return alignment ? gapped_row(alignment, aligned_target(alignment, target), 'I', out) : 0;
}
