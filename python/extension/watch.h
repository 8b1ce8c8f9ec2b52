/* Running one call of the library so that Python stays alive meanwhile.
 *
 * The library reports progress from any of its threads, but Python handles signals only on its main
 * one. So a long call runs on a thread of its own, and the caller wakes now and then to look for
 * Ctrl-C and to pass the progress on. */
#ifndef EXTENSION_WATCH_H
#define EXTENSION_WATCH_H

#include "glue.h"

#include <stdatomic.h>
#include <time.h>

typedef struct library_call {
    /* Runs without the GIL. */
    adiag_status (*run)(adiag_context *context, void *arguments, adiag_error *error);
    void *arguments;
    double cells;       /* roughly the most that it may fill */
    PyObject *progress; /* is called with the share that is done; may be None or NULL */
} library_call;

/* The user data of a context's progress callback. A call that is made in parts sets `part_start`
 * and `part_share` before each. */
typedef struct watch_state {
    double part_start, part_share;
    _Atomic double done;
    atomic_bool cancelled;
} watch_state;

bool watch_progress(void *state, double fraction);

bool watch_run(watch_state *state, adiag_context *context, const library_call *call);

/* When a wait that begins now should next look for signals. */
struct timespec next_wake(void);

#endif
