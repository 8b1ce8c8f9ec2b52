/* A pool of threads that run numbered tasks. */
#ifndef BASE_WORKERS_H
#define BASE_WORKERS_H

#include <antidiag/antidiag.h>

typedef struct workers workers;

/* `worker` is below both workers_count and the number of tasks, and belongs to one thread for the
 * whole run. */
typedef adiag_status (*worker_task)(void *shared, size_t index, int worker, adiag_error *error);

/* Threads start when a run first needs them, so a small job never pays for them. */
adiag_status workers_create(int count, workers **pool, adiag_error *error);
int workers_count(const workers *pool);
void workers_free(workers *pool);

/* Runs tasks 0 to count - 1, on the calling thread too. They start in order, so one may wait for
 * an earlier one. After a failure no more start, and the lowest failed task's error is returned.
 * Runs from several threads take turns; a task must not start a run of its own. With no pool,
 * the calling thread runs them all. */
adiag_status workers_run(workers *pool, size_t count, worker_task task, void *shared,
                         adiag_error *error);

#endif
