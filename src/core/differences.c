/* The differences that an alignment of DNA shows. */
#include "core/columns.h"

/* The one bit of a base, or 0 for an ambiguous letter. */
static unsigned query_base(const aligned_pair *aligned, column_place at)
{
    const char letter = (char)query_letter(aligned, at);
    const uint8_t read = (uint8_t)(aligned->alignment->reverse ? complement_of(letter) : letter);
    return is_ambiguous(read) ? 0 : base_bits[read];
}

/* Whether a run may hold a difference. One that inserts only ambiguous letters does not. */
static bool may_differ(const aligned_pair *aligned, column_place at, adiag_run run)
{
    for (size_t ahead = 0; run.op == 'I' && ahead < run.length; ahead++)
        if (query_base(aligned, place_after(at, 'I', ahead)))
            return true;
    return run.op == 'X' || run.op == 'D';
}

/* The letters are compared again, since the alignment may have been of masked ones. */
static bool substitutes_a_base(const aligned_pair *aligned, column_place at)
{
    const unsigned base = query_base(aligned, at);
    return base && base != base_bits[target_letter(aligned, at)];
}

/* Tells of the columns between two places, if there are any. */
static bool tell(const aligned_pair *aligned, column_place from, column_place to,
                 adiag_difference_visitor visit, void *user)
{
    if (to.query == from.query && to.target == from.target)
        return true;
    const adiag_alignment part = narrowed(aligned->alignment, from, to);
    const size_t lap = part.target_end > aligned->target->length ? aligned->target->length : 0;
    return visit(user, &(adiag_difference){part.target_start - lap, part.target_end - lap,
                                           part.query_start, part.query_end});
}

bool visit_differences(aligned_pair aligned, bool ambiguous_too, adiag_difference_visitor visit,
                       void *user)
{
    const size_t origin = aligned.target->length - aligned.alignment->target_start;
    column_place from = {0}, at = {0}; /* the difference so far lies between them */
    for (size_t index = 0; index < aligned.alignment->cigar_length; index++) {
        const adiag_run run = aligned.alignment->cigar[index];
        const bool suspect = may_differ(&aligned, at, run);
        for (uint32_t done = 0, step = suspect ? 1 : run.length; done < run.length; done += step) {
            const column_place next = place_after(at, run.op, step);
            const bool differs = suspect && (run.op != 'X' || substitutes_a_base(&aligned, at));
            if (!differs || (run.op != 'I' && at.target == origin)) {
                if (!tell(&aligned, from, at, visit, user))
                    return false;
                from = differs ? at : next;
            }
            if (suspect && !differs && ambiguous_too && !tell(&aligned, at, next, visit, user))
                return false;
            at = next;
        }
    }
    return tell(&aligned, from, at, visit, user);
}

bool adiag_visit_differences(const adiag_alignment *alignment, const adiag_sequence *query,
                             const adiag_sequence *target, adiag_difference_visitor visit,
                             void *user)
{
    return !alignment ||
           visit_differences((aligned_pair){NULL, alignment, query, target}, false, visit, user);
}
