/* The views of a sequence that are aligned: a range of it, on either strand, round the origin of a
 * circle, and read as codons. This is the one place that maps a view to its letters and back. */
#ifndef CORE_SLICE_H
#define CORE_SLICE_H

#include "base/numbers.h"
#include "core/alphabet.h"

#include <stdlib.h>

/* The range is on the forward strand. On a circle it may run on into a second lap. */
typedef struct slice {
    const adiag_sequence *whole;
    uint32_t start, length;
    bool reverse;         /* it is read as its reverse complement */
    uint8_t genetic_code; /* if not 0, its letters are amino acids, and `length` counts codons */
} slice;

/* How many of the sequence's letters make one of the slice. */
static inline size_t slice_step(slice self)
{
    return self.genetic_code ? 3 : 1;
}

static inline slice slice_between(const adiag_sequence *whole, size_t start, size_t end,
                                  bool reverse)
{
    return (slice){whole, (uint32_t)start, (uint32_t)(end - start), reverse, 0};
}

static inline slice whole_slice(const adiag_sequence *whole)
{
    return slice_between(whole, 0, whole->length, false);
}

static inline slice other_strand(slice self)
{
    self.reverse = !self.reverse;
    return self;
}

/* The letters between two places, which are counted in the order in which the slice is read. */
static inline slice slice_part(slice self, size_t from, size_t to)
{
    self.start += (uint32_t)(slice_step(self) * (self.reverse ? self.length - to : from));
    self.length = (uint32_t)(to - from);
    return self;
}

static inline size_t codons_in_frame(size_t bases, int frame)
{
    return (bases + 1 - MIN((size_t)abs(frame), bases + 1)) / 3;
}

/* Some codons of a frame. On a circle they may go round and round. */
static inline slice codons_between(const adiag_sequence *dna, int frame, size_t from, size_t to,
                                   unsigned genetic_code)
{
    const size_t lap = MAX(dna->length, 1);
    const size_t edge = ((size_t)abs(frame) - 1 + 3 * (frame < 0 ? to : from)) % lap;
    return (slice){dna, (uint32_t)(frame < 0 ? (lap - edge) % lap : edge), (uint32_t)(to - from),
                   frame < 0, (uint8_t)genetic_code};
}

/* For a position below twice the length. */
static inline size_t on_circle(size_t position, size_t length)
{
    return position < length ? position : position - length;
}

/* As it is on the forward strand. */
static inline unsigned slice_codon(slice self, size_t at)
{
    const uint8_t *bases = (const uint8_t *)self.whole->letters;
    const size_t first = slice_part(self, at, at + 1).start, lap = MAX(self.whole->length, 1);
    return first + 2 < lap
               ? codon_of(bases[first], bases[first + 1], bases[first + 2])
               : codon_of(bases[first % lap], bases[(first + 1) % lap], bases[(first + 2) % lap]);
}

/* A base is as it was given, not complemented. */
static inline uint8_t slice_letter(slice self, size_t at)
{
    if (self.genetic_code)
        return (uint8_t)amino_acid(self.genetic_code, slice_codon(self, at), self.reverse);
    const size_t position = slice_part(self, at, at + 1).start;
    return (uint8_t)self.whole->letters[on_circle(position, self.whole->length)];
}

/* The letters from `done` on along the forward strand, as far as they lie together in memory. */
static inline adiag_sequence slice_run(slice self, size_t done)
{
    const size_t at = on_circle(self.start + done, self.whole->length);
    return (adiag_sequence){self.whole->letters + at,
                            MIN(self.length - done, self.whole->length - at)};
}

/* The least score with which a strand beats the other's: forward wins a tie. */
static inline int64_t score_to_beat(bool reverse, int64_t other_score)
{
    return other_score + reverse;
}

/* The order of two alignments that compete: by score, target, strand, frame and leftmost end. */
static inline bool goes_before(const adiag_alignment *one, const adiag_alignment *other)
{
    if (one->score != other->score)
        return one->score > other->score;
    if (one->target != other->target)
        return one->target < other->target;
    if (one->reverse != other->reverse)
        return other->reverse;
    return one->frame != other->frame ? abs(one->frame) < abs(other->frame)
                                      : one->target_end < other->target_end;
}

#endif
