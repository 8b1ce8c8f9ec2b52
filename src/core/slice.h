/* The views of a sequence that are aligned: a range of it, on either strand, and round the origin
 * of a circle. This is the one place that maps a view to its letters and back. */
#ifndef CORE_SLICE_H
#define CORE_SLICE_H

#include "base/numbers.h"

#include <antidiag/antidiag.h>

/* The range is on the forward strand. On a circle it may run on into a second lap. */
typedef struct slice {
    const adiag_sequence *whole;
    uint32_t start, length;
    bool reverse; /* it is read as its reverse complement */
} slice;

static inline slice slice_between(const adiag_sequence *whole, size_t start, size_t end,
                                  bool reverse)
{
    return (slice){whole, (uint32_t)start, (uint32_t)(end - start), reverse};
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
    const size_t start = self.start + (self.reverse ? self.length - to : from);
    return slice_between(self.whole, start, start + (to - from), self.reverse);
}

/* For a position below twice the length. */
static inline size_t on_circle(size_t position, size_t length)
{
    return position < length ? position : position - length;
}

/* As it was given, not complemented. */
static inline uint8_t slice_letter(slice self, size_t at)
{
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

/* The order of two alignments that compete: by score, target, strand, and the leftmost end. */
static inline bool goes_before(const adiag_alignment *one, const adiag_alignment *other)
{
    if (one->score != other->score)
        return one->score > other->score;
    if (one->target != other->target)
        return one->target < other->target;
    return one->reverse != other->reverse ? other->reverse : one->target_end < other->target_end;
}

#endif
