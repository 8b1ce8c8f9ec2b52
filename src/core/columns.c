/* What is read off an alignment's CIGAR: counts, identity, the CIGAR string and the gapped rows.
 * These are public functions, declared in antidiag/results.h. */
#include "base/numbers.h"

#include <antidiag/results.h>
#include <string.h>

static size_t run_count(const adiag_alignment *alignment)
{
    return alignment ? alignment->cigar_length : 0;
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
    counts.gap_letters = counts.all - counts.matches - counts.mismatches;
    return counts;
}

double adiag_percent(adiag_fraction fraction)
{
    return fraction.whole ? 100.0 * (double)fraction.part / (double)fraction.whole : 0;
}

adiag_fraction adiag_identity(const adiag_alignment *alignment, adiag_identity_of of,
                              size_t query_length, size_t target_length)
{
    const adiag_columns counts = adiag_count_columns(alignment);
    adiag_fraction identity = {counts.matches, counts.all};
    if (of == ADIAG_IDENTITY_OF_SHORTER)
        identity.whole = MIN(query_length, target_length);
    if (of == ADIAG_IDENTITY_OF_WHOLE && alignment) {
        identity.whole += query_length - (alignment->query_end - alignment->query_start);
        identity.whole +=
            target_length - MIN(alignment->target_end - alignment->target_start, target_length);
    }
    return identity;
}

size_t adiag_cigar_string(const adiag_alignment *alignment, char *out)
{
    char *end = out;
    for (size_t index = 0, count = run_count(alignment); index < count; index++) {
        const adiag_run run = alignment->cigar[index];
        for (uint32_t rest = run.length; rest >= 10; rest /= 10)
            end++;
        char *digit = end++;
        uint32_t rest = run.length;
        for (; rest >= 10; rest /= 10)
            *digit-- = (char)('0' + rest % 10);
        *digit = (char)('0' + rest);
        *end++ = run.op;
    }
    return (size_t)(end - out);
}

size_t adiag_gapped_query(const adiag_alignment *alignment, const adiag_sequence *query, char *out)
{
    size_t columns = 0;
    size_t used = 0;
    for (size_t index = 0; index < run_count(alignment); index++) {
        const adiag_run run = alignment->cigar[index];
        if (run.op == 'D')
            memset(out + columns, '-', run.length);
        else if (alignment->reverse)
            adiag_reverse_complement(query->letters + alignment->query_end - used - run.length,
                                     run.length, out + columns);
        else
            memcpy(out + columns, query->letters + alignment->query_start + used, run.length);
        used += run.op == 'D' ? 0 : run.length;
        columns += run.length;
    }
    return columns;
}

size_t adiag_gapped_target(const adiag_alignment *alignment, const adiag_sequence *target,
                           char *out)
{
    size_t columns = 0;
    size_t used = 0;
    for (size_t index = 0; index < run_count(alignment); index++) {
        const adiag_run run = alignment->cigar[index];
        if (run.op == 'I')
            memset(out + columns, '-', run.length);
        else
            memcpy(out + columns, target->letters + alignment->target_start + used, run.length);
        used += run.op == 'I' ? 0 : run.length;
        columns += run.length;
    }
    return columns;
}
