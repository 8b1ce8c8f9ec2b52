/* The differences that an alignment of DNA shows. */
#ifndef CORE_DIFFERENCES_H
#define CORE_DIFFERENCES_H

#include "core/columns.h"

/* As adiag_visit_differences, but a column with an ambiguous query letter may be one of its own. */
bool visit_differences(aligned_pair pair, bool ambiguous_too, adiag_difference_visitor visit,
                       void *user);

#endif
