/* The rule of ADIAG_STRAND_AUTO: when a pair is turned to its reverse strand. docs/scoring.md
 * states it. Scores are the scheme's, and the lengths those of the whole sequences. */
#ifndef CORE_TURNING_H
#define CORE_TURNING_H

#include "core/scoring.h"

enum { NEVER_TURNED = INT32_MAX };

/* The least reverse score that is taken instead of this forward one, with which it rises. */
int32_t turning_score(const adiag_scoring *scoring, size_t m, size_t n, int64_t forward);

/* A large pair that is nearly perfect in reverse is turned if it scores no more than this forward,
 * which seeds can show without a fill. */
int64_t weak_forward_score(const adiag_scoring *scoring, size_t m, size_t n);

#endif
