#include "core/cutting.h"

#include "base/status.h"
#include "core/recurrence.h"
#include "core/wildcards.h"

/* A place between two columns, and the same as a place in the CIGAR. */
typedef struct cigar_cursor {
    column_place at;
    size_t run;
    uint32_t used; /* columns of that run before the place; less than all */
} cigar_cursor;

static bool at_end(const aligned_pair *aligned, const cigar_cursor *cursor)
{
    return cursor->run == aligned->alignment->cigar_length;
}

/* Steps over one pair of letters or a whole gap, and returns its score. */
static inline int32_t take_step(const aligned_pair *aligned, cigar_cursor *cursor)
{
    const adiag_run run = aligned->alignment->cigar[cursor->run];
    const uint32_t columns = is_gap(run.op) ? run.length : 1;
    const int32_t score = is_gap(run.op) ? gap_score(&aligned->scoring->scheme, (int32_t)columns)
                                         : column_score(aligned, cursor->at);
    cursor->at = place_after(cursor->at, run.op, columns);
    cursor->used = cursor->used + columns == run.length ? 0 : cursor->used + columns;
    cursor->run += cursor->used == 0;
    return score;
}

static adiag_status add_piece(const aligned_pair *aligned, cigar_cursor from, cigar_cursor to,
                              int64_t score, adiag_results *pieces, adiag_error *error)
{
    adiag_alignment piece = narrowed(aligned->alignment, from.at, to.at);
    piece.score = (double)score / aligned->scoring->scale;
    piece.cigar += from.run;
    piece.cigar_length = to.run - from.run + (to.used > 0);
    TRY(results_append(pieces, &piece, error));

    adiag_alignment *added = &pieces->alignments[pieces->count - 1];
    adiag_run *copy = (adiag_run *)added->cigar;
    if (to.used)
        copy[piece.cigar_length - 1].length = to.used;
    copy->length -= from.used;
    if (has_unknown(added))
        added->unknown = count_unknown(
            &(aligned_pair){aligned->scoring, added, aligned->query, aligned->target});
    return ADIAG_OK;
}

adiag_status cut_at_drops(const aligned_pair *aligned, int64_t max_drop, adiag_results *pieces,
                          adiag_error *error)
{
    for (cigar_cursor cursor = {0}; !at_end(aligned, &cursor);) {
        const cigar_cursor start = cursor;
        cigar_cursor peak = cursor;
        int64_t sum = 0;
        int64_t highest = 0;
        do {
            sum += take_step(aligned, &cursor);
            if (sum > highest) {
                highest = sum;
                peak = cursor;
            }
        } while (sum > 0 && highest - sum <= max_drop && !at_end(aligned, &cursor));
        if (highest > 0)
            TRY(add_piece(aligned, start, peak, highest, pieces, error));
    }
    return ADIAG_OK;
}

/* Goes as far as the target letter `origin` of the alignment, and returns the score on the way. A
 * deletion that would reach it is not entered. Insertions there stay on this side. */
static int64_t walk_to(const aligned_pair *aligned, size_t origin, cigar_cursor *cursor)
{
    int64_t score = 0;
    while (!at_end(aligned, cursor)) {
        const adiag_run run = aligned->alignment->cigar[cursor->run];
        if (run.op != 'I' && cursor->at.target + (run.op == 'D' ? run.length : 0) >= origin)
            break;
        score += take_step(aligned, cursor);
    }
    return score;
}

adiag_status cut_at_origin(const aligned_pair *aligned, adiag_results *pieces, adiag_error *error)
{
    const adiag_alignment *whole = aligned->alignment;
    const size_t length = aligned->target->length;
    if (whole->target_end <= length)
        return results_append(pieces, whole, error);

    cigar_cursor cursor = {0};
    for (size_t lap = 0; lap < 2; lap++) {
        while (lap && !at_end(aligned, &cursor) && whole->cigar[cursor.run].op == 'D')
            (void)take_step(aligned, &cursor);
        const cigar_cursor start = cursor;
        const int64_t score =
            walk_to(aligned, lap ? SIZE_MAX : length - whole->target_start, &cursor);
        if (cursor.at.query == start.at.query)
            continue;
        TRY(add_piece(aligned, start, cursor, score, pieces, error));
        pieces->alignments[pieces->count - 1].target_start -= lap * length;
        pieces->alignments[pieces->count - 1].target_end -= lap * length;
    }
    adiag_alignment *parts = pieces->alignments;
    if (pieces->count == 2 && whole->role == ADIAG_ROLE_PRIMARY)
        parts[parts[1].score <= parts[0].score].role = ADIAG_ROLE_SUPPLEMENTARY;
    return ADIAG_OK;
}
