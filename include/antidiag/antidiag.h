/* antidiag: exact pairwise sequence alignment on a CPU or a GPU. This header gives all of it.
 *
 * A call that can fail returns a status and, if `error` is not NULL, explains it there. The library
 * never prints or exits. A context serves one thread at a time and is independent of all others;
 * a scoring never changes and may be shared. A call that fails sets its handle to NULL, and every
 * function that reads or frees a handle takes NULL.
 *
 * Start a struct that has an _INIT macro from that macro, which sets its size and defaults. */
#ifndef ANTIDIAG_ANTIDIAG_H
#define ANTIDIAG_ANTIDIAG_H

#include <antidiag/align.h>
#include <antidiag/base.h>
#include <antidiag/context.h>
#include <antidiag/database.h>
#include <antidiag/dump.h>
#include <antidiag/ranking.h>
#include <antidiag/request.h>
#include <antidiag/results.h>
#include <antidiag/scoring.h>
#include <antidiag/sequence.h>
#include <antidiag/variants.h>

#endif
