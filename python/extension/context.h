/* Context: the library's context, made safe for Python's threads and for fork.
 *
 * Calls take turns. A forked child has none of the context's threads, so it leaves what it
 * inherited untouched, even unfreed, and makes its own at first use. */
#ifndef EXTENSION_CONTEXT_H
#define EXTENSION_CONTEXT_H

#include "watch.h"

#include <pthread.h>

/* A database may be freed only in a turn of its context, and before its scoring. */
typedef struct held_database {
    adiag_database *handle;
    unsigned long generation; /* of the context when it made the handle */
    PyObject *scoring_owner;
    struct held_database *next;
} held_database;

typedef struct context_object {
    PyObject base;
    PyObject *arguments; /* keeps what `options` points to */
    adiag_context_options options;
    adiag_context *handle;
    unsigned long generation; /* the forks that led to the process which owns the handle */
    pthread_mutex_t turn;
    watch_state watch;
    held_database *dropped; /* to be freed when the present turn ends */
} context_object;

extern PyType_Spec context_spec;
extern PyTypeObject *context_type;

/* Once, when the module is loaded. */
bool start_counting_forks(void);

/* Waits for the context's turn and makes the call. */
bool context_run(context_object *self, const library_call *call);

/* Frees it now or after the running call. It never waits, since the garbage collector calls it. */
void context_drop_database(context_object *self, held_database *database);

#endif
