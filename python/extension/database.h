/* Database: targets that the library has checked and encoded, and may keep on a card. */
#ifndef EXTENSION_DATABASE_H
#define EXTENSION_DATABASE_H

#include "context.h"
#include "sequences.h"

typedef struct database_object {
    PyObject base;
    context_object *context;
    sequences_object *targets;
    const adiag_scoring *scoring;
    held_database *held;
} database_object;

extern PyType_Spec database_spec;
extern PyTypeObject *database_type;

/* Makes the library's handle, unless this process has already. Call it in a turn of its context. */
adiag_status database_open(adiag_context *context, void *database, adiag_error *error);

#endif
