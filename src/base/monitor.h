/* Progress and cancellation of one call. */
#ifndef BASE_MONITOR_H
#define BASE_MONITOR_H

#include <antidiag/antidiag.h>

/* The fields after `may_overrun` start at zero and are touched only through atomics. */
typedef struct monitor {
    adiag_progress callback; /* may be NULL */
    void *user;
    double total;     /* units of work in the call */
    bool may_overrun; /* further passes may add to them */
    uint64_t done;
    uint64_t next_report; /* nanoseconds */
    bool reporting, cancelled;
} monitor;

/* Counts finished work, from any thread, and now and then tells the callback. Returns
 * ADIAG_ERROR_CANCELLED once that has said stop. Work that earns nothing passes 0. */
adiag_status monitor_advance(monitor *self, uint64_t units, adiag_error *error);

/* A steady clock. */
double seconds_now(void);

#endif
