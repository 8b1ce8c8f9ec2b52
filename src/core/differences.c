/* The differences that an alignment of DNA shows. */
#include "core/columns.h"

typedef struct difference_walk {
    aligned_pair aligned;
    adiag_difference_visitor visit;
    void *user;
    column_place start, at; /* the difference so far lies between them */
    bool ambiguous_too, stopped;
} difference_walk;

/* The one bit of a base, or 0 for an ambiguous letter. */
static unsigned query_base(const difference_walk *self, size_t ahead)
{
    const char letter = (char)query_letter(&self->aligned, place_after(self->at, 'I', ahead));
    const uint8_t read =
        (uint8_t)(self->aligned.alignment->reverse ? complement_of(letter) : letter);
    return is_ambiguous(read) ? 0 : base_bits[read];
}

static bool inserts_a_base(const difference_walk *self, size_t letters)
{
    for (size_t ahead = 0; ahead < letters; ahead++)
        if (query_base(self, ahead))
            return true;
    return false;
}

/* The letters are compared again, since the alignment may have been of masked ones. */
static bool substitutes_a_base(const difference_walk *self)
{
    const unsigned base = query_base(self, 0);
    return base && base != base_bits[target_letter(&self->aligned, self->at)];
}

/* Reports the difference so far, and steps over some columns that are none. */
static void end_difference(difference_walk *self, char op, size_t columns)
{
    if (!self->stopped &&
        (self->at.query > self->start.query || self->at.target > self->start.target)) {
        const adiag_alignment part = narrowed(self->aligned.alignment, self->start, self->at);
        const size_t length = self->aligned.target->length;
        const size_t lap = part.target_end > length ? length : 0;
        const adiag_difference found = {part.target_start - lap, part.target_end - lap,
                                        part.query_start, part.query_end};
        self->stopped = !self->visit(self->user, &found);
    }
    self->start = self->at = place_after(self->at, op, columns);
}

static void walk_run(difference_walk *self, adiag_run run)
{
    if (run.op == '=' || (run.op == 'I' && !inserts_a_base(self, run.length))) {
        end_difference(self, run.op, run.length);
        return;
    }
    const size_t origin = self->aligned.target->length - self->aligned.alignment->target_start;
    for (uint32_t column = 0; column < run.length; column++) {
        if (run.op != 'I' && self->at.target == origin)
            end_difference(self, run.op, 0);
        if (run.op != 'X' || substitutes_a_base(self)) {
            self->at = place_after(self->at, run.op, 1);
        } else if (self->ambiguous_too) {
            end_difference(self, run.op, 0);
            self->at = place_after(self->at, run.op, 1);
            end_difference(self, run.op, 0);
        } else {
            end_difference(self, run.op, 1);
        }
    }
}

bool visit_differences(aligned_pair aligned, bool ambiguous_too, adiag_difference_visitor visit,
                       void *user)
{
    difference_walk self = {aligned, visit, user, .ambiguous_too = ambiguous_too};
    for (size_t index = 0; aligned.alignment && index < aligned.alignment->cigar_length; index++)
        walk_run(&self, aligned.alignment->cigar[index]);
    end_difference(&self, '=', 0);
    return !self.stopped;
}

bool adiag_visit_differences(const adiag_alignment *alignment, const adiag_sequence *query,
                             const adiag_sequence *target, adiag_difference_visitor visit,
                             void *user)
{
    return visit_differences((aligned_pair){NULL, alignment, query, target}, false, visit, user);
}
