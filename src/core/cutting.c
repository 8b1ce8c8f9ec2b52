/* Cutting an alignment into pieces: where its score drops, or at the origin of a circle. */

#include "base/numbers.h"
#include "base/status.h"
#include "core/columns.h"

#include <string.h>

/* A valley that is worth a look for an inversion, and the net matches that show one. */
enum { VALLEY_MATCHES = 8, VALLEY_MARGIN = 100, WIDEST_VALLEY = 1500, INVERTED_MATCHES = 25 };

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

/* Whether the query's letters in a valley have a gapless match on the other strand of the target
 * around it. */
static bool is_inverted(const aligned_pair *aligned, column_place from, column_place to)
{
    const size_t span_end = aligned->alignment->target_end - aligned->alignment->target_start;
    const size_t first = from.target - MIN(from.target, VALLEY_MARGIN);
    const size_t width = MIN(to.target + VALLEY_MARGIN, span_end) - first;
    if (to.query - from.query < INVERTED_MATCHES || width > WIDEST_VALLEY)
        return false;
    uint8_t target[WIDEST_VALLEY];
    int16_t rows[2][WIDEST_VALLEY + 1] = {{0}}, best = 0;
    for (size_t j = 0; j < width; j++)
        target[j] = target_code(aligned, (column_place){0, first + j});
    for (size_t i = from.query; i < MIN(to.query, from.query + WIDEST_VALLEY); i++) {
        const uint8_t code = query_code(aligned, (column_place){i, 0});
        const uint8_t complement = code < DNA_N ? DNA_N - 1 - code : NOT_A_LETTER;
        const int16_t *above = rows[i % 2];
        int16_t *row = rows[1 - i % 2];
        for (size_t j = 0; j < width; j++) {
            row[j] = (int16_t)MAX(above[j + 1] + (target[j] == complement ? 1 : -2), 0);
            best = (int16_t)MAX(best, row[j]);
        }
    }
    return best >= INVERTED_MATCHES;
}

adiag_status cut_at_drops(const aligned_pair *aligned, int64_t max_drop, bool at_inversions,
                          const bool *taken, adiag_results *pieces, adiag_error *error)
{
    const int64_t depth = VALLEY_MATCHES * (int64_t)aligned->scoring->scheme.highest;
    const slice query = aligned_query(aligned->alignment, aligned->query);
    for (cigar_cursor cursor = {0}; !at_end(aligned, &cursor);) {
        const cigar_cursor start = cursor;
        cigar_cursor peak = cursor, trough = cursor;
        int64_t sum = 0, highest = 0, lowest = 0;
        do {
            const size_t from = cursor.at.query;
            sum += take_step(aligned, &cursor);
            const slice step = slice_part(query, from, cursor.at.query);
            if (taken && memchr(taken + step.start, true, slice_step(step) * step.length))
                break;
            if (sum > highest && at_inversions && highest - lowest >= depth &&
                is_inverted(aligned, peak.at, trough.at)) {
                cursor = trough;
                break;
            }
            if (sum > highest) {
                highest = lowest = sum;
                peak = cursor;
            } else if (sum <= lowest) {
                lowest = sum;
                trough = cursor;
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

    const slice target = aligned_target(whole, aligned->target);
    const size_t ahead = target.reverse ? whole->target_end - length : length - whole->target_start;
    cigar_cursor cursor = {0};
    for (size_t lap = 0; lap < 2; lap++) {
        while (
            lap && !at_end(aligned, &cursor) &&
            (whole->cigar[cursor.run].op == 'D' || cursor.at.target * slice_step(target) < ahead))
            (void)take_step(aligned, &cursor);
        const cigar_cursor start = cursor;
        const int64_t score =
            walk_to(aligned, lap ? SIZE_MAX : ahead / slice_step(target), &cursor);
        if (cursor.at.query == start.at.query)
            continue;
        TRY(add_piece(aligned, start, cursor, score, pieces, error));
        adiag_alignment *piece = &pieces->alignments[pieces->count - 1];
        const size_t laps = piece->target_start / length * length;
        piece->target_start -= laps;
        piece->target_end -= laps;
    }
    adiag_alignment *parts = pieces->alignments;
    if (pieces->count == 2 && whole->role == ADIAG_ROLE_PRIMARY)
        parts[parts[1].score <= parts[0].score].role = ADIAG_ROLE_SUPPLEMENTARY;
    return ADIAG_OK;
}
