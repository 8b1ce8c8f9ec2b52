/* Finds the hits that a recursion defines, in a few wide rounds: "take the best alignment; if it
 * passes, report its pieces, and repeat on the stretches of the axis that they leave". The pieces
 * are what is left of an alignment once its poor parts are cut out (core/cutting.c).
 *
 * The axis is covered by windows that overlap by the longest span that a passing alignment can
 * have, so each such alignment lies whole in some window. Most windows hold none and are dropped
 * after one pass. A window's best alignment is a hit as soon as it beats the best of every window
 * that overlaps it, since then nothing that the recursion takes earlier can touch it. The windows
 * that it overlaps give way to what it leaves of them, and only that is aligned again.
 *
 *     windows    [----------]    [----------]    [----------]
 *                        [----------]    [----------]
 *     best         ==40==    none      ==55==  ==31==    none
 *     round 2    []      [--]    [----]      [------]            40 and 55 are hits; 31 must wait
 *
 * So k hits cost one pass and a few windows each, and hits far apart are found in the same round.
 */
#ifndef HITS_HIT_FINDER_H
#define HITS_HIT_FINDER_H

#include "pairs/pairs.h"

/* Hears of the hits that pass the whole filter, job by job, and along the axis with the forward
 * strand first. A hit is valid only meanwhile. Where a job has one row, it may hear of just that,
 * and out of turn. */
typedef struct hit_listener {
    adiag_status (*take)(void *user, size_t number, const adiag_alignment *found,
                         adiag_error *error);
    void *user;
} hit_listener;

adiag_status find_hits(const call *owner, const hit_job *jobs, size_t count,
                       const hit_listener *listener, adiag_error *error);

/* The sites of primers and guides instead, as docs/library.md defines them. */
adiag_status find_sites(const call *owner, const hit_job *jobs, size_t count,
                        const hit_listener *listener, adiag_error *error);

#endif
