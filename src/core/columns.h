/* The columns of a finished alignment: which letters meet in each, on either strand and round a
 * circle, what they score, and all that is read off them. */
#ifndef CORE_COLUMNS_H
#define CORE_COLUMNS_H

#include "core/results.h"
#include "core/scoring.h"
#include "core/slice.h"

/* An alignment with its whole sequences. */
typedef struct aligned_pair {
    const adiag_scoring *scoring;
    const adiag_alignment *alignment;
    const adiag_sequence *query, *target;
} aligned_pair;

/* A place between two columns, as the letters of each sequence in the columns before it. */
typedef struct column_place {
    size_t query, target;
} column_place;

static inline column_place place_after(column_place at, char op, size_t columns)
{
    return (column_place){at.query + (op == 'D' ? 0 : columns),
                          at.target + (op == 'I' ? 0 : columns)};
}

static inline bool is_gap(char op)
{
    return op == 'I' || op == 'D';
}

static inline bool translates_target(const adiag_alignment *found)
{
    return found->frame && !found->dna_query;
}

static inline slice as_codons(const adiag_alignment *found, slice bases)
{
    return (slice){bases.whole, bases.start, bases.length / 3, found->reverse, found->genetic_code};
}

/* The part of each sequence that lies in the alignment's span. */
static inline slice aligned_query(const adiag_alignment *found, const adiag_sequence *query)
{
    const slice part =
        slice_between(query, found->query_start, found->query_end, found->reverse && !found->frame);
    return found->dna_query ? as_codons(found, part) : part;
}

static inline slice aligned_target(const adiag_alignment *found, const adiag_sequence *target)
{
    const slice part = slice_between(target, found->target_start, found->target_end, false);
    return translates_target(found) ? as_codons(found, part) : part;
}

/* A whole sequence, and of translated DNA the alignment's frame. */
static inline slice whole_side(const aligned_pair *aligned, bool query)
{
    const adiag_alignment *found = aligned->alignment;
    const adiag_sequence *whole = query ? aligned->query : aligned->target;
    if (!found->frame || found->dna_query != query)
        return whole_slice(whole);
    return codons_between(whole, found->frame, 0, codons_in_frame(whole->length, found->frame),
                          found->genetic_code);
}

/* For a target of this length, which may be a circle. There a frame counts from the origin. */
static inline void move_to_first_lap(adiag_alignment *row, size_t length)
{
    if (row->target_end == row->target_start)
        return;
    row->target_end -= row->target_start - row->target_start % length;
    row->target_start %= length;
    const size_t before =
        row->reverse ? (length - row->target_end % length) % length : row->target_start;
    if (translates_target(row))
        row->frame = (int8_t)((row->reverse ? -1 : 1) * (int)(before % 3 + 1));
}

static inline void set_spans(adiag_alignment *row, slice query, slice target)
{
    row->query_start = query.start;
    row->query_end = (size_t)query.start + slice_step(query) * query.length;
    row->target_start = target.start;
    row->target_end = (size_t)target.start + slice_step(target) * target.length;
}

/* The letters of the column that follows a place. The query's is as given, not complemented. */
static inline uint8_t query_letter(const aligned_pair *aligned, column_place at)
{
    return slice_letter(aligned_query(aligned->alignment, aligned->query), at.query);
}

static inline uint8_t target_letter(const aligned_pair *aligned, column_place at)
{
    return slice_letter(aligned_target(aligned->alignment, aligned->target), at.target);
}

static inline uint8_t query_code(const aligned_pair *aligned, column_place at)
{
    const alphabet *letters = &aligned->scoring->alphabet;
    return (aligned->alignment->reverse ? letters->complement
                                        : letters->code)[query_letter(aligned, at)];
}

static inline uint8_t target_code(const aligned_pair *aligned, column_place at)
{
    return aligned->scoring->alphabet.code[target_letter(aligned, at)];
}

static inline int32_t column_score(const aligned_pair *aligned, column_place at)
{
    return aligned->scoring->scheme
        .table[query_code(aligned, at) % SCHEME_CODES][target_code(aligned, at) % SCHEME_CODES];
}

/* The alignment with its spans narrowed to the columns between two places. */
static inline adiag_alignment narrowed(const adiag_alignment *whole, column_place from,
                                       column_place to)
{
    adiag_alignment part = *whole;
    set_spans(&part, slice_part(aligned_query(whole, NULL), from.query, to.query),
              slice_part(aligned_target(whole, NULL), from.target, to.target));
    return part;
}

/* In the scheme's units, less what a wildcard N earns, which is no evidence. */
static inline double known_score(const aligned_pair *aligned)
{
    const adiag_alignment *found = aligned->alignment;
    return round(found->score * aligned->scoring->scale) -
           (double)found->unknown.matched * aligned->scoring->scheme.highest;
}

static inline bool has_unknown(const adiag_alignment *alignment)
{
    const adiag_unknown *counts = &alignment->unknown;
    return counts->matched || counts->mismatched || counts->inserted || counts->deleted;
}

/* Whether the column that follows a place says nothing of its two bases: it is a mismatch of
 * letters that may be the same base, or it holds an N. For DNA. */
static inline bool is_unknown(const aligned_pair *aligned, column_place at, char op)
{
    if (op == 'X') {
        const char letter = (char)query_letter(aligned, at);
        return base_bits[(uint8_t)(aligned->alignment->reverse ? complement_of(letter) : letter)] &
               base_bits[target_letter(aligned, at)];
    }
    return (op != 'D' && base_bits[query_letter(aligned, at)] == ANY_BASE) ||
           (op != 'I' && base_bits[target_letter(aligned, at)] == ANY_BASE);
}

/* Sums over one alignment or several. */
typedef struct identity_counts {
    size_t matches, columns;              /* the known ones */
    size_t query_letters, target_letters; /* in those; one that is aligned twice counts twice */
    size_t query_unknown, target_unknown; /* in the others */
    bool dna_query, dna_target;           /* translated, so that its letters are bases */
} identity_counts;

void add_identity_counts(identity_counts *sums, const adiag_alignment *alignment);

/* `query` and `target` are the coverage of each. */
adiag_fraction identity_of_counts(adiag_identity_of of, identity_counts counts,
                                  adiag_fraction query, adiag_fraction target);

/* ---- Wildcards and unknown bases ---- */

/* Gives `row`, the pair's alignment of DNA or a copy of it, the CIGAR that has wildcards on these
 * sides. New runs go into `keeper`. */
adiag_status label_matches(const aligned_pair *aligned, adiag_wildcards sides,
                           adiag_results *keeper, adiag_alignment *row, adiag_error *error);

/* Of a labelled alignment. Without wildcards only mismatches count, so that a gap is always an
 * edit. */
adiag_unknown count_unknown(const aligned_pair *aligned);

/* So many ambiguous letters in a row are a gap in an assembly, and no slip of a base call. */
enum { MISSING_RUN = 4 };
bool has_missing_piece(slice dna);

/* As adiag_visit_differences, but a column with an ambiguous query letter may be one of its own. */
bool visit_differences(aligned_pair aligned, bool ambiguous_too, adiag_difference_visitor visit,
                       void *user);

/* ---- Cutting: each piece is added to `pieces` with its own spans, CIGAR and score ---- */

/* An optimal local alignment runs straight through an inversion if its flanks pay for it. So its
 * columns' scores are summed from 0, a whole gap being one step. When the sum is 0 or less, or more
 * than `max_drop` below its highest value, a piece ends where the sum first had that value, and the
 * sum starts again after this step. A short inversion costs less than a gap or a noisy stretch may,
 * so `at_inversions` also cuts out a shallower valley whose letters match on the other strand. No
 * piece has a query letter that is `taken`, which may be NULL. */
adiag_status cut_at_drops(const aligned_pair *aligned, int64_t max_drop, bool at_inversions,
                          const bool *taken, adiag_results *pieces, adiag_error *error);

/* As ADIAG_CUT_AT_ORIGIN describes. */
adiag_status cut_at_origin(const aligned_pair *aligned, adiag_results *pieces, adiag_error *error);

#endif
