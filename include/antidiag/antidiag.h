/* antidiag: exact pairwise sequence alignment on a CPU or a GPU. This header gives all of it.
 *
 * A call that can fail returns a status and, if `error` is not NULL, explains it there. The library
 * never prints or exits. A context serves one thread at a time and is independent of all others;
 * a scoring never changes and may be shared. A call that fails sets its handle to NULL, and every
 * function that reads or frees a handle takes NULL.
 *
 * Later releases only add. Any enum may gain values, and a struct is of one of three kinds:
 * - One with an _INIT macro begins with its size and may gain fields. Start it from the macro.
 * - One marked "may grow" belongs to the library and may gain fields at its end. Read it through
 *   the pointer that you were given, and do not step that pointer as in an array.
 * - One marked "frozen" never changes, so you may make arrays of it. */
#ifndef ANTIDIAG_ANTIDIAG_H
#define ANTIDIAG_ANTIDIAG_H

#include <antidiag/align.h>
#include <antidiag/base.h>
#include <antidiag/context.h>
#include <antidiag/database.h>
#include <antidiag/dump.h>
#include <antidiag/results.h>
#include <antidiag/scoring.h>
#include <antidiag/sequence.h>

#endif
