#include "io/alignments/coverage_check.h"

#include "base/numbers.h"

#include <stdio.h>

/* A query with so many unaligned letters, or such a part of its own, brings a warning. */
enum { MANY_UNALIGNED = 50, UNALIGNED_DIVISOR = 10 };

static size_t known_letters(const char *letters, size_t start, size_t end)
{
    size_t count = 0;
    for (size_t at = start; at < end; at++)
        count += letters[at] != 'N';
    return count;
}

static void close_query(coverage_check *self)
{
    if (self->unaligned < MANY_UNALIGNED && self->unaligned * UNALIGNED_DIVISOR <= self->letters)
        return;
    if (self->poorly_covered++ == 0)
        (void)snprintf(self->first, sizeof self->first, "%zu of %zu in '%s'", self->unaligned,
                       self->letters, self->name);
}

void note_coverage(coverage_check *self, const report_row *row)
{
    const adiag_sequence query = row->query.sequence;
    if (self->query != row->query.number + 1) {
        close_query(self);
        self->query = row->query.number + 1;
        self->unaligned = self->letters = known_letters(query.letters, 0, query.length);
        (void)snprintf(self->name, sizeof self->name, "%s", row->query.name);
    }
    const adiag_alignment *found = row->alignment;
    const size_t aligned =
        found ? known_letters(query.letters, found->query_start, found->query_end) : 0;
    self->unaligned -= MIN(aligned, self->unaligned);
}

void warn_of_coverage(const alignment_report *report, coverage_check *self)
{
    close_query(self);
    if (self->poorly_covered)
        report_warn(report,
                    "vcf has no records for unaligned letters, of which %zu %s many (%s); "
                    "see -f summary",
                    self->poorly_covered, self->poorly_covered == 1 ? "query has" : "queries have",
                    self->first);
}
